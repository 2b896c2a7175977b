package workdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// StateCopy is the file in which the CLI has a state for the length of one run.
type StateCopy struct {
	dir  Dir
	path string
}

// StateCopy returns that of a Terraform workspace.
func (d Dir) StateCopy(workspace string) StateCopy {
	return StateCopy{d, d.InRun("state", workspace, "terraform.tfstate")}
}

// CopyBackend is the configuration that has the CLI use those files.
func (d Dir) CopyBackend() string {
	type object = map[string]any
	text, _ := json.Marshal(object{"terraform": object{"backend": object{"local": object{ //nolint:errchkjson // These always marshal.
		"path": d.StateCopy(cli.DefaultWorkspace).path, "workspace_dir": d.InRun("state"),
	}}}})
	return string(text)
}

// Write takes nil for no state, which the CLI reads from an empty file.
func (c StateCopy) Write(state []byte) error { return replaceFile(c.path, state) }

// Read returns nil unless the file holds a whole state: the CLI empties it and writes it again, and may die in between.
func (c StateCopy) Read() ([]byte, error) {
	state, err := os.ReadFile(c.path)
	// A read that spans two versions could be JSON too.
	again, errAgain := os.ReadFile(c.path)
	if err = errors.Join(err, errAgain); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil || !bytes.Equal(state, again) || !json.Valid(state) {
		return nil, err
	}
	return state, nil
}

// LeaveUnsaved puts the file where the CLI leaves a state that its backend would not take.
// That takes no room on the disk. If the disk has links, the CLI can still read the state.
func (c StateCopy) LeaveUnsaved() error {
	if os.Link(c.path, c.dir.Unsaved()) == nil {
		return nil
	}
	return os.Rename(c.path, c.dir.Unsaved())
}
