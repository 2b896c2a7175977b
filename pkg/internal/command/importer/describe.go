package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// describe decides an object's arguments, and whether its state has to come along.
func (im *importer) describe(ctx context.Context, o *object, targets *targets) error {
	login, release, err := im.logIn(ctx, o, hook.Values(o.state.Value))
	if err != nil {
		return err
	}
	defer release()
	whole, state := im.arguments(o), o.state
	var lastErr error
	s := search{fields: o.engine.Fields, whole: whole, kept: append(im.neededToLogIn(o), targets.configured(o, whole)...), try: func(forProvider map[string]any) trial {
		plan, invalid, err := im.try(ctx, o, login, state, forProvider)
		if err != nil {
			lastErr = err
			return trial{failed: true}
		}
		// The first plan may have filled in what no read gives, which spares the others that.
		state = plan.Prior
		return trialOf(o.engine.Fields, plan, invalid)
	}}
	if o.forProvider = s.smallest(); s.result.failed {
		return lastErr
	}
	o.leaveAlone = slices.DeleteFunc(o.leaveAlone, func(path string) bool { return isComputed(o.engine.Fields, path) })
	for _, path := range o.leaveAlone {
		o.notes = append(o.notes, fmt.Sprintf("%s holds a secret, and takes none from a Secret. It is left out of the manifest, and keeps its value.", path))
	}
	o.carriesState = im.needsState(ctx, o, login, s.result)
	return nil
}

// isComputed reports whether a path is inside a top-level argument that keeps its value when it is left out.
func isComputed(fields kinds.Fields, path string) bool {
	return slices.ContainsFunc(fields, func(f *kinds.Field) bool {
		return f.Schema.Computed && (path == f.JSON || (f.Schema.Name == "tags_all" && strings.HasPrefix(path, f.JSON+"[")))
	})
}

// arguments returns all that the state has of forProvider, with no secret in it.
func (im *importer) arguments(o *object) map[string]any {
	fields, state := o.engine.Fields, o.state.Value
	o.inputs = &inputSecrets{name: o.secretName, byName: map[string]map[string][]byte{}, uses: map[string]int{}}
	if im.ClusterScoped {
		o.inputs.namespace = im.Namespace
	}
	whole := codec.Encoder{View: kinds.ForProvider, Refer: o.inputs.refer}.Encode(fields, state)
	withholdAll := func(paths []tfstate.Path) {
		for _, path := range paths {
			if name := withhold(fields, whole, path); name != "" {
				o.leaveAlone = append(o.leaveAlone, name)
			}
		}
	}
	withholdAll(o.marks())
	// A provider may copy a marked value to where it is not marked, as it does a tag to the sum of all tags.
	withholdAll(repeating(fields, whole, append(codec.SecretsIn(fields, state), o.markedSecrets(hook.Values(state))...).Except(requiredTexts(fields, state))))
	slices.Sort(o.leaveAlone)
	return whole
}

// try plans a forProvider against a state, as the controller would after adopting that.
func (im *importer) try(ctx context.Context, o *object, login engine.Login, state lifecycle.State, forProvider map[string]any) (_ *lifecycle.Plan, invalid, _ error) {
	known := engine.Known{State: state}
	known.Record.Adopt(record.Sighting{State: &lifecycle.Stored{}, Name: o.externalName, Under: login.Identity})
	return o.engine.Try(ctx, engine.Request{Resource: annotation.Marks{Object: im.annotated(o, forProvider)}, Login: login, Inputs: ownSecrets{inputs: o.inputs}, Known: known})
}

func (im *importer) annotated(o *object, forProvider map[string]any) *unstructured.Unstructured {
	u, annotations := im.draft(o, forProvider), map[string]string{}
	if o.externalName != "" {
		annotations[annotation.ExternalName] = o.externalName
	}
	if len(o.leaveAlone) > 0 {
		annotations[annotation.LeaveAlone] = strings.Join(o.leaveAlone, ", ")
	}
	if o.hasNamesake {
		annotations[annotation.OtherAccount] = "true"
	}
	if o.carriesState {
		annotations[annotation.ImportedState] = strings.TrimPrefix(o.inputs.namespace+"/"+o.secretName("state"), "/")
	}
	u.SetAnnotations(annotations)
	return u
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
func (im *importer) needsState(ctx context.Context, o *object, login engine.Login, best trial) bool {
	f, fields := o.engine.Finder(login), o.engine.Fields
	plan, _, err := im.try(ctx, o, login, o.state, o.forProvider)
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
	// The rest is worth keeping, but not worth a Secret that nobody has asked for.
	if im.SecretsOut == "" {
		return false
	}
	plan, invalid, err := im.try(ctx, o, login, fresh, o.forProvider)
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
