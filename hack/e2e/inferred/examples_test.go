//go:build full

package inferred

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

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

func TestTheExamplesOfAnOrdinaryStackBecomeReady(t *testing.T) {
	all := applyExamples(newAWS(t, harness.Options{Flags: []string{"--poll=5s"}}).Scope, "namespaced")
	if len(all) < len(ordinaryTypes) {
		t.Fatalf("there are %d examples of %d types", len(all), len(ordinaryTypes))
	}
	all.WaitReady()
}

func TestTheExamplesOfAProviderWithNoPresetAreAccepted(t *testing.T) {
	s := inEdition2(t, "tls", harness.Options{})
	for _, tree := range []string{"cluster", "namespaced"} {
		if len(applyExamples(s, tree)) == 0 {
			t.Errorf("there are no %s examples", tree)
		}
	}
}
