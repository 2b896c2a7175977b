package references

import (
	"slices"
	"strings"
	"sync"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// hint is one name of a config.ArgumentHint.
type hint struct {
	in []string
	// name is the argument's pattern, and blocks are those of the blocks around it, the outermost first.
	name   string
	blocks []string
	// target is nil for an argument that gets no reference.
	target    *kind
	attribute string
	byAuthor  bool
}

type hints struct {
	all []*hint
	// byName keeps the []*hint whose pattern each argument's name has matched.
	byName sync.Map
}

// newHints passes over the hints that do not fit the schema.
func newHints(c *catalog, given []config.ReferenceHints) *hints {
	h := &hints{}
	for i, some := range given {
		for _, argument := range some.Arguments {
			target := c.byName[argument.Resource]
			if argument.Resource != "" && (target == nil || argument.Attribute != "" && !target.offers(argument.Attribute)) {
				continue
			}
			for _, name := range argument.Names {
				path := strings.Split(name, ".")
				last := len(path) - 1
				h.all = append(h.all, &hint{in: argument.In, name: path[last], blocks: path[:last], target: target, attribute: argument.Attribute, byAuthor: i == 0})
			}
		}
	}
	return h
}

func (h *hints) named(name string) []*hint {
	if len(h.all) == 0 {
		return nil
	}
	cached, _ := h.byName.Load(name)
	matching, known := cached.([]*hint)
	if !known {
		for _, one := range h.all {
			if glob.Match(one.name, name) {
				matching = append(matching, one)
			}
		}
		h.byName.Store(name, matching)
	}
	return matching
}

func (h *hint) appliesTo(owner string, blocks []*schema.Field) bool {
	return (len(h.in) == 0 || matchesAny(h.in, owner)) && len(blocks) >= len(h.blocks) &&
		slices.EqualFunc(h.blocks, blocks[len(blocks)-len(h.blocks):], func(pattern string, block *schema.Field) bool {
			return glob.Match(pattern, block.Name)
		})
}

// hinted reports whether a hint decides on an argument, and what it gives.
func (f *Finder) hinted(owner *kind, path []*schema.Field) (found Found, decided bool) {
	for _, h := range f.hints.named(path[len(path)-1].Name) {
		if !h.appliesTo(owner.name, path[:len(path)-1]) {
			continue
		}
		if h.target == nil {
			return Found{ByAuthor: h.byAuthor}, true
		}
		a, attribute := newArgument(owner, path), h.attribute
		isOwnName := len(a.stem) == 0 || owner.isCalled(a.stem) || owner.isCalled(wordsOf(a.field.Name))
		if h.target.name == owner.name && !a.isNested() && isOwnName {
			return Found{}, true
		}
		if attribute == "" {
			attribute = f.attribute(a, match{candidate: candidate{target: h.target}, noun: a.stem, nearness: commonStart(owner.words, h.target.words)})
		}
		if attribute == "" || !fits(a.field, h.target.body.Field(attribute)) {
			return Found{}, true
		}
		return Found{Resource: h.target.name, Attribute: attribute, Why: "a hint says so", ByAuthor: h.byAuthor}, true
	}
	return Found{}, false
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, name) })
}
