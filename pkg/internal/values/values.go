// Package values builds cty collections whose members may be dynamic.
//
// cty panics when the members of a collection differ in type, which members
// with a dynamic value inside may do. These constructors unify the types, as
// Terraform does. Where that is impossible they return a tuple or an object,
// which the caller or the wire encoding then refuses.
package values

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Sequence returns items as a value of the same sort as ty: a list, a set, or
// else a tuple.
func Sequence(ty cty.Type, items []cty.Value) cty.Value {
	switch {
	case ty.IsListType() && len(items) == 0:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType() && len(items) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(items):
		return cty.ListVal(items)
	case ty.IsSetType() && cty.CanSetVal(items):
		return cty.SetVal(items)
	case ty.IsListType():
		return unify(cty.TupleVal(items), cty.List(cty.DynamicPseudoType))
	case ty.IsSetType():
		return unify(cty.TupleVal(items), cty.Set(cty.DynamicPseudoType))
	default:
		return cty.TupleVal(items)
	}
}

// Mapping returns entries as a value of the same sort as ty: a map, or else an object.
func Mapping(ty cty.Type, entries map[string]cty.Value) cty.Value {
	switch {
	case !ty.IsMapType():
		return cty.ObjectVal(entries)
	case len(entries) == 0:
		return cty.MapValEmpty(ty.ElementType())
	case cty.CanMapVal(entries):
		return cty.MapVal(entries)
	default:
		return unify(cty.ObjectVal(entries), cty.Map(cty.DynamicPseudoType))
	}
}

func unify(loose cty.Value, ty cty.Type) cty.Value {
	if unified, err := convert.Convert(loose, ty); err == nil {
		return unified
	}
	return loose
}

// Present reports whether v is known and not null, so that it can be looked into.
func Present(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// Entries returns the entries of a map or object in a map that the caller may
// change. A null or unknown value has none.
func Entries(v cty.Value) map[string]cty.Value {
	if Present(v) && v.LengthInt() > 0 {
		return v.AsValueMap()
	}
	return map[string]cty.Value{}
}

// Items returns the members of a list, set or tuple. A null or unknown value has none.
func Items(v cty.Value) []cty.Value {
	if !Present(v) {
		return nil
	}
	return v.AsValueSlice()
}

// Transform returns a collection with each member replaced by what change makes of it.
// key is the member's key in a map, and its position in a list or set.
func Transform(v cty.Value, change func(key, member cty.Value) cty.Value) cty.Value {
	if ty := v.Type(); ty.IsMapType() || ty.IsObjectType() {
		entries := Entries(v)
		for key, entry := range entries {
			entries[key] = change(cty.StringVal(key), entry)
		}
		return Mapping(ty, entries)
	}
	items := Items(v)
	for i, item := range items {
		items[i] = change(cty.NumberIntVal(int64(i)), item)
	}
	return Sequence(v.Type(), items)
}

// Attr returns a member of an object, or a null if the object is null or unknown.
func Attr(object cty.Value, name string) cty.Value {
	if !Present(object) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return object.GetAttr(name)
}

// At returns the value at a path, or a null if the path leads nowhere.
func At(v cty.Value, path cty.Path) cty.Value {
	found, _ := Follow(v, path)
	return found
}

// Follow is At that also reports whether the path leads anywhere. One that passes an unknown value finds an unknown.
func Follow(v cty.Value, path cty.Path) (found cty.Value, exists bool) {
	for _, step := range path {
		// A map of blocks travels as an object if it has a dynamic value inside.
		if index, ok := step.(cty.IndexStep); ok && v.Type().IsObjectType() && index.Key.Type() == cty.String && Present(index.Key) {
			step = cty.GetAttrStep{Name: index.Key.AsString()}
		}
		next, err := step.Apply(v)
		if err != nil && !v.IsKnown() {
			return cty.DynamicVal, true
		} else if err != nil {
			return cty.NullVal(cty.DynamicPseudoType), false
		}
		v = next
	}
	return v, true
}

// WithAttr returns object with one member replaced.
func WithAttr(object cty.Value, name string, member cty.Value) cty.Value {
	members := Entries(object)
	members[name] = member
	return cty.ObjectVal(members)
}

// Text returns a member of an object as a string, if it is a known string or number.
func Text(object cty.Value, name string) string {
	if !Present(object) || !object.Type().HasAttribute(name) {
		return ""
	}
	text, err := convert.Convert(object.GetAttr(name), cty.String)
	if err != nil || !Present(text) {
		return ""
	}
	return text.AsString()
}
