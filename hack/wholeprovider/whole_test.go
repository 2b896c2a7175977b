//go:build full

// Package wholeprovider generates the two largest real providers whole, with no
// configuration, and checks and builds all of the result.
package wholeprovider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	maxCRDSize = 1_000_000
	configCRDs = 5
	// installed is how many of the largest CRDs go to a real API server.
	installed = 12
)

func TestMain(m *testing.M) { harness.Main(m) }

type sizedCRD struct {
	file string
	size int
}

func TestEveryResourceGivesCRDsThatInstallAndGoThatBuilds(t *testing.T) {
	for name, resources := range map[string]int{"aws": 1659, "google": 1242} {
		t.Run(name, func(t *testing.T) {
			repo := generated.New(t, "whole-"+name, testbed.Schema(t, name), nil)
			crds := validateAll(t, repo.Dir)
			if len(repo.Kinds) != resources || len(crds) != 2*resources+configCRDs {
				t.Fatalf("%d kinds and %d CRDs from %d resources", len(repo.Kinds), len(crds), resources)
			}
			slices.SortFunc(crds, func(a, b sizedCRD) int { return cmp.Compare(b.size, a.size) })
			t.Logf("%d CRDs, of which the largest has %d bytes: %s", len(crds), crds[0].size, filepath.Base(crds[0].file))
			var largest []*extv1.CustomResourceDefinition
			for _, sized := range crds[:installed] {
				crd, err := crdtest.Read(sized.file)
				testbed.Must(t, err)
				largest = append(largest, crd)
			}
			testbed.Must(t, harness.NewCluster(t).Install(largest...))
			testbed.Must(t, testbed.Build(repo.Dir, "./cmd/provider", filepath.Join(repo.Dir, "..", "provider")))
		})
	}
}

func validateAll(t *testing.T, repo string) []sizedCRD {
	files, err := filepath.Glob(filepath.Join(generated.CRDDir(repo), "*.yaml"))
	testbed.Must(t, err)
	examples := examplesOf(t, repo)
	crds, places := make([]sizedCRD, len(files)), make(chan struct{}, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i, file := range files {
		places <- struct{}{}
		workers.Go(func() {
			defer func() { <-places }()
			size, err := validate(file, examples)
			if crds[i] = (sizedCRD{file, size}); err != nil {
				t.Errorf("%s: %.1000v", filepath.Base(file), err)
			}
		})
	}
	workers.Wait()
	return crds
}

// examplesOf has each example by its apiVersion and kind lines.
func examplesOf(t *testing.T, repo string) map[string][]byte {
	files, err := filepath.Glob(filepath.Join(repo, "examples", "*", "*", "*", "*.yaml"))
	testbed.Must(t, err)
	examples := map[string][]byte{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		testbed.Must(t, err)
		examples[strings.Join(strings.Split(string(text), "\n")[1:3], "\n")] = text
	}
	return examples
}

func validate(file string, examples map[string][]byte) (size int, err error) {
	crd, err := crdtest.Read(file)
	if err != nil {
		return 0, err
	}
	text, err := json.Marshal(crd)
	if err != nil || len(text) > maxCRDSize {
		return len(text), cmp.Or(err, fmt.Errorf("it has %d bytes", len(text)))
	}
	if err := crdtest.Validate(crd); err != nil || strings.Contains(crd.Spec.Names.Kind, "ProviderConfig") {
		return len(text), err
	}
	return len(text), crdtest.Admit(crd, examples[fmt.Sprintf("apiVersion: %s/%s\nkind: %s", crd.Spec.Group, crd.Spec.Versions[0].Name, crd.Spec.Names.Kind)])
}
