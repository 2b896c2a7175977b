package merge

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
)

// Paths is a set of paths, kept as a tree so that one walk serves them all.
type Paths struct {
	whole bool
	attrs map[string]*Paths
	keys  map[string]*Paths
	items map[int]*Paths
}

// NewPaths collects paths, none of which may lead into a set.
func NewPaths(lists ...[]cty.Path) *Paths {
	root := &Paths{}
	for _, list := range lists {
		for _, path := range list {
			node := root
			for _, step := range PatternOf(path) {
				node = node.child(step)
			}
			node.whole = true
		}
	}
	return root
}

func (p *Paths) child(step Step) *Paths {
	switch {
	case step.Key != nil:
		return branch(&p.keys, *step.Key)
	case step.Index != nil:
		return branch(&p.items, *step.Index)
	default:
		return branch(&p.attrs, step.Name)
	}
}

func branch[K comparable](children *map[K]*Paths, key K) *Paths {
	if *children == nil {
		*children = map[K]*Paths{}
	}
	if (*children)[key] == nil {
		(*children)[key] = &Paths{}
	}
	return (*children)[key]
}

// Copy returns value with what observed has at each of the paths: the treatment
// that Terraform gives ignore_changes. A path whose parent is missing on either
// side is skipped, so a list item with no observed counterpart keeps its seed.
// A map key that observed lacks is removed.
func (p *Paths) Copy(value, observed cty.Value) cty.Value {
	switch {
	case p.whole:
		return observed
	case !value.IsKnown():
		return value
	case p.keys != nil:
		return p.copyKeys(value, observed)
	case value.IsNull() || !values.Present(observed):
		return value
	case p.attrs != nil:
		fields := values.Entries(value)
		for name, child := range p.attrs {
			fields[name] = child.Copy(fields[name], observed.GetAttr(name))
		}
		return cty.ObjectVal(fields)
	case p.items != nil:
		items, seen := values.Items(value), values.Items(observed)
		for i, child := range p.items {
			if i < len(items) && i < len(seen) {
				items[i] = child.Copy(items[i], seen[i])
			}
		}
		return values.Sequence(value.Type(), items)
	default:
		return value
	}
}

func (p *Paths) copyKeys(value, observed cty.Value) cty.Value {
	entries, seen := values.Entries(value), values.Entries(observed)
	for key, child := range p.keys {
		entry, written := entries[key]
		observedEntry, wasSeen := seen[key]
		switch {
		case child.whole && !wasSeen:
			delete(entries, key)
		case child.whole, written && wasSeen:
			entries[key] = child.Copy(entry, observedEntry)
		}
	}
	// To some providers null and empty differ, and neither is a change here.
	if len(entries) == 0 && (value.IsNull() || (observed.IsNull() && value.LengthInt() > 0)) {
		return cty.NullVal(value.Type())
	}
	return values.Mapping(value.Type(), entries)
}
