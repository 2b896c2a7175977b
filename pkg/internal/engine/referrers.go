package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/planewright/planewright/pkg/internal/record"
)

const (
	// deletionPause is the longest pause between two deletions of one command. longestCommand bounds the wait for its end.
	deletionPause  = 4 * time.Second
	longestCommand = time.Minute
)

// Referrer is a live resource that refers to the assessed one.
type Referrer struct {
	// Resource names it for people.
	Resource string
	// Values has a digest of each value that its object was given of the assessed resource.
	Values   []string
	Deleting bool
	// InCycle is set if the assessed resource refers to it too, directly or through others, and all of them are being deleted, or all replaced.
	InCycle bool
}

// deletionWait returns the referrers that have to go before a deleted resource's object, and when to look again.
// One that is not being deleted holds nothing up, unless the command that deletes them all may not have come to it yet.
func deletionWait(referrers []Referrer, deleted, lastDeletion, now time.Time) (first []string, wait time.Duration) {
	for _, r := range referrers {
		if !r.Deleting {
			pause := max(deleted.Sub(now), lastDeletion.Sub(now)) + deletionPause
			// The API server's clock may be ahead of ours.
			wait = min(pause, deletionPause, longestCommand-now.Sub(deleted))
		} else if !r.InCycle {
			first = append(first, r.Resource)
		}
	}
	if len(first) > 0 {
		return first, lookAgain(now.Sub(deleted))
	}
	return nil, max(wait, 0)
}

// lookAgain is for the referrers that another process serves, whose changes wake nobody here.
func lookAgain(waited time.Duration) time.Duration {
	return min(max(waited/4, time.Second), time.Minute)
}

// lagging returns the referrers that still have a value which only the old object has. Old objects in a cycle would wait for each other.
func lagging(referrers []Referrer, old, current []string) (names []string) {
	outdated := map[string]bool{}
	for _, value := range old {
		outdated[digestOfUse(value)] = true
	}
	for _, value := range current {
		delete(outdated, digestOfUse(value))
	}
	for _, r := range referrers {
		if !r.InCycle && slices.ContainsFunc(r.Values, func(digest string) bool { return outdated[digest] }) {
			names = append(names, r.Resource)
		}
	}
	return names
}

func usesOf(used map[string][]string) (uses record.Uses) {
	for target, texts := range used {
		if uses == nil {
			uses = record.Uses{}
		}
		for _, text := range texts {
			uses[target] = append(uses[target], digestOfUse(text))
		}
		uses[target] = slices.Compact(slices.Sorted(slices.Values(uses[target])))
	}
	return uses
}

// digestOfUse is stored, so it must never change.
func digestOfUse(value string) string { return fmt.Sprintf("%.4x", digest([]byte(value))) }
