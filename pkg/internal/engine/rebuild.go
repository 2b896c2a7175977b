package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/kinds"
)

// rebuildRecord fills an empty record from what the resource shows of its past.
func (l locator) rebuildRecord(ctx context.Context) error {
	marks, name := l.request.Resource, l.name
	if l.rebuildIntent() {
		return nil
	}
	// The record may have been lost before its claim was released.
	_, claim := marks.Attempt()
	l.record.TakeClaim(claim)
	l.known.Claimed = claim != ""
	shown, err := l.shownState()
	if err != nil || (shown.IsNull() && (name == "" || !marks.Ours() || !l.finder.StateOnly())) {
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
	case l.finder.StateOnly() && l.lacksOutputs(rebuilt):
		if !l.answered(record.MayValuesBeLost) {
			l.asked = record.MayValuesBeLost
			return fmt.Errorf(`this resource lives only in its record and its connection Secret, and both are missing. Restore either, or set the annotation %s to "true" to make new values`, annotation.RetryCreate)
		}
		l.record.RebuildAttempt(nil, newToken(), claim, name)
		return nil
	case l.finder.StateOnly():
	case marks.Ours() && name != "" && name != l.finder.ExternalName(rebuilt):
		// The status is of an object that the annotation no longer names.
		return nil
	case name == "" && l.finder.ExternalName(rebuilt) == "":
		return nil
	}
	sighting, err := l.see(rebuilt, cmp.Or(name, l.finder.ExternalName(rebuilt)))
	if err == nil {
		l.record.RebuildState(sighting, marks.Time(annotation.CreateSucceeded), !marks.Ours(), l.request.Policies.Update)
	}
	return err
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

// shownState decodes status.atProvider, which is null if it is empty.
func (l locator) shownState() (cty.Value, error) {
	raw, err := manifest.AtProvider.Get(l.object)
	if err != nil || len(raw) == 0 {
		return cty.NilVal, err
	}
	decoder := codec.Decoder{View: kinds.AtProvider, Lenient: l.kind.Behaviour.IgnoreUnknownFields}
	return decoder.Decode(l.kind.Schema.Body, l.kind.Fields, manifest.AtProvider.String(), raw)
}

// lacksOutputs reports whether a rebuilt state lacks the secrets which were the whole point of it.
func (l locator) lacksOutputs(rebuilt lifecycle.State) bool {
	outputs := slices.DeleteFunc(slices.Clone(l.kind.Fields), func(f *kinds.Field) bool { return !f.Secret || f.Schema.Settable() })
	return l.request.PublishesSecret && len(outputs) > 0 && !l.deleting && len(codec.SecretsIn(outputs, rebuilt.Value)) == 0
}
