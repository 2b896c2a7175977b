// Package sequences runs random sequences of what users do through the controller and the
// engine, with the sandbox provider, and compares the cloud with a model of who owns what.
package sequences

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	firstSeed = flag.Uint64("seed", 1, "The seed of the first sequence. The others count up from it.")
	count     = flag.Int("sequences", defaultSequences, "How many sequences to run.")
)

const stepsEach = 14

type sequence struct {
	seed  uint64
	kind  *kind
	steps []step
}

type step struct {
	action *action
	seed   uint64
	// hurried leaves the provider no time before the next step.
	hurried bool
}

func weighted[T any](random *rand.Rand, from []T, weight func(T) int) T {
	var lots []T
	for _, item := range from {
		lots = append(lots, slices.Repeat([]T{item}, weight(item))...)
	}
	return lots[random.IntN(len(lots))]
}

func newSequence(seed uint64, kinds []*kind) sequence {
	random := rand.New(rand.NewPCG(seed, 1))
	s := sequence{seed: seed, kind: weighted(random, kinds, func(k *kind) int { return k.weight })}
	for i := range stepsEach {
		from := actions
		if i == 0 && s.kind.stateOnly {
			from = actions[:1]
		} else if i == 0 {
			from = actions[:2]
		}
		s.steps = append(s.steps, step{weighted(random, from, func(a *action) int { return a.weight }), random.Uint64(), random.IntN(4) == 0})
	}
	return s
}

func TestAResourceTouchesOnlyWhatItOwns(t *testing.T) {
	log.SetLogger(logr.Discard())
	// The heap is so small that it would be collected all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	kinds, outcomes, workers := loadKinds(t), make([]outcome, *count), runtime.GOMAXPROCS(0)
	at := func(i int) sequence { return newSequence(*firstSeed+uint64(i), kinds) }
	t.Run("workers", func(t *testing.T) {
		for worker := range workers {
			t.Run(fmt.Sprint(worker), func(t *testing.T) {
				t.Parallel()
				for i := worker; i < *count; i += workers {
					outcomes[i] = play(t, at(i))
				}
			})
		}
	})
	if *count == 1 {
		t.Logf("%s:\n%s", at(0).kind.name, strings.Join(outcomes[0].story, "\n"))
	}

	failing := map[breach][]int{}
	for i, o := range outcomes {
		for _, b := range o.breaches {
			failing[b] = append(failing[b], i)
		}
	}
	for _, b := range slices.SortedFunc(maps.Keys(failing), func(a, b breach) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		i := slices.MinFunc(failing[b], func(i, j int) int { return len(outcomes[i].story) - len(outcomes[j].story) })
		s := at(i)
		t.Errorf("%s: %s, in %d sequences. To run this one of a %s whole: -seed %d -sequences 1\n%s",
			b.invariant, b.how, len(failing[b]), s.kind.name, s.seed, strings.Join(shrink(t, s, b, outcomes[i]).story, "\n"))
	}
	t.Log("\n" + table(outcomes))
}

// shrink drops steps for as long as the breach stays.
func shrink(t *testing.T, s sequence, b breach, shortest outcome) outcome {
	for before := 0; before != len(s.steps); {
		before = len(s.steps)
		for i := before - 1; i >= 0; i-- {
			shorter := s
			shorter.steps = slices.Delete(slices.Clone(s.steps), i, i+1)
			if o := play(t, shorter); slices.Contains(o.breaches, b) {
				s, shortest = shorter, o
			}
		}
	}
	return shortest
}

func table(outcomes []outcome) string {
	counts, broken := map[string]int{}, map[invariant]int{}
	for _, o := range outcomes {
		for what, n := range o.counts {
			if counts[what] += n; strings.HasPrefix(what, "Step") {
				counts["Step: all"] += n
			}
		}
		if len(o.breaches) > 0 {
			counts["Sequences that fail"]++
		}
		for _, i := range invariants {
			if slices.ContainsFunc(o.breaches, func(b breach) bool { return b.invariant == i }) {
				broken[i]++
			}
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "| What | Count |\n|---|--:|\n| Sequences | %d |\n", len(outcomes))
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&out, "| %s | %d |\n", what, counts[what])
	}
	out.WriteString("\n| Invariant | Sequences that break it |\n|---|--:|\n")
	for _, i := range invariants {
		fmt.Fprintf(&out, "| %s | %d |\n", i, broken[i])
	}
	return out.String()
}
