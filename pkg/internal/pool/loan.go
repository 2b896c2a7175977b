package pool

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/plugin"
)

// Loan keeps an instance open until it is released.
type Loan struct {
	pool     *Pool
	instance *instance
	released bool
}

// Provider returns the configured instance. Only the pool may configure or close it.
func (l *Loan) Provider() plugin.Provider { return metered{l.instance.provider, l} }

// Warnings returns what the provider warned of when it was configured.
func (l *Loan) Warnings() []plugin.Diagnostic { return l.instance.warnings }

// Release ends the loan. Later calls do nothing.
func (l *Loan) Release() {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	if !l.released {
		l.released = true
		l.pool.release(l.instance)
	}
}

// Retire has this instance replaced, and never its successor. The loan stays valid.
func (l *Loan) Retire() {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.pool.retire(l.instance)
}

// metered counts, times and caps the calls about resources.
type metered struct {
	plugin.Provider
	loan *Loan
}

func meter[T any](ctx context.Context, m metered, operation string, t plugin.Type, call func() (T, error)) (result T, err error) {
	p, in := m.loan.pool, m.loan.instance
	if in.places != nil {
		select {
		case in.places <- struct{}{}:
			defer func() { <-in.places }()
		case <-p.running.Done():
		case <-ctx.Done():
			return result, fmt.Errorf("%w: waiting for one of its %d concurrent calls to end: %w", plugin.ErrNotSent, cap(in.places), context.Cause(ctx))
		}
	}
	if p.running.Err() != nil {
		return result, errStopped
	}
	in.calls.Add(1)
	began := time.Now()
	result, err = call()
	p.observe(operation, t.Name, began, err)
	// Validation looks at the arguments alone.
	if err != nil && !strings.HasPrefix(operation, "validate") {
		in.failed.Store(true)
	}
	return result, err
}

func (m metered) Validate(ctx context.Context, t plugin.Type, config cty.Value) error {
	_, err := meter(ctx, m, "validate", t, func() (struct{}, error) { return struct{}{}, m.Provider.Validate(ctx, t, config) })
	return err
}

func (m metered) ValidateData(ctx context.Context, t plugin.Type, config cty.Value) error {
	_, err := meter(ctx, m, "validate_data", t, func() (struct{}, error) { return struct{}{}, m.Provider.ValidateData(ctx, t, config) })
	return err
}

func (m metered) UpgradeState(ctx context.Context, t plugin.Type, version int64, stateJSON []byte) (cty.Value, error) {
	return meter(ctx, m, "upgrade_state", t, func() (cty.Value, error) { return m.Provider.UpgradeState(ctx, t, version, stateJSON) })
}

func (m metered) UpgradeIdentity(ctx context.Context, t plugin.Type, version int64, identityJSON []byte) (cty.Value, error) {
	return meter(ctx, m, "upgrade_identity", t, func() (cty.Value, error) { return m.Provider.UpgradeIdentity(ctx, t, version, identityJSON) })
}

func (m metered) Read(ctx context.Context, t plugin.Type, current plugin.Object) (plugin.Result, error) {
	return meter(ctx, m, "read", t, func() (plugin.Result, error) { return m.Provider.Read(ctx, t, current) })
}

func (m metered) Plan(ctx context.Context, t plugin.Type, c plugin.Change) (plugin.Result, error) {
	return meter(ctx, m, "plan", t, func() (plugin.Result, error) { return m.Provider.Plan(ctx, t, c) })
}

func (m metered) Apply(ctx context.Context, t plugin.Type, c plugin.Change) (plugin.Result, error) {
	operation := "update"
	if c.Prior.IsNull() {
		operation = "create"
	} else if c.Next.Value.IsNull() {
		operation = "delete"
	}
	return meter(ctx, m, operation, t, func() (plugin.Result, error) { return m.Provider.Apply(ctx, t, c) })
}

func (m metered) Import(ctx context.Context, t plugin.Type, id string, identity cty.Value) ([]plugin.Object, error) {
	return meter(ctx, m, "import", t, func() ([]plugin.Object, error) { return m.Provider.Import(ctx, t, id, identity) })
}

func (m metered) List(ctx context.Context, t plugin.Type, arguments cty.Type, config cty.Value) ([]cty.Value, error) {
	return meter(ctx, m, "list", t, func() ([]cty.Value, error) { return m.Provider.List(ctx, t, arguments, config) })
}

func (m metered) ReadData(ctx context.Context, t plugin.Type, config cty.Value) (cty.Value, error) {
	return meter(ctx, m, "read_data", t, func() (cty.Value, error) { return m.Provider.ReadData(ctx, t, config) })
}
