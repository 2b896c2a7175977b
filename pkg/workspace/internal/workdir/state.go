package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// parked is where a new tree has its local state until init has run, which would ask whether to migrate it.
const parked = "parked"

func (t *Tree) stateFolder() string {
	if t.Initialized {
		return t.Path()
	}
	return t.dir.at("tree", parked, t.Folder)
}

// Unsaved returns the place of a state that the backend would not take.
func (d Dir) Unsaved() string { return filepath.Join(d.lastTree().stateFolder(), cli.UnsavedState) }

// parkState copies the tree's state to the same places relative to a new folder.
func (t *Tree) parkState(to string, next *Stamp) error {
	from := t.stateFolder()
	next.Carried = slices.Compact(slices.Sorted(slices.Values(append(cli.BackendOf(t.Path()).LocalState(), t.Carried...))))
	for _, place := range next.Carried {
		if filepath.IsAbs(place) || !filepath.IsLocal(filepath.Join(t.Folder, place)) {
			continue
		}
		if _, err := os.Stat(filepath.Join(from, place)); err == nil && !filepath.IsLocal(filepath.Join(next.Folder, place)) {
			return fmt.Errorf("the local state %s would be outside the module from the new entrypoint", place)
		}
		if err := copyState(filepath.Join(from, place), filepath.Join(to, place)); err != nil {
			return err
		}
	}
	return nil
}

// FinishInit puts the local state in its place, and notes that init has run.
func (t *Tree) FinishInit() error {
	if err := copyState(t.dir.at("tree", parked), t.dir.at("tree", "module")); err != nil {
		return err
	}
	t.Initialized = true
	if err := t.Save(); err != nil {
		return err
	}
	return os.RemoveAll(t.dir.at("tree", parked))
}

// copyState copies a file or a folder, if there is one, over what is there.
func copyState(from, to string) error {
	err := filepath.WalkDir(from, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		return replaceFile(to+file[len(from):], content)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("keeping the local state: %w", err)
	}
	return nil
}
