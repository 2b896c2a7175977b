package plan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// graph reads "a>b" as a needing b, and "a=b" as a having to wait for b. The items are the letters up to the last one named.
func graph(edges string) (items []*item) {
	for name := 'a'; name <= slices.Max([]rune(edges)); name++ {
		items = append(items, &item{})
		items[len(items)-1].Key.Name = string(name)
	}
	for edge := range strings.FieldsSeq(edges) {
		from := items[edge[0]-'a']
		from.needs = append(from.needs, need{items[edge[2]-'a'], edge[1] == '='})
	}
	return items
}

func names(items []*item) (text string) {
	for _, it := range items {
		if text += it.Key.Name; it.stuck {
			text += "!"
		}
	}
	return text
}

func TestWaves(t *testing.T) {
	for edges, want := range map[string]string{
		"a=b b=c a=c a=c":     "c b a; ",
		"a>d b>d":             "cd ab; ",
		"a=b b>a":             "b a; b",
		"a=b b=a c=a":         "b! a c; ",
		"a=b b=c c>b":         "c b a; c",
		"a>b b>a c>d d>c c>a": "ac bd; ac",
	} {
		all, early := waves(graph(edges))
		var got []string
		for _, wave := range all {
			got = append(got, names(wave))
		}
		if got := strings.Join(got, " ") + "; " + names(early); got != want {
			t.Errorf("%s: got %q, want %q", edges, got, want)
		}
	}
}

func TestNothingComesBeforeWhatItWaitsFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		var edges string
		for range 1 + random.IntN(10) {
			pair := random.Perm(6)
			edges += string([]rune{rune('a' + pair[0]), rune(">>="[random.IntN(3)]), rune('a' + pair[1]), ' '})
		}
		items := graph(edges)
		all, early := waves(items)
		waveOf := func(it *item) int {
			return slices.IndexFunc(all, func(wave []*item) bool { return slices.Contains(wave, it) })
		}
		if len(slices.Concat(all...)) != len(items) {
			t.Fatalf("%s: not each is planned once: %s", edges, names(slices.Concat(all...)))
		}
		for _, it := range items {
			for _, n := range it.needs {
				if waveOf(n.target) >= waveOf(it) && !it.stuck && (n.waits || !slices.Contains(early, it)) {
					t.Fatalf("%s: %s comes before %s", edges, it.Key.Name, n.target.Key.Name)
				}
			}
		}
	}
}
