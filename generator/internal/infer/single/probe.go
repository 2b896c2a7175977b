package single

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/schema"
)

// parent is the resource itself, or one of its blocks, with the blocks inside it.
type parent struct {
	// outer and field are nil for the resource.
	outer  *parent
	field  *schema.Field
	blocks []*schema.Field
}

// newParent leaves out what the framework cannot have: maps of blocks, and dynamic values in a collection.
func newParent(outer *parent, field *schema.Field, object *schema.Shape) *parent {
	p := &parent{outer: outer, field: field}
	for _, f := range object.Fields {
		if f.IsBlock() && f.Shape.Kind == schema.Object || isSequenceBlock(f) && !f.Shape.Type().HasDynamicTypes() {
			p.blocks = append(p.blocks, f)
		}
	}
	return p
}

func parentsIn(level []*parent) (next []*parent) {
	for _, p := range level {
		for _, f := range p.blocks {
			next = append(next, newParent(p, f, f.Shape.Innermost()))
		}
	}
	return next
}

func isSequenceBlock(f *schema.Field) bool {
	return f.IsBlock() && (f.Shape.Kind == schema.List || f.Shape.Kind == schema.Set)
}

func isUnlimited(f *schema.Field) bool {
	return isSequenceBlock(f) && f.MaxItems == 0 && f.MinItems <= 1
}

// probe is a configuration, as the number of items in each block that has any.
type probe map[*schema.Field]int

// probeOf has two items in the parents' blocks, and one in those that lead there.
func probeOf(parents []*parent) probe {
	items := probe{}
	for _, p := range parents {
		for _, f := range p.blocks {
			if isUnlimited(f) {
				items[f] = 2
			}
		}
		for ; p.outer != nil; p = p.outer {
			items[p.field] = 1
		}
	}
	return items
}

func (items probe) object(object *schema.Shape) cty.Value {
	members := leastMembers(object)
	for _, f := range object.Fields {
		if items[f] > 0 {
			members[f.Name] = items.block(f)
		}
	}
	return cty.ObjectVal(members)
}

func (items probe) block(f *schema.Field) cty.Value {
	object := f.Shape.Innermost()
	values := []cty.Value{items.object(object)}
	switch {
	case f.Shape.Kind == schema.Object:
		return values[0]
	case f.Shape.Kind == schema.List:
		return cty.ListVal(slices.Repeat(values, items[f]))
	case items[f] == 2:
		values = append(values, distinctItem(object))
	}
	return cty.SetVal(values)
}

// leastMembers is what Terraform would send for an object that has only its required
// arguments, each from another resource. Validators expect that, and pass over it.
func leastMembers(object *schema.Shape) map[string]cty.Value {
	members := make(map[string]cty.Value, len(object.Fields))
	for _, f := range object.Fields {
		switch ty := f.Type(); {
		case f.IsBlock() && ty.IsListType():
			members[f.Name] = cty.ListValEmpty(ty.ElementType())
		case f.IsBlock() && ty.IsSetType():
			members[f.Name] = cty.SetValEmpty(ty.ElementType())
		case f.Required && !f.IsBlock():
			members[f.Name] = cty.UnknownVal(ty)
		default:
			members[f.Name] = cty.NullVal(ty)
		}
	}
	return members
}

// distinctItem has an unknown argument, so that a set does not merge it with another item.
func distinctItem(object *schema.Shape) cty.Value {
	members := leastMembers(object)
	for _, f := range object.Fields {
		if f.Settable() && !f.IsBlock() {
			members[f.Name] = cty.UnknownVal(f.Type())
			break
		}
	}
	return cty.ObjectVal(members)
}
