package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// This file makes a kind look as upjet published it, quirks included, because
// manifests and stored objects depend on them.

// asPublished takes the fields out of an object that were not published, and adds
// those that the schema lacks.
func (s *walker) asPublished(parent *node, nodes []*node, rules *config.FieldRules, views kinds.View) []*node {
	rest := maps.Clone(s.inherited)
	if parent != nil {
		if rest = nil; parent.published != nil {
			rest = maps.Clone(parent.published.Fields)
		}
	}
	for _, n := range nodes {
		p := rest[n.Schema.Name]
		if p == nil || p.Unsent || !sameStructure(p.Schema.Shape, n.Schema.Shape) {
			if n.Views, n.Unpublished = 0, n.Secret; p != nil && !p.Unsent && n.Schema.Name != "id" {
				s.note(NotCarried, n, "was published with another type than the schema has, so the field stays and has no effect; the nearest is an Arguments hook, which sees it")
			}
			continue
		}
		delete(rest, n.Schema.Name)
		n.publish(p, views)
		n.unsettable = n.Views&arguments != 0 && !n.Schema.Settable()
	}
	for _, p := range rest {
		n := &node{parent: parent, extra: true, rules: rules.Child(p.Schema.Name), doc: describe(p.Schema.Description)}
		n.Schema, n.MergeKey = p.Schema, p.MergeKey
		n.publish(p, views)
		nodes = append(nodes, n)
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(a.Schema.Name, b.Schema.Name) })
	return nodes
}

// publish puts the field where it was published, as far as the author's rules let it.
func (n *node) publish(p *inherited.Field, views kinds.View) {
	rule := n.rules.Rule()
	n.published, n.Views, n.Secret = p, views, p.Schema.Sensitive || isSet(rule.Sensitive)
	if !p.Schema.Settable() || isSet(rule.StatusOnly) {
		n.Views &^= arguments
	}
	if p.Identifier || (p.Unsent && !n.Secret) {
		n.Views &^= kinds.InitProvider
	}
	if n.Secret || p.Unsent {
		n.Views &^= kinds.AtProvider
	}
	if isSet(rule.Omit) {
		n.Views = 0
	}
}

// sameStructure reports whether values of two shapes look alike in JSON, down to the next object.
func sameStructure(a, b *schema.Shape) bool {
	if (isSequence(a) && isSequence(b)) || (a.Kind == schema.Map && b.Kind == schema.Map) {
		return sameStructure(a.Elem, b.Elem)
	}
	return a.Kind == b.Kind
}

// publishedAsRequired reports whether upjet's OpenAPI schema requires the field in a view.
func (n *node) publishedAsRequired(view kinds.View) bool {
	p := n.published
	if view == kinds.InitProvider {
		return n.Secret && !p.Schema.Optional && p.Schema.Sensitive
	}
	return n.isRequired() && (p.Identifier || (p.Unsent && !n.Secret && n.parent != nil))
}

// viewInside is the view that describes the inside of an object. Where status would
// show nothing of a block, upjet gives it the type of the argument.
func (n *node) viewInside(view kinds.View) kinds.View {
	if n.published == nil || view != kinds.AtProvider || n.Views&kinds.ForProvider == 0 ||
		slices.ContainsFunc(n.children, func(child *node) bool { return child.Views&view != 0 }) {
		return view
	}
	return kinds.ForProvider
}

// addedOf returns the arguments of a manifest that are none of the Terraform resource.
func addedOf(nodes []*node) (added kinds.Fields) {
	for _, n := range nodes {
		if (n.extra || n.unsettable) && n.Views&arguments != 0 {
			added = append(added, &n.Field)
		}
	}
	return added
}

// needsAdditions reports whether a runtime must know of added fields or extractors to serve the fields.
func needsAdditions(fields, added kinds.Fields) bool {
	return len(added) > 0 || slices.ContainsFunc(fields, func(f *kinds.Field) bool {
		return slices.ContainsFunc(f.References, func(r kinds.Reference) bool { return r.Extractor != "" }) || needsAdditions(f.Fields, f.Added)
	})
}
