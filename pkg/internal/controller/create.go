package controller

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/plugin"
)

// quickCreate is how long a pass waits for its create, to spare a quick one the writes of a second pass.
const quickCreate = 250 * time.Millisecond

var (
	// saysCutShort matches the errors of a provider that stopped waiting, which say nothing of the object.
	saysCutShort = regexp.MustCompile(`(?i)context (deadline exceeded|canceled)|timeout while waiting|timed out|i/o timeout|Client\.Timeout|(operation|request) (was )?cancell?ed`)
	saysTaken    = regexp.MustCompile(`(?i)already.?(exist|in use|taken|owned)|duplicate`)
)

// intent is a create that is about to be recorded, or runs.
type intent struct {
	state.Intent
	token, claim string
	claimedAt    time.Time
	// byOwner is set when the search finds only what our own create made.
	byOwner bool
	// earlier is the record as it was, for when the create never reaches the provider.
	earlier state.Record
}

func newToken() string { return strings.ToLower(rand.Text()) }

// prepareCreate does all that must precede a create and can be repeated.
func (p *pass) prepareCreate(ctx context.Context) error {
	m := p.memory
	if !p.policy.ShouldCreate() {
		p.condition(xpv2.Unavailable())
		return p.hold("the external resource does not exist, and the management policies do not allow creating it. To use one that exists, set the annotation %s", meta.AnnotationKeyExternalName)
	}
	p.reason = reconciler.Create.Failed
	p.condition(xpv2.Creating())
	switches, err := p.readSwitches()
	if err != nil {
		return err
	}
	// A retry keeps the token, so that one search covers all the attempts.
	in := &intent{token: m.record.Attempt}
	if in.token == "" || m.record.State != nil {
		in.token = newToken()
	}
	plan, err := p.planCreate(ctx, in.token)
	if err != nil {
		return err
	}
	if switches.planOnly {
		p.condition(xpv2.Unavailable())
		p.showPlan(plan, reconciler.PlanOnly)
		return nil
	}
	if err := p.backOff(reconciler.Create); err != nil {
		return err
	}
	op := &operation{verb: reconciler.Create, intent: in, limit: p.timeLimit(reconciler.Create, p.inputs.Config)}
	op.call = func(ctx context.Context, r lifecycle.Resource) (lifecycle.State, error) { return r.Apply(ctx, plan) }
	op.settle = settleCreate(op, p.finder)
	if err := p.schedule(op); err != nil {
		return err
	}
	if err := p.proveAbsent(ctx, in); err != nil {
		p.cancelNext()
		return err
	}
	p.announce(in)
	return nil
}

// planCreate asks for what a create needs and an update does not: the seeds, and targets that are Ready.
func (p *pass) planCreate(ctx context.Context, token string) (*lifecycle.Plan, error) {
	if p.inputs.refers {
		p.readInputs(ctx, true)
	}
	if err := p.inputs.usable(p.inputs.Config); err != nil {
		return nil, err
	}
	config := p.finder.Tagged(lifecycle.Complete(p.def.Schema.Body, p.inputs.Config), token)
	if err := p.validate(ctx, config); err != nil {
		return nil, err
	}
	plan, err := p.resource.Plan(ctx, absent, lifecycle.Desired{Config: config})
	if err != nil {
		return nil, fmt.Errorf("planning the create: %w", err)
	}
	return plan, nil
}

// proveAbsent claims the object's key and looks for it, so that whatever is found there later is ours.
func (p *pass) proveAbsent(ctx context.Context, in *intent) error {
	m := p.memory
	search, err := p.finder.Search(ctx, p.inputs.Config, in.token)
	if search == nil || err != nil {
		return err
	}
	if in.Arguments, err = json.Marshal(codec.Plain(p.withoutSecrets(p.inputs.Config))); err != nil {
		return fmt.Errorf("encoding the arguments: %w", err)
	}
	if in.byOwner = search.ByOwner; in.byOwner {
		in.ProvenAbsent = search.Key
		return nil
	}
	in.claimedAt = time.Now()
	if err := m.slot.Claim(ctx, search.Key, p.SettlingPeriod); err != nil {
		return err
	}
	found, err := search.Look(ctx)
	switch {
	case err == nil && !found.Exists():
		in.ProvenAbsent, in.claim = search.Key, search.Key
		return nil
	case (m.record.Intent != nil && m.record.Claim == search.Key) || m.slot.MayHaveChanged(ctx):
		// The claim is also that of an earlier create, whose object this may be.
		if err == nil || errors.Is(err, finder.ErrInconclusive) {
			return p.wait(time.Second)
		}
		return fmt.Errorf("looking for the object before creating it: %w", err)
	case err == nil:
		err = fmt.Errorf("the external resource %q exists already, and was not created by this resource. To adopt it, set the annotation %s to that name",
			p.finder.ExternalName(found), meta.AnnotationKeyExternalName)
	case ignoreInconclusive(err) != nil:
		err = fmt.Errorf("looking for the object before creating it: %w", err)
	default:
		err = nil
	}
	return errors.Join(err, m.slot.Release(ctx, search.Key))
}

// withoutSecrets returns the top-level arguments that hold no secret.
func (p *pass) withoutSecrets(config cty.Value) cty.Value {
	public := map[string]cty.Value{}
	for _, f := range p.def.Fields {
		if v := config.GetAttr(f.Schema.Name); !f.Secret && !codec.HoldsSecret(f.Fields) && !v.IsNull() {
			public[f.Schema.Name] = v
		}
	}
	return cty.ObjectVal(public)
}

// announce prepares the annotations that the reconciler writes before it calls Create.
func (p *pass) announce(in *intent) {
	p.memory.announced = in.token
	// These stamps count whole seconds, so an old one could make the new create look finished.
	meta.RemoveAnnotations(p.mg, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed, retryCreateAnnotation)
	meta.AddAnnotations(p.mg, map[string]string{
		recordAnnotation:  p.memory.slot.Name(),
		uidAnnotation:     string(p.mg.GetUID()),
		attemptAnnotation: strings.TrimSuffix(in.token+"/"+in.ProvenAbsent, "/"),
	})
}

// Create records the intent, and only then starts the create.
func (p *pass) Create(ctx context.Context, _ resource.Managed) (managed.ExternalCreation, error) {
	if err := p.recordIntent(ctx); err != nil {
		p.note(err)
		return managed.ExternalCreation{}, err
	}
	op := p.next.outcome
	p.start()
	p.noPendingChange()
	select {
	case <-op.done:
		p.collectOperation()
		p.wakeAfter = soon
		if p.problem = op.err; p.memory.state.Exists() {
			p.hideSecretsOf(p.memory.state)
			p.note(p.showState())
		}
	case <-time.After(quickCreate):
	}
	details, err := p.connectionDetails(ctx)
	p.note(err)
	return managed.ExternalCreation{ConnectionDetails: details}, nil
}

func (p *pass) recordIntent(ctx context.Context) error {
	m, in := p.memory, p.next.intent
	if err := p.trackUsage(ctx); err != nil {
		return err
	}
	if m.record.Claim != in.claim {
		if err := m.slot.Release(ctx, m.record.Claim); err != nil {
			return err
		}
	}
	in.Started, in.Under, in.earlier = time.Now(), m.settings.Identity, *m.record
	recorded := in.Intent
	*m.record = state.Record{
		UID: m.record.UID, ExternalName: meta.GetExternalName(p.mg), PossibleLeaks: m.record.PossibleLeaks,
		Attempt: in.token, Claim: in.claim, Intent: &recorded,
	}
	withdraw := func() {
		*m.record, m.unsent = in.earlier, in.Started
		m.record.Attempt = in.token
	}
	if err := m.slot.Save(ctx, m.record); err != nil {
		withdraw()
		return fmt.Errorf("recording the intent to create: %w", err)
	}
	// Until the intent was stored, another resource could take an old claim, and with it our proof.
	if in.claim != "" && time.Since(in.claimedAt) > p.SettlingPeriod/2 {
		if err := m.slot.Renew(ctx, in.claim); err != nil {
			withdraw()
			return errors.Join(err, m.slot.Save(ctx, m.record))
		}
	}
	m.ledger = ledger{slot: m.slot, record: m.record, claimed: in.claim != ""}
	return nil
}

// keepBeating shows other processes that the create still runs, until stop is called.
func (op *operation) keepBeating() (stop func()) {
	quit, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-quit:
				return
			case <-time.After(op.Heartbeat()):
			}
			op.ledger.record.Intent.Beat++
			ctx, cancel := context.WithTimeout(context.Background(), host.MaxHeartbeat)
			_ = op.write(ctx) // The next beat, or the result, tries again.
			cancel()
		}
	}()
	return func() {
		close(quit)
		<-stopped
	}
}

func settleCreate(op *operation, names finder.Finder) func(lifecycle.State, error) error {
	return func(result lifecycle.State, err error) error {
		l, in := op.ledger, op.intent
		record := l.record
		if result.Exists() {
			unstorable := l.setState(op.def, result)
			if unstorable == nil {
				l.rename(names.ExternalName(result), record.ExternalName)
				record.Intent, record.Created, record.SeenUnder, record.Partial, l.newObject = nil, time.Now(), in.Under, err != nil, true
				return nil
			}
			record.Intent.Ended, record.Intent.Error = time.Now(), op.voice.text(fmt.Sprintf("the state of %q cannot be stored", names.ExternalName(result)))
			return unstorable
		}
		if errors.Is(err, plugin.ErrNotSent) {
			*record = in.earlier
			record.Attempt, record.Claim = in.token, in.claim
			return nil
		}
		_, answered := errors.AsType[plugin.Diagnostics](err)
		record.Intent.Ended, record.Intent.Error = time.Now(), reconciler.Shorten(op.voice.explain(err).Error(), reconciler.MaxMessage/2)
		record.Intent.Refused = answered && !errors.Is(err, lifecycle.ErrNoState) && !op.Operations.Interrupted() && !saysCutShort.MatchString(err.Error())
		// Our look missed an object that was there, unless an earlier attempt of ours made it.
		provenEarlier := in.earlier.Intent != nil && in.earlier.Intent.ProvenAbsent == in.ProvenAbsent
		if answered && saysTaken.MatchString(err.Error()) && !provenEarlier && !in.byOwner {
			record.Intent.ProvenAbsent = ""
		}
		return nil
	}
}
