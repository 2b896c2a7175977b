package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// This file puts what an edition infers under the author's rules.

// RulesFor returns the rules under Resources that match a type, the most specific first.
func (p *Provider) RulesFor(resourceType string) (rules []Resource) {
	matching := maps.Clone(p.Resources)
	maps.DeleteFunc(matching, func(pattern string, _ Resource) bool { return !glob.Match(pattern, resourceType) })
	for _, pattern := range bySpecificity(matching) {
		rules = append(rules, matching[pattern])
	}
	return rules
}

// Fill gives a rule those settings of defaults that it has left open and that fit, and adds them to taken. Fields are named
// by whole paths. It knows references, sensitive, statusOnly, defaultName, lookup, replaceOrder and connectionDetails.
func (r *Rules) Fill(rule *Rule, defaults Resource, taken *Resource) {
	for _, path := range slices.Sorted(maps.Keys(defaults.Fields)) {
		r.fillField(rule, path, defaults.Fields[path], &taken.Fields)
	}
	own := &rule.Behaviour
	s := &combiner{rule: rule, resolver: &resolver{schema: r.schema, providerFields: r.ProviderFields, trials: map[string]*trial{}}}
	if name := defaults.DefaultName; name != nil && own.DefaultName == nil &&
		(*name == "" || (s.checkNameArgument(*name) == nil && !isSet(rule.Fields.Child(*name).Rule().Required))) {
		own.DefaultName, taken.DefaultName = name, name
	}
	if l := defaults.Lookup; l != nil && own.Lookup == nil && s.wellFormedLookup(nil, l) && s.lookupFits(nil, l) {
		own.Lookup, taken.Lookup = l, l
		rule.LookupSchema, _ = s.lookupSchema(l)
	}
	if order := defaults.ReplaceOrder; order != "" && own.ReplaceOrder == "" {
		own.ReplaceOrder, taken.ReplaceOrder = order, order
	}
	for key, path := range defaults.ConnectionDetails {
		whole, err := s.connectionDetail(key, path)
		if err == nil && checkSecretKey(key) == nil && own.ConnectionDetails[key] == "" && !slices.Contains(slices.Collect(maps.Values(own.RenameConnectionKeys)), key) {
			put(&own.ConnectionDetails, key, whole)
			put(&taken.ConnectionDetails, key, path)
		}
	}
}

// FillProvider is Fill for the provider's own arguments.
func (r *Rules) FillProvider(defaults map[string]Field, taken *map[string]Field) {
	provider := &Rule{Schema: &schema.Resource{Body: r.schema.Config}, Fields: r.ProviderFields}
	for path, f := range defaults {
		r.fillField(provider, path, Field{Sensitive: f.Sensitive}, taken)
	}
}

func (r *Rules) fillField(rule *Rule, path string, f Field, taken *map[string]Field) {
	names, object, rules := strings.Split(path, "."), rule.Schema.Body, rule.Fields
	fields := make([]*schema.Field, len(names))
	for i, name := range names {
		if fields[i], rules = object.Field(name), rules.Child(name); fields[i] == nil {
			return
		}
		object = fields[i].Shape.Innermost()
	}
	own, argument, now, changed := rules.Rule(), fields[len(fields)-1], (*taken)[path], false
	if len(f.References) == 1 && r.Suggest(rule, names, f.References[0]) {
		now.References, changed = f.References, true
	} else if f.References != nil && len(f.References) == 0 && own.References == nil {
		rule.Fields.at(fields).rule.References = f.References
	}
	if isSet(f.Sensitive) && own.Sensitive == nil && len(own.References) == 0 {
		rule.Fields.at(fields).rule.Sensitive, now.Sensitive, changed = f.Sensitive, f.Sensitive, true
	}
	if isSet(f.StatusOnly) && own.StatusOnly == nil && own.Required == nil && len(own.References) == 0 && argument.Optional {
		rule.Fields.at(fields).rule.StatusOnly, now.StatusOnly, changed = f.StatusOnly, f.StatusOnly, true
	}
	if changed {
		put(taken, path, now)
	}
}

func put[V any](entries *map[string]V, key string, value V) {
	if *entries == nil {
		*entries = map[string]V{}
	}
	(*entries)[key] = value
}
