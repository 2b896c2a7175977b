package controller

import (
	"context"
	"errors"
	"os"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// errOutdated means that a backend's state has moved on from the one that was pushed.
var errOutdated = errors.New("the backend has a newer state, or another")

// stateBackend is where a Workspace's state is.
type stateBackend interface {
	// open lets the CLI read the state. It reports whether there is a place for one, which it may make.
	open(ctx context.Context, mayCreate bool) (exists bool, _ error)
	// apply runs an apply under the state's lock. A state that cannot be stored is left in cli.UnsavedState.
	apply(ctx context.Context, command func(context.Context) error) error
	push(ctx context.Context, state []byte) error
	// tryLock takes the state's lock and gives it back.
	tryLock(ctx context.Context) error
	remove(ctx context.Context) error
}

// configuredBackend is one that the module or the ProviderConfig names. Only the CLI can talk to it.
type configuredBackend struct{ *module }

func (b configuredBackend) open(ctx context.Context, mayCreate bool) (bool, error) {
	if b.tree.Workspace == b.session.Workspace {
		return true, nil
	}
	exists, err := b.session.HasWorkspace(ctx)
	if err == nil && !exists && mayCreate {
		exists, err = true, b.locking(ctx, b.session.NewWorkspace, b.session.Unlock)
	}
	if err != nil || !exists {
		return false, err
	}
	b.tree.Workspace = b.session.Workspace
	return true, b.tree.Save()
}

func (configuredBackend) apply(ctx context.Context, command func(context.Context) error) error {
	return command(ctx)
}

func (b configuredBackend) push(ctx context.Context, state []byte) error {
	file := b.dir.InRun(cli.UnsavedState)
	if err := os.WriteFile(file, state, 0o600); err != nil {
		return err
	}
	err := b.locking(ctx, func(ctx context.Context) error { return b.session.Push(ctx, file) }, b.session.Unlock)
	if cli.Outdated(err) {
		return errOutdated
	}
	return err
}

func (b configuredBackend) tryLock(ctx context.Context) error {
	return b.locking(ctx, b.session.TryLock, b.session.Unlock)
}

func (b configuredBackend) remove(ctx context.Context) error {
	if b.tree.Workspace != b.session.Workspace {
		return nil
	}
	b.tree.Workspace = ""
	if err := b.tree.Save(); err != nil {
		return err
	}
	return b.locking(ctx, b.session.DeleteWorkspace, b.session.Unlock)
}
