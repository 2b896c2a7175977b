package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// Pattern stands for the paths that something else owns. It is stored in records.
type Pattern []Step

// Step is one step of a Pattern, with one of Name, Index and Key set. A Name
// that meets a list or a map applies to each of its members.
type Step struct {
	Name  string  `json:"name,omitempty"`
	Index *int    `json:"index,omitempty"`
	Key   *string `json:"key,omitempty"`
	// Prefix makes Key stand for every key that starts with it.
	Prefix bool `json:"prefix,omitempty"`
}

// PatternOf returns the pattern that stands for exactly one path.
func PatternOf(path cty.Path) Pattern {
	pattern := make(Pattern, len(path))
	for i, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			pattern[i].Name = step.Name
		case cty.IndexStep:
			if step.Key.Type() == cty.String {
				pattern[i].Key = new(step.Key.AsString())
			} else {
				index, _ := step.Key.AsBigFloat().Int64()
				pattern[i].Index = new(int(index))
			}
		}
	}
	return pattern
}

// LeftAlone returns the paths that the patterns stand for and forProvider does
// not set. It is as if initProvider held the observed value there, so
// forProvider still wins and a set is still one value. A pattern that does not
// fit the shape matches nothing.
func LeftAlone(shape *schema.Shape, patterns []Pattern, forProvider, observed cty.Value) []cty.Path {
	var r Result
	for _, pattern := range patterns {
		r.leave(shape, pattern, nil, forProvider, observed)
	}
	return r.Seeded
}

func (r *Result) leave(shape *schema.Shape, pattern Pattern, path cty.Path, enforced, observed cty.Value) {
	if len(pattern) == 0 {
		if enforced.IsNull() {
			r.Seeded = append(r.Seeded, path)
		} else {
			r.merge(shape, path, enforced, observed)
		}
		return
	}
	step, rest := pattern[0], pattern[1:]
	if step.Name != "" && shape.Kind != schema.Object {
		rest = pattern
	}
	switch shape.Kind {
	case schema.Object:
		if f := shape.Field(step.Name); f != nil {
			r.leave(f.Shape, rest, path.GetAttr(f.Name), values.Attr(enforced, f.Name), values.Attr(observed, f.Name))
		}
	case schema.List:
		items := values.Items(enforced)
		for i, seen := range values.Items(observed) {
			if step.Name != "" || (step.Index != nil && *step.Index == i) {
				r.leave(shape.Elem, rest, path.IndexInt(i), itemOrNull(items, i), seen)
			}
		}
	case schema.Map:
		entries, seen := values.Entries(enforced), values.Entries(observed)
		for _, key := range slices.Sorted(maps.Keys(seen)) {
			if step.Name != "" || step.matchesKey(key) {
				r.leave(shape.Elem, rest, path.IndexString(key), entries[key], seen[key])
			}
		}
	default:
	}
}

func (s Step) matchesKey(key string) bool {
	return s.Key != nil && (key == *s.Key || (s.Prefix && strings.HasPrefix(key, *s.Key)))
}

func itemOrNull(items []cty.Value, i int) cty.Value {
	if i < len(items) {
		return items[i]
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
