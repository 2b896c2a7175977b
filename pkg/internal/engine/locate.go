package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
)

// whereabouts is what can be said of a resource's external object.
type whereabouts int

const (
	notYetKnown whereabouts = iota
	// found means that the object is the known state, and the resource's own.
	found
	// provenAbsent means that it is safe to create, or to let a deleted resource go.
	provenAbsent
)

// locator finds a resource's external object. All that makes an object a resource's own goes through it.
type locator struct{ *subject }

func (l locator) locate(ctx context.Context) (whereabouts, error) {
	r := l.record
	if !l.request.Resource.RecordStored && r.State == nil && r.Intent == nil && r.Attempt == "" {
		if err := l.rebuildRecord(ctx); err != nil {
			return notYetKnown, err
		}
	}
	r.SeeAnnotation(l.request.Resource.Get(annotation.ExternalName))
	if r.State == nil && annotation.ConfirmsNoLeaks(l.object, r.Question) {
		l.out.UsedAnswers = append(l.out.UsedAnswers, annotation.ConfirmAbsent)
		if r.PossibleLeaks.Count > 0 {
			l.confirmNoLeaks()
		}
	}
	if r.IsNewName(l.name) {
		return l.follow(ctx)
	}
	if r.Intent != nil {
		if where, err := l.recoverCreate(ctx); where != provenAbsent {
			return where, status.Because(status.CannotCreate, err)
		}
	}
	switch {
	case r.State != nil:
		return l.read(ctx)
	case l.finder.Adopts() && !l.deleting:
		return l.adoptByLookup(ctx)
	default:
		return provenAbsent, nil
	}
}

// confirmNoLeaks takes a person's word on the attempts so far, and on no later one.
func (s *subject) confirmNoLeaks() {
	s.record.ConfirmNoLeaks()
	s.report.NoLeaks()
	s.out.Store = true
}

// read reads the recorded object.
func (l locator) read(ctx context.Context) (whereabouts, error) {
	prior, err := l.recordedState(ctx)
	if err != nil {
		return notYetKnown, fmt.Errorf("loading the recorded state: %w", err)
	}
	l.hideSecretsIn(prior.Value)
	reading := l.request.Reading
	if reading == nil {
		reading = &Reading{}
		reading.State, reading.Err = l.finder.Resource.Refresh(ctx, prior)
	}
	for _, warning := range reading.Warnings {
		l.report.Diagnostic(warning)
	}
	current, name := reading.State, l.record.ExternalName
	if reading.Err != nil {
		return notYetKnown, fmt.Errorf("reading the external resource: %w", reading.Err)
	} else if !current.Exists() {
		return l.doubtAbsence()
	}
	if l.known.Seen, l.out.Drifted = true, !same(prior.Value, current.Value); l.out.Drifted {
		l.hideSecretsIn(current.Value)
		if now := l.finder.ExternalName(current); now != l.finder.ExternalName(prior) {
			name = now
		}
	}
	return found, l.refresh(current, name)
}

func (l locator) recordedState(ctx context.Context) (lifecycle.State, error) {
	if l.known.State.Exists() {
		return l.known.State, nil
	}
	// The provider's error may quote the state.
	if recorded, err := decodeStored(l.kind.Schema.Body, l.record.State.Value); err == nil {
		l.hideSecretsIn(recorded)
	}
	return l.finder.Resource.Load(ctx, l.record.State)
}

// doubtAbsence decides whether a read that found nothing can be believed.
func (l locator) doubtAbsence() (whereabouts, error) {
	wait, identity := l.kind.Timing.Settling(time.Since(l.record.Created)), l.request.Login.Identity
	verdict := recovery.Absence{
		StateOnly: l.finder.StateOnly(), Settling: wait > 0, SameAccount: l.record.SeenUnder == identity,
		Seen: l.known.Seen, Deleting: l.deleting, SaidGone: len(annotation.Answers(l.object, record.IsObjectGone)) > 0,
	}.Verdict()
	switch verdict {
	case recovery.DeleteAnyway:
		return found, nil
	case recovery.WaitToAppear:
		return notYetKnown, l.waitToAppear(wait)
	case recovery.AskIfGone:
		l.report.Set(xpv2.Unavailable())
		return notYetKnown, l.ask(record.IsObjectGone, "the external resource %q was not found, and was last seen under another provider configuration, so it may be in another account. "+
			`Put the ProviderConfig back, or set the annotation %s to "true" if the resource is really gone`, l.record.ExternalName, annotation.ConfirmAbsent)
	case recovery.GoneAsAnswered:
		l.answered(record.IsObjectGone)
		l.record.ConfirmGone(identity)
	}
	l.report.Set(xpv2.Unavailable())
	return provenAbsent, nil
}

func (l locator) waitToAppear(wait time.Duration) error {
	l.report.Set(xpv2.Creating().WithMessage("The external resource was created a moment ago, and is not visible yet."))
	return status.Wait(wait)
}

// follow imports the object that a person named.
func (l locator) follow(ctx context.Context) (whereabouts, error) {
	r, name, marks := l.record, l.name, l.request.Resource
	imported, err := l.finder.Import(ctx, name, l.arguments.Config)
	wait := l.kind.Timing.Settling(time.Since(marks.Time(annotation.CreateSucceeded)))
	switch {
	case err != nil:
		return notYetKnown, fmt.Errorf("importing %q: %w", name, err)
	case imported.Exists():
		if r.State != nil {
			l.report.Warn(status.Adopted, fmt.Sprintf("The external name changed. %q is no longer managed, and was not deleted.", r.ExternalName))
		}
		return l.adopt(imported, name)
	case marks.Ours() && r.ExternalName == "" && wait > 0:
		// The record may have been lost just after a create.
		return notYetKnown, l.waitToAppear(wait)
	case r.Intent != nil || (l.deleting && r.State != nil):
		return notYetKnown, fmt.Errorf("the external name %q finds nothing, and this resource may own another object: correct the annotation, or remove it", name)
	case l.deleting:
		return provenAbsent, nil
	case l.request.Policies.Create && l.finder.WouldBeCalled(ctx, name, l.arguments.Config):
		if r.State != nil {
			l.report.WarnOnce(status.Adopted, fmt.Sprintf("The external name changed. Once %q is created, %q is no longer managed, and is not deleted.", name, r.ExternalName))
		}
		return provenAbsent, nil
	}
	l.report.Set(xpv2.Unavailable())
	return notYetKnown, cmp.Or(l.arguments.unavailable, fmt.Errorf("the external resource %q does not exist: correct the external name, or remove it to create a new one", name))
}

func (l locator) adoptByLookup(ctx context.Context) (whereabouts, error) {
	if err := l.arguments.usable(l.arguments.Config); err != nil {
		return notYetKnown, err
	}
	var match lifecycle.State
	search, err := l.finder.Search(ctx, l.arguments.Config, "")
	if search != nil && err == nil {
		match, err = search.ForAnyOwner().Look(ctx)
	}
	switch {
	case err == nil && match.Exists():
		return l.adopt(match, l.finder.ExternalName(match))
	case err == nil || errors.Is(err, finder.ErrInconclusive):
		return provenAbsent, nil
	default:
		return notYetKnown, err
	}
}

// take comes before the record gets another object than the one that it had or expected.
func (l locator) take() {
	l.out.Taken, l.known.Seen, l.known.Claimed, l.known.NewObject = true, true, l.record.Claim != "", l.record.State != nil || l.record.Intent != nil
}

// adopt makes an object that was there before the resource's own.
func (l locator) adopt(object lifecycle.State, name string) (whereabouts, error) {
	sighting, err := l.see(object, name)
	if err != nil {
		return notYetKnown, err
	}
	l.take()
	l.record.Adopt(sighting)
	l.report.Tell(status.Adopted, fmt.Sprintf("Adopted the external resource %q.", name))
	return found, nil
}
