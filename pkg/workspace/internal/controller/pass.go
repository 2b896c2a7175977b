package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// pass is one reconcile of one Workspace, and Crossplane's external client for it.
type pass struct {
	managed.NopClient
	*controller
	key   client.ObjectKey
	visit kube.Visit

	mg      shared.Workspace
	policy  managed.ManagementPoliciesChecker
	memory  *memory
	dir     workdir.Dir
	secrets mask.Secrets

	// These are filled in this order.
	journal *journal
	inputs  inputs
	tree    *workdir.Tree
	session cli.Session

	// What the pass has to report.
	details   managed.ConnectionDetails
	problem   error
	wakeAfter time.Duration
	// gone is set when nothing is left to destroy.
	gone                            bool
	stateIsAnothers, leaksConfirmed bool

	observed, started, reported bool
}

// memory is what is kept of a Workspace between passes. Losing it costs time only.
type memory struct {
	operation *operation
	// last is the latest operation that has ended, and failures how many in a row have failed.
	last     *operation
	failures int
	// problems counts the passes in a row that had one.
	problems int
	// beat is the latest of a run in another process, and beatSeen when we first saw it.
	beat, beatSeen time.Time
}

func (m *memory) busy() bool { return m.operation != nil && !m.operation.finished.Load() }

func (p *pass) begin(mg shared.Workspace) *pass {
	if p.mg == nil {
		known, _ := p.memories.LoadOrStore(p.key, &memory{})
		p.mg, p.policy, p.dir = mg, p.Policy(mg), p.Root.Dir(string(mg.GetUID()))
		p.memory = known.(*memory) //nolint:forcetypeassert // The map holds nothing else.
	}
	return p
}

func (p *pass) deleting() bool { return meta.WasDeleted(p.mg) }

func (p *pass) pollInterval() time.Duration {
	if own, isSet := meta.GetPollInterval(p.mg); isSet {
		return max(own, time.Second)
	}
	return p.Poll
}

// Observe does all the work of a pass. An apply that it has started shows as a difference.
func (p *pass) Observe(ctx context.Context, _ resource.Managed) (managed.ExternalObservation, error) {
	p.observed = true
	if p.memory.busy() {
		p.awaitOperation()
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
	}
	p.collectOperation()
	err := p.observe(ctx)
	if !p.started {
		err = errors.Join(err, p.dir.EndRun())
	}
	if kerrors.IsConflict(err) {
		return managed.ExternalObservation{}, err
	}
	if cli.NeedsInit(err) && p.tree != nil && p.tree.Initialized {
		p.tree.Fingerprint = ""
		err = errors.Join(err, p.tree.Save())
	}
	if err != nil && p.deleting() && p.neverUsed() && ctx.Err() == nil {
		// A Workspace that never worked must not need mending before it can go.
		p.gone, err = true, nil
	}
	p.note(err)
	if p.deleting() {
		return managed.ExternalObservation{ResourceExists: !p.gone}, nil
	}
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: !p.started, ConnectionDetails: p.details}, nil
}

func (p *pass) observe(ctx context.Context) error {
	if err := p.hold(ctx); err != nil {
		return err
	}
	if p.awaitOtherProcess() {
		return nil
	}
	if err := p.prepare(ctx); err != nil {
		return err
	}
	current, err := p.readState(ctx)
	if err != nil {
		return err
	}
	if p.deleting() {
		return p.destroy(ctx, current)
	}
	if err := p.showOutputs(ctx, current); err != nil {
		return err
	}
	return p.converge(ctx, current)
}

// hold adds the finalizer, since even an init leaves something behind, and reads the record.
func (p *pass) hold(ctx context.Context) (err error) {
	if !p.deleting() {
		meta.AddFinalizer(p.mg, managed.FinalizerName)
	}
	if meta.GetExternalName(p.mg) == "" {
		meta.SetExternalName(p.mg, p.mg.GetName())
	}
	if err := p.Save(ctx, p.mg); err != nil {
		return err
	}
	if err := p.TrackUsage(ctx, p.mg); err != nil {
		return err
	}
	p.journal, err = p.openJournal(ctx)
	return err
}

// needsPerson returns a problem that no retry solves, so there is no hurry to look again.
func (p *pass) needsPerson(format string, args ...any) error {
	p.wakeAfter = p.pollInterval()
	return fmt.Errorf(format, args...)
}
