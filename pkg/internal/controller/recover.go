package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/internal/values"
)

const (
	// missedBeats is how many heartbeats a create must miss before its process counts as dead.
	missedBeats = 3
	// failuresBeforeYielding is how often a create may fail before it lets go of its name for a while.
	failuresBeforeYielding = 4
)

// recoverCreate climbs the ladder for a create that left no state. It returns the
// object if the create made one, and absent if it is safe to go on without.
func (p *pass) recoverCreate(ctx context.Context) (lifecycle.State, error) {
	p.reason = reconciler.Create.Failed
	p.condition(xpv2.Creating())
	record := p.memory.record
	if record.Intent.Ended.IsZero() {
		if err := p.awaitSilence(record.Intent); err != nil {
			return absent, err
		}
		record.Intent.Ended, record.Intent.Error = time.Now(), "the provider stopped while it ran"
	}
	if err := p.persist(ctx); err != nil {
		return absent, err
	}
	if p.finder.StateOnly() {
		return absent, p.dropIntent(ctx)
	}
	search, err := p.searchOfIntent(ctx)
	if err != nil {
		return absent, p.lookFailed(ctx, err)
	}
	if search != nil {
		return p.lookForCreated(ctx, search)
	}
	// The object had this name before, or a person gave it, so it may be adopted without proof.
	if name := meta.GetExternalName(p.mg); name != "" && p.finder.WouldBeCalled(ctx, name, p.inputs.Config) && record.Intent.Under == p.memory.settings.Identity {
		if found, err := p.finder.Import(ctx, name, p.inputs.Config); err == nil && found.Exists() {
			return found, p.recovered(found)
		}
	}
	return absent, p.decideBlind(ctx, "this object cannot be looked for")
}

// awaitSilence waits until the process that began a create has stopped showing signs of life.
func (p *pass) awaitSilence(intent *state.Intent) error {
	m := p.memory
	if m.beatSince.Before(intent.Started) || m.beat != intent.Beat {
		m.beat, m.beatSince = intent.Beat, latest(time.Now(), intent.Started)
	}
	if left := missedBeats*p.Heartbeat() - time.Since(m.beatSince); left > 0 {
		p.condition(xpv2.Creating().WithMessage("Another process began to create the external resource. Waiting for its outcome."))
		return p.wait(min(left, p.Heartbeat()))
	}
	return nil
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// searchOfIntent returns the search that proved absence before the create, or nil.
func (p *pass) searchOfIntent(ctx context.Context) (*finder.Search, error) {
	record := p.memory.record
	if record.Intent.ProvenAbsent == "" {
		return nil, nil
	}
	arguments, err := p.inputs.Config, p.inputs.usable(p.inputs.Config)
	if record.Intent.Arguments != nil {
		arguments, err = decodeLeniently(p.def.Schema.Body, record.Intent.Arguments)
	}
	if err != nil {
		return nil, err
	}
	// The intent holds no secret, and a hook may need one.
	for _, f := range p.def.Fields {
		if name := f.Schema.Name; f.Secret || codec.HoldsSecret(f.Fields) {
			arguments = values.WithAttr(arguments, name, p.inputs.Config.GetAttr(name))
		}
	}
	// Another key means that the lookup or the arguments changed, and the proof is of something else.
	search, err := p.finder.Search(ctx, arguments, record.Attempt)
	if err != nil || search == nil || search.Key != record.Intent.ProvenAbsent {
		return nil, err
	}
	return search, nil
}

// lookFailed keeps the intent: the search gave a clean answer before the create, so it may again.
func (p *pass) lookFailed(ctx context.Context, cause error) error {
	if answered, err := p.dropIntentIfAnswered(ctx); answered {
		return err
	}
	return fmt.Errorf("looking for the object of the last create: %w. If that cannot succeed, set the annotation %s to the object's name, or %s if there is none",
		cause, meta.AnnotationKeyExternalName, retryCreateAnnotation)
}

func (p *pass) lookForCreated(ctx context.Context, search *finder.Search) (lifecycle.State, error) {
	m, intent := p.memory, p.memory.record.Intent
	settled := p.settling(intent.Ended) == 0
	found, err := search.Look(ctx)
	sameAccount := intent.Under == m.settings.Identity
	switch {
	case err != nil:
		return absent, p.lookFailed(ctx, err)
	case found.Exists() && search.ByOwner:
		return found, p.recovered(found)
	case !sameAccount:
		return absent, p.decideBlind(ctx, "the provider configuration has changed since, so the object may be in another account")
	case found.Exists():
		return p.recoverIfClaimed(ctx, found, search.Key)
	case settled:
		return absent, p.letProofLapse(ctx)
	}
	// Where the cloud allows one object of the name, trying again cannot make two.
	if intent.Refused && search.ByName && !p.deleting() && !p.keepsFailing() {
		if now, _ := p.finder.Search(ctx, p.inputs.Config, m.record.Attempt); search.Same(now) {
			return absent, nil
		}
	}
	if answered, err := p.dropIntentIfAnswered(ctx); answered {
		return absent, err
	}
	p.wakeAfter = max(soon, p.lookAgain(intent.Ended))
	return absent, fmt.Errorf("%s. Looking for its object for %s before going on", describeIntent(intent), p.SettlingPeriod)
}

// keepsFailing reports whether this very create has failed so often that it should make way for others.
func (p *pass) keepsFailing() bool {
	f := p.memory.failure
	return f != nil && f.count >= failuresBeforeYielding && f.inputs == p.fingerprint(reconciler.Create.Name)
}

// letProofLapse gives up the claim and the proof of a create that made nothing, unless
// a retry is about to use them. What turns up later under the name is someone else's.
func (p *pass) letProofLapse(ctx context.Context) error {
	m := p.memory
	if yields := p.keepsFailing() && m.record.Claim != ""; yields {
		// Long enough for a resource that waits for the claim to try again.
		m.failure.retryAt = time.Now().Add(2 * min(maxBackoff, p.Options.PollInterval))
	} else if p.settling(m.record.Intent.Ended.Add(p.SettlingPeriod)) > 0 {
		return nil
	}
	return p.dropIntent(ctx)
}

func (p *pass) dropIntentIfAnswered(ctx context.Context) (answered bool, err error) {
	if answered, err = p.takeAnswer(ctx, retryCreateAnnotation); answered && err == nil {
		err = p.dropIntent(ctx)
	}
	return answered, err
}

// recoverIfClaimed takes an object only if no other resource can have made it.
func (p *pass) recoverIfClaimed(ctx context.Context, found lifecycle.State, key string) (lifecycle.State, error) {
	switch held, err := p.memory.slot.Holds(ctx, key); {
	case err != nil:
		return absent, err
	case held:
		return found, p.recovered(found)
	default:
		return absent, p.decideBlind(ctx, fmt.Sprintf("%q exists, but may be another resource's", p.finder.ExternalName(found)))
	}
}

// recovered takes the object that our own create made.
func (p *pass) recovered(found lifecycle.State) error {
	m, name := p.memory, p.finder.ExternalName(found)
	m.rename(name, meta.GetExternalName(p.mg))
	m.record.Intent, m.record.Created, m.record.SeenUnder = nil, time.Now(), m.settings.Identity
	m.record.Imported, m.record.Partial = true, true
	m.seen, m.claimed, m.newObject, m.failure = true, m.record.Claim != "", true, nil
	p.hideSecretsOf(found)
	p.voice.tell(reasonRecovered, fmt.Sprintf("Found %q, which an unfinished create made. Values that only the create could return are lost.", name))
	return m.setState(p.def, found)
}

// decideBlind is the last rung: nothing can tell whether the create made an object.
func (p *pass) decideBlind(ctx context.Context, why string) error {
	record := p.memory.record
	switches, err := p.readSwitches()
	if err != nil {
		return err
	}
	if answered, err := p.dropIntentIfAnswered(ctx); answered {
		return err
	}
	if record.Intent.Refused && switches.onCreateError != config.Hold {
		record.PossibleLeaks.Add(record.Intent.Started)
		return p.dropIntent(ctx)
	}
	then := "create it again"
	if p.deleting() {
		then = "let the deletion finish"
	}
	return p.hold("%s, and %s. If it exists, set the annotation %s to its name. If not, set the annotation %s to %s",
		describeIntent(record.Intent), why, meta.AnnotationKeyExternalName, retryCreateAnnotation, then)
}

func (p *pass) dropIntent(ctx context.Context) error {
	record := p.memory.record
	if err := p.memory.slot.Release(ctx, record.Claim); err != nil {
		return err
	}
	record.Intent, record.Claim = nil, ""
	return p.persist(ctx)
}

func describeIntent(intent *state.Intent) string {
	started := intent.Started.UTC().Format(time.RFC3339)
	if intent.Refused {
		return fmt.Sprintf("the create of %s failed, perhaps after making the object (%s)", started, intent.Error)
	}
	return fmt.Sprintf("the outcome of the create of %s is unknown (%s)", started, cmp.Or(intent.Error, "it never reported"))
}

func ignoreInconclusive(err error) error {
	if errors.Is(err, finder.ErrInconclusive) {
		return nil
	}
	return err
}
