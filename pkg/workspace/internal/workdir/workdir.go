// Package workdir keeps the folders of Workspaces, and the plugins that they share.
//
//	<root>/plugins       Terraform providers, by their content, never changed once there
//	<root>/<uid>/source  the module as it was fetched
//	<root>/<uid>/tree    a copy of it with our configuration, in which the CLI runs
//	<root>/<uid>/run     credentials, variables, the plan and a copy of the state, for the length of one run
//
// Whether init must run is decided from the source, which nothing writes to.
package workdir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// Root is the folder of all Workspaces.
type Root struct {
	path string
	// plugins is held for reading from when an init is offered the shared plugins until it has chosen.
	plugins sync.RWMutex
}

// NewRoot makes the folder, if need be.
func NewRoot(dir string) (*Root, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Root{path: dir}, os.MkdirAll(dir, 0o700)
}

// Dir is the folder of one Workspace. Only one goroutine uses it at a time.
type Dir struct {
	root *Root
	path string
}

// Dir returns the folder of the Workspace with a UID.
func (r *Root) Dir(uid string) Dir { return Dir{r, filepath.Join(r.path, uid)} }

func (d Dir) at(elem ...string) string { return filepath.Join(d.path, filepath.Join(elem...)) }

// Remove removes the folder.
func (d Dir) Remove() error { return os.RemoveAll(d.path) }

// InRun returns a path that lasts until EndRun.
func (d Dir) InRun(elem ...string) string { return d.at("run", filepath.Join(elem...)) }

// Credential returns the path of a credential during a run.
func (d Dir) Credential(name string) string { return d.InRun("credentials", name) }

// BeginRun writes the files of a run, by their paths.
func (d Dir) BeginRun(files map[string][]byte) error {
	if err := cmp.Or(d.EndRun(), os.MkdirAll(d.Credential(""), 0o700)); err != nil {
		return err
	}
	for file, content := range files {
		if err := os.WriteFile(file, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// EndRun removes the files of a run.
func (d Dir) EndRun() error { return os.RemoveAll(d.InRun()) }

var uid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Sweep removes the folders of Workspaces that are gone, and then the plugins that none uses.
// It lists the folders before it asks who is alive, so that it never takes a new one for a leftover.
func (r *Root) Sweep(alive func() (map[string]bool, error)) error {
	entries, err := os.ReadDir(r.path)
	if err != nil {
		return err
	}
	kept, err := alive()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if uid.MatchString(entry.Name()) && !kept[entry.Name()] {
			err = errors.Join(err, r.Dir(entry.Name()).Remove())
		}
	}
	return errors.Join(err, r.prunePlugins())
}

// readNote leaves the value zero if the file is missing or damaged, which only has work done again.
func readNote[T any](file string) (note T) {
	if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &note) != nil {
		return *new(T)
	}
	return note
}

func writeNote[T any](file string, note T) error {
	text, err := json.Marshal(note)
	if err == nil {
		err = os.WriteFile(file+".new", text, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// Digest identifies a list of texts.
func Digest(texts ...string) string {
	sum := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
