package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"
)

// This file has the checks that need no schema.

type syntax struct {
	pattern *regexp.Regexp
	rule    string
}

const label = `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`

var (
	nameSyntax      = syntax{regexp.MustCompile(`^` + label + `$`), "lower-case letters, digits and hyphens, such as aws"}
	rootGroupSyntax = syntax{regexp.MustCompile(`^` + label + `(\.` + label + `)+$`), "a lower-case domain name, such as aws.example.org"}
	groupSyntax     = syntax{nameSyntax.pattern, "lower-case letters, digits and hyphens, such as ec2"}
	// Kubernetes allows 63 characters, and the list kind adds four.
	kindSyntax      = syntax{regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,58}$`), "a capital letter and up to 58 letters and digits, such as SecurityGroup"}
	pluralSyntax    = syntax{regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`), "a lower-case name of up to 63 characters, such as securitygroups"}
	versionSyntax   = syntax{regexp.MustCompile(`^v[1-9]\d{0,8}((alpha|beta)[1-9]\d{0,8})?$`), "a Kubernetes version, such as v1alpha1, v1beta2 or v1"}
	referenceSyntax = syntax{regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`), "in snake case, such as security_group"}
)

// check accepts the empty string, which stands for the default.
func (s syntax) check(text string) error {
	if text == "" || s.pattern.MatchString(text) {
		return nil
	}
	return fmt.Errorf("must be %s, not %q", s.rule, text)
}

func (r *resolver) checkProvider(p *Provider) {
	r.checkEdition(p)
	p.NameHints.check(r)
	p.ReferenceHints.check(r)
	p.ExampleHints.check(r)
	r.fail(place{"name"}, nameSyntax.check(p.Name))
	r.fail(place{"rootGroup"}, rootGroupSyntax.check(p.RootGroup))
	if strings.HasSuffix("."+p.RootGroup, ".k8s.io") || strings.HasSuffix("."+p.RootGroup, ".kubernetes.io") {
		r.fail(place{"rootGroup"}, errors.New("is reserved by Kubernetes; use a domain of your own"))
	}
	if p.Module != "" {
		r.fail(place{"module"}, module.CheckImportPath(p.Module))
	}
	if p.MaxConcurrentCalls < 0 {
		r.fail(place{"maxConcurrentCalls"}, errors.New("must not be negative"))
	}
}

// wellFormed reports a rule's faults, and returns it without the settings that
// are too faulty to try on a schema.
func (r *resolver) wellFormed(at place, rule Resource, isData bool) Resource {
	if rule.Group != nil && r.fail(at.in("group"), groupSyntax.check(*rule.Group)) {
		rule.Group = nil
	}
	check := func(key string, s syntax, text *string) {
		if r.fail(at.in(key), s.check(*text)) {
			*text = ""
		}
	}
	check("kind", kindSyntax, &rule.Kind)
	check("plural", pluralSyntax, &rule.Plural)
	check("version", versionSyntax, &rule.Version)
	check("namespacedVersion", versionSyntax, &rule.NamespacedVersion)
	if !r.wellFormedVersions(at.in("earlierVersions"), rule.EarlierVersions) {
		rule.EarlierVersions = nil
	}
	if policy := rule.OnCreateError; policy != "" && policy != Retry && policy != Hold {
		r.fail(at.in("onCreateError"), missing("policy", string(policy), slices.Values([]string{string(Retry), string(Hold)})))
	}
	if order := rule.ReplaceOrder; order != "" && order != DeleteFirst && order != CreateFirst {
		r.fail(at.in("replaceOrder"), missing("order", string(order), slices.Values([]string{string(DeleteFirst), string(CreateFirst)})))
	}
	for key := range maps.Keys(rule.ConnectionDetails) {
		r.fail(at.in("connectionDetails", key), checkSecretKey(key))
	}
	for key, renamed := range rule.RenameConnectionKeys {
		r.fail(at.in("renameConnectionKeys", key), checkSecretKey(renamed))
	}
	for operation, text := range rule.Timeouts {
		if limit, err := time.ParseDuration(text); err != nil || limit <= 0 {
			r.fail(at.in("timeouts", operation), fmt.Errorf("must be a duration such as 90s, 30m or 2h, not %q", text))
		}
	}
	if isData {
		for key, given := range map[string]bool{
			"externalName": rule.ExternalName != nil, "defaultName": rule.DefaultName != nil, "leaveAlone": len(rule.LeaveAlone) > 0, "stateOnly": rule.StateOnly != nil,
			"onCreateError": rule.OnCreateError != "", "replaceOrder": rule.ReplaceOrder != "", "lookup": rule.Lookup != nil,
			"NamedByMetadata": rule.NamedByMetadata, "ReadByID": rule.ReadByID, "KnownID": rule.KnownID, "NoLateInit": len(rule.NoLateInit) > 0,
		} {
			if given {
				r.fail(at.in(key), errors.New("does not apply to a data source, which is only read"))
			}
		}
		rule.ExternalName, rule.LeaveAlone, rule.Lookup, rule.NoLateInit = nil, nil, nil, nil
	}
	if rule.Lookup != nil && !r.wellFormedLookup(at.in("lookup"), rule.Lookup) {
		rule.Lookup = nil
	}
	return rule
}

func (r *resolver) wellFormedVersions(at place, versions []EarlierVersion) bool {
	ok := true
	for i, v := range versions {
		at := at.in(strconv.Itoa(i))
		err := versionSyntax.check(v.Version)
		switch {
		case v.Version == "":
			err = errors.New("needs a version")
		case v.Scope != "" && v.Scope != "cluster" && v.Scope != "namespaced":
			at, err = at.in("scope"), missing("scope", v.Scope, slices.Values([]string{"cluster", "namespaced"}))
		case len(v.Deprecated) > maxWarning || strings.IndexFunc(v.Deprecated, func(r rune) bool { return !unicode.IsPrint(r) }) >= 0:
			at, err = at.in("deprecated"), fmt.Errorf("must be one line of at most %d bytes", maxWarning)
		}
		ok = !r.fail(at, err) && ok
	}
	return ok
}

// maxWarning is Kubernetes' limit on the warning for a deprecated version.
const maxWarning = 256

func checkSecretKey(key string) error {
	if problems := validation.IsConfigMapKey(key); len(problems) > 0 {
		return fmt.Errorf("%q cannot be a key of a Secret: %s", key, strings.Join(problems, "; "))
	}
	return nil
}
