package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

const (
	// lineageAnnotation identifies the state while it holds anything. It is on the object, so that a backup has it.
	lineageAnnotation = "planewright.io/state-lineage"
	// maxLost is longer than other messages, since every address in it counts.
	maxLost = 32 << 10
)

// stateReader reads a Workspace's state, once that is known to be whole and the Workspace's own.
type stateReader struct {
	module *module
	pass   *reconciler.Pass
	// isAnothers is set if another Workspace has the claim of the state.
	isAnothers bool
}

func (s *stateReader) lineage() string { return s.pass.Object.GetAnnotations()[lineageAnnotation] }

// createdByAnother is true for an object from provider-terraform, until its state has been found.
func (s *stateReader) createdByAnother() bool {
	return !meta.GetExternalCreateSucceeded(s.pass.Object).IsZero()
}

func (s *stateReader) neverUsed() bool {
	j := s.module.journal
	return j != nil && !j.record.Workspace.Used && j.record.Workspace.Run == nil && (s.isAnothers || (s.lineage() == "" && !s.createdByAnother()))
}

func (s *stateReader) read(ctx context.Context, planOnly bool) (cli.State, error) {
	p, j := s.pass, s.module.journal
	// An answer is for the question that was open, or for the leaks that were shown, and never waits for a later one.
	saidNoLeaks := annotation.Listen(p.Object, &j.record, p.Object.GetCondition(status.PossibleLeaks).Status == corev1.ConditionTrue)
	saidGone := len(annotation.Answers(p.Object, &j.record, record.IsStateGone)) > 0
	if saidNoLeaks {
		j.record.Workspace.ConfirmNoneLost()
	}
	if saidGone || saidNoLeaks {
		if err := p.DropAnswers(ctx, annotation.ConfirmAbsent); err != nil {
			return cli.State{}, err
		}
	}
	current, misplaced, err := s.recover(ctx, saidGone)
	if err == nil && !planOnly && (p.Policy.ShouldCreate() || p.Policy.ShouldUpdate() || p.Deleting()) {
		err = s.claim(ctx, current)
	}
	if err != nil {
		return current, err
	}
	missing := s.checkLineage(current, misplaced, saidGone)
	if err := p.Save(ctx); err != nil {
		return current, err
	}
	if err := j.save(ctx); err != nil {
		return current, err
	}
	if lost := j.record.Workspace.Lost; len(lost) > 0 {
		p.Report.Leaks("ApplyCutShort", status.Shorten(p.Report.Secrets.Text(describeLost(lost)), maxLost))
	} else if saidNoLeaks {
		p.Report.NoLeaks()
	}
	return current, missing
}

// statePlace identifies where the state is. Our own backend's settings change with the pod, and its place does not.
func (m *module) statePlace() string {
	var backend cli.Backend
	if m.tree.Backend {
		backend = cli.BackendOf(m.session.Dir)
	}
	return workdir.Digest(backend.Type, string(backend.Config), m.session.Workspace)
}

// recover reads the state, and puts right what the last run left. If that
// ran elsewhere and nothing is here, the state is misplaced, and all stays as it is.
func (s *stateReader) recover(ctx context.Context, saidGone bool) (current cli.State, misplaced bool, _ error) {
	m, w := s.module, s.module.journal.record.Workspace
	exists, err := m.backend.open(ctx, !s.pass.Deleting() && s.pass.Policy.ShouldCreate())
	if exists && err == nil {
		current, err = m.session.State(ctx)
	}
	moved := w.Unread != "" && w.Unread != m.statePlace() && current.Empty()
	switch {
	case err != nil || (moved && !saidGone):
		return current, moved, err
	case moved || !exists:
		m.setRescuedAside(&s.pass.Report)
	default:
		if err = m.releaseDeadLock(ctx); err == nil && w.Rescued != "" {
			if err = m.pushRescued(ctx); err == nil {
				current, err = m.session.State(ctx)
			}
		}
	}
	if err == nil {
		s.pass.Report.Hide(current.Secrets...)
		// The object's annotation, which takes over from here, is saved before the record.
		w.ReadState(current.IDs, s.pass.Report.Secrets.Text)
	}
	return current, false, err
}

// claim keeps two Workspaces, such as namesakes in two namespaces, from undoing each other's work in one state.
func (s *stateReader) claim(ctx context.Context, current cli.State) error {
	m, j := s.module, s.module.journal
	if key := workdir.Digest(current.Lineage, m.session.Workspace)[:32]; current.Lineage != "" && j.record.Claim != key {
		err := j.slot.Claim(ctx, key, m.SettlingPeriod)
		if taken, isTaken := errors.AsType[store.ClaimedError](err); isTaken {
			s.isAnothers = true
			return fmt.Errorf("the state of the workspace %q belongs to %s: give this one another %s, or orphan the other. If that is gone, delete the Lease %s/%s",
				m.session.Workspace, taken.Holder, annotation.ExternalName, m.RecordNamespace, store.ClaimName(key))
		} else if err != nil {
			return err
		}
		if err := j.slot.Release(ctx, j.record.Claim); err != nil {
			return err
		}
		j.record.TakeClaim(key)
	}
	if !current.Empty() {
		j.record.Workspace.Use()
	}
	return nil
}

// checkLineage refuses an empty state in the place of one that held something: to go on would create everything twice.
func (s *stateReader) checkLineage(current cli.State, misplaced, saidGone bool) error {
	p, r, known := s.pass, &s.module.journal.record, s.lineage()
	switch {
	case !current.Empty():
		if known != "" && known != current.Lineage {
			p.Report.Warn("StateChanged", "The backend or the external name now leads to another state. What the earlier one holds is no longer managed, and was not destroyed.")
		}
		meta.AddAnnotations(p.Object, map[string]string{lineageAnnotation: current.Lineage})
	case saidGone || (!misplaced && !s.createdByAnother() && (known == "" || known == current.Lineage)):
		meta.RemoveAnnotations(p.Object, lineageAnnotation)
	default:
		r.Ask(record.IsStateGone)
		p.Report.Set(xpv2.Unavailable())
		return status.NeedsPerson("this Workspace had a state, and finds an empty one in the workspace %q. Put the backend and the external name back, or copy the state there. "+
			`If its resources are really gone, set the annotation %s to "true"`, s.module.session.Workspace, annotation.ConfirmAbsent)
	}
	annotation.Use(r, annotation.Answers(p.Object, r, record.IsStateGone))
	meta.RemoveAnnotations(p.Object, annotation.CreatePending, annotation.CreateSucceeded)
	return nil
}
