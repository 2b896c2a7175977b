package finder

import (
	"cmp"
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

// StateOnly reports whether the kind has no remote object.
func (f Finder) StateOnly() bool {
	return f.Kind.Behaviour.StateOnly != nil && *f.Kind.Behaviour.StateOnly
}

// Import returns the object that has an external name, in the scope that the arguments give.
// Not every name can be imported, so it also tries the identity, and a read from the name and
// the arguments. known is what the name stood for when a resource last had it, or zero.
func (f Finder) Import(ctx context.Context, name string, arguments cty.Value, known ownership.Object) (lifecycle.State, error) {
	target, err := f.target(ctx, name, arguments)
	if err != nil || (target.ID == "" && f.FindsExisting()) {
		return lifecycle.State{}, err
	}
	if f.StateOnly() {
		// Reading a kind that has no remote object would find anything.
		return f.Resource.Import(ctx, target)
	}
	if identity := Identifier(f).knownIdentity(known, arguments); !identity.IsNull() {
		if found, err := f.fetch(ctx, lifecycle.Target{Identity: identity}, arguments); !importRefused(err) {
			return found, err
		}
	}
	found, importErr := f.fetch(ctx, target, arguments)
	if importErr != nil && !importRefused(importErr) {
		return found, importErr
	}
	if target.ID != "" && (!found.Exists() || len(ownership.Differences(Identifier(f).scope(arguments), Identifier(f).scope(found.Value))) > 0) {
		if other, err := f.importByIdentity(ctx, name, arguments); other.Exists() || err != nil {
			return other, err
		}
	}
	// A read may go by the arguments alone, so it is no test of a name that an importer has understood.
	if found.Exists() || (importErr == nil && known.ID == "") {
		return found, nil
	}
	target.ID = cmp.Or(known.ID, target.ID)
	if found, err = f.read(ctx, target, arguments); err != nil {
		return found, errors.Join(importErr, err)
	}
	return found, nil
}

// importByIdentity tries the identity that follows from the arguments, and else the one that the name is the whole of.
func (f Finder) importByIdentity(ctx context.Context, name string, arguments cty.Value) (lifecycle.State, error) {
	required := search.RequiredIdentity(f.Kind.Schema)
	identity := f.plannedIdentity(arguments)
	if identity.IsNull() && len(required) == 1 && required[0].Type() == cty.String {
		blank := lifecycle.Complete(f.Kind.Schema.Identity.Body, cty.NilVal)
		identity = Identifier(f).inScope(values.WithAttr(blank, required[0].Name, cty.StringVal(name)), arguments)
	}
	// Such an identity says no more than the name, which has been tried.
	if identity.IsNull() || (len(Identifier(f).scope(arguments)) == 0 && f.identityName(identity) == name) {
		return lifecycle.State{}, nil
	}
	found, err := f.fetch(ctx, lifecycle.Target{Identity: identity}, arguments)
	if importRefused(err) || (found.Exists() && f.ExternalName(found) != name) {
		return lifecycle.State{}, nil
	}
	return found, err
}

// fetch imports an object, unless its kind has IDs that only a read is sure to accept.
func (f Finder) fetch(ctx context.Context, target lifecycle.Target, arguments cty.Value) (lifecycle.State, error) {
	if f.Kind.Behaviour.ReadByID && target.ID != "" {
		return f.read(ctx, target, arguments)
	}
	target.Scope = Identifier(f).scope(arguments)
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
