package config

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// specificity orders patterns: a plain name first, then more literal text, then fewer stars.
type specificity struct{ literal, stars int }

func specificityOf(pattern string) specificity {
	stars := strings.Count(pattern, "*")
	if stars == 0 {
		return specificity{literal: math.MaxInt}
	}
	return specificity{literal: len(pattern) - stars - strings.Count(pattern, "."), stars: stars}
}

// bySpecificity returns the keys, the most specific first.
func bySpecificity[V any](rules map[string]V) []string {
	return slices.SortedFunc(maps.Keys(rules), func(a, b string) int {
		x, y := specificityOf(a), specificityOf(b)
		return cmp.Or(cmp.Compare(y.literal, x.literal), cmp.Compare(x.stars, y.stars), strings.Compare(a, b))
	})
}

func matchingNames(pattern string, names []string) []string {
	var matches []string
	for _, name := range names {
		if glob.Match(pattern, name) {
			matches = append(matches, name)
		}
	}
	return matches
}

// anyNames is the segment of a field pattern that stands for any number of names.
const anyNames = "**"

// matchFields visits the path of each field that the segments match. visit must not keep it.
func matchFields(body *schema.Shape, segments []string, visit func([]*schema.Field)) {
	// reached has a bit for each count of segments that the path so far can have used
	// up, so that no field is looked at twice, however many ** there are.
	var walk func(object *schema.Shape, path []*schema.Field, reached uint64)
	walk = func(object *schema.Shape, path []*schema.Field, reached uint64) {
		for _, f := range object.Fields {
			next := advance(segments, reached, f.Name)
			if next&(1<<len(segments)) != 0 {
				visit(append(path, f))
			}
			if next&(1<<len(segments)-1) != 0 {
				walk(f.Shape.Innermost(), append(path, f), next)
			}
		}
	}
	walk(body, make([]*schema.Field, 0, maxSegments), 1)
}

// maxSegments keeps the states of a pattern within 64 bits.
const maxSegments = 63

// advance consumes one name. A ** at the end needs at least one, so that a.** is what is inside a.
func advance(segments []string, reached uint64, name string) (next uint64) {
	for i, segment := range segments {
		switch {
		case reached&(1<<i) == 0:
		case segment == anyNames:
			reached |= 1 << (i + 1)
			next |= 1<<i | 1<<(i+1)
		case glob.Match(segment, name):
			next |= 1 << (i + 1)
		}
	}
	return next
}
