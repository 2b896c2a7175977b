package generator_test

import (
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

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

// The fixture's pins have a reference and a lookup that its schema would not lead to.
func TestARepoOfFormat2KeepsWhatWasInferred(t *testing.T) {
	r := newRepo(t)
	testbed.Must(t, os.CopyFS(r.dir, os.DirFS("testdata/format2")))
	equal(t, []string{"acme_thing.label: acme_thing.id"}, referencesOf(r.generate(acme("acme_thing", attribute("id", cty.String, computed), attribute("label", cty.String)), "")))
	thing := r.definition("acme_thing")
	equal(t, "db/{{ .parameters.label }}", thing.Behaviour.Lookup.ImportID)
	equal(t, false, r.isArgument("acme_thing", "id"))
}
