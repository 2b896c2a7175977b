package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/status"
)

// quickCreate is how long a pass waits for its create, so that a quick one has its status written only once.
// A ProviderConfig has as many workers as passes may begin in a second, so this holds no other create up.
const quickCreate = time.Second

// announce claims the object's name, has the engine look for it, and prepares the
// annotations that Crossplane's reconciler writes before it calls Create.
func (e *external) announce(ctx context.Context, op *operation) error {
	l, report := &e.memory.ledger, &e.pass.Report
	key, err := op.KeyToClaim(ctx, report)
	if err != nil {
		return err
	}
	if key != "" {
		op.claimed = time.Now()
		if err := l.slot.Claim(ctx, key, e.SettlingPeriod); err != nil {
			return err
		}
		r := l.known.Record
		keep, err := op.CheckName(ctx, report, func() bool { return (r.Intent != nil && r.Claim == key) || l.slot.MayHaveChanged(ctx) })
		if !keep {
			err = errors.Join(err, l.slot.Release(ctx, key))
		}
		if err != nil {
			return err
		}
	}
	l.announced, e.unusedClaim = op.Attempt, key
	e.keeper.marks().Announce(op.Attempt, op.ProvenAbsent)
	if op.Retires {
		e.keeper.marks().AnnounceRetirement(l.known.Record.ExternalName)
	}
	return nil
}

// Create records the intent, and only then starts the create.
func (e *external) Create(ctx context.Context, _ resource.Managed) (managed.ExternalCreation, error) {
	report, retires := &e.pass.Report, e.next.Retires
	e.unusedClaim = ""
	if err := e.recordIntent(ctx); err != nil {
		report.Note(status.Because(status.CannotCreate, err))
		return managed.ExternalCreation{}, err
	}
	e.start()
	if !retires {
		report.NothingPending()
	}
	e.pass.Finish(quickCreate)
	return managed.ExternalCreation{}, nil
}

func (e *external) recordIntent(ctx context.Context) error {
	l, op, now := &e.memory.ledger, e.next, time.Now()
	next, err := op.Intend(l.known, now)
	if err == nil && l.known.Record.Claim != next.Record.Claim {
		err = l.slot.Release(ctx, l.known.Record.Claim)
	}
	if err != nil {
		return err
	}
	withdraw := func() {
		next.Record.Withdraw(l.known.Record)
		l.known.Record, l.unsent = next.Record, now
	}
	if err := e.pass.TrackUsage(ctx); err != nil {
		// In an upgrade only the record can still be written, to tell the next process that the announced create was not sent.
		withdraw()
		return errors.Join(err, l.slot.Save(ctx, l.known.Record))
	}
	if err := l.slot.Save(ctx, next.Record); err != nil {
		withdraw()
		return fmt.Errorf("recording the intent to create: %w", err)
	}
	// Until the intent was stored, another resource could take an old claim, and with it our proof.
	if next.Claimed && time.Since(op.claimed) > e.SettlingPeriod/2 {
		if err := l.slot.Renew(ctx, next.Record.Claim); err != nil {
			withdraw()
			return errors.Join(err, l.slot.Save(ctx, l.known.Record))
		}
	}
	l.known, l.refused, l.announced = next, nil, ""
	return nil
}

// annotateCreate replaces the verdict of Crossplane's reconciler on a create, which
// it gives as soon as the create has started, with the record's.
func (e *external) annotateCreate(ctx context.Context) error {
	meta.RemoveAnnotations(e.pass.Object, annotation.CreateSucceeded, annotation.CreateFailed)
	if e.pass.Busy() {
		return nil
	}
	e.keeper.mirror()
	return e.pass.Save(ctx)
}
