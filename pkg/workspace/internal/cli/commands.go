package cli

import (
	"context"
	"strings"
)

// Init installs modules and providers, and connects the backend.
func (s Session) Init(ctx context.Context, args []string) error {
	return s.In(DefaultWorkspace).withArguments("init", args).run(ctx, nil, "init", "-no-color", "-input=false")
}

// GetModules downloads the modules that the folder's module calls, with or without their arguments.
func (s Session) GetModules(ctx context.Context) error {
	// Terraform can say this only of a module that has arrived.
	if err := s.run(ctx, nil, "get", "-no-color"); err != nil && !strings.Contains(err.Error(), "Missing required argument on main.tf line 1,") {
		return err
	}
	return nil
}

// HasWorkspace reports whether the backend has the session's workspace.
func (s Session) HasWorkspace(ctx context.Context) (bool, error) {
	if s.Workspace == DefaultWorkspace {
		return true, nil
	}
	list, err := s.In(DefaultWorkspace).withVariables("workspace_list").output(ctx, "workspace", "list", "-no-color")
	return strings.Contains(string(list), "\n  "+s.Workspace+"\n"), err
}

// NewWorkspace makes the session's workspace.
func (s Session) NewWorkspace(ctx context.Context) error {
	return s.withVariables("workspace_new").run(ctx, nil, "workspace", "new", "-no-color", "--", s.Workspace)
}

// DeleteWorkspace removes the session's workspace. The CLI refuses one that has resources.
func (s Session) DeleteWorkspace(ctx context.Context) error {
	if s.Workspace == DefaultWorkspace {
		return nil
	}
	return s.In(DefaultWorkspace).withVariables("workspace_delete").run(ctx, nil, "workspace", "delete", "-no-color", "--", s.Workspace)
}

// TryLock takes the state's lock and gives it back, by a command that changes nothing.
func (s Session) TryLock(ctx context.Context) error {
	return s.withVariables("untaint").run(ctx, nil, "untaint", "-no-color", "-allow-missing", "planewright_none.none")
}

// Unlock breaks a lock.
func (s Session) Unlock(ctx context.Context, id string) error {
	return s.withVariables("force_unlock").run(ctx, nil, "force-unlock", "-no-color", "-force", "--", id)
}
