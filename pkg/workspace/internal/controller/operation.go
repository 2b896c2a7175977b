package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// operation is the apply of a plan. No reconcile cancels it.
type operation struct {
	// inputs is the fingerprint of the pass that planned it.
	inputs string

	// The rest may be read once finished is set.
	finished atomic.Bool
	ended    time.Time
	// err is fit to be shown.
	err error
}

// start hands the folder and the record to an apply, if there is room for one.
func (p *pass) start(ctx context.Context, verb reconciler.Verb, plan *cli.Plan) error {
	p.showPlan(plan, reconciler.Applying)
	release := p.Reserve(p.mg)
	if release == nil {
		return nil
	}
	j := p.journal
	j.Used, j.Creating, j.Unread = true, verb == reconciler.Create, p.statePlace()
	if err := j.announce(ctx, createsOf(plan)); err != nil {
		release()
		return err
	}
	args := p.inputs.arguments.Apply
	if p.tree.ApplyNeedsVariables {
		args = slices.Concat(p.inputs.arguments.Variables, args)
	}
	op := &operation{inputs: p.fingerprint()}
	p.memory.operation, p.started = op, true
	p.awaitOperation()
	// The pass goes on, so the apply gets a copy of its own.
	own := &pass{controller: p.controller, key: p.key, mg: kube.Copy(p.mg), dir: p.dir, secrets: slices.Clone(p.secrets), journal: j, session: p.session}
	p.applying.Store(p.mg.GetUID(), true)
	go func() {
		defer release()
		op.err, op.ended = own.apply(verb, plan, args), time.Now()
		own.applying.Delete(own.mg.GetUID())
		op.finished.Store(true)
		own.Wake(own.key)
	}()
	return nil
}

// createsOf sorts them by address.
func createsOf(plan *cli.Plan) (creates []state.Create) {
	for _, c := range plan.Changes {
		if c.Creates() {
			creates = append(creates, state.Create{Address: c.Address, Replaces: c.Deletes(), OldID: c.ID})
		}
	}
	slices.SortFunc(creates, func(a, b state.Create) int { return strings.Compare(a.Address, b.Address) })
	return creates
}

func (p *pass) apply(verb reconciler.Verb, plan *cli.Plan, args []string) error {
	ctx, cancel := context.WithTimeoutCause(p.Interrupted, p.OperationTimeout, errors.New("it took longer than --operation-timeout"))
	defer cancel()
	j := p.journal
	err := j.attend(ctx, func(ctx context.Context) error { return p.session.Apply(ctx, plan, args, j.progress) })
	if err != nil {
		// The error may quote a secret that this very apply made.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
		defer cancel()
		after, _ := p.session.State(ctx) // Without it we mask what we knew before.
		p.secrets = append(p.secrets, after.Secrets...)
		err = p.explain(err)
		p.warn(verb.Failed, err.Error())
	} else {
		p.tell(verb.Done, fmt.Sprintf("%s the resources of the workspace %q.", verb.Past, p.session.Workspace))
	}
	p.LogChange(p.mg, verb, err)
	_ = p.dir.EndRun() // The next pass does it again, and reports a failure.
	return err
}

// awaitOperation is all that a pass does while an operation runs. A retry is no success yet.
func (p *pass) awaitOperation() {
	if p.wakeAfter = p.pollInterval(); p.memory.last != nil {
		p.problem = p.memory.last.err
	}
}

func (p *pass) collectOperation() {
	m := p.memory
	if m.operation == nil {
		return
	}
	if m.operation.err == nil || (m.last != nil && m.last.inputs != m.operation.inputs) {
		m.failures = 0
	}
	if m.last, m.operation = m.operation, nil; m.last.err != nil {
		m.failures++
	}
}

// resting returns the last operation if it is too early for another with the same
// inputs. After a success that is one poll, or a module that always differs would never rest.
func (p *pass) resting() *operation {
	m := p.memory
	if m.last == nil || m.last.inputs != p.fingerprint() {
		return nil
	}
	rest := p.pollInterval()
	if m.last.err != nil {
		rest = reconciler.Backoff(m.failures, rest)
	}
	if p.wakeAfter = max(0, rest-time.Since(m.last.ended)); p.wakeAfter == 0 {
		return nil
	}
	return m.last
}
