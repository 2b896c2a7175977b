package merge

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// Unmet returns the paths at which an object plainly lacks what a configuration asks for, though its
// provider plans no change. asked has a null for each block that it leaves out.
//
// A provider also plans nothing where it holds two values to be equal: it may spell text in another way,
// reorder items and add its own. So only two things count: asking for nothing where there is something,
// and another number or bool. A null in held counts for nothing, since the provider may be unable to read it.
func Unmet(shape *schema.Shape, asked, held cty.Value) []cty.Path {
	return unmet(shape, nil, asked, held)
}

func unmet(shape *schema.Shape, path cty.Path, asked, held cty.Value) (paths []cty.Path) {
	switch {
	case !values.Present(asked) || !values.Present(held):
	case shape.Kind == schema.Object:
		for _, f := range shape.Fields {
			paths = append(paths, unmet(f.Shape, path.GetAttr(f.Name), asked.GetAttr(f.Name), held.GetAttr(f.Name))...)
		}
	case !shape.Kind.IsCollection() || asked.LengthInt() == 0:
		if differsPlainly(asked, held) {
			paths = append(paths, path)
		}
	case shape.Kind == schema.Map:
		seen := values.Entries(held)
		for key, entry := range asked.Elements() {
			paths = append(paths, unmet(shape.Elem, path.Index(key), entry, seen[key.AsString()])...)
		}
	default:
		paths = unmetItems(shape, path, values.Items(asked), values.Items(held))
	}
	return paths
}

// unmetItems takes an item for met if any item that is held meets it.
func unmetItems(shape *schema.Shape, path cty.Path, asked, held []cty.Value) (paths []cty.Path) {
	for i, item := range asked {
		meets := func(other cty.Value) bool { return len(unmet(shape.Elem, nil, item, other)) == 0 }
		switch {
		// Trying its own place first spares comparing all with all.
		case len(held) == 0 || (i < len(held) && meets(held[i])) || slices.ContainsFunc(held, meets):
		case shape.Kind == schema.Set || i >= len(held):
			return []cty.Path{path}
		default:
			paths = append(paths, unmet(shape.Elem, path.IndexInt(i), item, held[i])...)
		}
	}
	return paths
}

func differsPlainly(asked, held cty.Value) bool {
	switch ty := asked.Type(); {
	case ty == cty.Number && held.Type() == ty:
		// Providers round, some to 32 bits.
		a, _ := asked.AsBigFloat().Float32()
		b, _ := held.AsBigFloat().Float32()
		return a != b
	case ty == cty.Bool && held.Type() == ty:
		return asked.True() != held.True()
	default:
		return isBlank(asked) && !isBlank(held)
	}
}

// isBlank reports whether a value has only zeros in it, as SDKv2 reports a block that is not there.
func isBlank(v cty.Value) bool {
	switch {
	case !values.Present(v):
		return true
	case v.Type().IsPrimitiveType():
		return v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
	default:
		return !slices.ContainsFunc(values.Items(v), func(item cty.Value) bool { return !isBlank(item) })
	}
}
