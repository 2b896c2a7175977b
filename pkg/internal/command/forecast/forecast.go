// Package forecast says what the controller would do with one resource. It asks the engine as a pass
// does, and keeps in memory what a pass would write.
package forecast

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/status"
)

// maxAssessments is far above what any resource needs.
const maxAssessments = 10

// Forecast is what would happen to a resource. All its text is masked.
type Forecast struct {
	Action Action
	// Held says why the action would not be taken. It is empty if it would.
	Held         string
	Fields       []engine.FieldChange
	ExternalName string
	// With Errors there is no action.
	Errors, Notes []string

	// Now is what references would take from the object as it is, and is nil if there is none.
	// After is that once the action is taken. It is the same pointer if that changes nothing.
	Now, After *reference.Outputs
	// Connection is what the object publishes as it is, and NextConnection that once the action is taken. Each is nil if it is not known.
	Connection, NextConnection map[string][]byte
	// Reading spares another forecast of the same object its read.
	Reading *engine.Reading

	// Holder is the object that the resource has or takes, and Acquires is set if it begins to manage it.
	Holder   ownership.Holder
	Acquires bool
	// NewName is the same for two creates of which only one can go on. InTheWay is the object that has that name already.
	NewName  string
	InTheWay ownership.Object
}

// Republishes reports whether the action may change what the resource has published.
func (f Forecast) Republishes() bool {
	return (f.Connection == nil) != (f.NextConnection == nil) || !maps.EqualFunc(f.Connection, f.NextConnection, bytes.Equal)
}

// Unknown returns the outputs of an object of which nothing is known yet.
func Unknown() *reference.Outputs {
	return &reference.Outputs{Name: codec.Unknown{}, AtProvider: codec.Unknown{}}
}

// Failed returns the forecast of a resource that could not be assessed.
func Failed(err error) Forecast {
	return Forecast{Action: None, Errors: []string{err.Error()}, After: Unknown()}
}

// Make changes the request's object as passes would.
func Make(ctx context.Context, kind *engine.Kind, r engine.Request) (f Forecast) {
	r.Preview = true
	var a *engine.Assessment
	var seen facts
	for range maxAssessments {
		a = kind.Assess(ctx, r)
		seen.Adopted, f.Acquires = seen.Adopted || a.Adopted, f.Acquires || a.Acquisition != nil
		for _, event := range a.Report.Events {
			if seen.Left = seen.Left || event.Reason == status.Left; event.Warning && !slices.Contains(f.Notes, event.Message) {
				f.Notes = append(f.Notes, event.Message)
			}
		}
		if err := keep(&r, a); err != nil {
			return Failed(err)
		} else if a.Action != engine.Reassess {
			break
		}
	}
	if a.Action == engine.Create {
		f.rehearse(ctx, a)
	}
	seen.gather(r, a)
	v := decide(seen)
	known := a.Known.Record
	f.Action, f.Held, f.Errors, f.Notes = v.Action, v.Held, v.Errors, append(f.Notes, v.Notes...)
	f.ExternalName, f.Holder = a.Report.Mask(known.ExternalName), ownership.Holder{Title: known.Title, UID: known.UID, Under: known.SeenUnder}
	f.describe(ctx, kind, r, a, v)
	return f
}

// keep does in memory what the controller's keeper does in the cluster.
func keep(r *engine.Request, a *engine.Assessment) error {
	object := r.Resource.Object
	annotations := object.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	if a.ExternalName != "" {
		annotations[annotation.ExternalName] = a.ExternalName
	}
	for _, answer := range a.UsedAnswers {
		delete(annotations, answer)
	}
	object.SetAnnotations(annotations)
	if r.Known = a.Known; a.Store {
		r.Resource.RecordStored = true
		r.Resource.Mirror(&r.Known.Record)
	}
	if a.Exists {
		r.Reading = &engine.Reading{State: a.Known.State}
	}
	if a.ForProvider == nil {
		return nil
	}
	return manifest.ForProvider.Set(object, a.ForProvider)
}

func (f *Forecast) rehearse(ctx context.Context, a *engine.Assessment) {
	var err error
	f.NewName, err = a.Operation.Rehearse(ctx, &a.Report)
	if taken, isTaken := errors.AsType[engine.NameTakenError](err); isTaken {
		f.InTheWay, a.Action = taken.By, engine.Held
	}
	a.Report.Note(err)
}

func (f *Forecast) describe(ctx context.Context, kind *engine.Kind, r engine.Request, a *engine.Assessment, v verdict) {
	if state := a.Known.State.Value; a.Exists {
		f.Now, f.Reading = &reference.Outputs{Name: annotation.CurrentName(r.Resource.Object), AtProvider: kind.AtProvider(a, state)}, r.Reading
		if r.PublishesSecret {
			var err error
			if f.Connection, err = kind.ConnectionDetails(state); err != nil {
				f.Errors = append(f.Errors, a.Report.Explain(err).Error())
			}
		}
	}
	if a.Plan != nil && a.Plan.Action != lifecycle.NoOp && len(v.Errors) == 0 {
		f.Fields = kind.FieldChanges(a)
	}
	switch f.After, f.NextConnection = f.Now, f.Connection; {
	case v.Foreseeable:
		if f.NextConnection = nil; a.Plan.Action == lifecycle.Update && r.PublishesSecret {
			// What is unknown is left out.
			if next, err := kind.ConnectionDetails(a.Plan.Planned); err == nil && (len(next) >= len(f.Connection) || a.Plan.Planned.IsWhollyKnown()) {
				f.NextConnection = next
			}
		}
		f.After = &reference.Outputs{}
		f.After.Name, f.After.AtProvider = kind.Outcome(ctx, a)
	case f.Now == nil:
		f.After = Unknown()
	}
}

func (f *facts) gather(r engine.Request, a *engine.Assessment) {
	known := &a.Known.Record
	f.Action, f.Pending, f.Summary, f.CreateRefused = a.Action, a.Pending, a.Summary, a.CreateRefused
	f.Deleting, f.MayDelete = r.Resource.Object.GetDeletionTimestamp() != nil, r.Policies.Delete
	f.HasObject = known.State != nil || known.Intent != nil || r.Resource.Get(annotation.ExternalName) != ""
	f.Denied, f.Asks, f.Creating, f.Replacing = known.Title.By.Denied(), known.Question != record.NoQuestion, known.Intent != nil, known.Retired != nil
	if a.Plan != nil {
		f.Plan = a.Plan.Action
	}
	for _, problem := range a.Report.Problems {
		if problem.Err != nil {
			f.Problems = append(f.Problems, problem.Err.Error())
		}
	}
	for _, condition := range a.Report.Conditions {
		if condition.Type == xpv2.TypeReady {
			f.Waiting = condition.Message
		}
	}
}
