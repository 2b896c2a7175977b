package codec

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// This file has what a manifest holds besides Terraform's arguments.

// eachObject visits an object of a manifest and those inside it, each with the fields that it can have.
func eachObject(fields, added kinds.Fields, path string, raw map[string]any, visit func(fields, added kinds.Fields, path string, raw map[string]any)) {
	visit(fields, added, path, raw)
	for _, f := range slices.Concat(fields, added) {
		if f.Secret || f.Views&^kinds.AtProvider == 0 {
			continue
		}
		var inside func(shape *schema.Shape, path string, raw any)
		inside = func(shape *schema.Shape, path string, raw any) {
			object, isObject := raw.(map[string]any)
			items, _ := raw.([]any)
			switch {
			case shape.Kind == schema.Object && isObject:
				eachObject(f.Fields, f.Added, path, object, visit)
			case shape.Kind == schema.Map:
				for _, key := range slices.Sorted(maps.Keys(object)) {
					inside(shape.Elem, keyPath(path, key), object[key])
				}
			case shape.Kind.IsCollection() && isObject:
				inside(shape.Elem, path, raw)
			case shape.Kind.IsCollection():
				for i, item := range items {
					inside(shape.Elem, keyPath(path, strconv.Itoa(i)), item)
				}
			}
		}
		inside(f.Schema.Shape, joinPath(path, f.JSON), raw[f.JSON])
	}
}

// Resolved returns a copy of a kind's view in which each reference's value stands in its
// argument, as upjet would have written it. It is Unknown where it cannot be had yet.
// waiting says why that is so for an added field. Decode reports the faults of all others.
func (d *Decoder) Resolved(def *kinds.Definition, path string, raw map[string]any) (resolved map[string]any, waiting []error, err error) {
	resolved = Copy(raw, Unknown{})
	eachObject(def.Fields, def.Added, path, resolved, func(fields, added kinds.Fields, path string, raw map[string]any) {
		for i, f := range slices.Concat(fields, added) {
			if len(f.References) == 0 || f.Views&d.View == 0 {
				continue
			}
			one := Decoder{View: d.View, Resolve: d.Resolve}
			v, referred, fault := one.referred(f, path, raw)
			if referred && fault == nil {
				raw[f.JSON] = Partial(v)
			}
			if i >= len(fields) {
				if waiting = append(waiting, one.Unavailable...); err == nil {
					err = fault
				}
			}
		}
	})
	return resolved, waiting, err
}

// AddedShape returns the object that added fields make up.
func AddedShape(added kinds.Fields) *schema.Shape {
	shape := &schema.Shape{Kind: schema.Object}
	for _, f := range added {
		shape.Fields = append(shape.Fields, f.Schema)
	}
	return shape
}

// DecodeAdded returns the top-level added fields of a view.
func (d *Decoder) DecodeAdded(def *kinds.Definition, path string, raw map[string]any) (cty.Value, error) {
	return d.Decode(AddedShape(def.Added), def.Added, path, raw)
}

// Extra is a value in a manifest that Terraform is not sent.
type Extra struct {
	Path string
	// Name is its Terraform name, if it is a top-level added field.
	Name  string
	Value any

	parent map[string]any
	key    string
}

// Without calls do while the manifest lacks the value.
func (e Extra) Without(do func()) {
	delete(e.parent, e.key)
	defer func() { e.parent[e.key] = e.Value }()
	do()
}

// Extras returns those of a view that Resolved has given, but for the empty and the false.
func Extras(def *kinds.Definition, view kinds.View, root string, resolved map[string]any) (all []Extra) {
	eachObject(def.Fields, def.Added, root, resolved, func(fields, added kinds.Fields, path string, raw map[string]any) {
		rest, names := maps.Clone(raw), map[string]string{}
		for i, f := range slices.Concat(fields, added) {
			if f.Views&view == 0 {
				continue
			}
			for _, r := range f.References {
				delete(rest, r.Ref)
				delete(rest, r.Selector)
			}
			if ref, _ := raw[f.JSON].(map[string]any); i < len(fields) || f.MergeKey || (f.Secret && ref["name"] == "") {
				delete(rest, f.JSON)
			} else if path == root {
				names[f.JSON] = f.Schema.Name
			}
		}
		for _, key := range slices.Sorted(maps.Keys(rest)) {
			if !isBlank(rest[key]) {
				all = append(all, Extra{joinPath(path, key), names[key], rest[key], raw, key})
			}
		}
	})
	return all
}

func isBlank(raw any) bool {
	switch raw := raw.(type) {
	case []any:
		return len(raw) == 0
	case map[string]any:
		return len(raw) == 0
	default:
		return raw == nil || raw == "" || raw == false
	}
}

// Partial is Plain with Unknown for what is unknown. A list or set that is unknown as a whole has one such item.
func Partial(v cty.Value) any {
	switch ty := v.Type(); {
	case !v.IsKnown() && (ty.IsListType() || ty.IsSetType()):
		return []any{Unknown{}}
	case v.IsKnown() && !v.IsNull() && ty.IsObjectType():
		members := map[string]any{}
		for name, member := range v.AsValueMap() {
			members[name] = Partial(member)
		}
		return members
	default:
		return Encoder{KeepUnknown: true}.plain(v)
	}
}
