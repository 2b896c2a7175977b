// Package merge turns forProvider, initProvider and the observed state into the
// configuration of a Terraform resource. All of it is pure.
//
// forProvider is enforced for ever. initProvider only seeds: it is used at
// creation, and afterwards a path that only it sets takes whatever is observed.
// The schema's shape at each path decides how the two combine:
//
//	set, primitive, dynamic, tuple, list without objects   forProvider, whole
//	object                                                 field by field
//	map                                                    key by key
//	list that holds objects                                index by index, over forProvider's items
//
// The members of a set have no index, so no path here ever leads into one.
//
// Null means unset, for blocks too. An unknown value is set, but not available:
// its Secret or the target of its reference is missing.
package merge

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// Result is the outcome of a merge.
type Result struct {
	// Config is the configuration as written, and what a create is given.
	Config cty.Value
	// Seeded lists the paths that only initProvider sets.
	Seeded []cty.Path
	// Hidden lists the paths where forProvider hides a different value in initProvider.
	Hidden []cty.Path
}

// Merge combines two values of the given shape.
func Merge(shape *schema.Shape, forProvider, initProvider cty.Value) Result {
	var r Result
	r.Config = r.merge(shape, nil, forProvider, initProvider)
	return r
}

func (r *Result) merge(shape *schema.Shape, path cty.Path, enforced, seed cty.Value) cty.Value {
	switch {
	case seed.IsNull():
		return enforced
	case enforced.IsNull():
		r.Seeded = append(r.Seeded, path)
		return seed
	case !enforced.IsKnown():
		return enforced
	case isWhole(shape):
		if enforced.IsWhollyKnown() && seed.IsWhollyKnown() && !enforced.RawEquals(seed) {
			r.Hidden = append(r.Hidden, path)
		}
		return enforced
	case !seed.IsKnown():
		// There is no telling which of its parts would seed, so the whole is unavailable.
		return seed
	case shape.Kind == schema.Object:
		return r.mergeFields(shape, path, enforced, seed)
	case shape.Kind == schema.Map:
		return r.mergeKeys(shape, path, enforced, seed)
	default:
		return r.mergeItems(shape, path, enforced, seed)
	}
}

// isWhole reports whether values of the shape are never taken apart.
func isWhole(shape *schema.Shape) bool {
	switch shape.Kind {
	case schema.Object, schema.Map:
		return false
	case schema.List:
		return shape.Innermost().Kind != schema.Object
	default:
		return true
	}
}

func (r *Result) mergeFields(shape *schema.Shape, path cty.Path, enforced, seed cty.Value) cty.Value {
	fields := values.Entries(enforced)
	for _, f := range shape.Fields {
		if member := seed.GetAttr(f.Name); f.Settable() && !member.IsNull() {
			fields[f.Name] = r.merge(f.Shape, path.GetAttr(f.Name), fields[f.Name], member)
		}
	}
	return cty.ObjectVal(fields)
}

func (r *Result) mergeKeys(shape *schema.Shape, path cty.Path, enforced, seed cty.Value) cty.Value {
	entries, seeds := values.Entries(enforced), values.Entries(seed)
	for _, key := range slices.Sorted(maps.Keys(seeds)) {
		if !seeds[key].IsNull() {
			entries[key] = r.merge(shape.Elem, path.IndexString(key), entries[key], seeds[key])
		}
	}
	return values.Mapping(enforced.Type(), entries)
}

func (r *Result) mergeItems(shape *schema.Shape, path cty.Path, enforced, seed cty.Value) cty.Value {
	items, seeds := values.Items(enforced), values.Items(seed)
	if len(seeds) > len(items) {
		r.Hidden = append(r.Hidden, path)
	}
	for i := range min(len(items), len(seeds)) {
		items[i] = r.merge(shape.Elem, path.IndexInt(i), items[i], seeds[i])
	}
	return values.Sequence(enforced.Type(), items)
}

// AfterCreate returns the configuration as written for a resource that exists.
// A seed that holds a write-only value is not sent again, and one that is no
// longer available is not needed, so both give way to what is observed.
func (r Result) AfterCreate(shape *schema.Shape, observed cty.Value) cty.Value {
	var spent []cty.Path
	for _, path := range r.Seeded {
		if seed := values.At(r.Config, path); !seed.IsWhollyKnown() || holdsWriteOnly(shape, path) {
			spent = append(spent, path)
		}
	}
	if len(spent) == 0 {
		return r.Config
	}
	return NewPaths(spent).Copy(r.Config, settable(shape, observed))
}

// settable returns v without what only the provider sets, which it would refuse in a configuration.
func settable(shape *schema.Shape, v cty.Value) cty.Value {
	switch {
	case !values.Present(v) || shape.Innermost().Kind != schema.Object:
		return v
	case shape.Kind == schema.Object:
		fields := values.Entries(v)
		for _, f := range shape.Fields {
			if fields[f.Name] = settable(f.Shape, fields[f.Name]); !f.Settable() {
				fields[f.Name] = cty.NullVal(fields[f.Name].Type())
			}
		}
		return cty.ObjectVal(fields)
	default:
		return values.Transform(v, func(_, member cty.Value) cty.Value { return settable(shape.Elem, member) })
	}
}

// holdsWriteOnly reports whether a write-only field is on the path or under it.
func holdsWriteOnly(shape *schema.Shape, path cty.Path) bool {
	for _, step := range path {
		if attr, isAttr := step.(cty.GetAttrStep); isAttr {
			f := shape.Innermost().Field(attr.Name)
			if f.WriteOnly {
				return true
			}
			shape = f.Shape
		}
	}
	return slices.ContainsFunc(shape.Innermost().Fields, func(f *schema.Field) bool {
		return f.WriteOnly || holdsWriteOnly(f.Shape, nil)
	})
}
