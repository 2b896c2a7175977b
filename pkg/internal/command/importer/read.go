package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func (im *importer) inState() (objects []*object) {
	for i := range im.State {
		in := &im.State[i]
		o := &object{source: in.String(), instance: in, kind: im.byType[in.Type]}
		if o.kind != nil {
			o.engine, _ = o.kind.Engine() // byType was made from it.
		}
		o.marked = o.markedValues()
		switch objects = append(objects, o); {
		case in.IsData:
			o.source, o.passedOver = "data."+o.source, "it is a data source"
		case o.kind == nil:
			o.passedOver = "this provider has no kind for the type"
		case in.Deposed != "":
			o.source += " (deposed " + in.Deposed + ")"
			o.passedOver = "it is left over from a replacement. Have Terraform delete it"
		case in.State.Value == nil:
			o.passedOver = "its state is from before Terraform 0.12. Have Terraform refresh it"
		default:
			if o.config, o.configIsGuess = im.configOf(in.Alias); in.Tainted {
				o.notes = append(o.notes, "It is tainted: Terraform would have replaced it, and the provider will not. Check that it is sound.")
			}
		}
	}
	return objects
}

// read finds the object as it is now.
func (im *importer) read(ctx context.Context, o *object) error {
	stored := codec.Plain(o.target.Identity)
	if o.instance != nil {
		stored, _ = codec.Parse(o.instance.State.Value) // The whole state has been parsed.
	}
	arguments, _ := stored.(map[string]any)
	login, release, err := im.logIn(ctx, o, arguments)
	if err != nil {
		return err
	}
	defer release()
	f, report := o.engine.Finder(login), status.Report{Fields: o.engine.Fields, Secrets: slices.Concat(login.Secrets, o.marked)}
	var prior lifecycle.State
	if o.instance == nil {
		o.state, err = f.Resource.Import(ctx, o.target)
	} else if prior, err = load(ctx, f, o.instance, arguments, &report); err == nil {
		o.state, err = f.Resource.Refresh(ctx, prior)
	}
	if err != nil {
		return report.Explain(fmt.Errorf("reading it: %w", err))
	} else if !o.state.Exists() {
		o.passedOver = fmt.Sprintf("it was not found with the ProviderConfig %q. It is gone, or in another account", o.config.Name)
		return nil
	}
	// As in a manifest, a secret that happens to be part of a required argument hides no name.
	f.Public = func() []string { return requiredTexts(o.engine.Fields, o.state.Value) }
	o.externalName = f.ExternalName(o.state)
	o.holder = ownership.Holder{Title: ownership.Title{Object: *finder.Identifier(f).Describe(o.state)}, Under: login.Identity}
	secrets := codec.SecretsIn(o.engine.Fields, o.state.Value).Except(f.Public())
	o.outputs = reference.Outputs{Name: o.externalName, AtProvider: codec.Encoder{View: kinds.AtProvider, Secrets: secrets}.Encode(o.engine.Fields, o.state.Value)}
	if o.instance == nil {
		o.source = fmt.Sprintf("%s %q", o.engine.TerraformType, o.externalName)
		for _, name := range slices.Sorted(maps.Keys(o.holder.Scope)) {
			o.source += fmt.Sprintf(", %s %s", name, o.holder.Scope[name])
		}
		return im.leaveToManager(ctx, o)
	}
	return o.compareWith(prior, *finder.Identifier(f).Describe(prior))
}

// compareWith checks that the object which was read is the one in the state.
func (o *object) compareWith(prior lifecycle.State, was ownership.Object) error {
	if places := ownership.Differences(was.Scope, o.holder.Scope); len(places) > 0 {
		return fmt.Errorf("the ProviderConfig %q leads to a namesake with another %s. Name the right one with --provider-config", o.config.Name, places[0])
	} else if o.marked.Betrays(o.externalName) {
		return errors.New("its ID holds a value that is marked as sensitive, and a manifest would show that. If it is no secret, take the mark off with nonsensitive(), and apply")
	}
	o.isInSameAccount = ownership.ShowsAccount(was.Scope, o.holder.Scope)
	var differing []string
	for _, change := range codec.Changes(o.engine.Fields, prior.Value, o.state.Value) {
		if f := o.engine.Fields.At(change.Path[:1]); !f.Schema.Computed && (!isBlank(change.Old) || !isBlank(change.New)) {
			differing = append(differing, f.JSON)
		}
	}
	if o.instance.Untyped && !o.isInSameAccount && len(differing) > 0 {
		o.notes = append(o.notes, fmt.Sprintf("It differs from the state in %s. The output of show has no provider aliases, so check that it is no namesake in another account.",
			strings.Join(slices.Compact(differing), ", ")))
	}
	return nil
}

func requiredTexts(fields kinds.Fields, state cty.Value) (public []string) {
	for _, f := range fields {
		if f.Schema.Required && !f.Secret && !codec.HoldsSecret(f.Fields) {
			public = append(public, codec.Leaves(state.GetAttr(f.Schema.Name))...)
		}
	}
	return public
}

// load brings an instance to the provider's schema, and hides its secrets from the report.
func load(ctx context.Context, f finder.Finder, in *tfstate.Instance, attributes map[string]any, report *status.Report) (lifecycle.State, error) {
	stored, body := in.State, f.Kind.Schema.Body
	for _, field := range f.Kind.Fields {
		if field.Secret || codec.HoldsSecret(field.Fields) {
			report.Hide(leaves(attributes[field.Schema.Name])...)
		}
	}
	if in.Untyped && body.Type().HasDynamicTypes() {
		value, err := codec.DecodeVerbatim(&schema.Field{Shape: body}, "values", attributes)
		if err == nil {
			stored.Value, err = ctyjson.Marshal(value, body.Type())
		}
		if err != nil {
			return lifecycle.State{}, mask.Errorf("the output of show lacks the types of its values, so give the state file: %w", err)
		}
	}
	state, err := f.Resource.Load(ctx, &stored)
	if errors.Is(err, lifecycle.ErrNewerSchema) {
		err = mask.Errorf("%w. Build this provider from that version", err)
	}
	return state, err
}
