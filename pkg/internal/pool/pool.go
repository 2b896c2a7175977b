// Package pool keeps a bounded number of configured provider instances, one for
// each configuration in use, and lends them out.
//
// An instance is never closed while it is lent. One that must be replaced is
// retired: it gets no new loans, and closes when its last one ends.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/plugin"
)

// The defaults of Options.
const (
	DefaultMaxInstances = 8
	DefaultMaxCalls     = 50_000
	DefaultIdleTimeout  = 30 * time.Minute
)

var errStopped = fmt.Errorf("%w: the process is shutting down", plugin.ErrNotSent)

// Options configures a Pool.
type Options struct {
	// ConfigType is the type of the provider's arguments.
	ConfigType cty.Type
	// MaxInstances bounds the instances that live at once, retired ones included.
	MaxInstances int
	// MaxCalls is how many calls an instance serves before it is replaced, since the
	// plugin framework keeps a little memory for each. A busy instance serves on
	// while there is no room for its successor.
	MaxCalls int
	// MaxConcurrentCalls caps the calls to one instance. Zero means no cap.
	MaxConcurrentCalls int
	// IdleTimeout is how long an instance is kept without a loan.
	IdleTimeout time.Duration
	// OnCall is told of each call. The type is empty for a login. It may be nil.
	OnCall func(operation, terraformType string, took time.Duration, failed bool)
}

// Pool is safe for concurrent use.
type Pool struct {
	factory plugin.Factory
	options Options
	// running ends with Stop or Close.
	running context.Context //nolint:containedctx // It is the pool's life, and no caller's.
	stop    context.CancelFunc
	alive   sync.WaitGroup

	mu        sync.Mutex
	current   map[string]*instance
	instances map[*instance]struct{}
	failures  map[string]failure
	renewals  map[string]renewal
	// changed is closed and replaced when there may be room.
	changed chan struct{}
}

// New returns an empty pool.
func New(f plugin.Factory, o Options) *Pool {
	o.MaxInstances = cmp.Or(max(o.MaxInstances, 0), DefaultMaxInstances)
	o.MaxCalls = cmp.Or(max(o.MaxCalls, 0), DefaultMaxCalls)
	o.IdleTimeout = cmp.Or(max(o.IdleTimeout, 0), DefaultIdleTimeout)
	p := &Pool{
		factory: f, options: o, changed: make(chan struct{}),
		current: map[string]*instance{}, instances: map[*instance]struct{}{}, failures: map[string]failure{}, renewals: map[string]renewal{},
	}
	p.running, p.stop = context.WithCancel(context.Background())
	return p
}

// Acquire lends the instance of a configuration, after logging in if there is
// none. The key must differ whenever the configuration does. When every place is
// lent it waits for one, as long as ctx allows.
func (p *Pool) Acquire(ctx context.Context, key string, config cty.Value) (*Loan, error) {
	for {
		p.mu.Lock()
		in, err := p.lend(key, config)
		changed := p.changed
		p.mu.Unlock()
		if err != nil {
			return nil, err
		}
		if in != nil {
			return p.awaitLogin(ctx, in)
		}
		select {
		case <-changed:
		case <-p.running.Done():
		case <-ctx.Done():
			return nil, fmt.Errorf("all %d provider instances are in use, so raise --max-instances: %w", p.options.MaxInstances, context.Cause(ctx))
		}
	}
}

// lend returns the key's instance with one more loan, or nil if there is no room yet.
func (p *Pool) lend(key string, config cty.Value) (*instance, error) {
	if p.running.Err() != nil {
		return nil, errStopped
	}
	in := p.current[key]
	if in != nil && in.provider != nil && (in.provider.Broken() || (p.worn(in) && len(p.instances) < p.options.MaxInstances)) {
		p.retire(in)
		in = nil
	}
	if in == nil {
		if failed, ok := p.failures[key]; ok && time.Now().Before(failed.retryAt) {
			return nil, failed.err
		}
		if len(p.instances) >= p.options.MaxInstances {
			p.evict()
			return nil, nil //nolint:nilnil // No room is no error.
		}
		in = p.start(key, config)
	}
	in.loans++
	return in, nil
}

func (p *Pool) worn(in *instance) bool { return in.calls.Load() >= int64(p.options.MaxCalls) }

// evict closes the instance that has been idle longest, unless room is on its way.
func (p *Pool) evict() {
	var oldest *instance
	for in := range p.instances {
		if in.closing {
			return
		}
		if in.loans == 0 && (oldest == nil || in.idleSince.Before(oldest.idleSince)) {
			oldest = in
		}
	}
	if oldest != nil {
		p.retire(oldest)
	}
}

func (p *Pool) awaitLogin(ctx context.Context, in *instance) (*Loan, error) {
	loan := &Loan{pool: p, instance: in}
	select {
	case <-in.ready:
		if in.err == nil {
			return loan, nil
		}
		loan.Release()
		return nil, in.err
	case <-ctx.Done():
		loan.Release()
		return nil, fmt.Errorf("waiting for the provider to log in: %w", context.Cause(ctx))
	}
}

// Retire has the key's instance replaced. Its running operations go on.
func (p *Pool) Retire(key string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in := p.current[key]; in != nil {
		p.retire(in)
	}
}

// Stop asks every instance, retired ones too, to end its running calls. From
// then on the pool and its loans start no call.
func (p *Pool) Stop(ctx context.Context) {
	var stopping sync.WaitGroup
	p.mu.Lock()
	p.stop()
	for in := range p.instances {
		if provider := in.provider; provider != nil && !in.closing {
			// One that cannot be asked has no call left to end.
			stopping.Go(func() { _ = provider.Stop(ctx) })
		}
	}
	p.mu.Unlock()
	stopping.Wait()
}

// Close ends every instance, lent or not, and waits for them.
func (p *Pool) Close() {
	p.mu.Lock()
	p.stop()
	for in := range p.instances {
		p.close(in)
	}
	p.mu.Unlock()
	p.alive.Wait()
}
