package schematest

import (
	"math"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/pkg/schema"
)

// Arguments generates what a manifest can say: required fields are set, those
// that only the provider sets are null, and so is whatever is left out, blocks too.
func Arguments(body *schema.Shape) *rapid.Generator[cty.Value] {
	return filler{}.generator(body)
}

// Partial is Arguments for one of forProvider and initProvider, which may leave out required fields.
func Partial(body *schema.Shape) *rapid.Generator[cty.Value] {
	return filler{partial: true}.generator(body)
}

// State generates what a provider can return: write-only fields are null, and
// only a single block can be.
func State(body *schema.Shape) *rapid.Generator[cty.Value] {
	return filler{state: true}.generator(body)
}

// filler makes values with no null member in any collection, which the API
// server would not keep. Numbers are within int64 and float64, and dynamic
// values have the types that their JSON implies.
type filler struct {
	state, partial bool
	// uniform is set inside a collection that holds dynamic values. Its members must
	// have one type, so all those values get this one, and nothing is null or empty.
	uniform cty.Type
}

func (f filler) generator(body *schema.Shape) *rapid.Generator[cty.Value] {
	return rapid.Custom(func(t *rapid.T) cty.Value {
		// rapid refuses a generator that draws nothing, as one for an empty body would.
		rapid.Bool().Draw(t, "")
		return f.object(t, body)
	})
}

func (f filler) object(t *rapid.T, object *schema.Shape) cty.Value {
	members := make(map[string]cty.Value, len(object.Fields))
	for _, field := range object.Fields {
		members[field.Name] = cty.NullVal(field.Type())
		if f.sets(t, field) {
			members[field.Name] = f.field(t, field)
		}
	}
	return cty.ObjectVal(members)
}

func (f filler) sets(t *rapid.T, field *schema.Field) bool {
	switch {
	case (f.state && field.WriteOnly) || (!f.state && !field.Settable()):
		return false
	case (field.Required && !f.partial) || (f.uniform != cty.NilType && field.Type().HasDynamicTypes()):
		return true
	case f.state && (field.Form == schema.GroupBlock || (field.IsBlock() && field.Shape.Kind.IsCollection())):
		return true
	default:
		return rapid.IntRange(0, 2).Draw(t, "set") != 1
	}
}

func (f filler) field(t *rapid.T, field *schema.Field) cty.Value {
	if !field.Shape.Kind.IsCollection() {
		return f.value(t, field.Shape)
	}
	least, most := field.MinItems, max(3, field.MinItems)
	if field.MaxItems > 0 {
		most = min(most, field.MaxItems)
	}
	if field.MaxItems == 1 && !f.state {
		// A manifest writes this as an object, which is there or not.
		least = 1
	}
	return f.collection(t, field.Shape, field.Type(), least, most)
}

func (f filler) value(t *rapid.T, shape *schema.Shape) cty.Value {
	switch shape.Kind {
	case schema.String:
		return cty.StringVal(rapid.OneOf(rapid.SampledFrom([]string{"", "a", "b", "true", "1", "null"}), Description()).Draw(t, "string"))
	case schema.Number:
		return number(t)
	case schema.Bool:
		return cty.BoolVal(rapid.Bool().Draw(t, "bool"))
	case schema.Dynamic:
		return f.dynamic(t, 2)
	case schema.Object:
		return f.object(t, shape)
	case schema.Tuple:
		var items []cty.Value
		for _, ty := range shape.TupleType.TupleElementTypes() {
			items = append(items, f.value(t, schema.ShapeOf(ty, true)))
		}
		return cty.TupleVal(items)
	default:
		return f.collection(t, shape, shape.Type(), 0, 3)
	}
}

func number(t *rapid.T) cty.Value {
	if rapid.Bool().Draw(t, "whole") {
		return cty.NumberIntVal(rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{0, 1<<53 + 1, math.MaxInt64, math.MinInt64})).Draw(t, "number"))
	}
	// Terraform parses decimal text, which gives more bits than the float64 has.
	n := rapid.OneOf(rapid.SampledFrom([]float64{0.1, -2.5, 1e21, 1e-7}), rapid.Float64Range(-1e9, 1e9)).Draw(t, "number")
	if n == 0 {
		return cty.Zero
	}
	return cty.MustParseNumberVal(strconv.FormatFloat(n, 'g', -1, 64))
}

func (f filler) dynamic(t *rapid.T, depth int) cty.Value {
	if f.uniform != cty.NilType {
		return f.value(t, schema.ShapeOf(f.uniform, true))
	}
	if depth == 0 || rapid.Bool().Draw(t, "simple") {
		return f.value(t, schema.ShapeOf(primitive(t), true))
	}
	var items []cty.Value
	entries := map[string]cty.Value{}
	for _, key := range distinct(t, mapKey(), 0, 3) {
		entries[key] = f.dynamic(t, depth-1)
		items = append(items, entries[key])
	}
	if rapid.Bool().Draw(t, "object") {
		return cty.ObjectVal(entries)
	}
	return cty.TupleVal(items)
}

func mapKey() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{"a", "b", "snake_case", "camelCase", "0", "kubernetes.io/name", "with space", "größe"})
}

// collection makes a value of ty, which is dynamic for a block that travels as a tuple or an object.
func (f filler) collection(t *rapid.T, shape *schema.Shape, ty cty.Type, least, most int) cty.Value {
	if ty.HasDynamicTypes() && f.uniform != cty.NilType {
		least, most = 1, 1
	} else if ty.IsCollectionType() && ty.HasDynamicTypes() {
		f.uniform = primitive(t)
	}
	var items []cty.Value
	entries := map[string]cty.Value{}
	for _, key := range distinct(t, mapKey(), least, most) {
		entries[key] = f.value(t, shape.Elem)
		items = append(items, entries[key])
	}
	switch {
	case ty == cty.DynamicPseudoType && shape.Kind == schema.Map:
		return cty.ObjectVal(entries)
	case ty == cty.DynamicPseudoType:
		return cty.TupleVal(items)
	case len(items) == 0:
		return map[schema.Kind]func(cty.Type) cty.Value{schema.List: cty.ListValEmpty, schema.Set: cty.SetValEmpty, schema.Map: cty.MapValEmpty}[shape.Kind](ty.ElementType())
	case shape.Kind == schema.Map:
		return cty.MapVal(entries)
	case shape.Kind == schema.Set:
		return cty.SetVal(items)
	default:
		return cty.ListVal(items)
	}
}
