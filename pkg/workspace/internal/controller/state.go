package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// lineageAnnotation identifies the state while it holds anything. It is on the object, so that a backup has it.
const lineageAnnotation = "planewright.io/state-lineage"

func (p *pass) witnessedLineage() string { return p.mg.GetAnnotations()[lineageAnnotation] }

func (p *pass) planOnly() (bool, error) {
	on, err := reconciler.Switch(p.mg, reconciler.PlanOnlyAnnotation, false)
	if err != nil {
		return false, p.needsPerson("%w", err)
	}
	return on, nil
}

// readState returns the state, once it is known to be whole and this Workspace's.
func (p *pass) readState(ctx context.Context) (current cli.State, _ error) {
	planOnly, err := p.planOnly()
	if err != nil {
		return current, err
	}
	exists, err := p.openWorkspace(ctx, !p.deleting() && p.policy.ShouldCreate())
	if exists {
		current, err = p.pullState(ctx)
	}
	if err != nil {
		return current, err
	}
	p.secrets = append(p.secrets, current.Secrets...)
	p.accountForDead(current)
	confirmed := reconciler.Says(p.mg, reconciler.ConfirmAbsentAnnotation)
	if confirmed {
		meta.RemoveAnnotations(p.mg, reconciler.ConfirmAbsentAnnotation)
		// The answer is about what the person was shown.
		if p.mg.GetCondition(reconciler.PossibleLeaks).Status == corev1.ConditionTrue {
			p.journal.Lost = nil
		}
	}
	if !planOnly && (p.policy.ShouldCreate() || p.policy.ShouldUpdate() || p.deleting()) {
		if err := p.claim(ctx, current); err != nil {
			return current, err
		}
	}
	missing := p.checkLineage(current, confirmed)
	if err := errors.Join(p.Save(ctx, p.mg), p.journal.save(ctx)); err != nil {
		return current, err
	}
	p.showLost(confirmed)
	return current, missing
}

func (p *pass) pullState(ctx context.Context) (cli.State, error) {
	if err := p.releaseDeadLock(ctx); err != nil {
		return cli.State{}, err
	}
	if _, exists := cli.Unsaved(p.session.Dir); exists {
		if err := p.locking(ctx, p.session, p.session.PushUnsaved); err != nil {
			return cli.State{}, err
		}
	}
	return p.session.State(ctx)
}

// claim keeps two Workspaces, such as namesakes in two namespaces, from undoing each other's work in one state.
func (p *pass) claim(ctx context.Context, current cli.State) error {
	j, key := p.journal, workdir.Digest(current.Lineage, p.session.Workspace)[:32]
	if current.Lineage != "" && j.record.Claim != key {
		if err := j.slot.Claim(ctx, key, p.SettlingPeriod); errors.Is(err, state.ErrClaimed) {
			holder := strings.TrimPrefix(err.Error(), state.ErrClaimed.Error()+": ")
			return fmt.Errorf("the state of the workspace %q belongs to %s: give this one another %s, or orphan the other", p.session.Workspace, holder, meta.AnnotationKeyExternalName)
		} else if err != nil {
			return err
		}
		if err := j.slot.Release(ctx, j.record.Claim); err != nil {
			return err
		}
		j.record.Claim = key
	}
	j.Used = j.Used || !current.Empty()
	return nil
}

// checkLineage refuses an empty state in the place of one that held something: to go on would create everything twice.
func (p *pass) checkLineage(current cli.State, confirmed bool) error {
	witnessed := p.witnessedLineage()
	if !current.Empty() {
		if witnessed != "" && witnessed != current.Lineage {
			p.warn("StateChanged", "The backend or the external name now leads to another state. What the earlier one holds is no longer managed, and was not destroyed.")
		}
		meta.AddAnnotations(p.mg, map[string]string{lineageAnnotation: current.Lineage})
		meta.RemoveAnnotations(p.mg, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded)
		return nil
	}
	createdByAnother := !meta.GetExternalCreateSucceeded(p.mg).IsZero()
	if confirmed || (!createdByAnother && (witnessed == "" || witnessed == current.Lineage)) {
		meta.RemoveAnnotations(p.mg, lineageAnnotation, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded)
		return nil
	}
	p.setReady(xpv2.Unavailable())
	return p.needsPerson("this Workspace had a state, and finds an empty one in the workspace %q. Put the backend and the external name back, or copy the state there. "+
		"If its resources are really gone, set the annotation %s", p.session.Workspace, reconciler.ConfirmAbsentAnnotation)
}
