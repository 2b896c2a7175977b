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

// hadAState begins the question about a state that is missing.
const hadAState = "this Workspace had a state"

func (p *pass) witnessedLineage() string { return p.mg.GetAnnotations()[lineageAnnotation] }

// createdByAnother is true for an object from provider-terraform, until its state has been found.
func (p *pass) createdByAnother() bool { return !meta.GetExternalCreateSucceeded(p.mg).IsZero() }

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
	confirmed := p.takeConfirmation()
	current, misplaced, err := p.recoverState(ctx, confirmed)
	if err != nil {
		return current, err
	}
	if !planOnly && (p.policy.ShouldCreate() || p.policy.ShouldUpdate() || p.deleting()) {
		if err := p.claim(ctx, current); err != nil {
			return current, err
		}
	}
	missing := p.checkLineage(current, misplaced, confirmed)
	if err := p.Save(ctx, p.mg); err != nil {
		return current, err
	}
	if err := p.journal.save(ctx); err != nil {
		return current, err
	}
	p.showLost()
	return current, missing
}

// takeConfirmation applies a person's answer to the question that was shown, and reports whether that was the missing state.
func (p *pass) takeConfirmation() bool {
	if !reconciler.Says(p.mg, reconciler.ConfirmAbsentAnnotation) {
		return false
	}
	meta.RemoveAnnotations(p.mg, reconciler.ConfirmAbsentAnnotation)
	if strings.HasPrefix(p.mg.GetCondition(xpv2.TypeSynced).Message, hadAState) {
		return true
	}
	if p.mg.GetCondition(reconciler.PossibleLeaks).Status == corev1.ConditionTrue {
		p.journal.Lost, p.leaksConfirmed = nil, true
	}
	return false
}

// statePlace identifies where the state is. Our own backend's settings change with the pod, and its place does not.
func (p *pass) statePlace() string {
	var backend cli.Backend
	if p.tree.Backend {
		backend = cli.BackendOf(p.session.Dir)
	}
	return workdir.Digest(backend.Type, string(backend.Config), p.session.Workspace)
}

// recoverState reads the state, and puts right what the last run left. If that
// ran elsewhere and nothing is here, the state is misplaced, and all stays as it is.
func (p *pass) recoverState(ctx context.Context, confirmed bool) (current cli.State, misplaced bool, _ error) {
	j := p.journal
	exists, err := p.openWorkspace(ctx, !p.deleting() && p.policy.ShouldCreate())
	if exists && err == nil {
		current, err = p.session.State(ctx)
	}
	moved := j.Unread != "" && j.Unread != p.statePlace() && current.Empty()
	switch file, unsaved := p.dir.Unsaved(); {
	case err != nil || (moved && !confirmed):
		return current, moved, err
	case moved || !exists:
		err = p.setUnsavedAside(ctx)
	case unsaved:
		if err = p.pushUnsaved(ctx, file); err == nil {
			current, err = p.session.State(ctx)
		}
	default:
		err = p.releaseDeadLock(ctx)
	}
	if err != nil {
		return current, false, err
	}
	p.secrets = append(p.secrets, current.Secrets...)
	p.accountForDead(current)
	// The object's annotation, which takes over from here, is saved before the record.
	j.Unread = ""
	return current, false, nil
}

// claim keeps two Workspaces, such as namesakes in two namespaces, from undoing each other's work in one state.
func (p *pass) claim(ctx context.Context, current cli.State) error {
	j, key := p.journal, workdir.Digest(current.Lineage, p.session.Workspace)[:32]
	if current.Lineage != "" && j.record.Claim != key {
		if err := j.slot.Claim(ctx, key, p.SettlingPeriod); errors.Is(err, state.ErrClaimed) {
			holder := strings.TrimPrefix(err.Error(), state.ErrClaimed.Error()+": ")
			p.stateIsAnothers = true
			return fmt.Errorf("the state of the workspace %q belongs to %s: give this one another %s, or orphan the other. If that is gone, delete the Lease %s/%s",
				p.session.Workspace, holder, meta.AnnotationKeyExternalName, p.RecordNamespace, state.ClaimName(key))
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
func (p *pass) checkLineage(current cli.State, misplaced, confirmed bool) error {
	witnessed := p.witnessedLineage()
	if !current.Empty() {
		if witnessed != "" && witnessed != current.Lineage {
			p.warn("StateChanged", "The backend or the external name now leads to another state. What the earlier one holds is no longer managed, and was not destroyed.")
		}
		meta.AddAnnotations(p.mg, map[string]string{lineageAnnotation: current.Lineage})
		meta.RemoveAnnotations(p.mg, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded)
		return nil
	}
	if confirmed || (!misplaced && !p.createdByAnother() && (witnessed == "" || witnessed == current.Lineage)) {
		meta.RemoveAnnotations(p.mg, lineageAnnotation, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded)
		return nil
	}
	p.setReady(xpv2.Unavailable())
	return p.needsPerson(hadAState+", and finds an empty one in the workspace %q. Put the backend and the external name back, or copy the state there. "+
		"If its resources are really gone, set the annotation %s", p.session.Workspace, reconciler.ConfirmAbsentAnnotation)
}
