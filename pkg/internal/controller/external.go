package controller

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/status"
)

// failuresBeforeMakingWay is how often a create may fail before it lets go of its name for a while.
const failuresBeforeMakingWay = 4

// external is Crossplane's external client for one pass.
type external struct {
	*controller
	pass   *reconciler.Pass
	memory *memory
	keeper keeper
	inputs inputs
	polled polled

	// These are filled in this order.
	settings   *providerconfig.Settings
	loan       *pool.Loan
	assessment *engine.Assessment
	// next is the operation that is ready to start.
	next    *operation
	details managed.ConnectionDetails
	showed  bool
	// unusedClaim is that of a create whose announcement is not stored yet.
	unusedClaim string
}

func newExternal(c *controller, p *reconciler.Pass, m *memory, polled polled) *external {
	if p.Report.Fields = c.engine.Fields; !p.Busy() && m.ledger.slot == nil {
		m.ledger.slot = c.Records.Slot(p.Kind.GVK.GroupKind(), p.Key)
	}
	// After a change of the resource, the watch could lack a change of a Secret that was made just before.
	if polled.version == p.Object.GetResourceVersion() {
		p.Visit.Reusable = polled.secrets
	}
	k := keeper{pass: p, ledger: &m.ledger, spec: c.specWriter()}
	return &external{controller: c, pass: p, memory: m, keeper: k, inputs: inputs{controller: c, keeper: k}, polled: polled}
}

// Observe does all of a pass but starting its operation.
func (e *external) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	wasReady := mg.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
	action, err := e.observe(ctx)
	if err := e.pass.Observed(err); err != nil || e.pass.Deleting() {
		return managed.ExternalObservation{ResourceExists: action != engine.LetGo}, err
	}
	// What only a create returns must have somewhere to go, and the Secret's readers may still use a retired object.
	if !e.publish(ctx) && (action == engine.Create || action == engine.Replace || action == engine.Delete) {
		action, e.next = engine.Blocked, nil
	}
	return managed.ExternalObservation{
		ResourceExists: action != engine.Create,
		// To Crossplane's metrics, a resource that differs has drifted, and has not become ready.
		ResourceUpToDate: e.next == nil || (!wasReady && action != engine.Create),
	}, nil
}

// observe returns the action that is ready to be taken.
func (e *external) observe(ctx context.Context) (engine.Action, error) {
	switch {
	case e.pass.Busy():
		return engine.Blocked, e.pass.AwaitOperation()
	case e.pass.Deleting() && (e.engine.DataSource || e.memory.ledger.known.Gone):
		return engine.LetGo, nil
	case !e.engine.DataSource:
		if err := e.keeper.load(ctx); err != nil {
			return engine.Blocked, err
		}
		e.publishCreated(ctx)
	}
	if err := e.connect(ctx); err != nil {
		return engine.Blocked, status.Because(status.CannotConnect, err)
	}
	a, err := e.assess(ctx)
	if l := &e.memory.ledger; !e.pass.Deleting() {
		// A status with no record behind it would look like another provider's.
		if a.Exists && a.Known.Record.State == l.known.Record.State {
			e.pass.Report.Note(e.show(l.known))
		}
		e.pass.Report.Note(status.Because(status.CannotUpdate, l.refused))
	}
	if err == nil && a.Operation != nil {
		e.next, err = e.prepare(ctx, a)
	}
	if err != nil {
		return engine.Blocked, err
	}
	return a.Action, nil
}

// connect borrows a configured instance of the Terraform provider.
func (e *external) connect(ctx context.Context) (err error) {
	if err := e.pass.TrackUsage(ctx); err != nil {
		return err
	}
	if e.settings, err = e.Configs.Resolve(ctx, e.pass.Object); err != nil {
		return err
	}
	e.renewIfFailing()
	// The paths in a login's diagnostics are the provider's, not the resource's.
	login := status.Report{Secrets: e.settings.Secrets}
	if e.loan, err = e.Pool.Acquire(ctx, e.settings.Key, e.settings.Value); err != nil {
		return fmt.Errorf("configuring the Terraform provider: %w", login.Explain(err))
	}
	for _, warning := range e.loan.Warnings() {
		login.WarnOnce(status.ProviderWarning, "configuring the Terraform provider: "+login.Describe(warning))
	}
	e.pass.Report.Add(login)
	return nil
}

// assess asks the engine, and writes what that returns, until it has an answer.
func (e *external) assess(ctx context.Context) (*engine.Assessment, error) {
	p, l := e.pass, &e.memory.ledger
	r := engine.Request{
		Policies:  engine.PoliciesOf(p.Policy),
		Login:     engine.Login{Instance: e.loan.Provider(), Spare: e.spare, Settings: e.settings.Value, Key: e.settings.Key, Identity: e.settings.Identity, Config: reconciler.ConfigOf(p.Object), Variant: e.settings.Variant, Secrets: e.settings.Secrets},
		Inputs:    &e.inputs,
		Announced: l.announced,
	}
	if deleted := p.Object.GetDeletionTimestamp(); deleted != nil {
		r.LastDeletion = e.lastDeletion.with(deleted.Time)
	}
	_, r.PublishesSecret = reconciler.ConnectionKey(p.Object)
	if e.polled.state == l.known.Record.State && e.polled.settings == e.settings.Key {
		r.Reading = e.polled.reading
	}
	if failures := p.Memory.Failures; failures.Count >= failuresBeforeMakingWay {
		r.KeepsFailing = failures.Key
	}
	for {
		r.Resource, r.Known = e.keeper.marks(), l.known
		a := e.engine.Assess(ctx, r)
		// Only a plan with no change may rest on Secrets from memory. An old password must never be written back.
		if a.Action != engine.UpToDate && p.Visit.ReadAfresh() {
			continue
		}
		take := e.take
		if e.assessment = a; a.Acquisition != nil {
			take = e.acquire
		}
		if err := take(ctx, a); err != nil || a.Action != engine.Reassess {
			return a, err
		}
		if a.Exists {
			r.Reading = &engine.Reading{State: a.Known.State}
		}
	}
}

// take accepts an assessment.
func (e *external) take(ctx context.Context, a *engine.Assessment) error {
	e.pass.Report.Add(a.Report)
	if a.Taken || a.Action == engine.UpToDate {
		e.pass.Memory.Forget()
	}
	return e.keeper.commit(ctx, a)
}

// acquire is take under a claim, which keeps two resources from beginning to manage one object at once.
func (e *external) acquire(ctx context.Context, a *engine.Assessment) error {
	l, key := &e.memory.ledger, a.Acquisition.Key
	ownClaim := l.known.Record.Claim
	err := l.slot.Claim(ctx, key, e.SettlingPeriod)
	if err == nil {
		err = a.Acquisition.Confirm(ctx)
	}
	if err == nil {
		err = e.take(ctx, a)
	}
	if err == nil {
		l.slot.AwaitCache(ctx)
		return l.slot.Release(ctx, key)
	}
	l.known.Record.Entitle(l.known.Record.Title.Lapsed())
	// The claim of the resource's own create is its proof, and has to last.
	if a.Exists = false; key != ownClaim {
		e.pass.Report.Note(l.slot.Release(ctx, key))
	}
	return err
}

// Published adds the finalizer to the announcement of a create, and starts any other operation.
// Update would be too late for that: a replacement does not need the policy that lets it be called.
func (e *external) Published() {
	if e.next != nil && e.next.Action == engine.Create {
		meta.AddFinalizer(e.pass.Object, managed.FinalizerName)
	} else {
		e.start()
	}
}

// Update has nothing left to do.
func (e *external) Update(context.Context, resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, nil
}

// Delete starts the delete, unless the pass only waits.
func (e *external) Delete(context.Context, resource.Managed) (managed.ExternalDelete, error) {
	e.start()
	return managed.ExternalDelete{}, nil
}

// Disconnect gives back what no operation took over. Until a resource has the finalizer, no later pass may come for its claim.
func (e *external) Disconnect(ctx context.Context) error {
	if e.loan != nil {
		e.loan.Release()
	}
	if e.unusedClaim == "" || e.pass.Held() {
		return nil
	}
	return e.memory.ledger.slot.Withdraw(ctx, e.unusedClaim)
}

// LetGo removes the record, and names the possible leaks one last time.
func (e *external) LetGo(ctx context.Context) error {
	l := &e.memory.ledger
	if !e.engine.DataSource {
		if err := e.keeper.load(ctx); err != nil {
			return err
		}
	}
	if leaks := l.known.Record.PossibleLeaks; leaks.Any() {
		e.pass.Report.WarnOnce(status.PossibleLeak, engine.DescribeLeaks(leaks))
	}
	return e.pass.Release(ctx, l.slot, l.known.Record.Claim)
}
