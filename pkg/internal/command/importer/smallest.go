package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/kinds"
)

// maxDistinct bounds how many values of one nested field are each tried as its default.
const maxDistinct = 4

// trial is what planning a forProvider gave.
type trial struct {
	failed bool
	// changed has the top-level fields that the plan changes, and faults counts what validation finds.
	changed []*kinds.Field
	faults  int
}

func (t trial) isNoWorseThan(other trial) bool {
	return !t.failed && t.faults <= other.faults && !slices.ContainsFunc(t.changed, func(f *kinds.Field) bool { return !slices.Contains(other.changed, f) })
}

// search looks for a forProvider whose plan is empty, and from which nothing can be left out.
type search struct {
	fields kinds.Fields
	// whole has all the arguments of the state. Those in kept stay if they can.
	whole map[string]any
	kept  []string
	try   func(forProvider map[string]any) trial
	// created returns what a new object would get of a top-level field, as text.
	created func(forProvider map[string]any, top *kinds.Field) string
	// isFixed reports whether another value of a top-level field would replace the object.
	isFixed func(forProvider map[string]any, top *kinds.Field) bool

	best   map[string]any
	result trial
	tried  bool
}

// smallest adds what a plan would change and what validation misses, and then tries leaving each part out again.
// A schema has no defaults, so only the provider can tell.
func (s *search) smallest() map[string]any {
	s.best = map[string]any{}
	s.add(func(f *kinds.Field) bool { return f.Schema.Required || slices.Contains(s.kept, f.JSON) })
	// A computed argument mostly changes because another does.
	for _, mayBeComputed := range []bool{false, true, false} {
		for s.add(func(f *kinds.Field) bool {
			return (mayBeComputed || !f.Schema.Computed) && (slices.Contains(s.result.changed, f) || (s.result.failed && len(leaves(s.whole[f.JSON])) > 0))
		}) {
		}
	}
	s.mend()
	s.shrink()
	s.pin()
	return s.best
}

// pin adds what only a create can set, such as a network's range. The plan is empty without
// that, but a replacement would then delete the object and make a different one, or none.
func (s *search) pin() {
	for _, f := range s.fields {
		if !f.Schema.Computed || f.Secret || f.Schema.Deprecated || !f.Schema.Shape.Kind.IsPrimitive() || s.best[f.JSON] != nil || isZero(s.whole[f.JSON]) || s.result.failed {
			continue
		}
		candidate := maps.Clone(s.best)
		if candidate[f.JSON] = s.whole[f.JSON]; s.isFixed(candidate, f) && s.created(candidate, f) != s.created(s.best, f) {
			if result := s.try(candidate); result.isNoWorseThan(s.result) {
				s.best, s.result = candidate, result
			}
		}
	}
}

// isZero reports whether parsed JSON says nothing, in any of the ways that providers have for that.
func isZero(value any) bool {
	return !strings.Contains(codec.Text(value), "true") && !slices.ContainsFunc(leaves(value), func(text string) bool { return text != "0" })
}

// add takes all the chosen arguments, for better or worse, and reports whether any was new.
func (s *search) add(isChosen func(*kinds.Field) bool) bool {
	before := len(s.best)
	for _, f := range s.fields {
		if s.whole[f.JSON] != nil && isChosen(f) {
			s.best[f.JSON] = s.whole[f.JSON]
		}
	}
	if len(s.best) > before || !s.tried {
		s.result, s.tried = s.try(s.best), true
	}
	return len(s.best) > before
}

// mend is for a provider that wants one of several arguments. A secret comes first, since its plain twin would show it.
func (s *search) mend() {
	rank := func(f *kinds.Field) int {
		return slices.Index([]bool{f.Secret, !f.Schema.Deprecated && !f.Schema.Computed, !f.Schema.Deprecated, true}, true)
	}
	for _, f := range slices.SortedStableFunc(slices.Values(s.fields), func(a, b *kinds.Field) int { return cmp.Compare(rank(a), rank(b)) }) {
		if s.result.faults > 0 && s.best[f.JSON] == nil && s.whole[f.JSON] != nil {
			candidate := maps.Clone(s.best)
			candidate[f.JSON] = s.whole[f.JSON]
			if result := s.try(candidate); result.isNoWorseThan(s.result) && result.faults < s.result.faults {
				s.best, s.result = candidate, result
			}
		}
	}
}

func (s *search) shrink() {
	for _, top := range s.fields {
		// While an argument differs, a plan does not show what leaving out more of it would do.
		if s.result.failed || slices.Contains(s.result.changed, top) || (slices.Contains(s.kept, top.JSON) && s.result.faults == 0) {
			continue
		}
		var order []*kinds.Field
		values := map[*kinds.Field][]string{}
		walk(kinds.Fields{top}, s.best, func(f *kinds.Field, parent map[string]any) {
			if values[f] == nil && !f.Schema.Required {
				order = append(order, f)
			}
			if text := codec.Text(parent[f.JSON]); len(values[f]) <= maxDistinct && !slices.Contains(values[f], text) {
				values[f] = append(values[f], text)
			}
		})
		for _, f := range order {
			if !s.leaveOut(top, f, "") && len(values[f]) > 1 {
				for _, text := range values[f] {
					s.leaveOut(top, f, text)
				}
			}
		}
	}
}

// leaveOut removes a field wherever it has a value, or for the empty text anywhere, if that does no harm.
func (s *search) leaveOut(top, field *kinds.Field, text string) bool {
	candidate, found, saysSomething := maps.Clone(s.best), false, false
	if candidate[top.JSON] != nil {
		candidate[top.JSON] = runtime.DeepCopyJSONValue(candidate[top.JSON])
	}
	walk(kinds.Fields{top}, candidate, func(f *kinds.Field, parent map[string]any) {
		if f == field && (text == "" || codec.Text(parent[f.JSON]) == text) {
			found, saysSomething = true, saysSomething || !isZero(parent[f.JSON])
			delete(parent, f.JSON)
		}
	})
	if !found {
		return true
	}
	result := s.try(candidate)
	if !result.isNoWorseThan(s.result) {
		return false
	}
	// A block that keeps its old values in silence would misstate the object, as an expiry with no days does.
	if field != top && field.Schema.Computed && saysSomething && result.faults == s.result.faults && s.created(candidate, top) != s.created(s.best, top) {
		return false
	}
	s.best, s.result = candidate, result
	return true
}
