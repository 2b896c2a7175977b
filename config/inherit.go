package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/inherited"
)

// This file puts an API that another generator published under the author's rules.

// inheritance is another generator's configuration.
type inheritance interface {
	// Resources returns the published kinds by Terraform type. Only Resolve calls it.
	Resources() map[string]*inherited.Resource
	// Hooks returns the code of a resource type, which is none if it was not published.
	Hooks(resourceType string) Hooks
}

// inherit fills in what the author's rules leave open.
func (s *combiner) inherit() {
	rule, from := s.rule, s.rule.Inherited
	at := place{"Inherited", rule.Type}
	names := s.wellFormed(at, Resource{Group: &from.Group, Kind: from.Kind, Plural: from.Plural, Version: from.Version, NamespacedVersion: from.NamespacedVersion}, false)
	rule.Group, rule.Kind, rule.Plural = cmp.Or(rule.Group, names.Group), cmp.Or(rule.Kind, names.Kind), cmp.Or(rule.Plural, names.Plural)
	if rule.Version == "" {
		rule.Version, rule.NamespacedVersion = names.Version, cmp.Or(rule.NamespacedVersion, names.NamespacedVersion)
	}
	if rule.EarlierVersions == nil {
		for _, version := range from.Earlier {
			rule.EarlierVersions = append(rule.EarlierVersions, EarlierVersion(version))
		}
	}
	rule.Behaviour.NoLateInit = append(rule.Behaviour.NoLateInit, from.NoLateInit...)
	rule.Behaviour.turnOn(Behaviour{NamedByMetadata: from.NamedByMetadata, ReadByID: from.ReadByID, KnownID: from.KnownID, IgnoreUnknownFields: true})
	if from.KnownID {
		// upjet takes over an object that has the ID already.
		rule.Behaviour.Lookup = cmp.Or(rule.Behaviour.Lookup, &Lookup{Adopt: true})
	}
	for _, operation := range slices.Sorted(maps.Keys(from.Timeouts)) {
		if _, err := s.timeout(operation, ""); err != nil {
			from.Dropped = append(from.Dropped, fmt.Sprintf("the %s timeout is not carried over, since the resource's timeouts do not have one; the nearest is --operation-timeout", operation))
		} else if rule.Behaviour.Timeouts[operation] == "" {
			if rule.Behaviour.Timeouts == nil {
				rule.Behaviour.Timeouts = map[string]string{}
			}
			rule.Behaviour.Timeouts[operation] = from.Timeouts[operation]
		}
	}
}

// selectInherited keeps the published types, and those that the author includes beside them.
func (r *resolver) selectInherited(included map[string]bool) {
	for name := range r.inherited {
		if included[name] = true; r.schema.Resources[name] == nil {
			r.fail(place{"Inherited", name}, missing("resource", name, maps.Keys(r.schema.Resources)))
		}
	}
}

func (r *Rules) inheritReferences(rule *Rule, path []string, fields inherited.Fields) {
	for name, f := range fields {
		path := append(slices.Clip(path), name)
		if ref := f.Reference; ref != nil && ref.Resource != "" && !r.Suggest(rule, path, Reference{Resource: ref.Resource, Attribute: ref.Attribute}) {
			ref.Why = strings.TrimSuffix(ref.Resource+"."+ref.Attribute, ".") + " cannot supply this argument"
		}
		r.inheritReferences(rule, path, f.Fields)
	}
}
