package controller

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/store"
)

// ledger is what is known of a resource's object, and how that stands to the cluster's copy of the record.
type ledger struct {
	slot  *store.Slot
	known engine.Known
	// refused is why the API server will not store the record.
	refused error
	// announced is the token of a create that this process has announced and not started.
	announced string
	// unsent is the start of an intent whose write failed, and may have landed all the same.
	unsent time.Time
}

func (l *ledger) loaded() bool { return !l.known.Since.IsZero() }

// mayBeContested reports whether another resource may have a better right to the object, or there is no telling.
func (l *ledger) mayBeContested(ctx context.Context) bool {
	others, err := l.slot.Holders(ctx, l.known.Record.Title.Key)
	return err != nil || engine.MayBeContested(&l.known.Record, others)
}

// stored notes the outcome of a write of the record. A refusal is no reason to stop: each pass reports it, and tries again.
func (l *ledger) stored(err error) error {
	if l.refused = nil; errors.Is(err, store.ErrRefused) || errors.Is(err, store.ErrForbidden) {
		l.refused, err = err, nil
	}
	return err
}

// keeper keeps a resource's record and annotations in step with the ledger during a pass.
type keeper struct {
	pass   *reconciler.Pass
	ledger *ledger
	spec   specWriter
}

func (k keeper) marks() annotation.Marks {
	return annotation.Marks{Object: k.pass.Object, RecordName: k.ledger.slot.Name(), RecordStored: k.ledger.slot.Stored()}
}

// load brings the ledger up to date with the cluster.
func (k keeper) load(ctx context.Context) error {
	l, mg := k.ledger, k.pass.Object
	if l.loaded() && !l.slot.MayHaveChanged(ctx) {
		return nil
	}
	stored, changed, err := l.slot.Load(ctx)
	switch {
	case errors.Is(err, record.ErrCorrupt):
		stored, err = nil, k.pass.SetRecordAside(ctx, l.slot, "could not be read")
	case stored != nil && !k.marks().Fits(stored):
		stored, err = nil, k.pass.SetRecordAside(ctx, l.slot, "belongs to an earlier resource of this name")
	}
	switch {
	case err != nil:
		return err
	case l.loaded() && (stored == nil || !changed):
		// Memory is as new as the cluster, or newer, and is written back if the record was lost.
		return nil
	case stored == nil:
		stored = &record.Record{}
	case stored.Intent != nil && stored.Intent.Started.Equal(l.unsent):
		if stored.EndCreate(record.Ending{At: l.unsent, Refused: true}); stored.Intent.ProvenAbsent == "" {
			stored.DropIntent(false)
		}
	}
	stored.BelongTo(mg.GetUID())
	l.known, l.refused = engine.Known{Record: *stored, Since: time.Now()}, nil
	return nil
}

// commit writes what an assessment asks for. The ledger follows only once nothing would be lost if the rest failed.
func (k keeper) commit(ctx context.Context, a *engine.Assessment) error {
	p, l := k.pass, k.ledger
	if a.ExternalName != "" {
		meta.SetExternalName(p.Object, a.ExternalName)
	}
	if a.ForProvider != nil {
		if err := k.spec.lateInitialize(ctx, p, a.ForProvider); err != nil {
			return err
		}
	}
	if err := p.DropAnswers(ctx, a.UsedAnswers...); err != nil {
		return err
	}
	if len(a.UsedAnswers) > 0 {
		if err := p.Save(ctx); err != nil {
			return err
		}
	}
	if err := l.slot.Release(ctx, a.Release); err != nil {
		return err
	}
	before := l.known
	if l.known = a.Known; !a.Store {
		if l.loaded() && k.marks().WasRestored() && !p.Policy.ShouldUpdate() && !p.Policy.ShouldDelete() {
			return l.slot.Declare(ctx, record.Record{})
		}
		return nil
	}
	if err := k.saveRecord(ctx); err != nil {
		if a.Action == engine.Reassess && !a.Exists {
			// Another process's create counts as dead only once the cluster has that.
			l.known = before
		}
		return err
	}
	k.mirror()
	if err := p.Save(ctx); err != nil {
		return err
	}
	// Others can now find the object, so they cannot take it for their own.
	if known := &l.known; a.Exists && known.Claimed && known.Seen {
		l.slot.AwaitCache(ctx)
		err := l.slot.Release(ctx, known.Record.Claim)
		known.Claimed = err != nil
		p.Report.Note(err)
	}
	return nil
}

// saveRecord adds the finalizer first, since only its removal removes a record. A data source has no record.
func (k keeper) saveRecord(ctx context.Context) error {
	if !k.pass.Held() {
		k.mirror()
		if err := k.pass.Hold(ctx); err != nil {
			return err
		}
	}
	l, marks := k.ledger, k.marks()
	switch {
	case !l.loaded():
		return nil
	case marks.AwaitsRecord():
		return l.slot.Declare(ctx, l.known.Record)
	}
	if err := l.stored(l.slot.Save(ctx, l.known.Record)); err != nil || !marks.WasRestored() || !l.slot.Stored() {
		return err
	}
	return l.slot.Declare(ctx, record.Record{})
}

// mirror makes the resource's annotations say what the record does.
func (k keeper) mirror() {
	if k.ledger.loaded() {
		k.marks().Mirror(&k.ledger.known.Record)
	}
}
