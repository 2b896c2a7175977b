package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// This file puts an API that another generator published under the author's rules.

// inheritance is another generator's configuration.
type inheritance interface {
	// Resources returns the published kinds by Terraform type. Only Resolve calls it.
	Resources() map[string]*inherited.Resource
	// Hooks returns the code of a resource type, which is none if it was not published.
	Hooks(resourceType string) Hooks
	Provider() inherited.Provider
	// Extract calls an extractor that is linked in, on a managed resource as JSON.
	Extract(extractor string, target map[string]any) (string, error)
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
	rule.Behaviour.turnOn(Behaviour{NamedByMetadata: from.NamedByMetadata, ReadByID: from.ReadByID, KnownID: from.KnownID, FindsExisting: from.FindsExisting, IgnoreUnknownFields: true})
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

// body returns the fields that rules can name.
func (r *Rule) body() *schema.Shape {
	if r.Inherited == nil {
		return r.Schema.Body
	} else if r.published == nil {
		r.published = withAdded(r.Schema.Body, r.Inherited.Fields)
	}
	return r.published
}

// withAdded returns a copy of a shape in which objects also have the published arguments that the schema lacks.
func withAdded(shape *schema.Shape, published inherited.Fields) *schema.Shape {
	if len(published) == 0 {
		return shape
	}
	whole := &schema.Shape{Kind: shape.Kind, TupleType: shape.TupleType}
	if shape.Kind.IsCollection() {
		whole.Elem = withAdded(shape.Elem, published)
	}
	if shape.Kind != schema.Object {
		return whole
	}
	whole.Fields = make([]*schema.Field, len(shape.Fields))
	for i, f := range shape.Fields {
		whole.Fields[i] = new(*f)
		if p := published[f.Name]; p != nil {
			whole.Fields[i].Shape, whole.Fields[i].Optional = withAdded(f.Shape, p.Fields), f.Optional || (!f.Settable() && p.Schema.Settable())
		}
	}
	for name, p := range published {
		if shape.Field(name) == nil && p.Schema.Settable() && !p.MergeKey {
			whole.Fields = append(whole.Fields, p.Schema)
		}
	}
	slices.SortFunc(whole.Fields, func(a, b *schema.Field) int { return cmp.Compare(a.Name, b.Name) })
	return whole
}
