//go:build full

// Package examples applies the examples that edition 2 generates, as they are.
package examples

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newScope is harness.NewReal with a repo of its own, since other suites build these providers in edition 1.
func newScope(t *testing.T, name string, o harness.Options, generatorFlags ...string) *harness.Scope {
	t.Helper()
	binary := testbed.Plugin(t, name)
	o.Flags = append(o.Flags, "--plugin="+binary)
	recipe := harness.Recipe{Name: name + "-examples", Flags: append([]string{"--plugin", binary, "--edition", "2"}, generatorFlags...)}
	return harness.Run(t, recipe, o).NewScope(t)
}

// applyExamples applies one tree's examples in the test's namespace, and returns the managed resources.
func applyExamples(s *harness.Scope, tree string) (all harness.Objects) {
	s.T.Helper()
	examples := os.DirFS(filepath.Join(s.Provider.Dir, "examples", tree))
	files, err := fs.Glob(examples, "*/*/*.yaml")
	testbed.Must(s.T, err)
	for _, file := range files {
		text, err := fs.ReadFile(examples, file)
		testbed.Must(s.T, err)
		if !strings.HasSuffix(file, "providerconfig.yaml") {
			all = append(all, s.ApplyAll(strings.ReplaceAll(string(text), "namespace: default", "namespace: $NS")).Managed()...)
		}
	}
	return all
}

func TestTheAPIServerAcceptsTheExamplesOfAProviderWithNoPreset(t *testing.T) {
	s := newScope(t, "tls", harness.Options{})
	for _, tree := range []string{"cluster", "namespaced"} {
		if len(applyExamples(s, tree)) == 0 {
			t.Errorf("there are no %s examples", tree)
		}
	}
}
