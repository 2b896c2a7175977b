package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/state"
)

const (
	writeTimeout  = 15 * time.Second
	maxWriteDelay = 2 * time.Second
)

// save stores the result, for as long as that takes.
func (op *operation) save() {
	for delay := soon; ; delay = min(2*delay, maxWriteDelay) {
		err := op.trySave()
		if err == nil {
			return
		}
		op.Options.Logger.Info("Cannot record the result of an operation yet", "kind", op.GVK.Kind, "resource", op.key.String(), "error", err)
		time.Sleep(delay)
	}
}

func (op *operation) trySave() error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	l := op.ledger
	err := op.write(ctx)
	switch l.refused = nil; {
	case errors.Is(err, state.ErrRefused):
		l.refused = err
		return op.saveName(ctx)
	case errors.Is(err, errSuperseded):
		return op.yield(ctx)
	default:
		return err
	}
}

// errSuperseded means that the record has gone on to another object.
var errSuperseded = errors.New("another process has taken the record over")

// write saves the record over any version that is still about this operation's object.
func (op *operation) write(ctx context.Context) error {
	l := op.ledger
	err := l.slot.Save(ctx, l.record)
	if !kerrors.IsConflict(err) {
		return err
	}
	slot := op.Records.Slot(op.GVK.GroupKind(), op.key)
	stored, _, err := slot.Load(ctx)
	switch {
	case errors.Is(err, state.ErrNewerFormat) || (stored != nil && !op.mayReplace(stored)):
		return errSuperseded
	case err != nil && !errors.Is(err, state.ErrCorrupt):
		return err
	}
	l.slot = slot
	return slot.Save(ctx, l.record)
}

func (op *operation) mayReplace(stored *state.Record) bool {
	switch ours := op.ledger.record; {
	case stored.UID != ours.UID:
		return false
	case stored.Intent != nil:
		return op.intent != nil && stored.Intent.Started.Equal(op.intent.Started)
	case stored.State == nil:
		return true
	case op.intent != nil:
		return ours.State != nil && stored.ExternalName == ours.ExternalName
	default:
		return stored.ExternalName == ours.ExternalName || stored.ExternalName == op.nameBefore
	}
}

// yield leaves the record to the other process, and keeps the trace of an object that was created for nothing.
func (op *operation) yield(ctx context.Context) error {
	l := op.ledger
	if op.intent != nil && l.record.State != nil {
		name, err := l.slot.SaveAside(ctx, l.record)
		if err != nil {
			return err
		}
		op.voice.warn(reasonPossibleLeak, fmt.Sprintf("%q was created after another process had taken this resource over, and is not managed. Its state is in the Secret %s/%s.",
			l.record.ExternalName, op.Records.Namespace, name))
	}
	*l = ledger{slot: op.Records.Slot(op.GVK.GroupKind(), op.key)}
	return nil
}

// saveName keeps at least the external name of an object whose record cannot be stored.
func (op *operation) saveName(ctx context.Context) error {
	record := op.ledger.record
	if record.State == nil || record.ExternalName == "" {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"uid": record.UID, "annotations": map[string]string{
		meta.AnnotationKeyExternalName:            record.ExternalName,
		meta.AnnotationKeyExternalCreateSucceeded: latest(record.Created, meta.GetExternalCreatePending(op.before)).Format(time.RFC3339),
	}}})
	if err == nil {
		err = op.Manager.GetClient().Patch(ctx, kube.Copy(op.before), client.RawPatch(types.MergePatchType, patch))
	}
	if kerrors.IsNotFound(err) || kerrors.IsForbidden(err) || kerrors.IsInvalid(err) {
		return nil
	}
	return err
}
