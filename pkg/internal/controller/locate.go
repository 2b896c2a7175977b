package controller

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
)

// absent is the state of an object that is known not to exist.
var absent lifecycle.State

// locate returns the external object as it is now, and notes it in the ledger.
// It returns absent only when it is safe to create, or to let go.
func (p *pass) locate(ctx context.Context) (lifecycle.State, error) {
	record := p.memory.record
	if !p.memory.slot.Stored() && record.State == nil && record.Intent == nil && record.Attempt == "" {
		if err := p.reconstructRecord(ctx); err != nil {
			return absent, err
		}
	}
	if meta.GetExternalName(p.visit.Stored) == record.ExternalName {
		// The annotation has caught up, so the old name would now be a person's choice.
		record.PreviousName = ""
	}
	if record.State == nil {
		if err := p.confirmNoLeaks(ctx); err != nil {
			return absent, err
		}
	}
	if name := p.requestedName(); name != "" {
		return p.follow(ctx, name)
	}
	if record.Intent != nil {
		if found, err := p.recoverCreate(ctx); err != nil || found.Exists() {
			return found, err
		}
	}
	if record.State != nil {
		return p.refresh(ctx)
	}
	if p.finder.Adopts() && !p.deleting() {
		return p.adoptByLookup(ctx)
	}
	return absent, nil
}

// confirmNoLeaks takes a person's word on the attempts so far, and on no later one.
func (p *pass) confirmNoLeaks(ctx context.Context) error {
	confirmed, err := p.takeAnswer(ctx, reconciler.ConfirmAbsentAnnotation)
	if !confirmed || err != nil || p.memory.record.PossibleLeaks.Count == 0 {
		return err
	}
	p.clearLeaks()
	return p.persist(ctx)
}

// requestedName returns the external name, if a person set it.
func (p *pass) requestedName() string {
	name, record := meta.GetExternalName(p.mg), p.memory.record
	if name == record.ExternalName || name == record.PreviousName {
		return ""
	}
	return name
}

func (p *pass) refresh(ctx context.Context) (lifecycle.State, error) {
	m := p.memory
	prior := m.state
	if !prior.Exists() {
		if recorded, err := decodeLeniently(p.def.Schema.Body, m.record.State.Value); err == nil {
			p.hideSecretsOf(lifecycle.State{Value: recorded})
		}
		var err error
		if prior, err = p.resource.Load(ctx, m.record.State); err != nil {
			return absent, fmt.Errorf("loading the recorded state: %w", err)
		}
	}
	p.hideSecretsOf(prior)
	current, err := p.read(ctx, prior)
	if err != nil {
		return absent, fmt.Errorf("reading the external resource: %w", err)
	}
	if !current.Exists() {
		return p.doubtAbsence(ctx, prior)
	}
	m.seen, m.record.SeenUnder = true, m.settings.Identity
	if p.drifted = !same(prior.Value, current.Value); p.drifted {
		p.hideSecretsOf(current)
		if name := p.finder.ExternalName(current); name != p.finder.ExternalName(prior) {
			m.rename(name, meta.GetExternalName(p.mg))
		}
	}
	return current, m.setState(p.def, current)
}

// doubtAbsence decides whether a read that found nothing can be believed.
func (p *pass) doubtAbsence(ctx context.Context, prior lifecycle.State) (lifecycle.State, error) {
	m := p.memory
	if p.finder.StateOnly() {
		return absent, nil
	}
	if p.deleting() && m.seen && m.record.SeenUnder == m.settings.Identity && p.settling(m.record.Created) > 0 {
		// A delete is the quicker way to be sure.
		return prior, nil
	}
	if err := p.awaitVisibility(m.record.Created); err != nil {
		return absent, err
	}
	p.condition(xpv2.Unavailable())
	if m.record.SeenUnder == m.settings.Identity {
		return absent, nil
	}
	if confirmed, err := p.takeAnswer(ctx, reconciler.ConfirmAbsentAnnotation, retryCreateAnnotation); err != nil || confirmed {
		if err == nil {
			m.record.SeenUnder = m.settings.Identity
		}
		return absent, err
	}
	return absent, p.hold("the external resource %q was not found, and was last seen under another provider configuration, so it may be in another account. "+
		"Put the ProviderConfig back, or set the annotation %s if the resource is really gone", m.record.ExternalName, reconciler.ConfirmAbsentAnnotation)
}

// settling returns how much is left of the settling period that began at a time.
func (p *pass) settling(since time.Time) time.Duration {
	return max(0, p.SettlingPeriod-time.Since(since))
}

// lookAgain is the wait between looks in a settling period. It grows with the time that has passed.
func (p *pass) lookAgain(since time.Time) time.Duration {
	return min(max(time.Since(since)/2, 250*time.Millisecond), p.settling(since))
}

func (p *pass) awaitVisibility(created time.Time) error {
	if p.settling(created) == 0 {
		return nil
	}
	p.condition(xpv2.Creating().WithMessage("The external resource was created a moment ago, and is not visible yet."))
	return cmp.Or(p.memory.refused, p.wait(p.lookAgain(created)))
}

// follow imports the object that a person named.
func (p *pass) follow(ctx context.Context, name string) (lifecycle.State, error) {
	record := p.memory.record
	found, err := p.finder.Import(ctx, name, p.inputs.Config)
	switch {
	case err != nil:
		return absent, fmt.Errorf("importing %q: %w", name, err)
	case found.Exists():
		if record.State != nil {
			p.voice.warn(reasonAdopted, fmt.Sprintf("The external name changed. %q is no longer managed, and was not deleted.", record.ExternalName))
		}
		return found, p.adopt(found, name)
	}
	if p.ours() && record.ExternalName == "" {
		// The record may have been lost just after a create.
		if err := p.awaitVisibility(meta.GetExternalCreateSucceeded(p.mg)); err != nil {
			return absent, err
		}
	}
	switch {
	case record.Intent != nil || (p.deleting() && record.State != nil):
		return absent, fmt.Errorf("the external name %q finds nothing, and this resource may own another object: correct the annotation, or remove it", name)
	case p.deleting():
		return absent, nil
	case p.policy.ShouldCreate() && p.finder.WouldBeCalled(ctx, name, p.inputs.Config):
		if record.State != nil {
			p.voice.warnOnce(reasonAdopted, fmt.Sprintf("The external name changed. Once %q is created, %q is no longer managed, and is not deleted.", name, record.ExternalName))
		}
		return absent, nil
	}
	p.condition(xpv2.Unavailable())
	return absent, cmp.Or(p.inputs.unavailable, fmt.Errorf("the external resource %q does not exist: correct the external name, or remove it to create a new one", name))
}

// adopt makes an object that was there before the resource's own.
func (p *pass) adopt(found lifecycle.State, name string) error {
	m := p.memory
	old := *m.record
	*m.record = state.Record{
		UID: old.UID, ExternalName: name, SeenUnder: m.settings.Identity, Claim: old.Claim, PossibleLeaks: old.PossibleLeaks,
		Imported: true, NeedsLateInit: old.Intent == nil, Partial: old.Intent != nil,
	}
	m.seen, m.claimed, m.newObject, m.failure = true, old.Claim != "", old.State != nil || old.Intent != nil, nil
	m.state = absent
	p.hideSecretsOf(found)
	p.voice.tell(reasonAdopted, fmt.Sprintf("Adopted the external resource %q.", name))
	return m.setState(p.def, found)
}

func (p *pass) adoptByLookup(ctx context.Context) (lifecycle.State, error) {
	if err := p.inputs.usable(p.inputs.Config); err != nil {
		return absent, err
	}
	search, err := p.finder.Search(ctx, p.inputs.Config, "")
	if search == nil || err != nil {
		return absent, err
	}
	found, err := search.ForAnyOwner().Look(ctx)
	if err != nil || !found.Exists() {
		return absent, ignoreInconclusive(err)
	}
	return found, p.adopt(found, p.finder.ExternalName(found))
}
