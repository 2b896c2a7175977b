package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// rebuildRecord fills a record that is missing, or behind, from what the resource shows of its past.
// Where that is only a name, it returns the right that the resource had to the object, if any.
func (l locator) rebuildRecord(ctx context.Context) (past ownership.Title, _ error) {
	r, marks := l.record, l.request.Resource
	token, claim := marks.Attempt()
	if r.Intent != nil && token != "" && token == r.Attempt && !marks.Time(annotation.CreateSucceeded).IsZero() {
		// The create ended well, and the API server refused its record.
		past = ownership.Title{By: ownership.Created, Since: r.Intent.Started, WasAbsent: r.Intent.ProvenAbsent != ""}
		if l.finder.StateOnly() {
			return past, l.rebuildState(ctx, past)
		}
		return past, nil
	}
	if marks.RecordStored || r.State != nil || r.Intent != nil || r.Attempt != "" {
		return past, nil
	}
	trace := annotation.TraceOf(l.object)
	if r.Recall(trace.Superseded); marks.Ours() {
		r.KeepName(trace.Naming)
	}
	if name := marks.Retired(); name != "" {
		// An annotation is no title: the name may be another's by now.
		r.LoseReplaced(name)
	}
	if l.rebuildIntent() {
		return past, nil
	}
	// The record may have been lost before its claim was released.
	r.TakeClaim(claim)
	l.known.Claimed = claim != ""
	past = pastTitle(marks, trace, l.name, l.finder.StateOnly())
	return past, l.rebuildState(ctx, past)
}

// pastTitle returns the right that the annotations show to the object of a name. A copy has none to
// what is in the cloud, but it has the values of a kind that lives only in state, if it has their Secret.
func pastTitle(marks annotation.Marks, trace annotation.Trace, name string, stateOnly bool) ownership.Title {
	created := marks.Time(annotation.CreateSucceeded)
	switch {
	case !marks.Ours() && (!stateOnly || !marks.Marked()):
		return ownership.Title{}
	case trace.By != "" && trace.Name == name:
		return trace.Title
	case trace.By != "":
		// A person has named another object.
		return ownership.Title{}
	case !created.IsZero():
		return ownership.Title{By: ownership.Created, Since: created}
	default:
		return ownership.Title{By: ownership.Adopted, Since: marks.Object.GetCreationTimestamp().Time}
	}
}

// rebuildState makes a state from the status, or for a kind that lives only in state from whatever is left of it.
func (l locator) rebuildState(ctx context.Context, past ownership.Title) error {
	marks, name, stateOnly := l.request.Resource, l.name, l.finder.StateOnly()
	shown, err := l.shownState(past.Outputs)
	if err != nil || (shown.IsNull() && (!stateOnly || past.By == "" || (name == "" && past.By != ownership.Created))) {
		return err
	}
	published, err := l.request.Inputs.Connection(ctx)
	if err != nil {
		return err
	}
	rebuilt, err := l.finder.Named(ctx, name, codec.Rebuild(l.kind.Definition, shown, l.arguments.Config, published))
	switch {
	case err != nil:
		return err
	case stateOnly && l.lacksOutputs(rebuilt, past):
		if past.By != "" && past.By != ownership.Created && past.By != ownership.TakenOver && annotation.TraceOf(l.object).By != "" {
			// A person gave the name, so it can be imported again.
			return nil
		}
		return l.askForNewValues()
	case stateOnly:
	case marks.Ours() && name != "" && name != l.finder.ExternalName(rebuilt):
		// The status is of an object that the annotation no longer names.
		return nil
	case name == "" && l.finder.ExternalName(rebuilt) == "":
		return nil
	}
	sighting, err := l.see(rebuilt, cmp.Or(name, l.finder.ExternalName(rebuilt)))
	if err != nil {
		return err
	}
	if l.record.Intent != nil {
		l.record.DropIntent(false)
	}
	// The trace says where the object was, which the status may not.
	if past.By.Owned() && past.Scope != nil {
		sighting.Object.Scope = past.Scope
	}
	if l.underAnotherConfig(past) {
		sighting.Under, sighting.Object.Config = "", past.Config
	}
	takeover := !marks.Ours() && past.By == ""
	l.record.RebuildState(sighting, marks.Time(annotation.CreateSucceeded), takeover, l.request.Policies.Update)
	if past.By == ownership.Created && past.Outputs != nil {
		// Nothing is missing from this state, so whatever the manifest has otherwise is a change.
		l.record.TrustState()
		l.record.LateInitialize(nil)
	}
	if by := annotation.TraceOf(l.object).By; takeover && l.request.Policies.manage() && (by == "" || by.Owns()) {
		past = ownership.Title{By: ownership.TakenOver, Since: l.object.GetCreationTimestamp().Time}
	}
	past.By = cmp.Or(past.By, ownership.Named)
	l.record.Entitle(past)
	return nil
}

func (s *subject) underAnotherConfig(past ownership.Title) bool {
	return past.By.Owned() && past.Config != "" && past.Config != s.request.Login.Config
}

// askForNewValues lets a kind that lives only in state be created again, once a person has said so.
func (l locator) askForNewValues() error {
	if !l.answered(record.MayValuesBeLost) {
		l.asked = record.MayValuesBeLost
		l.report.Set(xpv2.Unavailable())
		return mask.Errorf(`this resource lives only in its record and its connection Secret, and both are missing. Restore either, or set the annotation %s to "true" to make new values`, annotation.RetryCreate)
	}
	l.record.RebuildAttempt(nil, newToken(), l.record.Claim, l.name)
	return nil
}

// rebuildIntent makes an intent from the annotations of a create that no record knows.
func (l locator) rebuildIntent() bool {
	marks := l.request.Resource
	token, provenAbsent := marks.Attempt()
	intent := &record.Intent{Started: marks.Time(annotation.CreatePending), ProvenAbsent: provenAbsent, Under: l.request.Login.Identity}
	switch {
	case token != "" && token == l.request.Announced:
		// The announcement landed, though its reply did not.
		l.record.RebuildAttempt(nil, token, provenAbsent, l.name)
	case marks.CreateIncomplete() && (token != "" || l.name == ""):
		l.record.RebuildAttempt(intent, token, provenAbsent, l.name)
		l.known.Since = time.Now()
	case token != "" && marks.LastCreateFailed():
		l.record.RebuildAttempt(intent, token, provenAbsent, l.name)
		l.record.EndCreate(record.Ending{At: marks.Time(annotation.CreateFailed), Error: "its error was lost with the record", Refused: true})
	default:
		return false
	}
	return true
}

// shownState decodes status.atProvider, or else the copy of it in a trace. It is null if there is neither.
func (l locator) shownState(outputs []byte) (cty.Value, error) {
	decode := func(raw map[string]any, lenient bool) (cty.Value, error) {
		decoder := codec.Decoder{View: kinds.AtProvider, Lenient: lenient}
		return decoder.Decode(l.kind.Schema.Body, l.kind.Fields, manifest.AtProvider.String(), raw)
	}
	raw, err := manifest.AtProvider.Get(l.object)
	if err != nil {
		return cty.NilVal, err
	} else if len(raw) > 0 {
		shown, err := decode(raw, l.kind.Behaviour.IgnoreUnknownFields)
		return l.withOmitted(shown), err
	}
	parsed, _ := codec.Parse(outputs) // Most traces have none.
	if raw, _ = parsed.(map[string]any); len(raw) == 0 {
		return cty.NilVal, nil
	}
	return decode(raw, true)
}

// withOmitted takes from the manifest the arguments that the status had no room for.
func (l locator) withOmitted(shown cty.Value) cty.Value {
	if shown.IsNull() || !l.conditionIsTrue(status.ValuesOmitted) {
		return shown
	}
	for name, written := range values.Entries(cty.UnknownAsNull(l.arguments.Config)) {
		if shown.GetAttr(name).IsNull() {
			shown = values.WithAttr(shown, name, written)
		}
	}
	return shown
}

// lacksOutputs reports whether a rebuilt state lacks the secrets which were the whole point of it. Another provider kept none that it did not publish.
func (l locator) lacksOutputs(rebuilt lifecycle.State, past ownership.Title) bool {
	outputs := slices.DeleteFunc(slices.Clone(l.kind.Fields), func(f *kinds.Field) bool { return !f.Secret || f.Schema.Settable() })
	return (l.request.PublishesSecret || past.By == ownership.Created) && len(outputs) > 0 && !l.deleting && len(codec.SecretsIn(outputs, rebuilt.Value)) == 0
}
