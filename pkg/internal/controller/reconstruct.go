package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// reconstructRecord fills an empty record from what the object shows of its past.
func (p *pass) reconstructRecord(ctx context.Context) error {
	if p.reconstructIntent() {
		return nil
	}
	// The record may have been lost before its claim was released.
	_, p.memory.record.Claim = p.witnessedAttempt()
	p.memory.claimed = p.memory.record.Claim != ""
	shown, err := p.shownState()
	name := meta.GetExternalName(p.mg)
	if err != nil || (shown.IsNull() && (name == "" || !p.ours() || !p.finder.StateOnly())) {
		return err
	}
	secret, err := p.Connection(ctx, p.mg)
	if err != nil {
		return err
	}
	rebuilt, err := p.finder.Named(ctx, name, codec.Rebuild(p.def, shown, p.inputs.Config, secret.Entries()))
	switch {
	case err != nil:
		return err
	case p.finder.StateOnly():
		if err := p.requireOutputs(ctx, rebuilt); err != nil || p.memory.record.Attempt != "" {
			return err
		}
	case p.ours() && name != "" && name != p.finder.ExternalName(rebuilt):
		// The status is of an object that the annotation no longer names.
		return nil
	case name == "" && p.finder.ExternalName(rebuilt) == "":
		return nil
	}
	m := p.memory
	m.record.ExternalName, m.record.Created = cmp.Or(name, p.finder.ExternalName(rebuilt)), meta.GetExternalCreateSucceeded(p.mg)
	m.record.Imported, m.record.NeedsLateInit = true, p.ours() || !p.policy.ShouldUpdate()
	if p.ours() {
		m.record.SeenUnder = m.settings.Identity
	} else {
		m.record.Takeover = &state.Takeover{}
	}
	return m.setState(p.def, rebuilt)
}

// shownState decodes status.atProvider, which is null if it is empty.
func (p *pass) shownState() (cty.Value, error) {
	raw, err := kube.AtProvider.Get(p.mg)
	if err != nil || len(raw) == 0 {
		return cty.NilVal, err
	}
	return (&codec.Decoder{View: kinds.AtProvider, Lenient: p.def.Behaviour.IgnoreUnknownFields}).Decode(p.def.Schema.Body, p.def.Fields, "status.atProvider", raw)
}

// requireOutputs refuses a rebuilt state that lacks the secrets which were the whole point of it.
func (p *pass) requireOutputs(ctx context.Context, rebuilt lifecycle.State) error {
	outputs := slices.DeleteFunc(slices.Clone(p.def.Fields), func(f *kinds.Field) bool { return !f.Secret || f.Schema.Settable() })
	if _, published := reconciler.ConnectionKey(p.mg); !published || len(outputs) == 0 || p.deleting() || len(codec.SecretsIn(outputs, rebuilt.Value)) > 0 {
		return nil
	}
	again, err := p.takeAnswer(ctx, retryCreateAnnotation)
	if !again {
		return fmt.Errorf("this resource lives only in its record and its connection Secret, and both are missing. Restore either, or set the annotation %s to make new values", retryCreateAnnotation)
	}
	if err == nil {
		p.memory.record.ExternalName, p.memory.record.Attempt = meta.GetExternalName(p.mg), newToken()
	}
	return err
}

// reconstructIntent makes an intent from the annotations of a create that no record knows.
func (p *pass) reconstructIntent() bool {
	token, provenAbsent := p.witnessedAttempt()
	name, started := meta.GetExternalName(p.mg), meta.GetExternalCreatePending(p.mg)
	failed := meta.GetExternalCreateFailed(p.mg)
	intent := &state.Intent{Started: started, ProvenAbsent: provenAbsent, Under: p.memory.settings.Identity}
	switch {
	case token != "" && token == p.memory.announced:
		// The announcement landed, though its reply did not.
		intent = nil
	case meta.ExternalCreateIncomplete(p.mg) && (token != "" || name == ""):
	case token != "" && p.lastCreateFailed():
		intent.Refused, intent.Ended, intent.Error = true, failed, "its error was lost with the record"
	default:
		return false
	}
	record := p.memory.record
	record.Intent, record.Attempt, record.Claim, record.ExternalName = intent, token, provenAbsent, name
	return true
}

// decodeLeniently reads stored JSON that an earlier schema may have written. What no longer fits is null.
func decodeLeniently(body *schema.Shape, stored []byte) (cty.Value, error) {
	raw, err := codec.Parse(stored)
	if err != nil {
		return cty.NilVal, err
	}
	given, _ := raw.(map[string]any)
	arguments := make(map[string]cty.Value, len(body.Fields))
	for _, f := range body.Fields {
		if arguments[f.Name], err = codec.DecodeVerbatim(f, f.Name, given[f.Name]); err != nil {
			arguments[f.Name] = cty.NullVal(f.Type())
		}
	}
	return cty.ObjectVal(arguments), nil
}
