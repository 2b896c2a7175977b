package controller

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/planewright/planewright/config"
)

// Annotations that people set.
const (
	planOnlyAnnotation      = "planewright.io/plan-only"
	allowReplaceAnnotation  = "planewright.io/allow-replace"
	acceptPlanAnnotation    = "planewright.io/accept-plan"
	leaveAloneAnnotation    = "planewright.io/leave-alone"
	onCreateErrorAnnotation = "planewright.io/on-create-error"
	// These two answer one question each, and are removed when they have.
	retryCreateAnnotation   = "planewright.io/retry-create"
	confirmAbsentAnnotation = "planewright.io/confirm-absent"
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

// readSwitches refuses a value that it does not know: a mistyped plan-only must not apply anything.
func (p *pass) readSwitches() (switches, error) {
	s := switches{onCreateError: p.def.Behaviour.OnCreateError}
	annotations := p.mg.GetAnnotations()
	for name, into := range map[string]*bool{planOnlyAnnotation: &s.planOnly, allowReplaceAnnotation: &s.allowReplace} {
		if text, isSet := annotations[name]; isSet {
			var err error
			if *into, err = strconv.ParseBool(text); err != nil {
				return s, p.hold(`the annotation %s must be "true" or "false"`, name)
			}
		}
	}
	if text, isSet := annotations[onCreateErrorAnnotation]; isSet {
		if s.onCreateError = config.CreateErrorPolicy(text); s.onCreateError != config.Retry && s.onCreateError != config.Hold {
			return s, p.hold("the annotation %s must be %q or %q", onCreateErrorAnnotation, config.Retry, config.Hold)
		}
	}
	return s, nil
}

// says reports whether an annotation is set to anything but false.
func (p *pass) says(annotation string) bool {
	text, isSet := p.mg.GetAnnotations()[annotation]
	return isSet && !strings.EqualFold(text, "false")
}

// takeAnswer reports whether a person has said that there is no object. The answer
// is removed before it is acted on, so that a crash cannot make it count twice.
func (p *pass) takeAnswer(ctx context.Context, annotations ...string) (bool, error) {
	if !slices.ContainsFunc(annotations, p.says) {
		return false, nil
	}
	meta.RemoveAnnotations(p.mg, annotations...)
	return true, p.writeObject(ctx)
}

func (p *pass) writeObject(ctx context.Context) error {
	if err := p.client.Update(ctx, p.mg); err != nil {
		return fmt.Errorf("updating the managed resource: %w", err)
	}
	return nil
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
	return p.client.Update(ctx, p.mg)
}
