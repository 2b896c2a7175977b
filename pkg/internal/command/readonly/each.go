package readonly

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// resourceTimeout is what the controller gives a pass.
	resourceTimeout = 3 * time.Minute
	progressPause   = 2 * time.Second
)

// Each works on items side by side, and starts no more once the context has ended.
func Each[T any](ctx context.Context, p *Provider, items []T, work func(context.Context, T)) {
	var running errgroup.Group
	running.SetLimit(p.Parallelism)
	for _, item := range items {
		running.Go(func() error {
			if ctx.Err() == nil {
				ctx, cancel := context.WithTimeout(ctx, resourceTimeout)
				defer cancel()
				work(ctx, item)
			}
			return nil
		})
	}
	_ = running.Wait() // None fails.
}

// Progress counts finished work for a person who waits.
type Progress struct {
	to          io.Writer
	mu          sync.Mutex
	done, total int
	said        time.Time
}

// NewProgress announces work, as in "Planning 12 resources".
func NewProgress(to io.Writer, doing string, total int) *Progress {
	fmt.Fprintf(to, "%s %s...\n", doing, Count(total, "resource"))
	return &Progress{to: to, total: total, said: time.Now()}
}

// Done counts one.
func (p *Progress) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; time.Since(p.said) >= progressPause && p.done < p.total {
		fmt.Fprintf(p.to, "  %d of %d\n", p.done, p.total)
		p.said = time.Now()
	}
}

// Count returns a number with a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
