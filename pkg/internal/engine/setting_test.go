package engine_test

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
)

// withDefault is a policy whose bucket has one from the start.
func withDefault(t *testing.T) *resource {
	t.Helper()
	r := newResource(t, "bucket_policy", `{bucket: logs, description: ours}`)
	r.put("logs", cloud.Fields{"bucket": "logs", "description": "default"})
	return r
}

func (r *resource) overwrite() {
	r.t.Helper()
	op := r.beginCreate()
	testbed.Must(r.t, r.conclude(op, r.call(op), &r.assess().Report))
	r.reconcile(upToDate)
	equal(r.t, "the setting", r.only().Fields.String("description"), "ours")
}

func TestASettingThatItsParentHasAlreadyIsOverwritten(t *testing.T) {
	r := withDefault(t)
	r.overwrite()
	r.delete()
	r.reconcile(deletes)
}

func TestAnInterruptedOverwriteIsRepeated(t *testing.T) {
	r := withDefault(t)
	r.crashBeforeCreating()
	r.overwrite()
}

func TestASettingThatWasNeverWrittenIsNotDeleted(t *testing.T) {
	r := withDefault(t)
	r.crashBeforeCreating()
	r.delete()
	r.reconcile(letsGo)
}

func TestASettingHasOneManager(t *testing.T) {
	first := withDefault(t)
	first.overwrite()
	second := first.copied("second")
	second.object.SetAnnotations(nil)
	second.edit(`{bucket: logs, description: theirs}`)
	second.reconcile(want{action: engine.Create, problem: `this setting of "logs" is managed by example`})
	equal(t, "its external name", second.Resource.Get(annotation.ExternalName), "")
	second.delete()
	second.reconcile(letsGo)
}
