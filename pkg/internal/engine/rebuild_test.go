package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestALostRecordIsRebuiltFromTheStatus(t *testing.T) {
	r := created(t, "ticket", `{name: a}`)
	title := r.stored.Title
	r.loseRecord()
	equal(t, "taken", r.reconcile(upToDate).Taken, false)
	equal(t, "the record", r.stored, record.Record{
		UID: "uid-1", ExternalName: r.only().ID, SeenUnder: "home", Imported: true, State: r.stored.State, Created: r.Resource.Time(annotation.CreateSucceeded), Title: title,
	})
	r.edit(`{name: b}`)
	r.reconcile(updates)
}

func TestARebuiltRecordHasTheClaimThatIsStillToRelease(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	claim := r.stored.Claim
	r.loseRecord()
	r.reconcile(upToDate)
	equal(t, "the claim", r.stored.Claim, claim)
	equal(t, "claimed", r.Known.Claimed, true)
}

func TestAStatusOfAnotherObjectThanTheNamedOneIsNotUsed(t *testing.T) {
	r := created(t, "server", `{name: web}`)
	other := r.put("", cloud.Fields{"name": "web"}).ID
	r.loseRecord()
	r.annotate(annotation.ExternalName, other)
	r.reconcile(upToDate)
	equal(t, "the ID in the status", r.get(manifest.AtProvider)["id"], any(other))
}

func TestAStatusThatNamesNothingIsNotUsed(t *testing.T) {
	r := newResource(t, "server", `{name: web}`)
	r.set(manifest.AtProvider, `{name: web}`)
	r.create()
}

func TestARecordThatIsLostJustAfterTheCreateWaitsForTheObject(t *testing.T) {
	r := newResource(t, "topic", `{name: news}`)
	r.kind.Timing = slow
	r.reconcile(creates)
	r.loseRecord()
	r.failNext(cloud.Read, cloud.Fault{Miss: true})
	r.reconcile(waits)
	r.reconcile(upToDate)
}

func TestTheIntentOfALostRecordIsRebuiltFromTheAnnotations(t *testing.T) {
	t.Run("its object is found", func(t *testing.T) {
		r := newResource(t, "network", `{name: main}`)
		r.crashAfterCreating()
		r.loseRecord()
		r.reconcile(upToDate)
		equal(t, "the external name", r.stored.ExternalName, r.only().ID)
	})
	t.Run("its process is waited for", func(t *testing.T) {
		r := newResource(t, "network", `{name: main}`)
		r.crashBeforeCreating()
		r.loseRecord()
		r.kind.Timing, r.Known.Since = slow, time.Time{}
		r.reconcile(waits)
	})
	t.Run("its failure is a possible leak", func(t *testing.T) {
		r := newResource(t, "server", `{name: web}`)
		r.failNext(cloud.Create, cloud.Fault{Error: "no"})
		r.reconcile(creates.with("no"))
		r.loseRecord()
		r.reconcile(creates)
		equal(t, "the leaks", r.stored.PossibleLeaks.Count, 1)
	})
	t.Run("this process only announced it", func(t *testing.T) {
		r := newResource(t, "server", `{name: web}`)
		r.Announced = r.beginCreate().Attempt
		r.loseRecord()
		equal(t, "the token", r.reconcile(creates).Operation.Attempt, r.Announced)
	})
	t.Run("another provider announced it", func(t *testing.T) {
		r := newResource(t, "bucket", `{name: logs}`)
		r.annotate(annotation.CreatePending, "2020-01-02T03:04:05Z")
		r.reconcile(asksAboutCreate.with("the outcome of the create of 2020-01-02T03:04:05Z is unknown"))
	})
}

func TestAStateOnlyKindIsRebuiltFromItsConnectionSecret(t *testing.T) {
	r := created(t, "nonce", `{name: a}`)
	value := r.Known.State.Value.GetAttr("value").AsString()
	r.PublishesSecret, r.cluster.connection = true, map[string][]byte{"attribute.value": []byte(value)}
	r.loseRecord()
	r.cluster.err = errors.New("the API server is away")
	r.reconcile(blocked("the API server is away"))
	r.cluster.err = nil
	r.reconcile(upToDate)
	equal(t, "the value", r.Known.State.Value.GetAttr("value").AsString(), value)
	equal(t, "imported", r.stored.Imported, false)
}

// takenOver returns a bucket of size 7 as another provider left it.
func takenOver(t *testing.T, forProvider string) *resource {
	t.Helper()
	r := adopting(t, "bucket", forProvider, cloud.Fields{"name": "logs", "size": 7})
	r.set(manifest.AtProvider, `{id: logs, name: logs, size: 7}`)
	return r
}

var holdsTakeover = want{action: engine.Held, pending: status.HeldAfterTakeover, question: record.MayTakeoverProceed, problem: "the first plan after taking this resource over"}

func TestATakeoverWithAnEmptyPlanAsksNothing(t *testing.T) {
	r := takenOver(t, `{name: logs, size: 7}`)
	r.reconcile(upToDate)
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 9})
	r.reconcile(updates)
}

func TestATakeoverHoldsItsFirstPlanUntilTheSpecChanges(t *testing.T) {
	r := takenOver(t, `{name: logs}`)
	contains(t, r.reconcile(holdsTakeover).Summary, "spec.forProvider.size: 7 -> 10")
	r.restart()
	r.reconcile(holdsTakeover)
	r.edit(`{name: logs, size: 8}`)
	r.reconcile(updates)
}

func TestATakeoverOfAnObserverIsLateInitialized(t *testing.T) {
	r := takenOver(t, `{name: logs}`)
	r.Policies = engine.Policies{}
	r.reconcile(upToDate)
	r.Policies = everything
	r.reconcile(upToDate)
	equal(t, "the spec", asJSON(t, r.get(manifest.ForProvider)), `{"name":"logs","size":7}`)
}

func TestATakeoverDoesNotKnowTheAccountOfAMissingObject(t *testing.T) {
	r := takenOver(t, `{name: logs}`)
	r.cloud.Remove("sandbox_bucket", "logs")
	r.reconcile(asksIfGone)
}
