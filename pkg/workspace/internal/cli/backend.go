package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
)

// UnsavedState is where the CLI leaves a state that its backend would not take.
const UnsavedState = "errored.tfstate"

// Push stores the state in a file. The CLI refuses it if the backend has a newer one, or another.
func (s Session) Push(ctx context.Context, file string) error {
	return s.withVariables("state_push").run(ctx, nil, "state", "push", "-no-color", file)
}

// Backend is the one that init has connected.
type Backend struct {
	Type   string
	Config json.RawMessage
}

// BackendOf returns that of a folder. Before init it is zero.
func BackendOf(dir string) Backend {
	var saved struct{ Backend Backend }
	text, _ := os.ReadFile(filepath.Join(dir, ".terraform", "terraform.tfstate"))
	_ = json.Unmarshal(text, &saved)
	return saved.Backend
}

// LocalState lists the files and folders that may hold state, relative to the module's folder.
func (b Backend) LocalState() []string {
	var config struct {
		Path       string
		Workspaces string `json:"workspace_dir"`
	}
	if b.Type != "local" || json.Unmarshal(b.Config, &config) != nil {
		return []string{UnsavedState}
	}
	return []string{UnsavedState, cmp.Or(config.Path, "terraform.tfstate"), cmp.Or(config.Workspaces, "terraform.tfstate.d")}
}
