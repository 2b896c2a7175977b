package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/values"
)

func (r *resource) importState(text string) {
	r.annotate(annotation.ImportedState, "state")
	r.cluster.secrets = map[string]map[string][]byte{"state": {record.ImportedKey: []byte(text)}}
}

func TestAnImportedStateOfTheFirstFormatIsAdopted(t *testing.T) {
	fixture, err := os.ReadFile("../record/testdata/imported1.json")
	testbed.Must(t, err)
	for name, c := range map[string]struct {
		state, externalName string
		want                want
	}{
		"as it was written":  {string(fixture), "none", upToDate},
		"with no name":       {strings.Replace(string(fixture), `"externalName":"none"`, `"externalName":""`, 1), "", upToDate},
		"the name taken out": {string(fixture), "", creates},
		"a later format":     {`{"format": 2}`, "none", blocked("it has format 2")},
		"damaged":            {string(fixture[:50]), "none", blocked("does not hold an imported state")},
		"of another type":    {strings.Replace(string(fixture), "sandbox_nonce", "sandbox_flag", 1), "none", blocked("not of a sandbox_nonce")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newResource(t, "nonce", "{name: key}")
			r.annotate(annotation.ExternalName, c.externalName)
			r.annotate(annotation.ImportedState, "state")
			r.reconcile(blocked("imported state is not available"))
			r.importState(c.state)
			r.reconcile(c.want)
			equal(t, "whether it has the imported value", values.Text(r.Known.State.Value, "value") == "drawn", c.want == upToDate)
		})
	}
}

func TestAnImportedSecretOutlivesAChangeOfLoginBeforeItIsManaged(t *testing.T) {
	r := newResource(t, "database", "{name: db}")
	id := r.cloud.Put("sandbox_database", "", cloud.Fields{"name": "db"}).ID
	r.annotate(annotation.ExternalName, id)
	r.importState(`{"format": 1, "type": "sandbox_database", "externalName": "` + id + `", "state": {"value": {"id": "` + id + `", "name": "db", "master_key": "shown once"}}}`)
	r.Policies = engine.Policies{}
	r.reconcile(upToDate)
	r.Policies, r.Login.Identity = everything, "rotated"
	r.reconcile(upToDate)
	equal(t, "the key", values.Text(r.Known.State.Value, "master_key"), "shown once")

	// Once it has served, a resource needs it no more, even without its record.
	r.cluster.secrets = nil
	r.restore()
	r.reconcile(upToDate)
}
