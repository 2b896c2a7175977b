package pool

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/plugin"
)

const (
	loginTimeout = 3 * time.Minute
	firstBackoff = time.Second
	maxBackoff   = time.Minute
	// failureMemory is how long a failed login counts towards the next backoff.
	failureMemory = 30 * time.Minute
)

// instance is one provider under one configuration. The methods of Pool that
// take one expect the lock to be held, except for live, closeIfIdle and awaitLogin.
type instance struct {
	key     string
	started time.Time
	calls   atomic.Int64
	// failed is set once a call has failed that a fresh instance might answer.
	failed atomic.Bool
	// places holds a token for each running call, and is nil without a cap.
	places chan struct{}

	// These are set once, under the lock, before ready is closed.
	ready    chan struct{}
	provider plugin.Provider
	warnings []plugin.Diagnostic
	err      error

	loans            int
	idleSince        time.Time
	idleTimer        *time.Timer
	retired, closing bool
	closed           chan struct{}
}

type failure struct {
	err     error
	backoff time.Duration
	retryAt time.Time
}

func (p *Pool) start(key string, config cty.Value) *instance {
	// The login holds a loan, so that it ends and serves the next caller even if this one leaves.
	in := &instance{key: key, started: time.Now(), loans: 1, ready: make(chan struct{}), closed: make(chan struct{})}
	if p.options.MaxConcurrentCalls > 0 {
		in.places = make(chan struct{}, p.options.MaxConcurrentCalls)
	}
	p.current[key], p.instances[in] = in, struct{}{}
	p.alive.Go(func() { p.live(in, config) })
	return in
}

// live is an instance's life, from its login until its place is free again.
func (p *Pool) live(in *instance, config cty.Value) {
	provider, warnings, err := p.login(config)

	p.mu.Lock()
	if err == nil {
		in.provider, in.warnings = provider, warnings
		delete(p.failures, in.key)
	} else {
		in.err = err
		p.backOff(in.key, err)
		p.retire(in)
	}
	close(in.ready)
	p.release(in)
	p.mu.Unlock()

	<-in.closed
	if provider != nil {
		provider.Close()
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.instances, in)
	p.announce()
}

// login returns the provider, for closing, beside an error too.
func (p *Pool) login(config cty.Value) (plugin.Provider, []plugin.Diagnostic, error) {
	ctx, cancel := context.WithTimeout(p.running, loginTimeout)
	defer cancel()
	provider, err := p.factory(ctx)
	if err != nil {
		return nil, nil, err
	}
	began := time.Now()
	warnings, err := provider.Configure(ctx, p.options.ConfigType, config)
	p.observe("configure", "", began, err)
	if err != nil {
		return provider, nil, fmt.Errorf("configuring the provider: %w", err)
	}
	return provider, warnings, nil
}

func (p *Pool) observe(operation, terraformType string, began time.Time, err error) {
	if p.options.OnCall != nil {
		p.options.OnCall(operation, terraformType, time.Since(began), err != nil)
	}
}

func (p *Pool) backOff(key string, err error) {
	maps.DeleteFunc(p.failures, func(_ string, f failure) bool { return time.Since(f.retryAt) > failureMemory })
	backoff := min(max(2*p.failures[key].backoff, firstBackoff), maxBackoff)
	p.failures[key] = failure{err: err, backoff: backoff, retryAt: time.Now().Add(backoff)}
}

func (p *Pool) release(in *instance) {
	if in.loans--; in.loans > 0 || in.closing {
		return
	}
	if in.retired || p.worn(in) || in.provider.Broken() {
		p.close(in)
		return
	}
	in.idleSince = time.Now()
	if in.idleTimer == nil {
		in.idleTimer = time.AfterFunc(p.options.IdleTimeout, func() { p.closeIfIdle(in) })
	} else {
		in.idleTimer.Reset(p.options.IdleTimeout)
	}
	p.announce()
}

func (p *Pool) closeIfIdle(in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in.loans == 0 && time.Since(in.idleSince) >= p.options.IdleTimeout {
		p.close(in)
	}
}

func (p *Pool) retire(in *instance) {
	in.retired = true
	if p.current[in.key] == in {
		delete(p.current, in.key)
	}
	if in.loans == 0 {
		p.close(in)
	}
}

func (p *Pool) close(in *instance) {
	if in.closing {
		return
	}
	in.closing = true
	p.retire(in)
	if in.idleTimer != nil {
		in.idleTimer.Stop()
	}
	close(in.closed)
}

func (p *Pool) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}
