// Package kinds is the table that the generator writes and the runtime reads:
// which kinds a provider has, and how each writes its Terraform values.
//
// Generated code holds a Table literal. The bulk, one Definition for each kind,
// is in embedded JSON files that are decoded only when a kind is used.
package kinds

import (
	"fmt"
	"io/fs"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Format is the latest version of the table. This release reads it and all earlier ones.
// Version 2 may have guesses and default names, which an earlier runtime would get wrong.
// Version 3 may have added fields, extractors, kinds that find what exists, and one scope only.
const Format = 3

// ProviderConfigVersion is the API version of the generated ProviderConfig kinds.
const ProviderConfigVersion = "v1beta1"

// Table describes a generated provider.
type Table struct {
	// Format is the value that the Format constant had in the generator.
	Format int
	// Name is the provider's short name, such as aws.
	Name string
	// RootGroup is the cluster-scoped root API group, such as aws.planewright.io.
	RootGroup string
	// Settings is the output of EncodeSettings.
	Settings string
	// AddToScheme registers the ProviderConfig kinds, unless they are hand-written.
	AddToScheme []func(*runtime.Scheme) error
	Groups      []Group
	// Member is set for one of a family of providers. It has one group, or none if
	// it is the member that serves the ProviderConfigs.
	Member bool
	// ClusterOnly is set if there are no namespaced kinds.
	ClusterOnly bool
}

// Scopes says of each scope that has kinds whether it is the namespaced one.
func (t Table) Scopes() []bool {
	if t.ClusterOnly {
		return []bool{false}
	}
	return []bool{false, true}
}

// AsMember returns the table as that of a family's member.
func (t Table) AsMember() Table {
	t.Member = true
	return t
}

// Group is one API group, in both scopes.
type Group struct {
	// Name is the short group, such as iam. It is empty for the root group.
	Name        string
	AddToScheme []func(*runtime.Scheme) error
	// Files holds the output of EncodeDefinition for each kind.
	Files fs.FS
	Kinds []Entry
}

// Entry is one kind.
type Entry struct {
	Kind, Version string
	// NamespacedVersion is empty where it is Version.
	NamespacedVersion string
	// File is the name of the kind's Definition in its group's Files.
	File string
	// History is the name of its History there, if it has earlier versions.
	History string
}

// VersionIn returns the kind's current version in a scope.
func (e Entry) VersionIn(namespaced bool) string {
	if namespaced && e.NamespacedVersion != "" {
		return e.NamespacedVersion
	}
	return e.Version
}

// KindOf returns one of a group's kinds in a scope, at its current version.
func (t Table) KindOf(g Group, e Entry, namespaced bool) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: APIGroup(t.RootGroup, g.Name, namespaced), Version: e.VersionIn(namespaced), Kind: e.Kind}
}

// CheckFormat refuses a table that this runtime cannot read.
func (t Table) CheckFormat() error {
	if t.Format < 1 || t.Format > Format {
		return fmt.Errorf("the table of kinds has format %d, and this runtime reads 1 to %d: require the Planewright that generated the provider, or a later one", t.Format, Format)
	}
	return nil
}

// Definition decodes the definition of one of the group's kinds.
func (g Group) Definition(e Entry) (*Definition, error) {
	data, err := fs.ReadFile(g.Files, e.File)
	if err != nil {
		return nil, fmt.Errorf("reading the definition of %s: %w", e.Kind, err)
	}
	def, err := DecodeDefinition(data)
	if err != nil {
		return nil, fmt.Errorf("decoding the definition of %s: %w", e.Kind, err)
	}
	return def, nil
}

// APIGroup returns the full name of a short group in one scope. The namespaced
// form of iam under aws.example.org is iam.aws.m.example.org.
func APIGroup(rootGroup, short string, namespaced bool) string {
	group := rootGroup
	if namespaced {
		first, rest, _ := strings.Cut(rootGroup, ".")
		group = first + ".m." + rest
	}
	if short == "" {
		return group
	}
	return short + "." + group
}
