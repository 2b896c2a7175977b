package controller

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/reconciler"
)

// Annotations that people set.
const (
	acceptPlanAnnotation    = "planewright.io/accept-plan"
	leaveAloneAnnotation    = "planewright.io/leave-alone"
	onCreateErrorAnnotation = "planewright.io/on-create-error"
	// retryCreateAnnotation answers one question, and is removed when it has.
	retryCreateAnnotation = "planewright.io/retry-create"
)

// Annotations that the controller sets. They bear witness when the record is lost.
const (
	// recordAnnotation names the record's Secret, and so marks the object as ours.
	recordAnnotation = "planewright.io/record"
	// uidAnnotation differs from the UID of an object that came from a backup.
	uidAnnotation = "planewright.io/uid"
	// restoredAnnotation holds the UID of an object that was found to come from a backup.
	restoredAnnotation = "planewright.io/restored"
	// attemptAnnotation holds the token of the last create and, after a slash, the key
	// that was proven absent before it.
	attemptAnnotation = "planewright.io/create-attempt"
)

// switches are the annotations that say what may be done.
type switches struct {
	planOnly, allowReplace bool
	onCreateError          config.CreateErrorPolicy
}

func (p *pass) readSwitches() (switches, error) {
	planOnly, badPlanOnly := reconciler.Switch(p.mg, reconciler.PlanOnlyAnnotation, false)
	allowReplace, badAllowReplace := reconciler.Switch(p.mg, reconciler.AllowReplaceAnnotation, false)
	s := switches{planOnly: planOnly, allowReplace: allowReplace, onCreateError: p.def.Behaviour.OnCreateError}
	if err := cmp.Or(badPlanOnly, badAllowReplace); err != nil {
		return s, p.hold("%w", err)
	}
	if text, isSet := p.mg.GetAnnotations()[onCreateErrorAnnotation]; isSet {
		if s.onCreateError = config.CreateErrorPolicy(text); s.onCreateError != config.Retry && s.onCreateError != config.Hold {
			return s, p.hold("the annotation %s must be %q or %q", onCreateErrorAnnotation, config.Retry, config.Hold)
		}
	}
	return s, nil
}

func (p *pass) says(annotation string) bool { return reconciler.Says(p.mg, annotation) }

// takeAnswer reports whether a person has said that there is no object. The answer
// is removed before it is acted on, so that a crash cannot make it count twice.
func (p *pass) takeAnswer(ctx context.Context, annotations ...string) (bool, error) {
	if !slices.ContainsFunc(annotations, p.says) {
		return false, nil
	}
	meta.RemoveAnnotations(p.mg, annotations...)
	return true, p.Save(ctx, p.mg)
}

// ours reports whether this controller has had a record for the object. A copy of
// the manifest under another name does not count.
func (p *pass) ours() bool { return p.mg.GetAnnotations()[recordAnnotation] == p.memory.slot.Name() }

func (p *pass) witnessedAttempt() (token, provenAbsent string) {
	if p.ours() {
		token, provenAbsent, _ = strings.Cut(p.mg.GetAnnotations()[attemptAnnotation], "/")
	}
	return token, provenAbsent
}

// lastCreateFailed relies on each announcement removing the stamps of the create before.
func (p *pass) lastCreateFailed() bool {
	return !meta.GetExternalCreateFailed(p.mg).IsZero() && meta.GetExternalCreateSucceeded(p.mg).IsZero()
}

// annotate makes the object's annotations say what the record does.
func (p *pass) annotate() {
	record := p.memory.record
	if p.restoring() {
		meta.AddAnnotations(p.mg, map[string]string{restoredAnnotation: string(p.mg.GetUID())})
	}
	meta.AddAnnotations(p.mg, map[string]string{recordAnnotation: p.memory.slot.Name()})
	if !p.awaitsRestore() {
		meta.AddAnnotations(p.mg, map[string]string{uidAnnotation: string(p.mg.GetUID())})
	}
	if record.State != nil && p.requestedName() == "" {
		if meta.RemoveAnnotations(p.mg, meta.AnnotationKeyExternalName); record.ExternalName != "" {
			meta.SetExternalName(p.mg, record.ExternalName)
		}
	}
	foundAfterAll := record.State != nil && p.lastCreateFailed()
	if (!meta.ExternalCreateIncomplete(p.mg) && !foundAfterAll) || (record.Intent != nil && !record.Intent.Refused) {
		return
	}
	// Another pod's clock may be ahead of ours.
	now := time.Now()
	if pending := meta.GetExternalCreatePending(p.mg); pending.After(now) {
		now = pending
	}
	if record.State != nil {
		meta.SetExternalCreateSucceeded(p.mg, now)
	} else {
		meta.SetExternalCreateFailed(p.mg, now)
	}
}

// annotateCreate replaces the reconciler's verdict on a create, which it gives as
// soon as the create has started, with the record's.
func (p *pass) annotateCreate(ctx context.Context) error {
	meta.RemoveAnnotations(p.mg, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed)
	if p.memory.operation != nil || p.memory.record == nil {
		return nil
	}
	p.annotate()
	return p.Client.Update(ctx, p.mg)
}
