package reconciler

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/planewright/planewright/pkg/internal/status"
)

func TestABackoffDoublesUpToItsLimit(t *testing.T) {
	const s, m = time.Second, time.Minute
	for backoff, delays := range map[Backoff]map[int]time.Duration{
		{First: s, Limit: m}:                  {0: 0, 1: s, 2: 2 * s, 3: 4 * s, 6: 32 * s, 7: m, 64: m, 1 << 30: m},
		{First: m, Limit: time.Hour, Free: 1}: {0: 0, 1: 0, 2: m, 3: 2 * m, 7: 32 * m, 8: time.Hour, 1 << 30: time.Hour},
		{First: m, Limit: s}:                  {1: s},
	} {
		for n, want := range delays {
			equal(t, fmt.Sprintf("%+v after %d", backoff, n), backoff.After(n), want)
		}
	}
}

func TestWhatIsLeftOfAStreaksDelay(t *testing.T) {
	for name, tc := range map[string]struct {
		keys               string
		elapsed, notBefore time.Duration
		want               time.Duration
	}{
		"nothing yet":               {"", 0, 0, 0},
		"once":                      {"a", 0, 0, time.Second},
		"three times":               {"aaa", 0, 0, 4 * time.Second},
		"partly waited":             {"aaa", time.Second, 0, 3 * time.Second},
		"over":                      {"aaa", time.Hour, 0, 0},
		"another key":               {"aab", 0, time.Hour, 0},
		"another key in between":    {"aaba", 0, 0, time.Second},
		"a later time is asked for": {"a", 0, time.Hour, time.Hour},
		"an earlier time is too":    {"aaa", 0, time.Second, 4 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var s Streak
				for _, key := range tc.keys {
					s.Add(string(key), time.Now().Add(-tc.elapsed))
				}
				s.NotBefore = time.Now().Add(tc.notBefore)
				equal(t, "left", s.Left("a", Backoff{First: time.Second, Limit: time.Minute}), tc.want)
			})
		})
	}
}

func TestALongerDelayIsForOneTimeOnly(t *testing.T) {
	s := Streak{Key: "a", Count: 1, NotBefore: time.Now().Add(time.Hour)}
	s.Add("a", time.Now())
	equal(t, "left", s.Left("a", Backoff{}), 0)
}

func TestNextPass(t *testing.T) {
	const s = time.Second
	err := errors.New("refused")
	type problems = []status.Problem
	for name, tc := range map[string]struct {
		problems    problems
		backedOff   int
		poll, after time.Duration
		count       int
	}{
		"no problem ends the backoff":       {nil, 3, poll, 0, 0},
		"a wait ends the backoff":           {problems{{After: 5 * s}}, 3, poll, 5 * s, 0},
		"the first error":                   {problems{{Err: err}}, 0, poll, s, 1},
		"the fourth error":                  {problems{{Err: err}}, 3, poll, 8 * s, 4},
		"two errors count once":             {problems{{Err: err}, {Err: err}}, 3, poll, 8 * s, 4},
		"no longer than the longest retry":  {problems{{Err: err}}, 30, poll, time.Minute, 31},
		"no longer than a poll":             {problems{{Err: err}}, 30, 20 * s, 20 * s, 31},
		"an error's own time keeps count":   {problems{{Err: err, After: time.Hour}}, 3, poll, time.Hour, 3},
		"a person is waited for at leisure": {problems{{Err: err, NeedsPerson: true}}, 3, poll, poll, 3},
		"the shortest wins when first":      {problems{{After: s}, {Err: err}}, 3, poll, s, 4},
		"the shortest wins when last":       {problems{{Err: err, NeedsPerson: true}, {Err: err}}, 3, poll, 8 * s, 4},
		"a timed error does not undo count": {problems{{Err: err}, {Err: err, After: time.Hour}}, 3, poll, 8 * s, 4},
	} {
		after, count := nextPass(tc.problems, tc.backedOff, tc.poll, time.Minute)
		equal(t, name+": the wait", after, tc.after)
		equal(t, name+": the count", count, tc.count)
	}
}
