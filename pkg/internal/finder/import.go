package finder

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

// StateOnly reports whether the kind has no remote object.
func (f Finder) StateOnly() bool {
	return f.Kind.Behaviour.StateOnly != nil && *f.Kind.Behaviour.StateOnly
}

// Import returns the object that has an external name. Where the provider cannot
// import by that name, it reads from the name and the arguments instead.
func (f Finder) Import(ctx context.Context, name string, arguments cty.Value) (lifecycle.State, error) {
	target, err := f.target(ctx, name, arguments)
	if err != nil {
		return lifecycle.State{}, err
	}
	found, importErr := f.fetch(ctx, target, arguments)
	// Reading a kind that has no remote object would find anything.
	if !importRefused(importErr) || f.StateOnly() {
		return found, importErr
	}
	if found, err = f.read(ctx, target, arguments); err != nil {
		return found, errors.Join(importErr, err)
	}
	return found, nil
}

// fetch imports an object, unless its kind has IDs that only a read is sure to accept.
func (f Finder) fetch(ctx context.Context, target lifecycle.Target, arguments cty.Value) (lifecycle.State, error) {
	if f.Kind.Behaviour.ReadByID && target.ID != "" && !f.StateOnly() {
		return f.read(ctx, target, arguments)
	}
	return f.Resource.Import(ctx, target)
}

// importRefused reports whether the provider answered that it cannot import.
func importRefused(err error) bool {
	var answer plugin.Diagnostics
	return errors.Is(err, lifecycle.ErrImport) && errors.As(err, &answer)
}

func (f Finder) read(ctx context.Context, target lifecycle.Target, arguments cty.Value) (lifecycle.State, error) {
	stub := codec.Rebuild(f.Kind, cty.NilVal, arguments, nil)
	return f.Resource.Refresh(ctx, f.withID(stub, target))
}

// Named returns the state of an object of which only the name and some values are known.
func (f Finder) Named(ctx context.Context, name string, known cty.Value) (lifecycle.State, error) {
	if values.Text(known, "id") != "" {
		return f.withID(known, lifecycle.Target{}), nil
	}
	target, err := f.target(ctx, name, known)
	return f.withID(known, target), err
}

func (f Finder) withID(value cty.Value, target lifecycle.Target) lifecycle.State {
	if field := f.Kind.Fields.Named("id"); field != nil && !field.Secret && target.ID != "" {
		if id, err := convert.Convert(cty.StringVal(target.ID), field.Schema.Type()); err == nil {
			value = values.WithAttr(value, "id", id)
		}
	}
	return lifecycle.State{Value: lifecycle.Complete(f.Kind.Schema.Body, value), Identity: target.Identity}
}
