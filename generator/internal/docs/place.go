package docs

import (
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// block is an object inside a resource.
type block struct {
	path   string
	object *schema.Shape
}

// blocks has a resource's blocks by the last name of their path.
type blocks map[string][]block

func blocksOf(body *schema.Shape) blocks {
	all := blocks{"": {{"", body}}}
	var walk func(prefix string, object *schema.Shape)
	walk = func(prefix string, object *schema.Shape) {
		for _, f := range object.Fields {
			if inner := f.Shape.Innermost(); inner.Kind == schema.Object {
				all[f.Name] = append(all[f.Name], block{prefix + f.Name, inner})
				walk(prefix+f.Name+".", inner)
			}
		}
	}
	walk("", body)
	return all
}

// called returns the blocks whose path is a name, or unless exact, ends with it.
func (all blocks) called(name string, exact bool) []block {
	return slices.DeleteFunc(slices.Clone(all[name[strings.LastIndex(name, ".")+1:]]), func(b block) bool {
		return b.path != name && (exact || !strings.HasSuffix(b.path, "."+name))
	})
}

func (b block) has(path string) bool {
	object := b.object
	for name := range strings.SplitSeq(path, ".") {
		f := object.Field(name)
		if f == nil {
			return false
		}
		object = f.Shape.Innermost()
	}
	return true
}

// place gives each description its path. One that could be of several different
// blocks is left out, since a wrong description is worse than none.
func (p *Page) place(body *schema.Shape, sections []*section) {
	all, mentions := blocksOf(body), map[string]int{}
	sections = slices.DeleteFunc(sections, func(s *section) bool { return len(s.entries) == 0 })
	for _, s := range sections {
		s.blocks = slices.Compact(s.blocks)
		for _, name := range s.blocks {
			mentions[name]++
		}
	}
	for _, s := range sections {
		for _, name := range s.blocks {
			if name == "" && !s.exact {
				continue
			}
			for _, b := range s.choose(all.called(name, s.exact), mentions[name] == 1) {
				p.describe(b, s.entries)
			}
		}
	}
}

// choose picks the blocks that a section is about. alone is set if no other section has their name.
func (s *section) choose(candidates []block, alone bool) []block {
	if len(candidates) < 2 {
		return candidates
	}
	listed := slices.Collect(maps.Keys(s.entries))
	candidates = slices.DeleteFunc(candidates, func(b block) bool {
		return slices.ContainsFunc(listed, func(path string) bool { return !strings.Contains(path, ".") && !b.has(path) })
	})
	// A page describes a block once, wherever the schema uses it.
	alike := !slices.ContainsFunc(candidates, func(b block) bool {
		return !slices.EqualFunc(b.object.Fields, candidates[0].object.Fields, func(x, y *schema.Field) bool { return x.Name == y.Name })
	})
	if len(candidates) == 1 || (alike && alone) {
		return candidates
	}
	return nil
}

func (p *Page) describe(b block, entries map[string]string) {
	for path, description := range entries {
		if full := strings.TrimPrefix(b.path+"."+path, "."); b.has(path) && description != "" && p.Fields[full] == "" {
			p.Fields[full] = description
		}
	}
}
