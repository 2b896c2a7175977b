package finder

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

// This file finds the object that a resource with no external name is to adopt.

// Adopts reports whether the author opted in to that.
func (f Finder) Adopts() bool { return f.lookup().Adopt || f.FindsExisting() }

// FindsExisting reports whether the ImportID hook can name an object that has no external name yet.
func (f Finder) FindsExisting() bool {
	return f.Kind.Behaviour.FindsExisting && f.Hooks.ImportID != nil
}

// mayMistake reports whether that hook could find the object of another resource, for want of a value.
func (f Finder) mayMistake(arguments cty.Value) bool {
	return f.FindsExisting() && (f.Incomplete || !arguments.IsWhollyKnown())
}

// Adoptable returns the object, or an absent state.
func (f Finder) Adoptable(ctx context.Context, arguments cty.Value) (lifecycle.State, error) {
	found, err := f.Existing(ctx, arguments)
	if found.Exists() || err != nil || !f.lookup().Adopt {
		return found, err
	}
	s, err := f.Search(ctx, arguments, "")
	if s == nil || err != nil {
		return lifecycle.State{}, err
	}
	return s.ForAnyOwner().Look(ctx)
}

// Existing returns the object that the hook finds by the arguments. Finding none proves nothing.
func (f Finder) Existing(ctx context.Context, arguments cty.Value) (lifecycle.State, error) {
	if !f.FindsExisting() || f.mayMistake(arguments) || f.StateOnly() {
		return lifecycle.State{}, nil
	}
	target, err := f.target(ctx, "", arguments)
	if target.ID == "" || err != nil {
		return lifecycle.State{}, err
	}
	found, err := (&Search{finder: f, arguments: arguments, target: target}).lookByName(ctx)
	if err != nil {
		err = fmt.Errorf("reading the ID that the provider's configuration gives for an empty external name: %w", err)
	}
	return found, err
}

// GoesByArguments reports whether the hook gives the same answer with and without an external name.
// If that finds nothing, the arguments have no object, whatever it is called.
func (f Finder) GoesByArguments(ctx context.Context, name string, arguments cty.Value) bool {
	if !f.FindsExisting() || f.mayMistake(arguments) {
		return false
	}
	named, namedErr := f.target(ctx, name, arguments)
	unnamed, err := f.target(ctx, "", arguments)
	return namedErr == nil && err == nil && named.ID == unnamed.ID
}
