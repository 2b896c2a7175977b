package schematest

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Flag changes a field that is written by hand.
type Flag func(*schema.Field)

// The flags of a field that is written by hand. With none it is optional.
var (
	ComputedOnly Flag = func(f *schema.Field) { f.Optional, f.Computed = false, true }
	Sensitive    Flag = func(f *schema.Field) { f.Sensitive = true }
	WriteOnly    Flag = func(f *schema.Field) { f.WriteOnly = true }
)

// Attribute returns an attribute of a plain type.
func Attribute(name string, ty cty.Type, flags ...Flag) *schema.Field {
	f := &schema.Field{Name: name, Optional: true}
	for _, flag := range flags {
		flag(f)
	}
	f.Shape = schema.ShapeOf(ty, f.Settable())
	return f
}

// Block returns an optional block. kind is Object for a single one.
func Block(name string, kind schema.Kind, maxItems int, fields ...*schema.Field) *schema.Field {
	shape := schema.NewObject(slices.Clone(fields)...)
	if kind != schema.Object {
		shape = &schema.Shape{Kind: kind, Elem: shape}
	}
	return &schema.Field{Name: name, Shape: shape, Form: schema.Block, Optional: true, MaxItems: maxItems}
}

// Fataler is what testing.T and rapid.T have in common.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Value reads cty's JSON, in which single quotes may stand for double ones.
// A field that is left out is null.
func Value(t Fataler, shape *schema.Shape, text string) cty.Value {
	t.Helper()
	v, err := ctyjson.Unmarshal([]byte(strings.ReplaceAll(text, "'", `"`)), shape.Type())
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// Fields names the fields of a schema much as the generator would, for tests of the
// runtime that cannot depend on it. To stay clear of clashes, a name only gets a prefix:
// size is xsize, and the secret token is xtokenSecretRef.
func Fields(shape *schema.Shape) kinds.Fields {
	fields := kinds.Verbatim(shape)
	for _, f := range fields {
		f.JSON, f.Fields = "x"+f.JSON, Fields(f.Schema.Shape)
		if f.Secret = f.Schema.Sensitive || f.Schema.WriteOnly; f.Secret {
			f.JSON, f.Fields, f.Views = f.JSON+"SecretRef", nil, f.Views&^kinds.AtProvider
		}
		f.Single = !f.Secret && f.Schema.MaxItems == 1 && f.Schema.Shape.Kind != schema.Object
	}
	return fields
}
