// Package model decides every name and shape of a generated API, once, so that
// the emitters cannot disagree.
//
// NewProvider names the kinds, which is the only step that looks at more than one
// resource. Provider.Build then walks one resource: it names the fields for the
// runtime's table, collapses what does not fit in a CRD, and makes the types.
// Builds share nothing, so they can run side by side and be dropped after use.
package model

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// MaxCRDSize is the budget of one CRD, in bytes of JSON.
const MaxCRDSize = 1_000_000

// Provider is the names of a whole generated API.
type Provider struct {
	Name, Module, RootGroup string
	// Groups are sorted by name, and their kinds too.
	Groups []*Group
	// Notes are the clashes between kinds that were resolved.
	Notes []Note
	// Budget is the size past which a CRD's subtrees are collapsed.
	Budget int
	// ClusterOnly leaves the namespaced kinds out.
	ClusterOnly bool

	schema  *schema.Provider
	rules   *config.Rules
	pins    *Pins
	targets map[source]*Kind
	naming  Naming
}

// Naming gives a type the short group and the Kind that it has unless a rule or a pin says otherwise.
type Naming func(terraformType string, dataSource bool) (group, kind string)

// TableFormat is the earliest version of the table of kinds that can hold the provider.
func (p *Provider) TableFormat() int {
	if p.ClusterOnly || slices.ContainsFunc(p.Kinds(), p.hasAdditions) {
		return 3
	}
	if slices.ContainsFunc(p.rules.Resources, func(r *config.Rule) bool {
		return r.Behaviour.DefaultName != nil || (r.Behaviour.Lookup != nil && r.Behaviour.Lookup.Guess)
	}) {
		return 2
	}
	return 1
}

func (p *Provider) hasAdditions(k *Kind) bool {
	if k.Rule.Inherited == nil || k.Rule.Behaviour.FindsExisting {
		return k.Rule.Behaviour.FindsExisting
	}
	nodes := (&walker{targets: p.targets}).resource(k)
	return needsAdditions(fieldsOf(nodes), addedOf(nodes))
}

// source is the Terraform side of a kind.
type source struct {
	terraformType string
	dataSource    bool
}

// Group is an API group in both scopes.
type Group struct {
	// Name is the short group. It is empty for the root group.
	Name string
	// Dir is the group's folder under apis, examples and docs.
	Dir   string
	Kinds []*Kind

	// goNames holds the names that the group's kinds and their lists have in Go.
	goNames map[string]bool
}

// Kind is the names of one resource or data source.
type Kind struct {
	Rule                            *config.Rule
	Group                           *Group
	Name, Plural, Singular, Version string
	// NamespacedVersion is empty where it is Version.
	NamespacedVersion string

	pin      *KindPin
	inferred *config.Resource
	// plainFields is the kind's fields without references, for those who refer to it. topFields has only the top level, which is quicker.
	plainFields, topFields func() []*node
}

// VersionIn returns the current version of the kind's package in a tree.
func (k *Kind) VersionIn(tree Tree) string {
	if tree == NamespacedTree {
		return cmp.Or(k.NamespacedVersion, k.Version)
	}
	return k.Version
}

// FileStem is unique in the kind's group, also where file names ignore case.
func (k *Kind) FileStem() string { return strings.ToLower(k.Name) }

// Note is something that the author should know about a resource.
type Note struct {
	Topic Topic
	// Resource is a Terraform type, and Path a field path in it, or empty.
	Resource, Path string
	Text           string
}

// Topic sorts notes.
type Topic uint8

// The topics of notes.
const (
	Clash Topic = iota
	Collapsed
	Warning
	// NotCarried is for a setting of an earlier generator that has no effect here.
	NotCarried
)

// Tree is one of the three folders under apis.
type Tree string

// The trees. SharedTree has the types that are the same in both scopes.
const (
	ClusterTree    Tree = "cluster"
	NamespacedTree Tree = "namespaced"
	SharedTree     Tree = "shared"
)

// Scopes returns the trees that have kinds.
func (p *Provider) Scopes() []Tree {
	if p.ClusterOnly {
		return []Tree{ClusterTree}
	}
	return []Tree{ClusterTree, NamespacedTree}
}

// Package is a Go package under apis.
type Package struct {
	Tree Tree
	// Dir is relative to the repo, and Path is the import path.
	Dir, Path string
	// APIGroup and Version are those of its kinds. Version is also its name.
	APIGroup, Version string
}

// Package returns the package of a group's version.
func (p *Provider) Package(tree Tree, g *Group, version string) Package {
	dir := path.Join("apis", string(tree), g.Dir, version)
	return Package{
		Tree: tree, Dir: dir, Path: p.Module + "/" + dir,
		APIGroup: kinds.APIGroup(p.RootGroup, g.Name, tree == NamespacedTree), Version: version,
	}
}

// ConfigPackage returns the package of the ProviderConfig kinds.
func (p *Provider) ConfigPackage(tree Tree) Package {
	return p.Package(tree, &Group{}, kinds.ProviderConfigVersion)
}

// Packages yields each package of a group that has kinds, with their names.
func (p *Provider) Packages(g *Group) iter.Seq2[Package, []string] {
	return func(yield func(Package, []string) bool) {
		for _, tree := range p.Scopes() {
			byVersion := map[string][]string{}
			for _, k := range g.Kinds {
				byVersion[k.VersionIn(tree)] = append(byVersion[k.VersionIn(tree)], k.Name)
			}
			for _, version := range slices.Sorted(maps.Keys(byVersion)) {
				if !yield(p.Package(tree, g, version), byVersion[version]) {
					return
				}
			}
		}
	}
}

// NewProvider names the kinds. c has its Name, Module and RootGroup. naming is nil for the first edition's. Beside an
// error it returns the kinds that could be named, so that a run can report the rest.
func NewProvider(c *config.Provider, s *schema.Provider, rules *config.Rules, pins *Pins, naming Naming) (*Provider, error) {
	p := &Provider{
		Name: c.Name, Module: c.Module, RootGroup: c.RootGroup, Budget: MaxCRDSize,
		schema: s, rules: rules, pins: pins, targets: map[source]*Kind{}, naming: naming,
	}
	err := p.nameKinds()
	slices.SortFunc(p.Groups, func(a, b *Group) int { return cmp.Compare(a.Name, b.Name) })
	for _, g := range p.Groups {
		slices.SortFunc(g.Kinds, func(a, b *Kind) int { return cmp.Compare(a.Name, b.Name) })
	}
	return p, err
}

// Kinds returns the kinds of all groups.
func (p *Provider) Kinds() []*Kind {
	var all []*Kind
	for _, g := range p.Groups {
		all = append(all, g.Kinds...)
	}
	return all
}
