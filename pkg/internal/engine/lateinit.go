package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// lateInitializer keeps an adoption from changing what the manifest does not mention.
// Such arguments go into the spec where they can, and are left alone otherwise.
type lateInitializer struct{ planner }

func (l lateInitializer) run(ctx context.Context) error {
	// Not validated: a required argument may be among those to fill.
	plan, err := l.planUpdate(ctx, false)
	if err != nil {
		return err
	}
	paths, err := l.keptByFilling(ctx, l.changedByAbsence(plan))
	if err != nil {
		return err
	}
	var written []cty.Path
	if wanted := slices.DeleteFunc(slices.Clone(paths), l.isExcluded); l.request.Policies.LateInitialize && len(wanted) > 0 {
		if written, err = l.fillSpec(ctx, wanted); err != nil {
			return err
		}
	}
	var leftAlone []merge.Pattern
	for _, path := range paths {
		if !slices.ContainsFunc(written, path.Equals) {
			leftAlone = append(leftAlone, merge.PatternOf(path))
		}
	}
	l.record.LateInitialize(leftAlone)
	return nil
}

// changedByAbsence returns the arguments that the manifest leaves out and the plan would change.
func (l lateInitializer) changedByAbsence(plan *lifecycle.Plan) (paths []cty.Path) {
	for _, change := range codec.Changes(l.kind.Fields, plan.Prior.Value, plan.Planned) {
		if !change.Field.Schema.Settable() || !change.New.IsKnown() || isEmpty(change.Old) || isNoChange(plan, change) {
			continue
		}
		if path := l.arguments.unset(change.Path); path != nil && !slices.ContainsFunc(paths, path.Equals) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isExcluded reports whether a path, or one inside it, must stay out of the spec.
func (l lateInitializer) isExcluded(path cty.Path) bool {
	var names string
	for _, step := range path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			names += attr.Name + "."
		}
	}
	return slices.ContainsFunc(l.kind.Behaviour.NoLateInit, func(excluded string) bool {
		return strings.HasPrefix(names, excluded+".") || strings.HasPrefix(excluded, names)
	})
}

// keptByFilling drops the paths whose change follows from something else, as a sum
// of all tags does from the tags. A computed argument is one of those if it changes
// whether or not it is filled, or stops changing once the others are.
func (l lateInitializer) keptByFilling(ctx context.Context, paths []cty.Path) ([]cty.Path, error) {
	isComputed := func(path cty.Path) bool { return l.kind.Fields.At(path).Schema.Computed }
	plain := slices.DeleteFunc(slices.Clone(paths), isComputed)
	if len(plain) == len(paths) {
		return paths, nil
	}
	changesWithPlain, err := l.changesWith(ctx, plain)
	if err != nil {
		return nil, err
	}
	changesWithAll, err := l.changesWith(ctx, paths)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path cty.Path) bool { return isComputed(path) && (!changesWithPlain(path) || changesWithAll(path)) }), nil
}

// changesWith plans as if the paths had their observed values, and tells what changes all the same.
func (l lateInitializer) changesWith(ctx context.Context, filled []cty.Path) (func(cty.Path) bool, error) {
	current := l.known.State
	desired, err := l.desired()
	if err != nil {
		return nil, err
	}
	desired.Config = merge.NewPaths(filled).Copy(desired.Config, current.Value)
	plan, err := l.finder.Resource.Plan(ctx, current, desired)
	if err != nil {
		return nil, fmt.Errorf("planning: %w", err)
	}
	return func(path cty.Path) bool { return !same(values.At(plan.Planned, path), values.At(current.Value, path)) }, nil
}

// fillSpec puts observed values into forProvider, as many as give a valid manifest, and returns their paths.
func (l lateInitializer) fillSpec(ctx context.Context, paths []cty.Path) ([]cty.Path, error) {
	written, valid, err := l.tryFilling(ctx, paths)
	if err != nil || valid {
		return written, err
	}
	// Providers report values that their own validation refuses, alone or together.
	optional := func(path cty.Path) bool { return !l.kind.Fields.At(path).Schema.Required }
	accepted := slices.DeleteFunc(slices.Clone(written), optional)
	for _, path := range written {
		if _, valid, _ := l.tryFilling(ctx, append(slices.Clip(accepted), path)); valid && optional(path) {
			accepted = append(accepted, path)
		}
	}
	written, _, err = l.tryFilling(ctx, accepted)
	return written, err
}

// tryFilling makes the spec with those paths the one that is assessed.
func (l lateInitializer) tryFilling(ctx context.Context, paths []cty.Path) (written []cty.Path, valid bool, err error) {
	spec, err := manifest.ForProvider.Get(l.object)
	if err != nil {
		return nil, false, err
	}
	// The provider's credentials are left out, among which may be a region or an address.
	state := l.known.State.Value
	encoder := codec.Encoder{View: kinds.ForProvider, Secrets: append(codec.SecretsIn(l.kind.Fields, state), l.arguments.secrets...)}
	for _, path := range paths {
		if !refersAt(l.kind.Fields, spec, path) && encoder.Put(l.kind.Fields, spec, path, values.At(state, path)) {
			written = append(written, path)
		}
	}
	if l.out.ForProvider = nil; len(written) > 0 {
		l.out.ForProvider = spec
	}
	l.readSpec(ctx, spec, false)
	desired, err := l.desired()
	return written, err == nil && l.validate(ctx, desired.Config) == nil, nil
}

// refersAt reports whether an argument has a reference. An optional one may have no value yet, and one in the spec would win over it.
func refersAt(fields kinds.Fields, object map[string]any, path cty.Path) bool {
	for _, step := range path {
		attr, _ := step.(cty.GetAttrStep)
		if f := fields.Named(attr.Name); f != nil && manifest.Refers(f, object) {
			return true
		} else if f != nil {
			fields = f.Fields
			object, _ = object[f.JSON].(map[string]any)
		}
	}
	return false
}

// assumeUnreadable fills in the arguments that an import could not read, where their
// absence from the state would replace the object or reset a default. An argument is
// unreadable if a read leaves it as it was given.
func (p planner) assumeUnreadable(ctx context.Context, plan *lifecycle.Plan, desired lifecycle.Desired) (*lifecycle.Plan, error) {
	if p.finder.StateOnly() {
		// No read corrects such a kind, so a later change must not be taken for unreadable.
		p.record.TrustState()
	}
	var paths []cty.Path
	for _, change := range codec.Changes(p.kind.Fields, plan.Prior.Value, plan.Planned) {
		if change.Field.Schema.Settable() && isEmpty(change.Old) && change.New.IsWhollyKnown() &&
			(forcesReplacement(plan, change) || p.arguments.unset(change.Path) != nil || change.Path.HasPrefix(cty.GetAttrPath(timeoutsField))) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return plan, nil
	}
	assumed := p.known.State
	assumed.Value = merge.NewPaths(paths).Copy(assumed.Value, plan.Planned)
	read, err := p.finder.Resource.Refresh(ctx, assumed)
	if err != nil || !read.Exists() {
		return nil, fmt.Errorf("reading the external resource again: %w", cmp.Or(err, errors.New("it was not found")))
	}
	if err := p.refresh(read, p.record.ExternalName); err != nil {
		return nil, err
	}
	return p.finder.Resource.Plan(ctx, read, desired)
}
