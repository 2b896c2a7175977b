// Package background accounts for the operations that outlive a reconcile, and
// lets them finish when the process ends.
package background

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Runner bounds how many operations run at once, and drains them.
type Runner struct {
	limiter   *Limiter
	timeout   time.Duration
	interrupt func(context.Context)

	mu       sync.Mutex
	running  int
	draining bool
	idle     chan struct{}
	unstored []*Result

	drain       sync.Once
	interrupted atomic.Bool
}

// NewRunner returns a runner of at most limit operations, whose drain takes at
// most timeout. interrupt asks the operations that are still running to stop.
func NewRunner(limit int, timeout time.Duration, interrupt func(context.Context)) *Runner {
	// One lane gets four fifths of the places, and each further one leaves some too.
	limiter := NewLimiter(limit, func(held, free int) bool { return held < 4*free })
	return &Runner{limiter: limiter, timeout: timeout, interrupt: interrupt, idle: make(chan struct{})}
}

// Reserve takes the place of one operation, and returns the function that frees
// it. It returns nil when the runner is draining, or as Limiter.Take does.
//
// A caller reserves before it announces an operation anywhere, so that a drain
// never falls between the announcement and the start.
func (r *Runner) Reserve(w Waiter, lane string) (release func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.draining {
		return nil
	}
	free := r.limiter.Take(w, lane)
	if free == nil {
		return nil
	}
	r.running++
	return sync.OnceFunc(func() {
		free()
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.running--; r.running == 0 && r.draining {
			close(r.idle)
		}
	})
}

// Interrupted reports whether operations were asked to stop, so that an error
// from one says nothing about what it did.
func (r *Runner) Interrupted() bool { return r.interrupted.Load() }

// Draining reports whether the process is ending, so that no reconcile will follow.
func (r *Runner) Draining() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.draining
}

// Drain lets nothing new start and waits for what runs. With a fifth of the time
// left it interrupts them, so that they can still record what they have. It
// returns how many did not end. Later calls wait for the first.
func (r *Runner) Drain() (abandoned int) {
	r.drain.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
		defer cancel()
		r.mu.Lock()
		if r.draining = true; r.running == 0 {
			close(r.idle)
		}
		r.mu.Unlock()

		select {
		case <-r.idle:
			return
		case <-time.After(r.timeout - r.timeout/5):
		}
		r.interrupted.Store(true)
		go r.interrupt(ctx)
		select {
		case <-r.idle:
		case <-ctx.Done():
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running
}
