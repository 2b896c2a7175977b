// Package inherited describes an API that another generator published, and that a
// provider must go on serving as it is. config/upjet writes the description, and
// the generator lays it over the Terraform provider's schema.
package inherited

import "github.com/planewright/planewright/pkg/schema"

// Resource is one published kind.
type Resource struct {
	// Plural is empty for the default, and NamespacedVersion where it is Version.
	Group, Kind, Plural, Version, NamespacedVersion string
	Earlier                                         []Version

	Fields   Fields
	Timeouts map[string]string
	Behaviour
	// Dropped says what could not be carried over, each with its nearest equivalent.
	Dropped []string
}

// Version has the fields of config.EarlierVersion.
type Version struct {
	Version, Scope    string
	Renamed           map[string]string
	Storage, Unserved bool
	Deprecated        string
}

// Behaviour has the fields of config.Behaviour that a conversion sets. Its JSON form
// is part of the table of kinds.
type Behaviour struct {
	NamedByMetadata bool     `json:"namedByMetadata,omitempty"`
	ReadByID        bool     `json:"readByID,omitempty"`
	KnownID         bool     `json:"knownID,omitempty"`
	NoLateInit      []string `json:"noLateInit,omitempty"`
	FindsExisting   bool     `json:"findsExisting,omitempty"`
}

// Fields are the members of a published object, by Terraform name.
type Fields map[string]*Field

// Field is a member as it was published, which the schema may not have at all.
type Field struct {
	// Schema has the published type and flags. Required is what validation insists on.
	Schema *schema.Field
	Fields Fields

	// Embedded is set for a list of objects that is written as its one item.
	Embedded bool
	Integer  bool
	// Identifier keeps an argument out of initProvider.
	Identifier bool
	// Unsent is set for an argument that is in forProvider only, and never reaches Terraform.
	Unsent bool

	Merge Merge
	// MergeKey is set for a key that was injected for server-side apply, and Default is that key's.
	MergeKey  bool
	Default   string
	Reference *Reference
}

// Merge says how server-side apply treats a collection. The zero Merge is Kubernetes' default.
type Merge struct {
	// Type is a list type or a map type.
	Type string
	// Keys are those of the list type map, with commas between them.
	Keys string
}

// Reference is a pair of published Ref and Selector fields.
type Reference struct {
	// Ref and Selector are their names in a manifest.
	Ref, Selector string
	// Resource is empty if the value cannot be found, and Why then gives the cause.
	Resource, Attribute, Why string
	// Extractor is the call that upjet gets the value by, as ShortCall gives it, or empty.
	Extractor string
	Reading   Reading
}

// Reading is how the value of a reference is taken from its target.
type Reading uint8

// The readings.
const (
	// ByAttribute takes the Attribute, or else the external name.
	ByAttribute Reading = iota
	// ByFunction calls the Extractor, which is linked in.
	ByFunction
	// Unmapped is for an Extractor of which nothing is known.
	Unmapped
)

// Provider is what was published besides the kinds.
type Provider struct {
	RootGroup string
	// ClusterOnly is set if no kind was namespaced.
	ClusterOnly bool
}
