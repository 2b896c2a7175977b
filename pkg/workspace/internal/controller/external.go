package controller

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// external is Crossplane's external client for one pass.
type external struct {
	managed.NopClient
	pass   *reconciler.Pass
	last   *heartbeat
	module *module
	state  *stateReader

	details managed.ConnectionDetails
	// gone is set when nothing is left to destroy.
	observed, gone bool
}

func (rt *Runtime) newExternal(p *reconciler.Pass, last *heartbeat) reconciler.Client {
	m := &module{Runtime: rt, pass: p, workspace: p.Object.(shared.Workspace), dir: rt.Root.Dir(string(p.Object.GetUID()))} //nolint:forcetypeassert // The loop has no other kind.
	return &external{pass: p, last: last, module: m, state: &stateReader{module: m, pass: p}}
}

// Observe does all the work of a pass. An apply that it has started shows as a difference.
func (e *external) Observe(ctx context.Context, _ resource.Managed) (managed.ExternalObservation, error) {
	p, m := e.pass, e.module
	if p.Busy() {
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, p.Observed(p.AwaitOperation())
	}
	e.observed = true
	err := e.observe(ctx)
	if !p.Busy() {
		p.Report.Note(m.dir.EndRun())
	}
	if cli.NeedsInit(err) && m.tree != nil && m.tree.Initialized {
		m.tree.Fingerprint = ""
		err = errors.Join(err, m.tree.Save())
	}
	if err != nil && !kerrors.IsConflict(err) && p.Deleting() && e.state.neverUsed() && ctx.Err() == nil {
		// A Workspace that never worked must not need mending before it can go.
		e.gone, err = true, nil
	}
	return managed.ExternalObservation{ResourceExists: !e.gone, ResourceUpToDate: !p.Busy()}, p.Observed(err)
}

func (e *external) observe(ctx context.Context) error {
	p, m := e.pass, e.module
	if meta.GetExternalName(p.Object) == "" {
		meta.SetExternalName(p.Object, p.Object.GetName())
	}
	// Even an init leaves something behind.
	if err := p.Hold(ctx); err != nil {
		return err
	}
	if err := m.openJournal(ctx, e.last); err != nil {
		return err
	}
	if err := m.prepare(ctx); err != nil {
		return err
	}
	planOnly, err := annotation.YesNo(p.Object, annotation.PlanOnly, false)
	if err != nil {
		return err
	}
	current, err := e.state.read(ctx, planOnly)
	// A deletion is held up only by what it has asked.
	if !p.Deleting() || m.journal.record.Question != record.NoQuestion {
		p.Report.Note(annotation.UnusableAnswer(p.Object, &m.journal.record))
	}
	switch {
	case err != nil:
		return err
	case p.Deleting():
		return e.destroy(ctx, current, planOnly)
	}
	if err := e.showOutputs(ctx, current); err != nil {
		return err
	}
	return e.converge(ctx, current, planOnly)
}

// Published has nothing to do: an apply starts in Observe.
func (*external) Published() {}

// LetGo removes all that we keep of a Workspace that was destroyed or orphaned. An orphan keeps its state.
func (e *external) LetGo(ctx context.Context) error {
	m, report := e.module, &e.pass.Report
	if err := m.openJournal(ctx, e.last); err != nil {
		return err
	}
	w := m.journal.record.Workspace
	// Leave the state whole and unlocked. This only tries, since orphaning is the way out when nothing works.
	if !e.observed && (w.Rescued != "" || len(w.Dead) > 0) {
		err := m.prepare(ctx)
		if err == nil {
			_, _, err = e.state.recover(ctx, false)
		}
		if err != nil {
			report.Warn("CannotRecoverState", "The state may still be locked by a run that died: "+err.Error())
		}
	}
	// A backend that refuses the state must not keep the Workspace either.
	if w.Rescued == "" {
		if err := m.cluster.RemoveEmpty(ctx, e.pass.Key); err != nil {
			return err
		}
	}
	if err := errors.Join(m.spareEntries().remove(ctx), m.dir.Remove()); err != nil {
		return err
	}
	m.setRescuedAside(report)
	if w.ReadState(nil, report.Secrets.Text); len(w.Lost) > 0 {
		report.Warn(status.PossibleLeak, describeLost(w.Lost))
	}
	return e.pass.Release(ctx, m.journal.slot, m.journal.record.Claim)
}
