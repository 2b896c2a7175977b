package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// converge plans, and starts the apply if there is something to do and it may be done.
func (p *pass) converge(ctx context.Context, current cli.State) error {
	j := p.journal
	planOnly, _ := p.planOnly() // readState has checked it.
	verb, allowed := reconciler.Update, p.policy.ShouldUpdate()
	if current.Empty() || j.Creating {
		verb, allowed = reconciler.Create, p.policy.ShouldCreate()
	}
	switch {
	case verb == reconciler.Update:
		p.setReady(xpv2.Available())
	case current.Empty() && !allowed:
		p.setReady(xpv2.Unavailable())
		return p.needsPerson("the workspace %q is missing or empty, and the management policies do not allow creating it", p.session.Workspace)
	}
	if !p.policy.ShouldCreate() && !p.policy.ShouldUpdate() && !planOnly {
		return p.showUpToDate(ctx)
	}
	if last := p.resting(); last != nil && last.err == nil {
		return p.showUpToDate(ctx)
	} else if last != nil {
		return last.err
	}
	plan, err := p.plan(ctx)
	if err != nil {
		return err
	}
	if !plan.Pending {
		p.memory.last, p.memory.failures = nil, 0
		return p.showUpToDate(ctx)
	}
	if verb == reconciler.Create {
		p.setReady(xpv2.Creating())
	}
	mayReplace, err := reconciler.Switch(p.mg, reconciler.AllowReplaceAnnotation, true)
	switch {
	case err != nil:
		return p.needsPerson("%w", err)
	case planOnly:
		if p.showPlan(plan, reconciler.PlanOnly); verb == reconciler.Create {
			p.setReady(xpv2.Unavailable())
		}
	case !allowed:
		p.showPlan(plan, reconciler.NotAllowed)
	case !mayReplace && slices.ContainsFunc(plan.Changes, func(c cli.Change) bool { return c.Actions.Replace() }):
		p.showPlan(plan, reconciler.ReplacementRefused)
		return p.needsPerson("the plan replaces a resource, which the annotation %s forbids. See the condition %s", reconciler.AllowReplaceAnnotation, reconciler.PendingChange)
	default:
		return p.start(ctx, verb, plan)
	}
	return nil
}

func (p *pass) plan(ctx context.Context) (*cli.Plan, error) {
	if p.inputs.EnableTerraformCLILogging || p.inputs.EnableTofuCLILogging {
		log, secrets := p.Options.Logger.WithValues("workspace", p.key.String()), slices.Clone(p.secrets)
		p.session.Log = func(line string) { log.Info(secrets.Text(line)) }
	}
	args := p.inputs.arguments
	plan, err := p.session.Plan(ctx, p.dir.InRun("plan"), args.Plan)
	if err != nil || !plan.Pending || len(args.Forced) == 0 {
		return plan, err
	}
	return p.session.Plan(ctx, p.dir.InRun("plan"), slices.Concat(args.Plan, args.Forced))
}

// destroy works toward an empty state, and then removes the workspace.
func (p *pass) destroy(ctx context.Context, current cli.State) error {
	// Crossplane's reconciler waits for the other finalizers.
	if len(meta.NonGCFinalizers(p.mg)) > 1 {
		return nil
	}
	if len(current.IDs) == 0 {
		return p.removeWorkspace(ctx)
	}
	if last := p.resting(); last != nil {
		return cmp.Or(last.err, fmt.Errorf("the destroy left %d resources in the state: check destroyArgs", len(current.IDs)))
	}
	plan, err := p.plan(ctx)
	if err != nil {
		return err
	}
	if planOnly, _ := p.planOnly(); planOnly {
		p.showPlan(plan, reconciler.PlanOnly)
		return p.needsPerson("nothing is destroyed while the annotation %s is set", reconciler.PlanOnlyAnnotation)
	}
	// Even an empty plan is applied, which drops from the state what has vanished.
	return p.start(ctx, reconciler.Delete, plan)
}

func (p *pass) removeWorkspace(ctx context.Context) error {
	// From here on, a state that is missing is no loss.
	meta.RemoveAnnotations(p.mg, lineageAnnotation)
	if err := p.Save(ctx, p.mg); err != nil {
		return err
	}
	// One that only plans has no claim, so the outputs in the state may be another's.
	if planOnly, _ := p.planOnly(); !planOnly && p.tree.Workspace == p.session.Workspace {
		p.tree.Workspace = ""
		if err := p.tree.Save(); err != nil {
			return err
		}
		if err := p.locking(ctx, p.session, p.session.DeleteWorkspace); err != nil {
			return err
		}
	}
	p.gone = true
	return nil
}
