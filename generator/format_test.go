package generator_test

import (
	"os"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

// The fixture has a schema, pins that call its kind Account, and documentation.
func TestARepoOfFormat1Regenerates(t *testing.T) {
	r := newRepo(t)
	testbed.Must(t, os.CopyFS(r.dir, os.DirFS("testdata/format1")))
	r.generate(nil, "")
	crd := r.files()["package/crds/db.acme.planewright.io_accounts.yaml"]
	for _, part := range []string{"kind: Account", "Counts passwords.", "passwordWoVersionRef:"} {
		if !strings.Contains(crd, part) {
			t.Errorf("no %q in the CRD:\n%s", part, crd)
		}
	}
}
