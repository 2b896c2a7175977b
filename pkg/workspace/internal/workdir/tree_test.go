package workdir

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

func TestATreeNeedsInitOnlyWhenWhatInitDependsOnChanges(t *testing.T) {
	for name, c := range map[string]struct {
		change    func(*Layout)
		needsInit bool
	}{
		"nothing":           {func(*Layout) {}, false},
		"a new credential":  {func(l *Layout) { l.Credentials = []string{"key.json"} }, false},
		"the CLI's version": {func(l *Layout) { l.Program.Version = "OpenTofu v1.11.1" }, true},
		"the source":        {func(l *Layout) { l.Checksum = "another" }, true},
		"the configuration": {func(l *Layout) { l.Files = map[string]string{"config.tf": `provider "time" {}`} }, true},
		"the backend":       {func(l *Layout) { l.Backend = `{"terraform": {}}` }, true},
	} {
		root, err := NewRoot(t.TempDir())
		testbed.Must(t, err)
		dir := root.Dir("uid")
		testbed.Must(t, dir.BeginRun(nil))
		origin, err := dir.Fetch("inline", func(into string) (string, error) {
			return "", errors.Join(os.Mkdir(into, 0o700), os.WriteFile(filepath.Join(into, "main.tf"), nil, 0o600))
		})
		testbed.Must(t, err)
		layout := Layout{Program: cli.Program{Version: "OpenTofu v1.11.0"}, Checksum: origin.Checksum, Folder: ".", Backend: "{}"}
		tree, err := dir.Tree(layout)
		testbed.Must(t, err)
		testbed.Must(t, errors.Join(tree.FinishInit(), os.WriteFile(filepath.Join(tree.Path(), "downloaded.tf"), nil, 0o600)))

		c.change(&layout)
		tree, err = dir.Tree(layout)
		testbed.Must(t, err)
		if tree.Initialized == c.needsInit {
			t.Errorf("after a change of %s, initialized is %t", name, tree.Initialized)
		}
	}
}
