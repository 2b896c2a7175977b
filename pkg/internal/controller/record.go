package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/state"
)

// restoreWindow is how long after an object that its record may still arrive from a backup.
const restoreWindow = time.Hour

// loadRecord brings the ledger up to date with the cluster.
func (p *pass) loadRecord(ctx context.Context) error {
	m := p.memory
	if m.record != nil && !m.slot.MayHaveChanged(ctx) {
		return nil
	}
	stored, changed, err := m.slot.Load(ctx)
	token, _ := p.witnessedAttempt()
	switch {
	case errors.Is(err, state.ErrCorrupt):
		stored, err = nil, p.setRecordAside(ctx, "could not be read")
	case stored != nil && !stored.AppliesTo(p.mg.GetUID(), meta.GetExternalName(p.mg), token):
		stored, err = nil, p.setRecordAside(ctx, "belongs to an earlier resource of this name")
	}
	switch {
	case err != nil:
		return err
	case m.record != nil && (stored == nil || !changed):
		// Memory is as new as the cluster, or newer, and is written back if the record was lost.
		return nil
	case stored == nil:
		stored = &state.Record{}
	case stored.Intent != nil && stored.Intent.Started.Equal(m.unsent):
		stored.Intent.Refused, stored.Intent.Ended = true, m.unsent
		if stored.Intent.ProvenAbsent == "" {
			stored.Intent = nil
		}
	}
	stored.UID = p.mg.GetUID()
	m.ledger = ledger{slot: m.slot, record: stored}
	return nil
}

func (p *pass) setRecordAside(ctx context.Context, why string) error {
	name, err := p.memory.slot.SetAside(ctx)
	if err != nil {
		// The slot has seen this version, and would not look at it again.
		p.memory.slot = p.Records.Slot(p.GVK.GroupKind(), p.key)
		return err
	}
	p.voice.warn(reasonRecordSetAside, fmt.Sprintf("The record %s. It was moved to the Secret %s/%s.", why, p.Records.Namespace, name))
	return nil
}

// restoring reports whether the object has just come from a backup, of which more may follow.
func (p *pass) restoring() bool {
	annotations, uid := p.mg.GetAnnotations(), string(p.mg.GetUID())
	return p.ours() && (annotations[uidAnnotation] != uid || annotations[restoredAnnotation] == uid) &&
		time.Since(p.mg.GetCreationTimestamp().Time) < restoreWindow
}

// awaitsRestore reports whether the object came from a backup whose record may
// follow. A record of ours would keep that one out, so it stays in memory.
func (p *pass) awaitsRestore() bool {
	return !p.memory.slot.Stored() && p.restoring() && p.mg.GetAnnotations()[uidAnnotation] != string(p.mg.GetUID())
}

// persist writes the record, and the annotations that follow from it.
func (p *pass) persist(ctx context.Context) error {
	// Only the removal of the finalizer removes a record.
	if err := p.holdObject(ctx); err != nil {
		return err
	}
	if !p.awaitsRestore() {
		if err := p.saveRecord(ctx); err != nil && !errors.Is(err, state.ErrRefused) {
			return err
		}
	}
	p.annotate()
	return p.Save(ctx, p.mg)
}

func (p *pass) saveRecord(ctx context.Context) error {
	m := p.memory
	err := m.slot.Save(ctx, m.record)
	if m.refused = nil; errors.Is(err, state.ErrRefused) {
		m.refused = err
	}
	return err
}

// holdObject adds the finalizer.
func (p *pass) holdObject(ctx context.Context) error {
	if meta.FinalizerExists(p.visit.Stored, managed.FinalizerName) {
		return nil
	}
	if meta.AddFinalizer(p.mg, managed.FinalizerName); p.memory.record != nil {
		p.annotate()
	}
	if err := p.Save(ctx, p.mg); err != nil {
		return err
	}
	return p.trackUsage(ctx)
}

// trackUsage keeps the ProviderConfig for as long as the finalizer keeps the object.
func (p *pass) trackUsage(ctx context.Context) error {
	if !meta.FinalizerExists(p.visit.Stored, managed.FinalizerName) {
		return nil
	}
	return p.TrackUsage(ctx, p.mg)
}

// addFinalizer lets the finalizer travel with the announcement of a create. An
// object that has nothing to lose yet needs none.
func (p *pass) addFinalizer(context.Context) error {
	if p.next != nil {
		meta.AddFinalizer(p.mg, managed.FinalizerName)
	}
	return nil
}

// removeFinalizer lets go of an object that was deleted or orphaned, and of its record.
func (p *pass) removeFinalizer(ctx context.Context) error {
	m := p.memory
	if p.mustWait() {
		return errors.New("waiting for the running operation to end")
	}
	if !p.def.DataSource {
		if err := p.loadRecord(ctx); err != nil {
			return err
		}
		if err := m.slot.Release(ctx, m.record.Claim); err != nil {
			return err
		}
		if err := m.slot.Delete(ctx); err != nil {
			return err
		}
		if leaks := m.record.PossibleLeaks; leaks.Count > 0 {
			p.voice.warnOnce(reasonPossibleLeak, describeLeaks(leaks))
		}
	}
	meta.RemoveFinalizer(p.mg, managed.FinalizerName)
	if err := p.Client.Update(ctx, p.mg); !kerrors.IsNotFound(err) {
		return err
	}
	return nil
}

// releaseClaim gives up the name of an object that others can now find.
func (p *pass) releaseClaim(ctx context.Context) error {
	m := p.memory
	if !m.claimed || !m.seen {
		return nil
	}
	err := m.slot.Release(ctx, m.record.Claim)
	m.claimed = err != nil
	return err
}
