package engine_test

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/status"
)

// SDKv2 takes empty text for "not set", and a bucket's tier is computed.
func TestAValueThatTheProviderIgnoresIsPending(t *testing.T) {
	r := created(t, "bucket", `{name: logs, tier: cold}`)
	r.edit(`{name: logs, tier: ""}`)
	contains(t, r.reconcile(want{action: engine.UpToDate, pending: status.IgnoredByProvider}).Summary, "differs from spec.forProvider.tier,")
	r.edit(`{name: logs}`)
	equal(t, "the condition", condition(r.reconcile(upToDate), status.PendingChange).Status, "False")
}

func TestWhatIsMeantToDifferIsNotPending(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, tags: {}}`)
	r.set(manifest.InitProvider, `{size: 1, readers: []}`)
	r.annotate(annotation.LeaveAlone, "versioned")
	r.create()
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 2, "readers": []any{"a"}, "versioned": false, "tags": map[string]string{"system/a": "b"}})
	r.reconcile(upToDate)
}
