package reconciler

import (
	"maps"
	"slices"
	"testing"
	"time"
)

func TestPollsSpreadOverATenthOfTheirInterval(t *testing.T) {
	seconds := map[int]bool{}
	for range 10_000 {
		seconds[int(jitter(nil, 100*time.Second).Seconds())] = true
	}
	if got, want := slices.Sorted(maps.Keys(seconds)), []int{95, 96, 97, 98, 99, 100, 101, 102, 103, 104}; !slices.Equal(got, want) {
		t.Errorf("polls fall in the seconds %v", got)
	}
}
