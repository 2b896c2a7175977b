package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// planner says what to do once it is known whether there is an object.
type planner struct{ *subject }

// readDataSource is the whole assessment of a kind that only reads. It has no record.
func (p planner) readDataSource(ctx context.Context) (Action, error) {
	// Those who refer to it must not take a result that no longer holds.
	p.report.Set(xpv2.Unavailable())
	p.readManifest(ctx, true)
	if err := p.arguments.usable(p.arguments.Config); err != nil {
		return Blocked, err
	} else if !p.arguments.Config.IsWhollyKnown() {
		// In a preview, its arguments wait for an apply.
		return UpToDate, nil
	}
	value, err := p.finder.Resource.ReadData(ctx, lifecycle.Complete(p.kind.Schema.Body, p.arguments.Config))
	if err != nil {
		return Blocked, fmt.Errorf("reading the data source: %w", err)
	}
	p.hideSecretsIn(value)
	p.known.State = lifecycle.State{Value: value}
	p.out.Exists, p.out.Store, p.out.ExternalName = true, true, p.finder.ExternalName(p.known.State)
	p.report.Set(xpv2.Available())
	return UpToDate, nil
}

func (p planner) create(ctx context.Context) (Action, error) {
	if p.out.CreateRefused = !p.request.Policies.Create; p.out.CreateRefused {
		p.report.Set(xpv2.Unavailable())
		return Blocked, status.Because(status.CannotObserve, status.NeedsPerson(
			"the external resource does not exist, and the management policies do not allow creating it. To use one that exists, set the annotation %s", annotation.ExternalName))
	}
	p.report.Set(xpv2.Creating())
	consent, err := p.readConsent()
	if err != nil {
		return Blocked, err
	}
	// A retry keeps the token, so that one search covers all the attempts.
	token := p.record.Attempt
	if token == "" || p.record.State != nil {
		token = newToken()
	}
	if p.out.Plan, err = p.planCreate(ctx, token, consent); err != nil {
		return Blocked, err
	}
	if p.out.CreateRefused = p.wouldRename(ctx) && !consent.allowReplace; p.out.CreateRefused {
		p.report.Set(xpv2.Unavailable())
		return Blocked, status.NeedsPerson(`the adopted external resource %q is gone, and a new one would get another name. To create one, remove the annotation %s, or set %s: "true"`,
			p.name, annotation.ExternalName, annotation.AllowReplace)
	}
	if err := owner(p).leaveNameToRival(ctx); err != nil {
		return Blocked, err
	}
	if consent.planOnly {
		p.report.Set(xpv2.Unavailable())
		p.show(status.PlanOnly)
		return Held, nil
	}
	p.prepare(Create).Attempt = token
	return Create, nil
}

// wouldRename reports whether an object that a person named is gone, and cannot come back under that name.
func (p planner) wouldRename(ctx context.Context) bool {
	by := p.record.Title.By
	return p.record.State != nil && p.name == p.record.ExternalName && p.name != "" && (by == ownership.Adopted || !by.Owns()) &&
		!p.finder.Adopts() && !p.finder.StateOnly() && !finder.Identifier(p.finder).ChoosesName(ctx, p.name, p.arguments.Config)
}

// planCreate plans an object with the name that was adopted, or with consent any object.
func (p planner) planCreate(ctx context.Context, token string, c consent) (*lifecycle.Plan, error) {
	p.creating = len(p.record.Naming) > 0
	plan, err := p.planNew(ctx, token, p.creating)
	if err == nil || !p.creating {
		return plan, err
	}
	// The manifest may have an argument, such as a prefix, that rules the name out.
	p.creating = false
	if plan, otherErr := p.planNew(ctx, token, true); otherErr != nil || c.allowReplace {
		return plan, otherErr
	}
	return nil, mask.Errorf(`the adopted external resource %q cannot be created again under that name. To allow another, set the annotation %s: "true". The cause: %w`, p.name, annotation.AllowReplace, err)
}

// planNew asks for what a create needs and an update does not: the seeds, and targets that are Ready.
func (p planner) planNew(ctx context.Context, token string, readAgain bool) (*lifecycle.Plan, error) {
	if p.arguments.refers || readAgain {
		p.readManifest(ctx, true)
	}
	if err := p.arguments.usable(p.arguments.Config); err != nil {
		return nil, err
	}
	if p.request.Preview {
		token = previewToken
	}
	config := p.finder.Tagged(lifecycle.Complete(p.kind.Schema.Body, p.arguments.Config), token)
	if err := p.validate(ctx, config); err != nil {
		return nil, err
	}
	plan, err := p.finder.Resource.Plan(ctx, lifecycle.State{}, lifecycle.Desired{Config: config})
	if err != nil {
		return nil, fmt.Errorf("planning the create: %w", err)
	}
	return plan, nil
}

// converge compares an object that exists with the spec.
func (p planner) converge(ctx context.Context) (Action, error) {
	c, err := p.readConsent()
	if err != nil {
		return Blocked, err
	}
	if len(p.record.Uses) == 0 {
		p.record.Use(p.arguments.uses)
	}
	lateInit := p.record.NeedsLateInit && (c.Update || c.LateInitialize || c.allowReplace)
	if lateInit {
		if err := (lateInitializer{p}).run(ctx); err != nil {
			return Blocked, err
		} else if p.out.ForProvider != nil {
			return Reassess, nil
		}
	}
	if lateInit || c.Create || c.Update || c.planOnly {
		if p.out.Plan, err = p.planUpdate(ctx, true); err != nil {
			return Blocked, err
		} else if p.out.Plan.Action != lifecycle.NoOp {
			return p.change(ctx, c)
		}
		p.record.EndTakeover()
	} else if p.request.Preview && p.showsDifference(ctx) {
		return Held, nil
	}
	if r := p.record; r.Retired != nil && r.Partial && !r.Imported && c.order == config.CreateFirst {
		// An empty plan does not show that a create which failed has made something that works.
		return Held, status.NeedsPerson(`the create of %q failed, so %q, which it replaces, is kept. Change the spec, or if the new one is sound, set the annotation %s to %q`,
			r.ExternalName, r.Retired.ExternalName, annotation.ReplaceOrder, config.DeleteFirst)
	}
	p.record.Complete()
	p.record.Use(p.arguments.uses)
	p.report.Set(readiness(p.record))
	if p.record.Retired != nil {
		return deleter{p}.finishReplacement(ctx, c)
	}
	p.known.applied, p.known.deleteFailed = p.specGeneration(), false
	if !p.request.Preview {
		p.finder.TryGuess(ctx, p.arguments.Config, p.known.State)
	}
	p.showUnmet()
	return UpToDate, nil
}

// change decides on a plan that is not empty.
func (p planner) change(ctx context.Context, c consent) (Action, error) {
	plan := p.out.Plan
	switch verdict := c.verdict(plan.Action); {
	case verdict == status.PlanOnly || verdict == status.NotAllowed:
		p.show(verdict)
		return Held, nil
	case p.holdsTakeover():
		p.show(status.HeldAfterTakeover)
		return Held, p.ask(record.MayTakeoverProceed, `the first plan after taking this resource over is not empty. See the condition %s, then change the spec or set the annotation %s to "true"`,
			status.PendingChange, annotation.AcceptPlan)
	case verdict == status.ReplacementRefused:
		p.show(verdict)
		return Held, status.NeedsPerson(`changing %s needs the external resource to be deleted and created again. To allow that, set the annotation %s: "true"; the policies must allow Delete and Create`,
			fieldList(p.kind.Fields, plan.Replace), annotation.AllowReplace)
	}
	if plan.Action == lifecycle.Replace {
		return deleter{p}.replace(ctx, c)
	}
	return p.apply(Update), nil
}

// apply shows the plan, and prepares the call that begins it.
func (p planner) apply(action Action) Action {
	p.show(status.Applying)
	op := p.prepare(action)
	op.Fields = changedFields(p.kind.Fields, p.out.Plan)
	op.Difference = p.fingerprint(op.Fields)
	return action
}

// holdsTakeover reports whether the first plan for another provider's object still waits for a person.
func (p planner) holdsTakeover() bool {
	takeover, generation := p.record.Takeover, p.object.GetGeneration()
	if takeover == nil || (takeover.HeldGeneration != 0 && takeover.HeldGeneration != generation) || p.says(record.MayTakeoverProceed) {
		p.record.EndTakeover()
		return false
	}
	p.record.HoldTakeover(generation)
	return true
}

// planUpdate plans the recorded object against the spec.
func (p planner) planUpdate(ctx context.Context, validate bool) (*lifecycle.Plan, error) {
	desired, err := p.desired()
	if err == nil && validate {
		err = p.validate(ctx, desired.Config)
	}
	if err != nil {
		return nil, err
	}
	plan, err := p.finder.Resource.Plan(ctx, p.known.State, desired)
	if err == nil && p.record.Imported {
		plan, err = p.assumeUnreadable(ctx, plan, desired)
	}
	if err == nil && plan.Action == lifecycle.Replace && p.finder.OwnerTag() != nil {
		plan, err = p.finder.Resource.WithSuccessor(ctx, plan, p.finder.Tagged(desired.Config, previewToken))
	}
	if err != nil {
		return nil, fmt.Errorf("planning: %w", err)
	}
	return plan, nil
}

// desired returns what to plan the recorded object against.
func (p planner) desired() (lifecycle.Desired, error) {
	body, current := p.kind.Schema.Body, p.known.State.Value
	config, seeded := p.arguments.AfterCreate(body, current), p.arguments.Seeded
	if p.record.Partial {
		// The create has not done its work, of which the seeds are part.
		seeded = nil
	}
	if err := p.arguments.usable(config); err != nil {
		return lifecycle.Desired{}, err
	}
	patterns, err := codec.ParsePatterns(p.kind.Fields, strings.Join(append(slices.Clone(p.kind.Behaviour.LeaveAlone), p.request.Resource.Get(annotation.LeaveAlone)), ","))
	if err != nil {
		return lifecycle.Desired{}, status.NeedsPerson("the annotation %s: %w", annotation.LeaveAlone, err)
	}
	left := merge.LeftAlone(body, slices.Concat(patterns, p.record.LeftAlone, p.finder.OwnerTag()), p.arguments.forProvider, current)
	desired := lifecycle.Desired{Config: lifecycle.Complete(body, config)}
	suppressed, err := hook.Suppressed(p.kind.Hooks, body, current, desired.Config)
	if len(seeded)+len(left)+len(suppressed) > 0 {
		desired.Ignore = merge.NewPaths(seeded, left, suppressed).Copy
	}
	return desired, err
}

// validate asks the provider only about a configuration that it has not yet accepted.
func (p planner) validate(ctx context.Context, config cty.Value) error {
	encoded, err := msgpack.Marshal(config, p.kind.Schema.Body.Type())
	if err != nil {
		return fmt.Errorf("encoding the arguments: %w", err)
	}
	if sum := digest(encoded); sum != p.known.validated {
		if err := p.finder.Resource.Validate(ctx, config); err != nil {
			return fmt.Errorf("invalid arguments: %w", err)
		}
		p.known.validated = sum
	}
	return nil
}
