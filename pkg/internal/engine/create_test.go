package engine_test

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestACreateIsRecordedAndShown(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, size: 3}`)
	a := r.reconcile(creates)
	equal(t, "the size in the cloud", r.only().Fields.String("size"), "3")
	equal(t, "the record", r.stored, record.Record{
		UID: "uid-1", ExternalName: "logs", SeenUnder: "home", Attempt: a.Operation.Attempt, Claim: a.Operation.ProvenAbsent, State: r.stored.State, Created: r.stored.Created,
		Title: ownership.Title{By: ownership.Created, Since: r.stored.Title.Since, WasAbsent: true, Managing: true, Object: ownership.Object{
			Key: "ceba156502ddf5d5d8cd04cd5968ec93", ID: "logs", Identity: []byte(`{"name":"logs"}`), Server: r.stored.Title.Server,
		}},
	})
	if r.stored.State == nil || r.stored.Created.IsZero() || r.stored.Attempt == "" || r.stored.Claim == "" || !r.Known.NewObject || !r.Known.Claimed || r.Known.Seen {
		t.Errorf("after the create, %+v is known", r.Known)
	}

	r.restart()
	a = r.reconcile(upToDate)
	equal(t, "exists, seen, taken", []bool{a.Exists, a.Known.Seen, a.Taken}, []bool{true, true, false})
	equal(t, "PendingChange", condition(a, status.PendingChange).Status, corev1.ConditionFalse)
	equal(t, "the status", r.get(manifest.AtProvider)["tier"], any("standard"))
}

func TestPlanOnlyShowsACreate(t *testing.T) {
	r := newResource(t, "gateway", `{name: door, description: front}`)
	r.annotate(annotation.PlanOnly, "true")
	a := r.reconcile(want{action: engine.Held, pending: status.PlanOnly, ready: xpv2.ReasonUnavailable})
	equal(t, "the summary", a.Summary, "Create:\nspec.forProvider.description: null -> \"front\"\nspec.forProvider.name: null -> \"door\"")
	r.annotate(annotation.PlanOnly, "false")
	r.create()
}

func TestAManifestThatCannotBeUsedStopsACreate(t *testing.T) {
	for forProvider, problem := range map[string]string{
		`{name: logs, size: 5000}`:  "invalid arguments: spec.forProvider.size: ",
		`{name: logs, size: large}`: "spec.forProvider.size",
		`{name: logs, colour: red}`: "spec.forProvider.colour",
		`{}`:                        "spec.forProvider.name",
	} {
		t.Run(forProvider, func(t *testing.T) {
			a := newResource(t, "bucket", forProvider).reconcile(blocked(problem))
			equal(t, "the reason", a.Report.Problems[0].Reason, status.CannotCreate)
		})
	}
}

func TestUnknownFieldsAreIgnoredWhereTheKindSaysSo(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, colour: red}`)
	r.kind.Behaviour.IgnoreUnknownFields = true
	r.create()
}

func TestOnlyACreateWaitsForItsTargetToBeReady(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, networkIdRef: {name: main}}`)
	r.referToNetwork(map[string]target{"main": {value: "net-1"}})
	r.reconcile(blocked("spec.forProvider.networkIdRef: main is not ready"))
	r.cluster.targets["main"] = target{value: "net-1", ready: true}
	r.create()
	r.cluster.targets["main"] = target{value: "net-2"}
	r.reconcile(updates)
	equal(t, "the network", r.only().Fields.String("network_id"), "net-2")
}

func TestInitProviderCountsOnlyForTheCreate(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, description: mine}`)
	r.set(manifest.InitProvider, `{size: 3, description: hidden}`)
	a := r.reconcile(creates)
	equal(t, "the warnings", events(a, status.HiddenSeed), []string{"spec.initProvider.description is not used: spec.forProvider.description is set, and wins as a whole."})
	equal(t, "size and description", []string{r.only().Fields.String("size"), r.only().Fields.String("description")}, []string{"3", "mine"})
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 7})
	r.reconcile(upToDate)
}

func TestAHalfMadeObjectIsFinishedWithItsSeeds(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.set(manifest.InitProvider, `{size: 3}`)
	r.failNext(cloud.Create, cloud.Fault{Error: "out of quota", After: true, WithID: true})
	r.reconcile(creates.with("out of quota"))
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 1})
	r.reconcile(want{action: engine.Update, write: cloud.Update, pending: status.Applying, ready: xpv2.ReasonCreating})
	equal(t, "the size", r.only().Fields.String("size"), "3")
	equal(t, "partial", r.stored.Partial, false)
}

func TestTheNameArgumentIsTheAnnotationOrElseTheResourcesName(t *testing.T) {
	equal(t, "the ID", created(t, "image", `{}`).only().ID, "example")
	r := newResource(t, "queue", `{}`)
	r.annotate(annotation.ExternalName, "jobs")
	r.create()
	equal(t, "ID and external name", []string{r.only().ID, r.stored.ExternalName}, []string{"north/jobs", "jobs"})
}

func TestAKindThatIsNamedByMetadataAdoptsByThatName(t *testing.T) {
	r := newResource(t, "image", `{}`)
	r.kind.Behaviour.NamedByMetadata = true
	r.put("example", cloud.Fields{"name": "example"})
	a := r.reconcile(upToDate)
	equal(t, "the external name", a.ExternalName, "example")
	equal(t, "taken", a.Taken, true)
}

func TestTheOwnershipTagIsSetByTheCreateAndKeptByUpdates(t *testing.T) {
	r := created(t, "network", `{name: main}`)
	r.edit(`{name: main, tags: {team: a}}`)
	r.reconcile(updates)
	equal(t, "the tags", r.only().Fields.Map("tags"), cloud.Fields{"team": "a", "planewright-owner": r.stored.Attempt})
	equal(t, "the claims", len(r.cluster.claims), 0)
}

func TestEachOperationHasItsOwnTimeout(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs, timeouts: {update: 2m, delete: 3m}}`)
	equal(t, "the kind's default for a create", r.reconcile(creates).Operation.Timeout, 45*time.Second)
	r.edit(`{name: logs, size: 1, timeouts: {update: 2m, delete: 3m}}`)
	equal(t, "an update's", r.reconcile(updates).Operation.Timeout, 2*time.Minute)
	r.delete()
	equal(t, "a delete's", r.reconcile(deletes).Operation.Timeout, 3*time.Minute)
	equal(t, "the manifest's for a create", newResource(t, "bucket", `{name: logs, timeouts: {create: 1m}}`).assess().Operation.Timeout, time.Minute)
}
