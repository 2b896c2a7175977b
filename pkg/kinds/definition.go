package kinds

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// Settings is what the runtime needs to know of the Terraform provider itself.
type Settings struct {
	// Config is the schema of the provider's arguments, and Fields their form
	// in a ProviderConfig's spec.config, whose view is ForProvider.
	Config *schema.Shape
	Fields Fields
	// Meta is the provider_meta schema, or nil.
	Meta               *schema.Shape
	MaxConcurrentCalls int
}

// Definition is what the runtime needs to know of one kind, in either scope.
type Definition struct {
	TerraformType string
	DataSource    bool
	Schema        *schema.Resource
	// Fields says how a manifest writes Schema.Body.
	Fields Fields
	// Added has the top-level fields of a manifest that are no arguments in Schema. It is nil
	// unless another generator published the kind, and in a table from before it was kept.
	Added     Fields
	Behaviour config.Behaviour
	// LookupSchema is the body of the data source, or the arguments of the list
	// call, that Behaviour.Lookup uses.
	LookupSchema *schema.Shape
	// Inherited is nil unless another generator published the kind.
	//
	// Deprecated: Behaviour has the same settings, and wins where it has any.
	Inherited *inherited.Behaviour
}

// View is a set of the three places where a field can appear.
type View uint8

// The views of a managed resource.
const (
	ForProvider View = 1 << iota
	InitProvider
	AtProvider
)

// Fields says how a manifest writes an object: one Field for each of the schema's, in its order.
type Fields []*Field

// Field says how a manifest writes one Terraform field.
type Field struct {
	Schema *schema.Field
	// JSON is the field's name in a manifest; for a secret, the name that ends in
	// SecretRef.
	JSON string
	// Views is where the field appears, if its parent does. A secret is never in
	// AtProvider, and an omitted field is nowhere.
	Views View
	// Secret is set for a sensitive or write-only field, whether the schema or the
	// author says so. Fields inside it have no name in a manifest.
	Secret bool
	// Unpublished keeps a secret out of the connection Secret.
	Unpublished bool
	// Single is set for a list or set of at most one item that is written as the item.
	Single bool
	// MergeKey is set for an added field that only tells items apart for server-side apply.
	MergeKey bool
	// Fields is for Schema.Shape.Innermost(), if that is an object. Added is as in Definition.
	Fields, Added Fields
	References    []Reference
}

// Reference is one way to take an argument's value from another kind.
type Reference struct {
	// Ref and Selector are the names of the two fields beside the argument. Ref is
	// an array where the argument is a list or set.
	Ref      string `json:"ref"`
	Selector string `json:"selector"`
	// Group, Version and Kind name the target. Group is the short group; the scope
	// is that of the resource that refers. An inherited reference may have no target.
	Group   string `json:"group,omitempty"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	// NamespacedVersion is empty where it is Version.
	NamespacedVersion string `json:"namespacedVersion,omitempty"`
	// Path is the value's field path under the target's status.atProvider, in the
	// syntax of Crossplane's fieldpath package. Empty means the external name.
	Path string `json:"path,omitempty"`
	// Extractor names a function of an upjet configuration that gives the value instead.
	Extractor string `json:"extractor,omitempty"`
}

// SecretForm is the way a secret argument points at its Secret.
type SecretForm uint8

// The forms of a secret argument.
const (
	// SecretKey is one key of a Secret. A string is the key's bytes; any other
	// value is JSON with Terraform's field names.
	SecretKey SecretForm = iota
	// SecretKeys is an array of keys, for a list or set of strings.
	SecretKeys
	// WholeSecret is a Secret whose entries make up a map of strings.
	WholeSecret
)

// SecretForm returns the form that the field has if it is a secret argument.
func (f *Field) SecretForm() SecretForm {
	shape := f.Schema.Shape
	switch {
	case !shape.Kind.IsCollection() || shape.Elem.Kind != schema.String:
		return SecretKey
	case shape.Kind == schema.Map:
		return WholeSecret
	default:
		return SecretKeys
	}
}

// Named returns the field with the given Terraform name, or nil.
func (fs Fields) Named(name string) *Field {
	i, found := slices.BinarySearchFunc(fs, name, func(f *Field, name string) int {
		return strings.Compare(f.Schema.Name, name)
	})
	if !found {
		return nil
	}
	return fs[i]
}

// At returns the last field on a path that has a name in a manifest, or nil.
func (fs Fields) At(path cty.Path) *Field {
	var last *Field
	for _, step := range path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			f := fs.Named(attr.Name)
			if f == nil {
				break
			}
			last, fs = f, f.Fields
		}
	}
	return last
}

// Verbatim writes the objects in shape as Terraform does: its own names, arrays
// for all lists and sets, and secrets in place.
func Verbatim(shape *schema.Shape) Fields {
	members := shape.Innermost().Fields
	fields := make(Fields, len(members))
	for i, m := range members {
		fields[i] = &Field{Schema: m, JSON: m.Name, Views: AtProvider, Fields: Verbatim(m.Shape)}
		if m.Settable() {
			fields[i].Views |= ForProvider | InitProvider
		}
	}
	return fields
}
