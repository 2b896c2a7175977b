// Package faults interrupts a real provider's creates, updates and deletes, lets it
// recover, and counts what is in the cloud. docs/reliability.md has the results.
//
// One trial catches many resources at once, each at a step of its own, so that one
// kill interrupts them all. With the tag full, every kind meets every step;
// without it, a seeded sample of one kind for each way of recovery does.
package faults

import (
	"flag"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

var seed = flag.Uint64("seed", 1, "picks the sample, the order, the scopes and the random moments")

func TestMain(m *testing.M) { harness.Main(m) }

func TestFaults(t *testing.T) {
	tallies := make([]tally, len(scenarios))
	t.Cleanup(func() {
		var total tally
		for _, counted := range tallies {
			total.add(counted)
		}
		fmt.Printf("\nSeed %d\n\n%s\n", *seed, table(tallies, total))
		if everything := !strings.Contains(flag.Lookup("test.run").Value.String(), "/"); full && everything && total.interrupted < 1000 {
			t.Errorf("only %d operations were interrupted", total.interrupted)
		}
	})
	for i, s := range scenarios {
		if s.slow && !full {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, s)
			s.run(tr)
			var faults []string
			tallies[i], faults = tr.audit()
			for _, fault := range faults {
				t.Error(fault)
			}
			if tallies[i].interrupted == 0 {
				t.Error("nothing was interrupted")
			}
			tr.requireTidy()
		})
	}
}

// A provider that finds no trace of its creates is one without recovery.
func TestWithoutRecoveryTheCountShowsIt(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, scenario{name: t.Name()})
	tr.catch(afterTheEffect(create))
	tr.stop(syscall.SIGKILL)
	tr.eraseTraces()
	tr.start()
	counted, _ := tr.audit()
	fmt.Printf("\nWith recovery off\n\n%s\n", table(nil, counted))
	if counted.leaks == 0 || counted.duplicates == 0 || counted.stuck == 0 {
		t.Errorf("want leaks, duplicates and stuck resources, got %+v", counted)
	}
}

func table(tallies []tally, total tally) string {
	var b strings.Builder
	b.WriteString("| Fault | Interrupted | Asked a person | Leaks named in status | Other leaks | Duplicates | Stuck | Wrongly adopted |\n|---|--:|--:|--:|--:|--:|--:|--:|\n")
	row := func(name string, n tally) {
		fmt.Fprintf(&b, "| %s | %d | %d | %d | %d | %d | %d | %d |\n", name, n.interrupted, n.asked, n.mentioned, n.leaks, n.duplicates, n.stuck, n.taken)
	}
	for i, counted := range tallies {
		if counted.interrupted > 0 {
			row(scenarios[i].name, counted)
		}
	}
	row("**Total**", total)
	return b.String()
}
