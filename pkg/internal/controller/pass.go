package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/plugin"
)

// errNotYet ends a pass that has nothing to do but wait. It is no problem.
var errNotYet = errors.New("waiting")

// pass is one reconcile of one resource, and Crossplane's external client for it.
type pass struct {
	*controller
	key   client.ObjectKey
	visit kube.Visit

	mg     resource.Managed
	policy managed.ManagementPoliciesChecker
	memory *memory
	voice  voice

	// connect fills these.
	lease    *pool.Loan
	resource lifecycle.Resource
	finder   finder.Finder

	inputs inputs
	// reading is set if a quiet poll found a change.
	reading *reading
	// next is the operation that Create, Update or Delete is to start.
	next *operation

	// What the pass has to report.
	details    managed.ConnectionDetails
	conditions []xpv2.Condition
	problem    error
	// reason is that of the problem's event.
	reason    event.Reason
	wakeAfter time.Duration

	// How far the pass came.
	wasCalm, observed, drifted, upToDate, showed, reported bool
}

// begin binds the pass to its object.
func (p *pass) begin(mg resource.Managed) *pass {
	if p.mg != nil {
		return p
	}
	p.mg, p.reason, p.policy = mg, reasonCannotObserve, p.Policy(mg)
	// A namesake waits for the operation of its predecessor, which has the same record.
	if p.memory = p.recall(p.key); p.memory == nil || (p.memory.uid != mg.GetUID() && !p.memory.busy()) {
		p.memory = &memory{uid: mg.GetUID(), ledger: ledger{slot: p.Records.Slot(p.GVK.GroupKind(), p.key)}}
		p.memories.Store(p.key, p.memory)
	}
	p.voice = voice{events: p.Events, object: p.visit.Stored, fields: p.def.Fields, said: &p.memory.said}
	return p
}

// mustWait reports whether the ledger is an operation's, or still that of a predecessor whose operation has just ended.
func (p *pass) mustWait() bool { return p.memory.busy() || p.memory.uid != p.mg.GetUID() }

func (p *pass) deleting() bool { return meta.WasDeleted(p.mg) }

// Observe makes all the decisions of a pass.
func (p *pass) Observe(ctx context.Context, _ resource.Managed) (managed.ExternalObservation, error) {
	p.observed = true
	err := p.observe(ctx)
	if kerrors.IsConflict(err) {
		return managed.ExternalObservation{}, err
	}
	p.note(err)
	if p.deleting() {
		return managed.ExternalObservation{ResourceExists: err != nil || p.next != nil}, nil //nolint:nilerr // It is noted, and shown in a condition.
	}
	details, err := p.connectionDetails(ctx)
	return managed.ExternalObservation{
		ResourceExists:    p.next == nil || p.next.verb != reconciler.Create,
		ResourceUpToDate:  p.next == nil,
		ConnectionDetails: details,
	}, err
}

func (p *pass) note(err error) {
	if err != nil && !errors.Is(err, errNotYet) {
		p.problem = p.voice.explain(err)
	}
}

func (p *pass) observe(ctx context.Context) error {
	if p.def.DataSource {
		return p.readDataSource(ctx)
	}
	if p.mustWait() {
		return p.awaitOperation()
	}
	p.collectOperation()
	if p.deleting() && p.memory.gone {
		return nil
	}
	if err := p.loadRecord(ctx); err != nil {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	p.nameByMetadata()
	p.readInputs(ctx, false)
	current, err := p.locate(ctx)
	p.mentionLeaks()
	switch {
	case err != nil:
		return err
	case p.deleting():
		return p.prepareDelete(ctx, current)
	case !current.Exists():
		return p.prepareCreate(ctx)
	}
	err = p.converge(ctx)
	if kerrors.IsConflict(err) {
		return err
	}
	if failed := errors.Join(p.persist(ctx), p.showState()); failed != nil {
		p.cancelNext()
		return failed
	}
	if err != nil {
		return err
	}
	return errors.Join(p.memory.refused, p.releaseClaim(ctx))
}

// connect gets a configured instance of the Terraform provider.
func (p *pass) connect(ctx context.Context) error {
	p.reason = reasonCannotConnect
	if err := p.trackUsage(ctx); err != nil {
		return err
	}
	settings, err := p.Configs.Resolve(ctx, p.mg)
	if err != nil {
		return err
	}
	p.memory.settings = settings
	p.voice.hide(settings.Secrets)
	if p.lease, err = p.Pool.Acquire(ctx, settings.Key, settings.Value); err != nil {
		// The paths in this error are the provider's, not the resource's.
		return fmt.Errorf("configuring the Terraform provider: %w", voice{secrets: p.voice.secrets}.explain(err))
	}
	for _, warning := range p.lease.Warnings() {
		p.voice.warnOnce(reasonProviderWarning, "configuring the Terraform provider: "+voice{}.spell(warning))
	}
	p.resource = p.resourceOf(p.lease, p.voice.diagnostic)
	p.finder = finder.Finder{Kind: p.def, Hooks: p.hooks, Resource: p.resource, Provider: p.Settings, Settings: settings.Value, Public: func() []string { return nil }, Warn: p.voice.hookFailed}
	p.reason = reasonCannotObserve
	return nil
}

func (c *controller) resourceOf(lease *pool.Loan, warn func(plugin.Diagnostic)) lifecycle.Resource {
	return lifecycle.Resource{Provider: lease.Provider(), Type: c.def.TerraformType, Schema: c.def.Schema, Meta: c.Settings.Meta, Warn: warn}
}

// hideSecretsOf keeps the secrets in a value of the resource out of all that the pass says.
func (p *pass) hideSecretsOf(st lifecycle.State) {
	p.voice.hide(codec.SecretsIn(p.def.Fields, st.Value))
}

// wait ends the pass without a problem, and asks for the next.
func (p *pass) wait(d time.Duration) error {
	p.wakeAfter = max(d, soon)
	return errNotYet
}

// hold ends the pass with a problem that only a person can solve, so there is no hurry to look again.
func (p *pass) hold(format string, args ...any) error {
	p.wakeAfter = p.Options.PollInterval
	return fmt.Errorf(format, args...)
}

// Disconnect gives back what no operation took over.
func (p *pass) Disconnect(context.Context) error {
	p.cancelNext()
	if p.lease != nil {
		p.lease.Release()
		p.lease = nil
	}
	return nil
}
