package workdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

const backendFile = "planewright-backend.tf.json"

// Layout is all that init depends on.
type Layout struct {
	Program cli.Program
	// Checksum is the source's, and Folder the one in it where the CLI runs.
	Checksum, Folder string
	// Files are configuration that is added in that folder.
	Files map[string]string
	// Backend is the configuration to add to a module that has no backend.
	Backend string
	// Other is whatever else asks for an init when it changes.
	Other []string
	// Credentials are the names of the run's. Their content does not count.
	Credentials []string
}

func (d Dir) fingerprint(l Layout) string {
	parts := append([]string{l.Program.Version, l.Checksum, l.Folder, l.Backend}, l.Other...)
	for _, name := range slices.Sorted(maps.Keys(l.Files)) {
		parts = append(parts, name, l.Files[name])
	}
	for _, name := range l.Credentials {
		// A file that a credential has displaced must come back when the credential goes.
		if _, err := os.Lstat(d.at("source", "files", l.Folder, name)); err == nil {
			parts = append(parts, name)
		}
	}
	return Digest(parts...)
}

// Stamp is what is known of a tree.
type Stamp struct {
	Fingerprint string `json:"fingerprint"`
	Folder      string `json:"folder"`
	cli.Declarations
	// Carried lists the places where earlier trees had state, whatever this one's backend is.
	Carried     []string `json:"carried,omitempty"`
	Initialized bool     `json:"initialized,omitempty"`
	// Workspace is one that the backend is known to have.
	Workspace string `json:"workspace,omitempty"`
}

// Tree is the copy of a module in which the CLI runs.
type Tree struct {
	Stamp
	dir Dir
}

// Path is the folder to run the CLI in.
func (t *Tree) Path() string { return t.dir.at("tree", "module", t.Folder) }

// Save stores the stamp.
func (t *Tree) Save() error { return writeNote(t.dir.at("tree", "stamp.json"), t.Stamp) }

// Tree returns the tree, with the run's credentials in it. If the layout has changed,
// it is a new one, which has nothing of the old but its state.
func (d Dir) Tree(l Layout) (*Tree, error) {
	if err := d.finishSwap(); err != nil {
		return nil, err
	}
	t := d.lastTree()
	if fingerprint := d.fingerprint(l); t.Fingerprint != fingerprint {
		if err := t.rebuild(l, fingerprint); err != nil {
			return nil, err
		}
	}
	return t, t.link(l.Credentials)
}

func (d Dir) lastTree() *Tree {
	return &Tree{dir: d, Stamp: readNote[Stamp](d.at("tree", "stamp.json"))}
}

func (t *Tree) rebuild(l Layout, fingerprint string) (err error) {
	d, staged := t.dir, t.dir.InRun("tree")
	folder := filepath.Join(staged, "module", l.Folder)
	if err := os.CopyFS(filepath.Join(staged, "module"), os.DirFS(d.at("source", "files"))); err != nil {
		return fmt.Errorf("copying the module: %w", err)
	}
	for _, name := range append([]string{".terraform", cli.UnsavedState}, l.Credentials...) {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(folder, name)))
	}
	for name, text := range l.Files {
		err = cmp.Or(err, replaceFile(filepath.Join(folder, name), []byte(text)))
	}
	if err != nil {
		return err
	}
	stamp := Stamp{Fingerprint: fingerprint, Folder: l.Folder}
	if stamp.Declarations, err = l.Program.Inspect(folder); err != nil {
		return fmt.Errorf("reading the module: %w", err)
	}
	if !stamp.Backend {
		err = replaceFile(filepath.Join(folder, backendFile), []byte(l.Backend))
	}
	if err := cmp.Or(err, t.parkState(filepath.Join(staged, parked, l.Folder), &stamp), writeNote(filepath.Join(staged, "stamp.json"), stamp)); err != nil {
		return err
	}
	if err := os.Rename(d.at("tree"), d.at("tree.old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	t.Stamp = stamp
	return cmp.Or(os.Rename(staged, d.at("tree")), d.finishSwap())
}

// replaceFile does not write through a link.
func replaceFile(file string, content []byte) error {
	return cmp.Or(os.RemoveAll(file), os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600))
}

// finishSwap leaves one tree: the new one if it has arrived, and else the old.
func (d Dir) finishSwap() error {
	if _, err := os.Stat(d.at("tree")); err == nil {
		return os.RemoveAll(d.at("tree.old"))
	}
	if err := os.Rename(d.at("tree.old"), d.at("tree")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// link has the folder show the run's credentials, and none of an earlier run's.
func (t *Tree) link(credentials []string) error {
	entries, err := os.ReadDir(t.Path())
	for _, entry := range entries {
		file := filepath.Join(t.Path(), entry.Name())
		if target, _ := os.Readlink(file); target == t.dir.Credential(entry.Name()) {
			err = cmp.Or(err, os.Remove(file))
		}
	}
	for _, name := range credentials {
		file := filepath.Join(t.Path(), name)
		err = cmp.Or(err, os.RemoveAll(file), os.Symlink(t.dir.Credential(name), file))
	}
	return err
}
