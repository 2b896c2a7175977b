package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// converge plans, and starts the apply if there is something to do and it may be done.
func (e *external) converge(ctx context.Context, current cli.State, planOnly bool) error {
	p, m := e.pass, e.module
	verb, allowed := reconciler.Update, p.Policy.ShouldUpdate()
	if current.Empty() || m.journal.record.Workspace.Creating {
		verb, allowed = reconciler.Create, p.Policy.ShouldCreate()
	}
	switch {
	case verb == reconciler.Update:
		p.Report.Set(xpv2.Available())
	case current.Empty() && !allowed:
		p.Report.Set(xpv2.Unavailable())
		return status.NeedsPerson("the workspace %q is missing or empty, and the management policies do not allow creating it", m.session.Workspace)
	}
	if !p.Policy.ShouldCreate() && !p.Policy.ShouldUpdate() && !planOnly {
		p.Report.Note(m.inputs.spare.keep(ctx))
		return e.showUpToDate(ctx)
	}
	if rest, err := e.rest(); err != nil {
		return err
	} else if rest > 0 {
		p.Report.Note(status.Wait(rest))
		return e.showUpToDate(ctx)
	}
	plan, err := m.plan(ctx)
	if err != nil {
		return err
	}
	// Only inputs that can be planned with are of use to a destroy.
	p.Report.Note(m.inputs.spare.keep(ctx))
	if !plan.Pending {
		p.Memory.Forget()
		return e.showUpToDate(ctx)
	}
	if verb == reconciler.Create {
		p.Report.Set(xpv2.Creating())
	}
	mayReplace, err := annotation.YesNo(p.Object, annotation.AllowReplace, true)
	switch {
	case err != nil:
		return err
	case planOnly:
		if e.showPlan(plan, status.PlanOnly); verb == reconciler.Create {
			p.Report.Set(xpv2.Unavailable())
		}
	case !allowed:
		e.showPlan(plan, status.NotAllowed)
	case !mayReplace && slices.ContainsFunc(plan.Changes, func(c cli.Change) bool { return c.Actions.Replace() }):
		e.showPlan(plan, status.ReplacementRefused)
		return status.NeedsPerson("the plan replaces a resource, which the annotation %s forbids. See the condition %s", annotation.AllowReplace, status.PendingChange)
	default:
		if err := m.checkStateSize(plan); err != nil {
			e.showPlan(plan, stateTooLarge)
			return err
		}
		return e.start(ctx, verb, plan)
	}
	return nil
}

// rest says how long it is too early for another apply with the same inputs, or fails as the last one did.
// After a success that is one poll, or a module that always differs would never rest.
func (e *external) rest() (time.Duration, error) {
	inputs, poll := e.module.fingerprint(), e.pass.PollInterval()
	if e.pass.Memory.Failure != nil {
		// It may have undone part of an earlier success.
		return 0, e.pass.BackOff(inputs, poll)
	}
	return e.pass.Memory.Successes.Left(inputs, reconciler.Backoff{First: poll, Limit: poll}), nil
}

func (m *module) plan(ctx context.Context) (*cli.Plan, error) {
	if m.inputs.EnableTerraformCLILogging || m.inputs.EnableTofuCLILogging {
		log, secrets := m.Options.Logger.WithValues("workspace", m.pass.Key.String()), slices.Clone(m.pass.Report.Secrets)
		m.session.Log = func(line string) { log.Info(secrets.Text(line)) }
	}
	args := m.inputs.arguments
	plan, err := m.session.Plan(ctx, m.dir.InRun("plan"), args.Plan)
	if err != nil || !plan.Pending || len(args.Forced) == 0 {
		return plan, err
	}
	return m.session.Plan(ctx, m.dir.InRun("plan"), slices.Concat(args.Plan, args.Forced))
}

// destroy works toward an empty state, and then removes the workspace.
func (e *external) destroy(ctx context.Context, current cli.State, planOnly bool) error {
	// Crossplane's reconciler waits for the other finalizers.
	if len(meta.NonGCFinalizers(e.pass.Object)) > 1 {
		return nil
	}
	if len(current.IDs) == 0 {
		return e.removeWorkspace(ctx, planOnly)
	}
	if rest, err := e.rest(); err != nil {
		return err
	} else if rest > 0 {
		return status.RetryAfter(rest, fmt.Errorf("the destroy left %d resources in the state: check destroyArgs", len(current.IDs)))
	}
	plan, err := e.module.plan(ctx)
	if err != nil {
		return err
	}
	if planOnly {
		e.showPlan(plan, status.PlanOnly)
		return status.NeedsPerson("nothing is destroyed while the annotation %s is set", annotation.PlanOnly)
	}
	// Even an empty plan is applied, which drops from the state what has vanished.
	return e.start(ctx, reconciler.Delete, plan)
}

func (e *external) removeWorkspace(ctx context.Context, planOnly bool) error {
	// From here on, a state that is missing is no loss.
	meta.RemoveAnnotations(e.pass.Object, lineageAnnotation)
	if err := e.pass.Save(ctx); err != nil {
		return err
	}
	// One that only plans has no claim, so the outputs in the state may be another's.
	if !planOnly {
		if err := e.module.backend.remove(ctx); err != nil {
			return err
		}
	}
	e.gone = true
	return nil
}
