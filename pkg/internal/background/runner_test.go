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
	first, second := r.Reserve(), r.Reserve()
	if first == nil || second == nil || r.Reserve() != nil {
		t.Fatal("want exactly two places")
	}
	first()
	first()
	if third, fourth := r.Reserve(), r.Reserve(); third == nil || fourth != nil {
		t.Error("want exactly one place freed")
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
				release = r.Reserve()
				time.AfterFunc(c.runs, release)
				began := time.Now()
				time.AfterFunc(time.Second, func() {
					if r.Reserve() != nil {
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
