package finder

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Identifier tells the objects of a Finder's kind apart: which one a state is, and where.
type Identifier Finder

// placeNames are the settings that say where an object is, even where a resource does not default to them.
var placeNames = []string{"region", "zone", "location", "project", "namespace"}

func isPlainArgument(f *kinds.Field) bool {
	return f != nil && !f.Secret && f.Schema.Settable() && f.Schema.Name != "id" && f.Schema.Type().IsPrimitiveType()
}

// isScope reports whether an argument says where the object is: it overrides the provider's setting of the same name.
func isScope(f *kinds.Field, provider *kinds.Settings) bool {
	if !isPlainArgument(f) || f.Schema.Type() != cty.String || (!f.Schema.Computed && !slices.Contains(placeNames, f.Schema.Name)) {
		return false
	}
	setting := provider.Fields.Named(f.Schema.Name)
	return setting != nil && !setting.Secret && setting.Schema.Type() == cty.String
}

// scope returns those arguments of a configuration or a state.
func (f Identifier) scope(object cty.Value) (scope map[string]string) {
	for _, field := range f.Kind.Fields {
		if isScope(field, f.Provider) {
			scope = put(scope, field.Schema.Name, values.Text(object, field.Schema.Name))
		}
	}
	return scope
}

// put leaves out what is empty.
func put(entries map[string]string, name, value string) map[string]string {
	if value == "" {
		return entries
	} else if entries == nil {
		entries = map[string]string{}
	}
	entries[name] = value
	return entries
}

// inScope fills the members of an identity or a query that are unset with the scope of the arguments.
func (f Identifier) inScope(object, arguments cty.Value) cty.Value {
	return Fill(object, f.scope(arguments))
}

// Fill gives values to the strings of an object that are unset.
func Fill(object cty.Value, with map[string]string) cty.Value {
	for name, value := range with {
		if ty := object.Type(); values.Present(object) && ty.HasAttribute(name) && ty.AttributeType(name) == cty.String && object.GetAttr(name).IsNull() {
			object = values.WithAttr(object, name, cty.StringVal(value))
		}
	}
	return object
}

// Within returns the arguments in the scope of a known object.
func (f Identifier) Within(arguments cty.Value, known ownership.Object) cty.Value {
	for name, value := range known.Scope {
		if isScope(f.Kind.Fields.Named(name), f.Provider) {
			arguments = values.WithAttr(arguments, name, cty.StringVal(value))
		}
	}
	return arguments
}

// knownIdentity returns the identity of a known object in the scope of the arguments, or a null.
func (f Identifier) knownIdentity(known ownership.Object, arguments cty.Value) cty.Value {
	raw, err := codec.Parse(known.Identity)
	if f.Kind.Schema.Identity == nil || err != nil {
		return cty.NilVal
	}
	identity, err := codec.DecodeVerbatim(&schema.Field{Shape: f.Kind.Schema.Identity.Body}, "", raw)
	if err != nil {
		// Another version of the Terraform provider wrote it.
		return cty.NilVal
	}
	return f.inScope(identity, arguments)
}
