package controller

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	forProviderPath  = "spec.forProvider"
	initProviderPath = "spec.initProvider"
	timeoutsField    = "timeouts"
)

// inputs is the spec as Terraform values. What is wrong with it stops a create or
// an update, but never a read or a delete.
type inputs struct {
	forProvider cty.Value
	merge.Result
	secrets mask.Secrets
	// refers is set when the spec has references, and watched when no change to their targets can have gone unheard.
	refers, watched bool

	invalid error
	// Why values are unknown, in forProvider and in initProvider.
	unavailable, unavailableSeeds error
}

// usable returns why a configuration that was made from the inputs cannot be planned.
func (in inputs) usable(config cty.Value) error {
	if in.invalid != nil || config.IsWhollyKnown() {
		return in.invalid
	}
	return cmp.Or(in.unavailable, in.unavailableSeeds)
}

// readInputs decodes the spec. needReady says whether targets of references must be Ready.
func (p *pass) readInputs(ctx context.Context, needReady bool) {
	resolver := reference.Resolver{Targets: p.Targets, RootGroup: p.RootGroup, From: p.mg, NeedReady: needReady, Restoring: p.restoring()}
	body := p.def.Schema.Body
	var manifest map[string]any
	decode := func(part kube.Part, view kinds.View, path string) (v cty.Value, unavailable, invalid error) {
		decoder := codec.Decoder{
			View: view, Lenient: p.def.Behaviour.IgnoreUnknownFields,
			Secret:  kube.Secrets(ctx, p.Client, p.mg.GetNamespace()),
			Resolve: func(ref codec.Reference) ([]any, error) { return resolver.Resolve(ctx, ref) },
		}
		raw, err := part.Get(p.mg)
		if view == kinds.ForProvider {
			manifest = raw
		}
		if err != nil || (len(raw) == 0 && view == kinds.InitProvider) {
			return cty.NullVal(body.Type()), nil, err
		}
		v, err = decoder.Decode(body, p.def.Fields, path, raw)
		return v, errors.Join(decoder.Unavailable...), err
	}
	enforced, unavailable, invalid := decode(kube.ForProvider, kinds.ForProvider, forProviderPath)
	seed, unavailableSeeds, invalidSeeds := decode(kube.InitProvider, kinds.InitProvider, initProviderPath)
	if enforced.IsNull() {
		enforced = lifecycle.Complete(body, enforced)
	}
	p.inputs = inputs{
		forProvider: enforced, Result: merge.Merge(body, enforced, seed),
		secrets: append(codec.SecretsIn(p.def.Fields, enforced), codec.SecretsIn(p.def.Fields, seed)...),
		refers:  len(resolver.Read) > 0,
		invalid: errors.Join(invalid, invalidSeeds), unavailable: unavailable, unavailableSeeds: unavailableSeeds,
	}
	p.inputs.Config = p.withTimeouts(p.withName(p.inputs.Config))
	p.voice.hide(p.inputs.secrets)
	shown, name := p.inputs.Config, meta.GetExternalName(p.mg)
	if name == "" && p.memory.record != nil && p.memory.record.State != nil {
		name = p.memory.record.ExternalName
	}
	p.finder.Name = name
	p.finder.Public = func() []string { return append(codec.Leaves(p.withoutSecrets(shown)), name) }
	if p.hooks.Arguments != nil && p.inputs.invalid == nil {
		p.inputs.Config, p.inputs.invalid = hook.Edit("Arguments", body, p.inputs.Config, func(arguments config.Values) error {
			request := p.finder.Request(name, arguments)
			request.ForProvider = manifest
			return p.hooks.Arguments(request)
		})
	}

	c, key := p.controller, p.key
	p.inputs.watched = p.watchers.Watch(p.target(key), resolver.Read, func() { c.stir(key) }) &&
		!slices.ContainsFunc(resolver.Read, func(t reference.Target) bool { return !p.Targets.Watched(t.Kind) })
	if p.inputs.invalid == nil {
		resolver.KeepChoices()
	}
	for _, path := range p.inputs.Hidden {
		field, _ := codec.FieldPath(p.def.Fields, path)
		p.voice.warnOnce(reasonHiddenSeed, fmt.Sprintf("%s.%s is not used: %s.%[2]s is set, and wins as a whole.", initProviderPath, field, forProviderPath))
	}
}

// withName fills the argument that is the external name, where the manifest leaves it out.
func (p *pass) withName(config cty.Value) cty.Value {
	argument := p.finder.NameArgument()
	if argument == "" || !config.GetAttr(argument).IsNull() {
		return config
	}
	return values.WithAttr(config, argument, cty.StringVal(cmp.Or(meta.GetExternalName(p.mg), p.mg.GetName())))
}

// withTimeouts fills in the author's default timeouts.
func (p *pass) withTimeouts(config cty.Value) cty.Value {
	field := p.def.Schema.Body.Field(timeoutsField)
	if len(p.def.Behaviour.Timeouts) == 0 || field == nil || field.Shape.Kind != schema.Object {
		return config
	}
	timeouts := lifecycle.Complete(field.Shape, config.GetAttr(timeoutsField))
	for name, duration := range p.def.Behaviour.Timeouts {
		if field.Shape.Field(name) != nil && timeouts.GetAttr(name).IsNull() {
			timeouts = values.WithAttr(timeouts, name, cty.StringVal(duration))
		}
	}
	return values.WithAttr(config, timeoutsField, timeouts)
}

// timeLimit is when to give up on a provider that does not keep to its own timeout.
// Providers apply that to each of an operation's waits, so it is doubled.
func (p *pass) timeLimit(v reconciler.Verb, resource cty.Value) time.Duration {
	if field := p.def.Schema.Body.Field(timeoutsField); field != nil && field.Shape.Kind == schema.Object {
		if timeout, err := time.ParseDuration(values.Text(values.Attr(resource, timeoutsField), v.Name)); err == nil && timeout > 0 {
			return 2*timeout + p.Heartbeat()
		}
	}
	return p.OperationTimeout
}

// desired returns what to plan an existing object against.
func (p *pass) desired(current lifecycle.State) (lifecycle.Desired, error) {
	body, record := p.def.Schema.Body, p.memory.record
	config, seeded := p.inputs.AfterCreate(body, current.Value), p.inputs.Seeded
	if record.Partial {
		// The create has not done its work, of which the seeds are part.
		seeded = nil
	}
	if err := p.inputs.usable(config); err != nil {
		return lifecycle.Desired{}, err
	}
	patterns, err := codec.ParsePatterns(p.def.Fields, strings.Join(append(slices.Clone(p.def.Behaviour.LeaveAlone), p.mg.GetAnnotations()[leaveAloneAnnotation]), ","))
	if err != nil {
		return lifecycle.Desired{}, p.hold("the annotation %s: %w", leaveAloneAnnotation, err)
	}
	left := merge.LeftAlone(body, slices.Concat(patterns, record.LeftAlone, p.finder.OwnerTag()), p.inputs.forProvider, current.Value)
	desired := lifecycle.Desired{Config: lifecycle.Complete(body, config)}
	suppressed, err := hook.Suppressed(p.hooks, body, current.Value, desired.Config)
	if err != nil {
		return desired, err
	}
	if len(seeded)+len(left)+len(suppressed) > 0 {
		desired.Ignore = merge.NewPaths(seeded, left, suppressed).Copy
	}
	return desired, nil
}

// validate asks the provider only about a configuration that it has not yet accepted.
func (p *pass) validate(ctx context.Context, config cty.Value) error {
	encoded, err := msgpack.Marshal(config, p.def.Schema.Body.Type())
	if err != nil {
		return fmt.Errorf("encoding the arguments: %w", err)
	}
	sum := sha256.Sum256(encoded)
	if sum == p.memory.validated {
		return nil
	}
	if err := p.resource.Validate(ctx, config); err != nil {
		return fmt.Errorf("invalid arguments: %w", err)
	}
	p.memory.validated = sum
	return nil
}

type digest [sha256.Size]byte

// fingerprint changes with anything that could give an operation another outcome,
// and when a person asks for a reconcile.
func (p *pass) fingerprint(more ...string) digest {
	request, _ := meta.GetReconcileRequest(p.mg)
	text, _ := json.Marshal([]any{p.mg.GetGeneration(), request, p.memory.settings.Key, codec.Plain(p.inputs.Config), more}) //nolint:errchkjson // Plain returns only what JSON can hold.
	return sha256.Sum256(text)
}
