package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
)

// whereabouts is what can be said of a resource's external object.
type whereabouts int

const (
	notYetKnown whereabouts = iota
	// found means that the object is the known state.
	found
	// notOwn means that the resource has no right to the object that it names.
	notOwn
	// provenAbsent means that it is safe to create, or to let a deleted resource go.
	provenAbsent
)

// locator finds a resource's external object. An owner then decides whether it is the resource's own.
type locator struct{ *subject }

func (l locator) locate(ctx context.Context) (whereabouts, error) {
	r := l.record
	past, err := l.rebuildRecord(ctx)
	if err != nil {
		return notYetKnown, err
	}
	r.SeeAnnotation(l.request.Resource.Get(annotation.ExternalName))
	if r.Title.By.Denied() && l.name == "" && r.ExternalName != "" {
		// The name was taken back, so the resource is to have an object of its own.
		r.Forget()
		l.known.State, l.out.Store = lifecycle.State{}, true
	}
	if where, taken, err := (adopter{l}).takeBack(ctx); taken {
		return where, err
	}
	if where, taken, err := (adopter{l}).takeImported(ctx, past); taken {
		return where, err
	}
	if r.IsNewName(l.name) {
		return adopter{l}.follow(ctx, past)
	}
	if r.Intent != nil {
		if where, err := l.recoverCreate(ctx); where != provenAbsent {
			return where, status.Because(status.CannotCreate, err)
		}
	}
	switch by := r.Title.By; {
	case r.State == nil && r.Retired != nil:
		r.Reinstate()
		l.known.State, l.out.Store = lifecycle.State{}, true
		return notYetKnown, nil
	case r.State != nil && by.Denied() && l.deleting:
		return notOwn, nil
	case r.State != nil && (by == ownership.Named || by == ownership.Refused):
		return adopter{l}.reconsider(ctx)
	case r.State != nil:
		// Another object may have taken the place of one that is gone.
		if where, err := l.read(ctx); where != provenAbsent || err != nil || l.deleting || r.Retired != nil || !l.finder.FindsExisting() {
			return where, err
		}
		return adopter{l}.adoptByLookup(ctx)
	case l.finder.Adopts() && !l.deleting:
		return adopter{l}.adoptByLookup(ctx)
	default:
		return provenAbsent, nil
	}
}

// read reads the recorded object.
func (l locator) read(ctx context.Context) (whereabouts, error) {
	prior, err := l.recordedState(ctx)
	if err != nil {
		return notYetKnown, fmt.Errorf("loading the recorded state: %w", err)
	}
	l.hideSecretsIn(prior.Value)
	if l.record.Title.By == "" {
		owner(l).assumeTitle(prior)
	}
	reading := l.request.Reading
	if reading == nil {
		reading = l.refreshed(ctx, prior)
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
	if l.out.Drifted = !same(prior.Value, current.Value); l.out.Drifted {
		l.hideSecretsIn(current.Value)
		if now := l.finder.ExternalName(current); now != l.finder.ExternalName(prior) {
			name = now
		}
	}
	if !l.known.Seen || l.out.Drifted || !l.sameLogin() {
		if place := l.elsewhere(l.record.Title, current); place != "" {
			return l.doubtNamesake(place)
		}
	}
	l.known.Seen = true
	return found, l.refresh(current, name)
}

func (s *subject) sameLogin() bool { return s.record.SeenUnder == s.request.Login.Identity }

// refreshed leaves the identity out after a change of login, so that the provider says which account it is in now.
func (l locator) refreshed(ctx context.Context, prior lifecycle.State) *Reading {
	asked, reading := prior, &Reading{}
	if !l.sameLogin() && l.kind.Fields.Named("id") != nil {
		asked.Identity = cty.NilVal
	}
	if reading.State, reading.Err = l.finder.Resource.Refresh(ctx, asked); reading.State.Exists() && reading.State.Identity.IsNull() && asked.Identity.IsNull() {
		reading.State.Identity = prior.Identity
	}
	return reading
}

// elsewhere returns what shows that a read has found a namesake of the owned object, or nothing.
func (l locator) elsewhere(title ownership.Title, object lifecycle.State) string {
	if !title.By.Owned() {
		return ""
	}
	// A provider may respell a region or a project, but it is the pod's environment that can change the account.
	for _, part := range ownership.Differences(title.Scope, finder.Identifier(l.finder).Describe(object).Scope) {
		if part == ownership.Account || !l.sameLogin() {
			return fmt.Sprintf("%s is not %q", part, title.Scope[part])
		}
	}
	return ""
}

// doubtNamesake keeps the resource off the namesake, until a person gives its own object up.
func (l locator) doubtNamesake(place string) (whereabouts, error) {
	l.report.Set(xpv2.Unavailable())
	if !l.answered(record.IsObjectGone) {
		return notYetKnown, l.ask(record.IsObjectGone, "the provider configuration now leads to another external resource of the name %q: its %s. "+
			`Put the ProviderConfig back, or set the annotation %s to "true" to give up this resource's own, and adopt that one`, l.name, place, annotation.ConfirmAbsent)
	}
	l.record.Entitle(ownership.Title{By: ownership.Refused})
	l.known.NewObject = true
	return notYetKnown, nil
}

func (l locator) recordedState(ctx context.Context) (lifecycle.State, error) {
	if l.known.State.Exists() {
		return l.known.State, nil
	}
	return l.load(ctx, l.record.State)
}

func (l locator) load(ctx context.Context, stored *lifecycle.Stored) (lifecycle.State, error) {
	// The provider's error may quote the state.
	if recorded, err := decodeStored(l.kind.Schema.Body, stored.Value); err == nil {
		l.hideSecretsIn(recorded)
	}
	return l.finder.Resource.Load(ctx, stored)
}

// doubtAbsence decides whether a read that found nothing can be believed.
func (l locator) doubtAbsence() (whereabouts, error) {
	wait, identity := l.kind.Timing.Settling(time.Since(l.record.Created)), l.request.Login.Identity
	verdict := recovery.Absence{
		StateOnly: l.finder.StateOnly(), Settling: wait > 0, SameAccount: l.sameLogin(),
		Seen: l.known.Seen, Deleting: l.deleting, SaidGone: l.says(record.IsObjectGone),
	}.Verdict()
	switch verdict {
	case recovery.DeleteAnyway:
		return found, nil
	case recovery.WaitToAppear:
		return notYetKnown, l.waitToAppear(wait)
	case recovery.AskIfGone:
		return notYetKnown, l.askIfGone()
	case recovery.Gone:
		if !l.known.Seen && !l.request.Resource.RecordStored && !l.finder.StateOnly() {
			l.warnOfOtherAccount()
		}
	case recovery.GoneAsAnswered:
		l.answered(record.IsObjectGone)
		l.record.ConfirmGone(identity)
	}
	l.report.Set(xpv2.Unavailable())
	return provenAbsent, nil
}

func (l locator) askIfGone() error {
	l.report.Set(xpv2.Unavailable())
	return l.ask(record.IsObjectGone, "the external resource %q was not found, and was last seen under another provider configuration, so it may be in another account. "+
		`Put the ProviderConfig back, or set the annotation %s to "true" if the resource is really gone`, cmp.Or(l.name, l.record.ExternalName), annotation.ConfirmAbsent)
}

// warnOfOtherAccount is for an object that is missing together with the record, which alone knew the credentials that saw it.
func (l locator) warnOfOtherAccount() {
	l.report.WarnOnce(status.PossibleLeak, l.report.Sprintf("Neither the external resource %q nor its record was found. If it was in another account, it is still there, and is not managed.", l.name))
}

func (l locator) waitToAppear(wait time.Duration) error {
	l.report.Set(xpv2.Creating().WithMessage("The external resource was created a moment ago, and is not visible yet."))
	return status.Wait(wait)
}

// take comes before the record gets another object than the one that it had or expected.
func (l locator) take() {
	l.out.Taken, l.known.Seen, l.known.Claimed, l.known.NewObject = true, true, l.record.Claim != "", l.record.State != nil || l.record.Intent != nil
}
