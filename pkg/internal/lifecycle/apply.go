package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

// ErrNoState marks an apply that succeeded and returned no object. Whether there
// is one is unknown: usually the read after a create came too early to see it.
var ErrNoState = errors.New("the provider reported success but returned no state")

// Apply carries out a Create or Update plan. It returns the state to keep, also
// beside an error: what the provider returned, or else the prior state.
//
// Cancelling ctx does not end the call, as that would lose the reply; its deadline does.
func (r Resource) Apply(ctx context.Context, plan *Plan) (State, error) {
	switch {
	case plan.Action == NoOp:
		return plan.Prior, nil
	case plan.Action == Replace:
		return plan.Prior, fmt.Errorf("%w: a replacement is a delete and then a create", plugin.ErrNotSent)
	case !plan.config.IsWhollyKnown():
		return plan.Prior, errUnknownConfig
	}
	result, err := r.apply(ctx, plugin.Change{
		Config: plan.config, Prior: plan.Prior.Value,
		Next: plugin.Object{Value: plan.Planned, Private: plan.private, Identity: plan.identity},
	})
	if !values.Present(result.Value) {
		if err == nil || answered(err, saysNoState) {
			err = ErrNoState
		}
		return plan.Prior, err
	}
	body := r.Schema.Body
	applied := State(result.Object).storable(body)
	if err != nil {
		return applied, err
	}
	if !result.Value.IsWhollyKnown() {
		return applied, providerFault("an apply", nil, "it left a value unknown")
	}
	if !result.Legacy {
		if fault := checkApplied(nil, normalize(body, plan.Planned), normalize(body, applied.Value)); fault != nil {
			return applied, fault
		}
	}
	return applied, nil
}

// saysNoState knows how the plugin framework words a success with no state.
func saysNoState(d plugin.Diagnostic) bool {
	return d.Summary == "Missing Resource State After Create" || d.Summary == "Missing Resource State After Update"
}

// Delete deletes the object that a state describes. Beside an error it returns
// what remains. It treats ctx as Apply does.
func (r Resource) Delete(ctx context.Context, st State) (State, error) {
	if !st.Exists() {
		return State{}, nil
	}
	change := plugin.Change{
		Prior: withoutWriteOnly(r.Schema.Body, st.Value),
		Next:  plugin.Object{Value: cty.NilVal, Private: st.Private, Identity: st.Identity},
	}
	if r.Provider.PlansDestroy() {
		planned, err := r.Provider.Plan(ctx, r.callType(), change)
		if err != nil {
			return st, err
		}
		if !planned.Value.IsNull() {
			return st, providerFault("a plan", nil, "it planned an object for a delete")
		}
		change.Next.Private, change.Next.Identity = planned.Private, planned.Identity
	} else {
		change.Next.Identity = cty.NilVal
	}
	result, err := r.apply(ctx, change)
	if err == nil && result.Value.IsNull() {
		return State{}, nil
	}
	if err == nil {
		err = providerFault("a delete", nil, "it returned an object")
	}
	if values.Present(result.Value) {
		// An identity is not always sent, so none need come back.
		result.Identity = st.Identity
		st = State(result.Object).storable(r.Schema.Body)
	}
	return st, err
}

func (r Resource) apply(ctx context.Context, change plugin.Change) (plugin.Result, error) {
	if ctx.Err() != nil {
		return plugin.Result{}, fmt.Errorf("%w: %w", plugin.ErrNotSent, context.Cause(ctx))
	}
	steady := context.WithoutCancel(ctx)
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		steady, cancel = context.WithDeadline(steady, deadline)
		defer cancel()
	}
	return r.Provider.Apply(steady, r.callType(), change)
}
