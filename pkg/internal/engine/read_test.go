package engine_test

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
)

// slow makes every wait outlast the test.
var slow = recovery.Timing{SettlingPeriod: time.Hour, Heartbeat: time.Hour}

func TestAnObjectThatVanishedIsCreatedAgain(t *testing.T) {
	r := created(t, "server", `{name: web}`)
	first, token := r.only().ID, r.stored.Attempt
	r.cloud.Remove("sandbox_server", first)
	r.create()
	equal(t, "the external name", r.Resource.Get(annotation.ExternalName), r.only().ID)
	if r.only().ID == first || r.stored.Attempt == token {
		t.Errorf("the new object has the ID or the token of the old: %+v", r.stored)
	}
}

func TestANewObjectThatAReadMissesIsWaitedFor(t *testing.T) {
	r := newResource(t, "topic", `{name: news}`)
	r.kind.Timing = slow
	r.reconcile(creates)
	r.failNext(cloud.Read, cloud.Fault{Miss: true})
	r.reconcile(waits)
	r.reconcile(upToDate)
}

func TestANewObjectThatAReadMissesIsDeletedOnceItHasBeenSeen(t *testing.T) {
	r := created(t, "topic", `{name: news}`)
	r.kind.Timing = slow
	r.delete()
	r.cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Miss: true})
	r.Known.Seen = false
	r.reconcile(waits)
	r.Known.Seen = true
	r.reconcile(deletes)
}

func TestAFailedReadIsNoAbsence(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	before := r.stored
	r.failNext(cloud.Read, cloud.Fault{Error: "unavailable"})
	r.reconcile(blocked("reading the external resource: unavailable"))
	equal(t, "the record", r.Known.Record, before)
}

func TestAGivenReadingTakesThePlaceOfARead(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	reads := r.cloud.Count(cloud.Read, "")
	r.Reading = &engine.Reading{State: r.Known.State, Warnings: []plugin.Diagnostic{{Warning: true, Summary: "nearly full", Path: cty.GetAttrPath("size")}}}
	equal(t, "the warnings", events(r.reconcile(upToDate), status.ProviderWarning), []string{"spec.forProvider.size: nearly full"})
	equal(t, "the reads", r.cloud.Count(cloud.Read, ""), reads)
}

func TestAnUnchangedObjectKeepsItsStoredState(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	// The controller tells by the pointer that there is nothing new to show.
	if r.assess().Known.Record.State != r.stored.State {
		t.Error("the state was stored anew")
	}
}

func TestTheStateOfAnEarlierSchemaIsUpgradedAndThatOfALaterRefused(t *testing.T) {
	r := created(t, "queue", `{name: jobs, delaySeconds: 120}`)
	r.stored.State = &lifecycle.Stored{Value: []byte(`{"id": "north/jobs", "name": "jobs", "delay_minutes": 2}`)}
	r.restart()
	r.reconcile(upToDate)
	equal(t, "the version", r.stored.State.SchemaVersion, 1)
	r.stored.State = &lifecycle.Stored{Value: r.stored.State.Value, SchemaVersion: 2}
	r.restart()
	r.reconcile(blocked("loading the recorded state: " + lifecycle.ErrNewerSchema.Error()))
}

func TestAConfigurationIsValidatedOnlyOnce(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, acl: private}`)
	equal(t, "the warnings of the first assessment", len(events(r.reconcile(creates), status.ProviderWarning)), 1)
	equal(t, "the warnings of the second", events(r.reconcile(upToDate), status.ProviderWarning), nil)
}

func TestADataSourceOnlyReads(t *testing.T) {
	r := newResource(t, "data.network", `{name: main}`)
	r.reconcile(want{action: engine.Blocked, ready: xpv2.ReasonUnavailable, problem: "reading the data source: no sandbox_network matches"})
	id := r.put("", cloud.Fields{"name": "main", "cidr": "10.0.0.0/8"}).ID
	a := r.reconcile(upToDate)
	equal(t, "the external name", a.ExternalName, id)
	equal(t, "the result", r.get(manifest.AtProvider)["cidr"], any("10.0.0.0/8"))
	equal(t, "the record", a.Known.Record, record.Record{UID: "uid-1"})
	r.edit(`{colour: red}`)
	r.reconcile(want{action: engine.Blocked, ready: xpv2.ReasonUnavailable, problem: "spec.forProvider.colour"})
}
