package importer

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// trials asks the engine about manifests for one object.
type trials struct {
	*importer
	object *object
	login  engine.Login
	// state is the object's, with what a plan has filled in that no read gives. That spares later plans a read.
	state   lifecycle.State
	lastErr error
}

// plan plans a forProvider as the controller would after adopting a state, or for a new object if that is absent.
func (t *trials) plan(ctx context.Context, state lifecycle.State, forProvider map[string]any) (_ *lifecycle.Plan, invalid, _ error) {
	o, known := t.object, engine.Known{State: state}
	if state.Exists() {
		known.Record.Adopt(record.Sighting{State: &lifecycle.Stored{}, Name: o.externalName, Under: t.login.Identity})
	}
	return o.engine.Try(ctx, engine.Request{Resource: annotation.Marks{Object: t.annotated(o, forProvider)}, Login: t.login, Inputs: ownSecrets{inputs: o.inputs}, Known: known})
}

func (t *trials) try(ctx context.Context, forProvider map[string]any) trial {
	plan, invalid, err := t.plan(ctx, t.state, forProvider)
	if err != nil {
		t.lastErr = err
		return trial{failed: true}
	}
	t.state = plan.Prior
	return trialOf(t.object.engine.Fields, plan, invalid)
}

// created falls back on what was asked for, if no create can be planned.
func (t *trials) created(ctx context.Context, forProvider map[string]any, top *kinds.Field) string {
	plan, _, err := t.plan(ctx, lifecycle.State{}, forProvider)
	if err != nil {
		return codec.Text(forProvider[top.JSON])
	}
	return codec.Text(codec.Plain(plan.Planned.GetAttr(top.Schema.Name)))
}

// isFixed asks once for all the objects of a kind.
func (t *trials) isFixed(ctx context.Context, forProvider map[string]any, top *kinds.Field) bool {
	if known, isKnown := t.fixed.Load(top); isKnown {
		return known == true
	}
	other := maps.Clone(forProvider)
	switch value := other[top.JSON].(type) {
	case bool:
		other[top.JSON] = !value
	case string:
		other[top.JSON] = value + "1"
	default:
		other[top.JSON] = json.Number(codec.Text(value) + "1")
	}
	plan, _, err := t.plan(ctx, t.state, other)
	if err != nil {
		// Other arguments rest on it.
		return true
	}
	isFixed := slices.ContainsFunc(plan.Replace, cty.GetAttrPath(top.Schema.Name).Equals)
	t.fixed.Store(top, isFixed)
	return isFixed
}

// ownSecrets is all that a manifest without references reads.
type ownSecrets struct {
	engine.Inputs
	inputs *inputSecrets
}

func (s ownSecrets) Secret(_ context.Context, _, name string) (map[string][]byte, error) {
	return s.inputs.byName[name], nil
}

func (ownSecrets) References(context.Context, bool) (func(codec.Reference) ([]any, error), func(bool)) {
	return nil, func(bool) {}
}

func (ownSecrets) Used() map[string][]string { return nil }

func trialOf(fields kinds.Fields, plan *lifecycle.Plan, invalid error) (t trial) {
	if invalid != nil {
		t.faults = 1 + strings.Count(invalid.Error(), "; ")
	}
	if plan.Action == lifecycle.NoOp {
		return t
	}
	paths := slices.Clone(plan.Replace)
	for _, change := range codec.Changes(fields, plan.Prior.Value, plan.Planned) {
		// The plan of a replacement is that of a new object, in which all that is computed is unknown.
		if plan.Action == lifecycle.Update || (change.New.IsKnown() && !isBlank(change.Old)) {
			paths = append(paths, change.Path)
		}
	}
	for _, path := range paths {
		if f := fields.At(path[:1]); !slices.Contains(t.changed, f) {
			t.changed = append(t.changed, f)
		}
	}
	return t
}

// isBlank reports whether a value is none, in any of the ways in which providers say so.
func isBlank(v cty.Value) bool {
	return !v.RawEquals(cty.True) && !slices.ContainsFunc(codec.Leaves(v), func(text string) bool { return text != "" && text != "0" })
}

// needsState imports the external name as the controller would, and reports whether that falls short of the state.
func (t *trials) needsState(ctx context.Context, best trial) bool {
	o := t.object
	f, fields := o.engine.Finder(t.login), o.engine.Fields
	plan, _, err := t.plan(ctx, t.state, o.forProvider)
	if f.StateOnly() || o.externalName == "" || err != nil {
		return true
	}
	f.Public = func() []string { return requiredTexts(fields, o.state.Value) }
	fresh, err := f.Import(ctx, o.externalName, plan.Config(), ownership.Object{})
	if err != nil || !fresh.Exists() || len(ownership.Differences(o.holder.Scope, finder.Identifier(f).Describe(fresh).Scope)) > 0 {
		return true
	}
	shown := codec.SecretsIn(fields, fresh.Value)
	if slices.ContainsFunc(codec.SecretsIn(fields, o.state.Value), func(secret string) bool { return secret != "" && !slices.Contains(shown, secret) }) {
		return true
	}
	if readable := codec.Leaves(fresh.Value); len(o.leaveAlone) > 0 && slices.ContainsFunc(o.marked, func(secret string) bool { return !slices.Contains(readable, secret) }) {
		return true
	}
	// The rest is worth keeping, but not worth a Secret that nobody has asked for.
	if t.SecretsOut == "" {
		return false
	}
	plan, invalid, err := t.plan(ctx, fresh, o.forProvider)
	if err != nil || !trialOf(fields, plan, invalid).isNoWorseThan(best) {
		return true
	}
	for name, value := range values.Entries(o.state.Value) {
		if name != "timeouts" && !isBlank(value) && isBlank(plan.Prior.Value.GetAttr(name)) {
			return true
		}
	}
	return false
}
