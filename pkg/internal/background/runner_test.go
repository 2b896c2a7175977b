package background_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/planewright/planewright/pkg/internal/background"
)

func TestPlacesAreBoundedAndFreedOnce(t *testing.T) {
	r := background.NewRunner(2, time.Second, nil)
	first, second := r.Reserve(&waiter{}, "lane"), r.Reserve(&waiter{}, "lane")
	if first == nil || second == nil || r.Reserve(&waiter{}, "lane") != nil {
		t.Fatal("want exactly two places")
	}
	first()
	first()
	if third, fourth := r.Reserve(&waiter{}, "lane"), r.Reserve(&waiter{}, "lane"); third == nil || fourth != nil {
		t.Error("want exactly one place freed")
	}
}

type waiter struct{ woken int }

func (w *waiter) Wake() { w.woken++ }

func TestASlowLaneLeavesPlacesAndItsWaitersAreWokenInOrder(t *testing.T) {
	r := background.NewRunner(100, time.Second, nil)
	first, second, third := &waiter{}, &waiter{}, &waiter{}
	fill := func(lane string) (held []func()) {
		for release := r.Reserve(first, lane); release != nil; release = r.Reserve(first, lane) {
			held = append(held, release)
		}
		return held
	}
	slow := fill("slow")
	if r.Reserve(second, "slow") != nil || r.Reserve(third, "slow") != nil {
		t.Error("a full lane got a place")
	}
	slow[0]()
	if first.woken != 1 || second.woken != 1 || third.woken != 0 {
		t.Errorf("woken %d, %d and %d times", first.woken, second.woken, third.woken)
	}
	if other := fill("other"); len(slow) != 80 || len(other) != 17 {
		t.Errorf("the lanes got %d and %d places", len(slow), len(other))
	}
}

func TestDrain(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		// The operation ends by itself after runs, or stopping after it is interrupted.
		runs, stopping, want time.Duration
		interrupted          bool
		abandoned            int
	}{
		"an operation that ends in time":     {runs: 19 * time.Second, want: 19 * time.Second},
		"an operation that stops when asked": {runs: never, stopping: time.Second, want: 21 * time.Second, interrupted: true},
		"an operation that hangs":            {runs: never, stopping: never, want: 25 * time.Second, interrupted: true, abandoned: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var release func()
				r := background.NewRunner(2, 25*time.Second, func(ctx context.Context) {
					time.AfterFunc(c.stopping, release)
					<-ctx.Done()
				})
				release = r.Reserve(&waiter{}, "lane")
				time.AfterFunc(c.runs, release)
				began := time.Now()
				time.AfterFunc(time.Second, func() {
					if r.Reserve(&waiter{}, "lane") != nil {
						t.Error("an operation could start during the drain")
					}
				})
				abandoned := r.Drain()
				if took := time.Since(began); took != c.want || abandoned != c.abandoned || r.Interrupted() != c.interrupted {
					t.Errorf("it took %v, abandoned %d and interrupted: %v", took, abandoned, r.Interrupted())
				}
			})
		})
	}
}
