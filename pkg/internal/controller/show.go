package controller

import (
	"context"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/plugin"
)

// shown is the recorded state that a version of the resource has in its status.
type shown struct {
	state   *lifecycle.Stored
	version string
	// memo belongs to that state.
	memo plugin.Memo
}

// show puts the object in the status, and notes its connection details.
func (e *external) show(known engine.Known) (err error) {
	mg, s, state := e.pass.Object, &e.memory.shown, known.State.Value
	e.pass.Report.Hide(codec.SecretsIn(e.engine.Fields, state)...)
	if _, published := reconciler.ConnectionKey(mg); published && !e.assessment.Unowned {
		e.details, err = e.engine.ConnectionDetails(state)
		e.pass.Report.Note(err)
	}
	if e.showed = true; s.state == nil || s.state != known.Record.State {
		*s = shown{state: known.Record.State}
	}
	if s.version == mg.GetResourceVersion() {
		return nil
	}
	observed := e.engine.AtProvider(e.assessment, state)
	if err := e.pass.Report.Fit(mg, manifest.AtProvider.String(), observed); err != nil {
		return err
	}
	return manifest.AtProvider.Set(mg, observed)
}

// publish writes the connection Secret. A value that the provider cannot read again stays, for as long as its object does.
func (e *external) publish(ctx context.Context) (written bool) {
	// The ledger is not ours to touch while an operation runs.
	prune := e.showed && e.details != nil && !e.pass.Busy() && e.memory.ledger.known.NewObject
	if written = e.pass.Publish(ctx, e.details, prune); written && prune {
		e.memory.ledger.known.NewObject = false
	}
	return written
}

// publishCreated does not leave what a create returned to the first read of its object, which may fail or find nothing yet.
func (e *external) publishCreated(ctx context.Context) {
	l := &e.memory.ledger
	if _, published := reconciler.ConnectionKey(e.pass.Object); !published || e.pass.Deleting() || !l.known.IsFreshlyCreated() {
		return
	}
	if l.mayBeContested(ctx) {
		// The assessment looks again.
		return
	}
	details, err := e.engine.ConnectionDetails(l.known.State.Value)
	e.pass.Report.Hide(codec.SecretsIn(e.engine.Fields, l.known.State.Value)...)
	e.pass.Report.Note(err)
	l.known.NewObject = !e.pass.Publish(ctx, details, true)
}
