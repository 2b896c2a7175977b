package controller

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
)

const (
	// loopApplies is how many applies a difference must survive to be an update loop.
	loopApplies    = 2
	maxLoopBackoff = time.Hour
)

// updateLoop counts the applies of one difference.
type updateLoop struct {
	difference digest
	applies    int
	last       time.Time
}

// converge compares an object that exists with the spec, and prepares what must follow.
func (p *pass) converge(ctx context.Context) error {
	m, record := p.memory, p.memory.record
	if p.says(reconciler.ConfirmAbsentAnnotation) {
		p.clearLeaks()
	}
	if p.says(reconciler.ConfirmAbsentAnnotation) || p.says(retryCreateAnnotation) {
		// An answer that nobody asked for must not wait for a later question.
		meta.RemoveAnnotations(p.mg, reconciler.ConfirmAbsentAnnotation, retryCreateAnnotation)
	}
	switches, err := p.readSwitches()
	if err != nil {
		return err
	}
	lateInit := record.NeedsLateInit && (p.policy.ShouldUpdate() || p.policy.ShouldLateInitialize() || switches.allowReplace)
	if !lateInit && !p.policy.ShouldCreate() && !p.policy.ShouldUpdate() && !switches.planOnly {
		record.Partial, p.upToDate = false, true
		p.noPendingChange()
		return nil
	}
	p.reason = reconciler.Update.Failed
	if lateInit {
		if err := p.lateInitialize(ctx); err != nil {
			return err
		}
	}
	plan, err := p.planUpdate(ctx, true)
	if err != nil {
		return err
	}
	if plan.Action == lifecycle.NoOp {
		record.Partial, record.Takeover, m.failure, m.loop, p.upToDate = false, nil, nil, updateLoop{}, true
		p.noPendingChange()
		return nil
	}
	return p.prepareChange(ctx, plan, switches)
}

// planUpdate plans the recorded object against the spec.
func (p *pass) planUpdate(ctx context.Context, validate bool) (*lifecycle.Plan, error) {
	desired, err := p.desired(p.memory.state)
	if err == nil && validate {
		err = p.validate(ctx, desired.Config)
	}
	if err != nil {
		return nil, err
	}
	plan, err := p.resource.Plan(ctx, p.memory.state, desired)
	if err == nil && p.memory.record.Imported {
		plan, err = p.assumeUnreadable(ctx, plan, desired)
	}
	if err != nil {
		return nil, fmt.Errorf("planning: %w", err)
	}
	return plan, nil
}

func (p *pass) prepareChange(ctx context.Context, plan *lifecycle.Plan, switches switches) error {
	replace := plan.Action == lifecycle.Replace
	mayReplace := switches.allowReplace && p.policy.ShouldCreate() && p.policy.ShouldDelete()
	switch {
	case switches.planOnly:
		p.showPlan(plan, reconciler.PlanOnly)
		return nil
	case !p.policy.ShouldUpdate() && (!replace || !mayReplace):
		p.showPlan(plan, reconciler.NotAllowed)
		return nil
	case p.holdsTakeover():
		p.showPlan(plan, reasonTakeover)
		return p.hold("the first plan after taking this resource over is not empty. See the condition %s, then change the spec or set the annotation %s", reconciler.PendingChange, acceptPlanAnnotation)
	case replace && !mayReplace:
		p.showPlan(plan, reconciler.ReplacementRefused)
		return p.hold(`changing %s needs the external resource to be deleted and created again. To allow that, set the annotation %s: "true"; the policies must allow Delete and Create`,
			p.fieldList(plan.Replace), reconciler.AllowReplaceAnnotation)
	}
	if err := p.breakLoop(plan); err != nil {
		return err
	}
	if replace {
		if _, err := p.planCreate(ctx, newToken()); err != nil {
			p.showPlan(plan, reconciler.ReplacementRefused)
			return fmt.Errorf("not replacing the external resource, since its successor could not be created: %w", err)
		}
	}
	p.showPlan(plan, reconciler.Applying)
	op := p.updateOperation(plan)
	if replace {
		op = p.deleteOperation(plan.Prior)
	}
	if err := p.backOff(op.verb); err != nil {
		return err
	}
	return p.schedule(op)
}

// holdsTakeover reports whether the first plan for another provider's object still waits for a person.
func (p *pass) holdsTakeover() bool {
	record := p.memory.record
	if record.Takeover != nil && record.Takeover.HeldGeneration == 0 {
		record.Takeover = &state.Takeover{HeldGeneration: p.mg.GetGeneration()}
	}
	if record.Takeover != nil && (record.Takeover.HeldGeneration != p.mg.GetGeneration() || p.says(acceptPlanAnnotation)) {
		record.Takeover = nil
	}
	return record.Takeover != nil
}

// breakLoop backs off from a difference that applying does not remove.
func (p *pass) breakLoop(plan *lifecycle.Plan) error {
	var paths []cty.Path
	for _, change := range codec.Changes(p.def.Fields, plan.Prior.Value, plan.Planned) {
		if change.Field.Schema.Settable() && change.New.IsKnown() {
			paths = append(paths, change.Path)
		}
	}
	loop, fields := &p.memory.loop, p.fieldList(paths)
	if difference := p.fingerprint(fields); difference != loop.difference {
		*loop = updateLoop{difference: difference}
	}
	if loop.applies < loopApplies {
		return nil
	}
	left := min(maxBackoff<<min(loop.applies-loopApplies, 10), maxLoopBackoff) - time.Since(loop.last)
	if left <= 0 {
		return nil
	}
	p.showPlan(plan, reasonUpdateLoop)
	p.wakeAfter = left
	return fmt.Errorf("update loop: %s still differed after %d applies. Write the value as the cloud reports it, or name the field in the annotation %s", fields, loop.applies, leaveAloneAnnotation)
}

func (p *pass) fieldList(paths []cty.Path) string {
	var fields []string
	for _, path := range paths {
		if field, ok := codec.FieldPath(p.def.Fields, path); ok {
			fields = append(fields, forProviderPath+"."+field)
		}
	}
	if len(fields) == 0 {
		return "a computed value"
	}
	return strings.Join(fields, ", ")
}

func (p *pass) updateOperation(plan *lifecycle.Plan) *operation {
	op, names := &operation{verb: reconciler.Update, limit: p.timeLimit(reconciler.Update, p.inputs.Config)}, p.finder
	op.call = func(ctx context.Context, r lifecycle.Resource) (lifecycle.State, error) { return r.Apply(ctx, plan) }
	op.settle = func(result lifecycle.State, err error) error {
		if !result.Exists() {
			return nil
		}
		if name := names.ExternalName(result); name != names.ExternalName(plan.Prior) {
			op.ledger.rename(name, meta.GetExternalName(op.before))
		}
		op.ledger.record.Partial = op.ledger.record.Partial && err != nil
		return op.ledger.setState(op.def, result)
	}
	return op
}

// Update starts an update, or the delete that begins a replacement.
func (p *pass) Update(ctx context.Context, _ resource.Managed) (managed.ExternalUpdate, error) {
	details, err := p.connectionDetails(ctx)
	if err == nil {
		p.start()
	}
	return managed.ExternalUpdate{ConnectionDetails: details}, err
}
