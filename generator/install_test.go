package generator_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

const runtimeManifests = "install/runtime.yaml"

func TestARepoGetsTheInstallManifestsAndKeepsItsOwn(t *testing.T) {
	r := newRepo(t)
	r.run(r.options(acme("acme_thing"), ""))
	file, first := filepath.Join(r.dir, runtimeManifests), r.files()[runtimeManifests]

	// An earlier release wrote none.
	testbed.Must(t, os.Remove(file))
	r.run(r.options(nil, ""))
	equal(t, first, r.files()[runtimeManifests])

	testbed.Must(t, os.WriteFile(file, []byte("# mine\n"), 0o600))
	r.run(r.options(nil, ""))
	equal(t, "# mine\n", r.files()[runtimeManifests])
}

func TestTheWorkspaceHasTheInstallManifestsOfAnyRepo(t *testing.T) {
	r := newRepo(t)
	r.run(r.options(acme("acme_thing"), "name: workspace"))
	shipped, err := os.ReadFile(filepath.Join(testbed.Root(), "cmd", "provider-workspace", runtimeManifests))
	testbed.Must(t, err)
	equal(t, r.files()[runtimeManifests], string(shipped))
}
