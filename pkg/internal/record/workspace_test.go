package record

import (
	"slices"
	"testing"
	"time"
)

func TestALockIsARunsOnlyOnItsHostAndInItsTime(t *testing.T) {
	start := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	silent := Run{Host: "pod", Started: start, Beat: at(30), Interval: 10 * time.Second}
	progressed := silent
	progressed.LockedBy = at(2)
	got := []bool{
		silent.Took("pod", at(1)), silent.Took("pod", at(45)), progressed.Took("pod", at(1)),
		silent.Took("laptop", at(1)), silent.Took("pod", at(-1)), silent.Took("pod", at(51)), progressed.Took("pod", at(3)), silent.Took("pod", time.Time{}),
	}
	if want := []bool{true, true, true, false, false, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
