package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// lateInitialize keeps an adoption from changing what the manifest does not mention.
// Such arguments go into the spec where they can, and are left alone otherwise.
func (p *pass) lateInitialize(ctx context.Context) error {
	record := p.memory.record
	// Not validated: a required argument may be among those to fill.
	plan, err := p.planUpdate(ctx, false)
	if err != nil {
		return err
	}
	paths, err := p.keptByFilling(ctx, p.changedByAbsence(plan))
	if err != nil {
		return err
	}
	var written []cty.Path
	if wanted := slices.DeleteFunc(slices.Clone(paths), p.excludedFromLateInit); p.policy.ShouldLateInitialize() && len(wanted) > 0 {
		if written, err = p.fillSpec(ctx, wanted); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if !slices.ContainsFunc(written, path.Equals) {
			record.LeftAlone = append(record.LeftAlone, merge.PatternOf(path))
		}
	}
	record.NeedsLateInit = false
	return nil
}

// changedByAbsence returns the arguments that the manifest leaves out and the plan would change.
func (p *pass) changedByAbsence(plan *lifecycle.Plan) []cty.Path {
	var paths []cty.Path
	for _, change := range codec.Changes(p.def.Fields, plan.Prior.Value, plan.Planned) {
		if !change.Field.Schema.Settable() || !change.New.IsKnown() || isEmpty(change.Old) || isNoChange(plan, change) {
			continue
		}
		if path := p.unsetArgument(change.Path); path != nil && !slices.ContainsFunc(paths, path.Equals) {
			paths = append(paths, path)
		}
	}
	return paths
}

// unsetArgument returns the start of a path up to the first argument that the manifest leaves out, or nil.
func (p *pass) unsetArgument(path cty.Path) cty.Path {
	for i, step := range path {
		if values.At(p.inputs.Config, path[:i+1]).IsNull() {
			if _, isArgument := step.(cty.GetAttrStep); isArgument {
				return path[:i+1].Copy()
			}
			return nil
		}
	}
	return nil
}

func isEmpty(v cty.Value) bool {
	return v.IsNull() || (v.IsKnown() && v.Type().IsCollectionType() && v.LengthInt() == 0)
}

// isNoChange reports whether a change is only SDKv2 spelling an unset string in its other way.
func isNoChange(plan *lifecycle.Plan, change codec.Change) bool {
	return plan.Legacy && change.New.IsNull() && same(change.Old, cty.StringVal(""))
}

// keptByFilling drops the paths whose change follows from something else, as a sum
// of all tags does from the tags. A computed argument is one of those if it changes
// whether or not it is filled, or stops changing once the others are.
func (p *pass) keptByFilling(ctx context.Context, paths []cty.Path) ([]cty.Path, error) {
	plain := slices.DeleteFunc(slices.Clone(paths), p.isComputed)
	if len(plain) == len(paths) {
		return paths, nil
	}
	changesWithPlain, err := p.changesWith(ctx, plain)
	if err != nil {
		return nil, err
	}
	changesWithAll, err := p.changesWith(ctx, paths)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path cty.Path) bool {
		return p.isComputed(path) && (!changesWithPlain(path) || changesWithAll(path))
	}), nil
}

// changesWith plans as if the paths had their observed values, and tells what changes all the same.
func (p *pass) changesWith(ctx context.Context, filled []cty.Path) (func(cty.Path) bool, error) {
	current := p.memory.state
	desired, err := p.desired(current)
	if err != nil {
		return nil, err
	}
	desired.Config = merge.NewPaths(filled).Copy(desired.Config, current.Value)
	plan, err := p.resource.Plan(ctx, current, desired)
	if err != nil {
		return nil, fmt.Errorf("planning: %w", err)
	}
	return func(path cty.Path) bool { return !same(values.At(plan.Planned, path), values.At(current.Value, path)) }, nil
}

func (p *pass) isComputed(path cty.Path) bool { return p.def.Fields.At(path).Schema.Computed }

// fillSpec writes observed values into forProvider, as many as give a valid manifest, and returns their paths.
func (p *pass) fillSpec(ctx context.Context, paths []cty.Path) ([]cty.Path, error) {
	original, err := kube.ForProvider.Get(p.mg)
	if err != nil {
		return nil, err
	}
	try := func(paths []cty.Path) (written []cty.Path, valid bool, err error) {
		if err := kube.ForProvider.Set(p.mg, original); err != nil {
			return nil, false, err
		}
		spec, err := kube.ForProvider.Get(p.mg)
		if err != nil {
			return nil, false, err
		}
		encoder := codec.Encoder{View: kinds.ForProvider, Secrets: p.resourceSecrets()}
		for _, path := range paths {
			if encoder.Put(p.def.Fields, spec, path, values.At(p.memory.state.Value, path)) {
				written = append(written, path)
			}
		}
		if err := kube.ForProvider.Set(p.mg, spec); err != nil {
			return nil, false, err
		}
		p.readInputs(ctx, false)
		desired, err := p.desired(p.memory.state)
		return written, err == nil && p.validate(ctx, desired.Config) == nil, nil
	}
	written, valid, err := try(paths)
	if err == nil && !valid {
		// Providers report values that their own validation refuses, alone or together.
		optional := func(path cty.Path) bool { return !p.def.Fields.At(path).Schema.Required }
		accepted := slices.DeleteFunc(slices.Clone(written), optional)
		for _, path := range written {
			if _, valid, _ := try(append(slices.Clip(accepted), path)); valid && optional(path) {
				accepted = append(accepted, path)
			}
		}
		written, _, err = try(accepted)
	}
	if err != nil {
		return nil, err
	}
	return written, p.Save(ctx, p.mg)
}

// assumeUnreadable fills in the arguments that an import could not read, where their
// absence from the state would replace the object or reset a default. An argument is
// unreadable if a read leaves it as it was given.
func (p *pass) assumeUnreadable(ctx context.Context, plan *lifecycle.Plan, desired lifecycle.Desired) (*lifecycle.Plan, error) {
	m := p.memory
	// No read corrects such a kind, so a later change must not be taken for unreadable.
	m.record.Imported = !p.finder.StateOnly()
	var paths []cty.Path
	for _, change := range codec.Changes(p.def.Fields, plan.Prior.Value, plan.Planned) {
		if !change.Field.Schema.Settable() || !isEmpty(change.Old) || !change.New.IsWhollyKnown() {
			continue
		}
		forcesReplacement := slices.ContainsFunc(plan.Replace, func(path cty.Path) bool { return overlap(path, change.Path) })
		if forcesReplacement || p.unsetArgument(change.Path) != nil || change.Path.HasPrefix(cty.GetAttrPath(timeoutsField)) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return plan, nil
	}
	assumed := m.state
	assumed.Value = merge.NewPaths(paths).Copy(assumed.Value, plan.Planned)
	read, err := p.resource.Refresh(ctx, assumed)
	if err != nil || !read.Exists() {
		return nil, fmt.Errorf("reading the external resource again: %w", cmp.Or(err, errors.New("it was not found")))
	}
	p.hideSecretsOf(read)
	if err := m.setState(p.def, read); err != nil {
		return nil, err
	}
	return p.resource.Plan(ctx, read, desired)
}
