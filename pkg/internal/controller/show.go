package controller

import (
	"context"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"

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
	return manifest.AtProvider.Set(mg, e.engine.AtProvider(e.assessment, state))
}

// connectionDetails returns all that the connection Secret is to hold. A value
// that the provider cannot read again stays, for as long as its object does.
func (e *external) connectionDetails(ctx context.Context) (managed.ConnectionDetails, error) {
	secret, err := e.pass.Connection(ctx)
	if err != nil {
		return nil, err
	}
	// The ledger is not ours to touch while an operation runs.
	replace := e.showed && e.details != nil && !e.pass.Busy() && e.memory.ledger.known.NewObject
	details := managed.ConnectionDetails{}
	if !replace {
		maps.Copy(details, secret.Data)
	}
	for key, value := range e.details {
		if len(value) > 0 || len(details[key]) == 0 {
			details[key] = value
		}
	}
	if err = e.pass.Rewrite(ctx, secret, details, replace); err == nil && replace {
		e.memory.ledger.known.NewObject = false
	}
	return details, err
}
