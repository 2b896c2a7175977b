package finder

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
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

// Asked returns a digest of all that Existing goes by, or nothing if it would not ask the hook.
func (f Finder) Asked(arguments cty.Value) string {
	if !f.FindsExisting() || f.mayMistake(arguments) {
		return ""
	}
	text, _ := json.Marshal([]any{codec.Plain(arguments), f.Added}) //nolint:errchkjson // Both hold only what JSON can.
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}

// GoesByArguments reports whether an external name adds nothing to the arguments, so that it cannot stand for another object.
func (f Finder) GoesByArguments(ctx context.Context, name string, arguments cty.Value) bool {
	if !f.FindsExisting() || f.mayMistake(arguments) {
		return false
	}
	named, namedErr := f.target(ctx, name, arguments)
	unnamed, err := f.target(ctx, "", arguments)
	// A hook may also have no ID for a name that is mistyped.
	return namedErr == nil && err == nil && named.ID == unnamed.ID && (named.ID == name || slices.Contains(codec.Leaves(arguments), name))
}
