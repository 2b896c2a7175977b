package e2e

import (
	"bytes"
	"os"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// The linter sees only direct imports, and no generated code. A binary has the
// import path of every function in it, and of every module that it was built from.
func TestAProviderLinksNothingOfTheGenerator(t *testing.T) {
	t.Parallel()
	binary, err := os.ReadFile(harness.NewSandbox(t, harness.Options{}).Provider.Binaries[0])
	testbed.Must(t, err)
	for path, want := range map[string]bool{
		"github.com/planewright/planewright/pkg/provider": true,
		"github.com/planewright/planewright/generator":    false,
		"github.com/dave/jennifer":                        false,
		"sigs.k8s.io/controller-tools":                    false,
		"github.com/crossplane/upjet":                     false,
	} {
		if got := bytes.Contains(binary, []byte(path)); got != want {
			t.Errorf("%s is linked: got %v, want %v", path, got, want)
		}
	}
}
