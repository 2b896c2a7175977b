package codec

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

var plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// Part is a change as it is shown. Its path may lead into a dynamic value.
type Part struct {
	Change
	// Name is the path as the manifest writes it.
	Name string
}

// Parts returns a change as its one part, or else the changes inside its dynamic value.
func (c Change) Parts(fields kinds.Fields) []Part {
	name, _ := FieldPath(fields, c.Path)
	if whole := (Part{c, name}); c.shape.Kind == schema.Dynamic && !c.Field.Secret {
		// A change of types alone has no parts.
		if parts := whole.inside(); len(parts) > 0 {
			return parts
		}
	}
	return []Part{{c, name}}
}

func (p Part) inside() (parts []Part) {
	member := func(name string, key, before, after cty.Value) {
		p := p
		p.Name, p.Path, p.Old, p.New = name, p.Path.Index(key), before, after
		parts = append(parts, p.inside()...)
	}
	switch {
	case p.opens(func(ty cty.Type) bool { return ty.IsObjectType() || ty.IsMapType() }):
		old, fresh := values.Entries(p.Old), values.Entries(p.New)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			name := keyPath(p.Name, key)
			if plainKey.MatchString(key) {
				name = joinPath(p.Name, key)
			}
			member(name, cty.StringVal(key), old[key], fresh[key])
		}
	case p.opens(func(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() }):
		old, fresh := values.Items(p.Old), values.Items(p.New)
		length := max(len(old), len(fresh))
		old, fresh = append(old, make([]cty.Value, length-len(old))...), append(fresh, make([]cty.Value, length-len(fresh))...)
		for i := range length {
			member(keyPath(p.Name, strconv.Itoa(i)), cty.NumberIntVal(int64(i)), old[i], fresh[i])
		}
	default:
		if before, after := p.Describe(); before != after {
			return []Part{p}
		}
	}
	return parts
}

// opens reports whether each side is null or a collection of one sort, and either has a member.
func (p Part) opens(isOfSort func(cty.Type) bool) bool {
	members := 0
	for _, side := range []cty.Value{p.Old, p.New} {
		if side.IsNull() {
			continue
		} else if !side.IsKnown() || !isOfSort(side.Type()) {
			return false
		}
		members += side.LengthInt()
	}
	return members > 0
}

// Touches reports whether one of the change's path and another leads to the other.
// Inside a dynamic value, a provider may write a key as an attribute.
func (c Change) Touches(path cty.Path) bool {
	key := func(step cty.PathStep) cty.Value {
		if attr, ok := step.(cty.GetAttrStep); ok {
			return cty.StringVal(attr.Name)
		}
		return step.(cty.IndexStep).Key //nolint:forcetypeassert // There is no third sort.
	}
	n := min(len(path), len(c.Path))
	return slices.EqualFunc(path[:n], c.Path[:n], func(a, b cty.PathStep) bool { return key(a).RawEquals(key(b)) })
}
