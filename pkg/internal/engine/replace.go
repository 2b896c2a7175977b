package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

var errSameName = status.NeedsPerson("the new external resource cannot be created first, since the old one has its name. Give it another name, or set the annotation %s to %q",
	annotation.ReplaceOrder, config.DeleteFirst)

// replace begins a replacement that is allowed. A record has room for one old object, which a half-made successor does not take.
func (d deleter) replace(ctx context.Context, c consent) (Action, error) {
	createFirst, retired := c.order == config.CreateFirst, d.record.Retired != nil
	switch {
	case createFirst && !retired:
		return d.createSuccessor(ctx)
	case createFirst && !d.record.Partial:
		return d.finishReplacement(ctx, c)
	}
	if _, err := d.planCreate(ctx, newToken(), c); err != nil {
		return d.refuseReplacement(err)
	} else if d.unblock(ctx) {
		return Update, nil
	}
	return d.apply(Replace), nil
}

func (d deleter) refuseReplacement(err error) (Action, error) {
	d.show(status.ReplacementRefused)
	return Held, mask.Errorf("not replacing the external resource, since its successor could not be created: %w", err)
}

func (d deleter) createSuccessor(ctx context.Context) (Action, error) {
	token := newToken()
	plan, err := d.planNew(ctx, token, false)
	if err != nil {
		return d.refuseReplacement(err)
	}
	d.show(status.Applying)
	op := d.prepare(Create)
	op.Plan, op.Attempt, op.Retires = plan, token, true
	return Create, nil
}

// finishReplacement deletes the retired object once nothing is known to use it.
func (d deleter) finishReplacement(ctx context.Context, c consent) (Action, error) {
	summary := d.report.Sprintf("Delete %q, which was replaced", d.record.Retired.ExternalName)
	switch {
	case c.planOnly:
		d.pending(status.PlanOnly, summary+".")
		return Held, nil
	case !c.Delete:
		d.pending(status.NotAllowed, summary+".")
		return Held, nil
	}
	return because(status.CannotDelete)(d.deleteRetired(ctx, func(old *subject) error {
		referrers, err := d.request.Inputs.Referrers(ctx)
		if behind := lagging(referrers, old.shownValues(), d.shownValues()); len(behind) > 0 && c.order == config.CreateFirst {
			d.pending(status.WaitingForReferrers, d.report.Sprintf("%s, once these have followed: %s.", summary, listed(behind)))
			return status.Wait(lookAgain(time.Since(d.record.Created)))
		}
		d.pending(status.Applying, summary+".")
		return err
	}))
}

// shownValues returns all that a reference can take from the known object.
func (s *subject) shownValues() []string {
	return append(codec.Leaves(s.known.State.Value), s.record.ExternalName)
}

// deleteRetired applies the rule of ownership to the retired object. await, which may be nil, says why it has to stay for now.
func (d deleter) deleteRetired(ctx context.Context, await func(old *subject) error) (Action, error) {
	old := *d.subject
	old.known = &Known{Record: *d.record.Retired, deleteFailed: d.known.deleteFailed, applied: d.known.applied}
	old.record, old.name, old.isRetired = &old.known.Record, old.known.Record.ExternalName, true
	where, mayRemain, err := locator{&old}.readRetired(ctx, d.record)
	switch {
	case err != nil:
		return Blocked, fmt.Errorf("the replaced external resource %q: %w", old.name, err)
	case where != found:
		d.record.DropRetired(mayRemain)
		return Reassess, nil
	case await != nil:
		if err := await(&old); err != nil {
			return Blocked, err
		}
	}
	return deleter{planner{&old}}.delete(ctx), nil
}

// readRetired returns found if the retired object is there to be deleted.
func (l locator) readRetired(ctx context.Context, successor *record.Record) (_ whereabouts, mayRemain bool, _ error) {
	prior, err := l.recordedState(ctx)
	if err != nil {
		return notYetKnown, false, fmt.Errorf("loading its recorded state: %w", err)
	}
	reading := l.refreshed(ctx, prior)
	if reading.Err != nil {
		return notYetKnown, false, fmt.Errorf("reading it: %w", reading.Err)
	} else if !reading.State.Exists() || l.elsewhere(l.record.Title, reading.State) != "" {
		return provenAbsent, reading.State.Exists() || !l.sameLogin(), nil
	}
	l.known.State = reading.State
	l.hideSecretsIn(reading.State.Value)
	// A person may have taken it back, and a create may overwrite what has its name.
	now, title := finder.Identifier(l.finder).Describe(reading.State), successor.Title
	if now.Is(title.Object) {
		differences := ownership.Differences(now.Arguments, title.Arguments)
		if len(differences) == 0 || (title.By != ownership.Created && successor.ExternalName == l.name) {
			return provenAbsent, false, nil
		} else if !slices.ContainsFunc(differences, func(name string) bool { return owner(l).isFixed(ctx, name) }) {
			// No read tells the two apart, so a delete could take the new one.
			return provenAbsent, true, nil
		}
	}
	// Nothing kept others from adopting it.
	other, _, err := owner(l).betterHolder(ctx, l.record.Title.Lapsed())
	if other != nil {
		l.report.Warn(status.Left, l.report.Sprintf("The replaced external resource %q was not deleted, since %s manages it now.", l.name, other.Resource))
		return notOwn, false, nil
	}
	return found, false, err
}
