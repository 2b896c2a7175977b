package lifecycle

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// A rule returns a field's new value, and whether it differs. Values are rebuilt
// only where one does, and sets are entered only if the schema gives a reason:
// cty hashes a set's members to build it, and again to iterate over it.
type rule func(f *schema.Field, v cty.Value) (cty.Value, bool)

// rewrite applies a rule to the fields of v, which is an object or a collection of them.
func rewrite(shape *schema.Shape, v cty.Value, apply rule) (cty.Value, bool) {
	if !values.Present(v) {
		return v, false
	}
	changed := false
	switch shape.Kind {
	case schema.Object:
		return rewriteObject(shape, v, apply)
	case schema.Map:
		entries := values.Entries(v)
		for key, entry := range entries {
			if entry, differs := rewrite(shape.Elem, entry, apply); differs {
				entries[key], changed = entry, true
			}
		}
		if changed {
			v = values.Mapping(v.Type(), entries)
		}
	case schema.List, schema.Set:
		items := values.Items(v)
		for i, item := range items {
			if item, differs := rewrite(shape.Elem, item, apply); differs {
				items[i], changed = item, true
			}
		}
		if changed {
			v = values.Sequence(v.Type(), items)
		}
	default:
	}
	return v, changed
}

func rewriteObject(shape *schema.Shape, v cty.Value, apply rule) (cty.Value, bool) {
	var members map[string]cty.Value
	for _, f := range shape.Fields {
		member := cty.NilVal
		if v.Type().HasAttribute(f.Name) {
			member = v.GetAttr(f.Name)
		}
		if member, differs := apply(f, member); differs {
			if members == nil {
				members = values.Entries(v)
			}
			members[f.Name] = member
		}
	}
	if members == nil {
		return v, false
	}
	return cty.ObjectVal(members), true
}

// nests reports whether the fields inside f have flags of their own.
func nests(f *schema.Field) bool { return f.Form != schema.Attribute }

// holds reports whether any field under shape, at any depth, passes the test.
func holds(shape *schema.Shape, test func(*schema.Field) bool) bool {
	return slices.ContainsFunc(shape.Innermost().Fields, func(f *schema.Field) bool {
		return test(f) || (nests(f) && holds(f.Shape, test))
	})
}

func isWriteOnly(f *schema.Field) bool { return f.WriteOnly }
func isComputed(f *schema.Field) bool  { return f.Computed }

// Complete returns v as decoding HCL would: absent blocks are empty collections,
// a group block is an object, and any other absent field is a typed null.
func Complete(body *schema.Shape, v cty.Value) cty.Value {
	if v.IsNull() {
		v = cty.EmptyObjectVal
	}
	v, _ = rewrite(body, v, completeField)
	return v
}

func completeField(f *schema.Field, v cty.Value) (cty.Value, bool) {
	switch {
	case v.IsNull() && f.IsBlock() && (f.Form == schema.GroupBlock || f.Shape.Kind != schema.Object):
		return emptyBlock(f), true
	case v.IsNull():
		untyped := v.Type() == cty.NilType || (v.Type() == cty.DynamicPseudoType && f.Shape.Kind != schema.Dynamic)
		return cty.NullVal(f.Type()), untyped
	case !nests(f), !holds(f.Shape, (*schema.Field).IsBlock) && v.Type().Equals(f.Type()):
		return v, false
	}
	v, changed := rewrite(f.Shape, v, completeField)
	switch {
	case !v.IsKnown() || f.Type() != cty.DynamicPseudoType:
		return v, changed
	case v.Type().IsListType():
		return cty.TupleVal(values.Items(v)), true
	case v.Type().IsMapType():
		return cty.ObjectVal(values.Entries(v)), true
	default:
		return v, changed
	}
}

// emptyBlock is the value of a group, list, set or map block that was left out.
func emptyBlock(f *schema.Field) cty.Value {
	switch f.Shape.Kind {
	case schema.Object:
		return Complete(f.Shape, cty.NilVal)
	case schema.Map:
		return values.Mapping(f.Type(), nil)
	default:
		return values.Sequence(f.Type(), nil)
	}
}

// normalize repairs the null blocks that SDKv2 leaves in state. Map blocks and
// blocks that hold dynamic values are beyond SDKv2, and stay as they are.
func normalize(body *schema.Shape, v cty.Value) cty.Value {
	v, _ = rewrite(body, v, normalizeField)
	return v
}

func normalizeField(f *schema.Field, v cty.Value) (cty.Value, bool) {
	switch {
	case !f.IsBlock(), f.Shape.Kind == schema.Map, f.Shape.Kind != schema.Object && f.Shape.Type().HasDynamicTypes():
		return v, false
	case v.IsNull() && (f.Form == schema.GroupBlock || f.Shape.Kind != schema.Object):
		return emptyBlock(f), true
	case holds(f.Shape, (*schema.Field).IsBlock):
		return rewrite(f.Shape, v, normalizeField)
	default:
		return v, false
	}
}

func withoutWriteOnly(body *schema.Shape, v cty.Value) cty.Value {
	if holds(body, isWriteOnly) {
		v, _ = rewrite(body, v, nullWriteOnly)
	}
	return v
}

func nullWriteOnly(f *schema.Field, v cty.Value) (cty.Value, bool) {
	switch {
	case v.IsNull():
		return v, false
	case f.WriteOnly:
		return cty.NullVal(f.Type()), true
	case nests(f) && holds(f.Shape, isWriteOnly):
		return rewrite(f.Shape, v, nullWriteOnly)
	default:
		return v, false
	}
}
