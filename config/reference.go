package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// target returns what a reference names, without its rules.
func (r *resolver) target(at place, ref Reference) *Rule {
	key, noun, name, schemas := "resource", "resource", ref.Resource, r.schema.Resources
	if ref.Resource == "" {
		key, noun, name, schemas = "dataSource", "data source", ref.DataSource, r.schema.DataSources
	}
	switch {
	case (ref.Resource == "") == (ref.DataSource == ""):
		r.fail(at, errors.New("needs either resource or dataSource"))
	case schemas[name] == nil:
		r.fail(at.in(key), missing(noun, name, maps.Keys(schemas)))
	default:
		return &Rule{Type: name, DataSource: ref.Resource == "", Schema: schemas[name]}
	}
	return nil
}

func (r *resolver) wellFormedReferences(at place, references []Reference) {
	named := map[string]bool{}
	for i, ref := range references {
		at := at.in(strconv.Itoa(i))
		r.fail(at.in("name"), referenceSyntax.check(ref.Name))
		if named[ref.Name] {
			r.fail(at, errors.New("each further reference needs a name of its own"))
		}
		named[ref.Name] = true
		if target := r.target(at, ref); target != nil {
			_, err := referredPath(target, ref.Attribute)
			r.fail(at.in("attribute"), err)
		}
	}
}

func referredPath(target *Rule, attribute string) (string, error) {
	if attribute == "" {
		return "", nil
	}
	path, err := parseValuePath(target, attribute)
	switch {
	case err != nil:
		return "", err
	case path.secret || path.omitted:
		return "", fmt.Errorf("%s.%s is secret or omitted, so it is not in the target's status", target.Type, attribute)
	case !isScalars(path.shape) && path.shape.Kind != schema.Dynamic:
		return "", fmt.Errorf("%s.%s is not a string or a number, or a list or set of them", target.Type, attribute)
	default:
		return path.text, nil
	}
}

// cannotRefer says why the field at a path can have no references, or nothing.
func cannotRefer(path []*schema.Field) string {
	switch f := path[len(path)-1]; {
	case !f.Settable():
		return "is set by the provider, so it is not an argument"
	case slices.ContainsFunc(path, func(f *schema.Field) bool { return isSecret(f, nil) }):
		return "is secret, so it comes from a Secret"
	default:
		return unless(isScalars(f.Shape), "is not a string or a number, or a list or set of them")
	}
}

// checkTargets looks at the references of the kinds that will be generated, now
// that the rules of their targets are resolved.
func (r *resolver) checkTargets(rules *Rules) {
	var walk func(*FieldRules)
	walk = func(fields *FieldRules) {
		sound := true
		for i := range fields.rule.References {
			sound = r.checkTarget(rules, fields.referencesAt.in(strconv.Itoa(i)), &fields.rule.References[i]) && sound
		}
		if !sound {
			fields.rule.References = []Reference{}
		}
		for _, child := range fields.children {
			walk(child)
		}
	}
	for _, rule := range slices.Concat(rules.Resources, rules.DataSources) {
		walk(rule.Fields)
	}
}

func (r *resolver) checkTarget(rules *Rules, at place, ref *Reference) (sound bool) {
	target := r.target(at, *ref)
	if target == nil {
		return false
	}
	kinds, remedy := rules.Resources, "include it"
	if target.DataSource {
		kinds, remedy = rules.DataSources, "add it under dataSources"
	}
	i, found := slices.BinarySearchFunc(kinds, target.Type, func(rule *Rule, name string) int { return strings.Compare(rule.Type, name) })
	if !found {
		r.fail(at, fmt.Errorf("%s gets no kind, so nothing can refer to it; %s", target.Type, remedy))
		return false
	}
	var err error
	ref.Attribute, err = referredPath(kinds[i], ref.Attribute)
	return !r.fail(at.in("attribute"), err)
}

// Suggest gives an argument a reference, unless the author has decided on its
// references or the reference could not work. It reports whether it did.
func (r *Rules) Suggest(rule *Rule, path []string, ref Reference) bool {
	i, found := slices.BinarySearchFunc(r.Resources, ref.Resource, func(rule *Rule, name string) int { return strings.Compare(rule.Type, name) })
	if !found {
		return false
	}
	fields, object, rules := make([]*schema.Field, len(path)), rule.body(), rule.Fields
	for depth, name := range path {
		fields[depth], rules = object.Field(name), rules.Child(name)
		if decided := rules.Rule(); fields[depth] == nil || isSecret(fields[depth], rules) || isSet(decided.Omit) || isSet(decided.StatusOnly) {
			return false
		}
		if slices.ContainsFunc([]string{"_ref", "_refs", "_selector"}, func(suffix string) bool { return object.Field(name+suffix) != nil }) {
			return false
		}
		object = fields[depth].Shape.Innermost()
	}
	var err error
	if ref.Attribute, err = referredPath(r.Resources[i], ref.Attribute); err != nil || rules.Rule().References != nil || cannotRefer(fields) != "" {
		return false
	}
	rule.Fields.at(fields).rule.References = []Reference{ref}
	return true
}
