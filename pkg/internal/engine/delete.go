package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
)

// deleter says when an object is deleted, for good or to be replaced, and what comes before that.
type deleter struct{ planner }

// deleteResource reads no annotation but plan-only, since no other has a bearing on it.
func (d deleter) deleteResource(ctx context.Context, where whereabouts) (Action, error) {
	if where == notOwn {
		d.report.WarnOnce(status.Left, d.report.Sprintf("The external resource %q was not deleted, since this resource does not own it.", d.name))
	}
	if where != found && d.record.Retired == nil {
		return LetGo, nil
	}
	d.out.Exists, d.out.Store = where == found, true
	summary := d.report.Sprintf("Delete %q", d.record.ExternalName)
	if planOnly, err := annotation.YesNo(d.object, annotation.PlanOnly, false); err != nil {
		return Blocked, err
	} else if planOnly {
		d.pending(status.PlanOnly, summary+".")
		return Held, status.NeedsPerson("the external resource is not deleted while the annotation %s is set", annotation.PlanOnly)
	}
	referrers, err := d.request.Inputs.Referrers(ctx)
	if err != nil {
		return Blocked, err
	}
	if first, wait := deletionWait(referrers, d.object.GetDeletionTimestamp().Time, d.request.LastDeletion, time.Now()); len(first) > 0 {
		d.pending(status.WaitingForReferrers, d.report.Sprintf("%s, once these are gone, which refer to it: %s.", summary, listed(first)))
		return Blocked, status.Wait(wait)
	} else if wait > 0 {
		return Blocked, status.Wait(wait)
	}
	if d.record.Retired != nil {
		return d.deleteRetired(ctx, nil)
	}
	d.report.NothingPending()
	return d.delete(ctx), nil
}

func (d deleter) delete(ctx context.Context) Action {
	if d.unblock(ctx) {
		return Update
	}
	return d.prepare(Delete).Action
}

// unblock prepares an update between two tries of a delete, if the spec has changed. That may turn off what guards the object.
func (d deleter) unblock(ctx context.Context) bool {
	if !d.known.deleteFailed || d.known.applied == d.specGeneration() || !d.request.Policies.Update {
		return false
	}
	if t := d.record.Takeover; t != nil && t.HeldGeneration == d.specGeneration() {
		// Nobody has accepted that plan.
		return false
	}
	plan, err := d.planInPlace(ctx)
	if err != nil {
		d.report.Note(status.Because(status.CannotUpdate, mask.Errorf("the delete is tried again without the changes to the spec: %w", err)))
	}
	if err != nil || plan.Action != lifecycle.Update {
		return false
	}
	d.out.Plan = plan
	d.show(status.Applying)
	// The two back off as one.
	d.prepare(Update).Inputs = d.fingerprint(deleteVerb)
	return true
}

// planInPlace plans the spec, but for the arguments that are not available or would replace the object.
func (d deleter) planInPlace(ctx context.Context) (*lifecycle.Plan, error) {
	written, record := *d.arguments, *d.record
	defer func() { *d.arguments, *d.record = written, record }()
	if written.invalid != nil {
		return nil, written.invalid
	} else if err := d.validate(ctx, lifecycle.Complete(d.kind.Schema.Body, written.Config)); err != nil {
		return nil, err
	}
	for name, value := range values.Entries(written.Config) {
		if !value.IsWhollyKnown() {
			d.keepObserved(name)
		}
	}
	plan, err := owner{d.subject}.trialPlan(ctx, nil)
	if err != nil || plan.Action != lifecycle.Replace {
		return plan, err
	}
	for _, path := range plan.Replace {
		if f := d.kind.Fields.At(path[:1]).Schema; !f.Computed || !written.Config.GetAttr(f.Name).IsNull() {
			d.keepObserved(f.Name)
		}
	}
	return owner{d.subject}.trialPlan(ctx, nil)
}

// keepObserved makes an argument a seed that is no longer available, which gives way to what is observed.
func (d deleter) keepObserved(name string) {
	a := d.arguments
	a.Config = values.WithAttr(a.Config, name, cty.UnknownVal(a.Config.GetAttr(name).Type()))
	a.Seeded = append(slices.Clip(a.Seeded), cty.GetAttrPath(name))
}

// listed names the first few.
func listed(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
