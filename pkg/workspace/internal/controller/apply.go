package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// start hands the folder and the record to an apply, if there is room for one.
func (e *external) start(ctx context.Context, verb reconciler.Verb, plan *cli.Plan) error {
	m := e.module
	e.showPlan(plan, status.Applying)
	if err := e.pass.Reserve(); err != nil {
		return err
	}
	m.journal.record.Workspace.BeginApply(verb == reconciler.Create, m.statePlace())
	if err := m.journal.announce(ctx, createsOf(plan)); err != nil {
		return err
	}
	inputs := m.fingerprint()
	m.applying.Store(m.workspace.GetUID(), true)
	e.pass.Start(reconciler.Operation{
		Verb: verb, Inputs: inputs, Change: inputs, Store: m.storeResult,
		Run: func(job *reconciler.Job) error { return m.apply(job, verb, plan) },
	})
	return nil
}

// createsOf sorts them by address.
func createsOf(plan *cli.Plan) (creates []record.Create) {
	for _, c := range plan.Changes {
		if c.Creates() {
			creates = append(creates, record.Create{Address: c.Address, Replaces: c.Deletes(), OldID: c.ID})
		}
	}
	slices.SortFunc(creates, func(a, b record.Create) int { return strings.Compare(a.Address, b.Address) })
	return creates
}

// apply must not use the pass or its Workspace, which go on without it.
func (m *module) apply(job *reconciler.Job, verb reconciler.Verb, plan *cli.Plan) error {
	defer m.dir.EndRun() //nolint:errcheck // The next pass does it again, and reports a failure.
	ctx, cancel := context.WithTimeoutCause(m.Interrupted, m.OperationTimeout, errors.New("it took longer than --operation-timeout"))
	defer cancel()
	j, args := m.journal, m.inputs.arguments.Apply
	if m.tree.ApplyNeedsVariables {
		args = slices.Concat(m.inputs.arguments.Variables, args)
	}
	err := j.attend(ctx, func(ctx context.Context) error {
		return m.backend.apply(ctx, func(ctx context.Context) error { return m.session.Apply(ctx, plan, args, j.progress) })
	})
	if err == nil {
		job.Report.Tell(verb.Done, fmt.Sprintf("%s the resources of the workspace %q.", verb.Past, m.session.Workspace))
		return nil
	}
	// The error may quote a secret that this very apply made.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), reconciler.WriteTimeout)
	defer cancel()
	after, _ := m.session.State(ctx) // Without it we mask what we knew before.
	job.Report.Hide(after.Secrets...)
	return err
}
