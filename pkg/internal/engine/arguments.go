package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

const timeoutsField = "timeouts"

// arguments is the spec as Terraform values. What is wrong with it stops a create or
// an update, but never a read or a delete.
type arguments struct {
	merge.Result
	forProvider cty.Value
	secrets     mask.Secrets
	// public returns the text that the manifest shows anyway.
	public func() []string
	refers bool
	uses   record.Uses
	// defaultName is nil unless the manifest leaves the object's name open.
	defaultName *string

	invalid error
	// Why values are unknown, in forProvider and in initProvider.
	unavailable, unavailableSeeds error
	// waiting is why an added field, or one that the Arguments hook needs, has no value yet. There is no telling which arguments follow from that.
	waiting error
}

// usable returns why a configuration that was made from the arguments cannot be planned.
func (a *arguments) usable(config cty.Value) error {
	if err := cmp.Or(a.invalid, a.waiting); err != nil || config.IsWhollyKnown() {
		return err
	}
	return cmp.Or(a.unavailable, a.unavailableSeeds)
}

// unset returns the start of a path up to the first argument that the manifest leaves out, or nil.
func (a *arguments) unset(path cty.Path) cty.Path {
	for i, step := range path {
		if values.At(a.Config, path[:i+1]).IsNull() {
			if _, isArgument := step.(cty.GetAttrStep); isArgument {
				return path[:i+1].Copy()
			}
			return nil
		}
	}
	return nil
}

// readManifest decodes and merges the spec. needReady says whether targets of references must be Ready.
func (s *subject) readManifest(ctx context.Context, needReady bool) {
	forProvider, err := manifest.ForProvider.Get(s.object)
	s.readSpec(ctx, forProvider, needReady)
	s.arguments.invalid = cmp.Or(err, s.arguments.invalid)
}

func (s *subject) readSpec(ctx context.Context, forProvider map[string]any, needReady bool) {
	def, a, body := s.kind, s.arguments, s.kind.Schema.Body
	*a = arguments{}
	forProvider, a.invalid = manifest.WithAside(def.Fields, s.object, forProvider)
	resolve, done := s.request.Inputs.References(ctx, needReady)
	if def.Hooks.Arguments != nil || def.Added != nil {
		resolve = resolvingOnce(resolve)
	}
	reader := codec.Decoder{
		Lenient: def.Behaviour.IgnoreUnknownFields,
		Secret: func(namespace, name string) (map[string][]byte, error) {
			return s.request.Inputs.Secret(ctx, namespace, name)
		},
		Resolve: func(ref codec.Reference) ([]any, error) {
			a.refers = true
			return resolve(ref)
		},
	}
	decode := func(part manifest.Part, view kinds.View, raw map[string]any) (v cty.Value, unavailable error) {
		decoder := reader
		decoder.View = view
		v, err := decoder.Decode(body, def.Fields, part.String(), raw)
		a.invalid, a.secrets = errors.Join(a.invalid, err), append(a.secrets, codec.SecretsIn(def.Fields, v)...)
		return v, errors.Join(decoder.Unavailable...)
	}
	if a.forProvider, a.unavailable = decode(manifest.ForProvider, kinds.ForProvider, forProvider); a.forProvider.IsNull() {
		a.forProvider = lifecycle.Complete(body, a.forProvider)
	}
	seeds := cty.NullVal(body.Type())
	initProvider, err := manifest.InitProvider.Get(s.object)
	if a.invalid = errors.Join(a.invalid, err); len(initProvider) > 0 {
		seeds, a.unavailableSeeds = decode(manifest.InitProvider, kinds.InitProvider, initProvider)
	}
	written := s.readWritten(reader, forProvider, initProvider)
	s.report.Hide(a.secrets...)
	a.Result = merge.Merge(body, a.forProvider, seeds)
	s.completeArguments(written)
	done(a.invalid == nil)
	s.finder.Incomplete = cmp.Or(a.invalid, a.waiting, a.unavailable) != nil
	a.uses = usesOf(s.request.Inputs.Used())
	for _, path := range a.Hidden {
		field, _ := codec.FieldPath(def.Fields, path)
		s.report.WarnOnce(status.HiddenSeed, s.report.Sprintf("%s.%s is not used: %s.%[2]s is set, and wins as a whole.", manifest.InitProvider, field, manifest.ForProvider))
	}
}

// completeArguments adds what the author gives: the name, the default timeouts, and the edits of a hook.
func (s *subject) completeArguments(w written) {
	def, a, name := s.kind, s.arguments, s.name
	if argument := s.finder.NameArgument(); argument != "" && a.Config.GetAttr(argument).IsNull() {
		a.Config = values.WithAttr(a.Config, argument, cty.StringVal(cmp.Or(name, s.object.GetName())))
	}
	if s.creating {
		a.Config = finder.Fill(a.Config, s.record.Naming)
	}
	if s.finder.LacksName(a.Config) {
		if a.defaultName = new(s.defaultName()); *a.defaultName != "" {
			a.Config = values.WithAttr(a.Config, s.finder.DefaultName(), cty.StringVal(*a.defaultName))
		}
	}
	if field := def.Schema.Body.Field(timeoutsField); len(def.Behaviour.Timeouts) > 0 && field != nil && field.Shape.Kind == schema.Object {
		timeouts := lifecycle.Complete(field.Shape, a.Config.GetAttr(timeoutsField))
		for operation, duration := range def.Behaviour.Timeouts {
			if field.Shape.Field(operation) != nil && timeouts.GetAttr(operation).IsNull() {
				timeouts = values.WithAttr(timeouts, operation, cty.StringVal(duration))
			}
		}
		a.Config = values.WithAttr(a.Config, timeoutsField, timeouts)
	}
	if name == "" && s.record.State != nil {
		name = s.record.ExternalName
	}
	shown := a.Config
	a.public = func() []string { return append(codec.Leaves(withoutSecrets(def.Fields, shown)), name) }
	s.finder.Name, s.finder.Public = name, a.public
	if a.invalid == nil {
		s.applyWritten(w)
	}
}

func holdsSecret(f *kinds.Field) bool { return f.Secret || codec.HoldsSecret(f.Fields) }

// withoutSecrets returns the top-level arguments that hold no secret.
func withoutSecrets(fields kinds.Fields, config cty.Value) cty.Value {
	public := map[string]cty.Value{}
	for _, f := range fields {
		if v := config.GetAttr(f.Schema.Name); !holdsSecret(f) && !v.IsNull() {
			public[f.Schema.Name] = v
		}
	}
	return cty.ObjectVal(public)
}

// decodeStored reads JSON that an earlier schema may have written. What no longer fits is null.
func decodeStored(body *schema.Shape, stored []byte) (cty.Value, error) {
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
