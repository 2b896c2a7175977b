package engine_test

import (
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestAnUpdateIsShownAndApplied(t *testing.T) {
	r := created(t, "bucket", `{name: logs, size: 1}`)
	r.edit(`{name: logs, size: 2}`)
	a := r.reconcile(updates)
	equal(t, "the summary", a.Summary, "Update:\nspec.forProvider.size: 1 -> 2")
	equal(t, "the fields", a.Operation.Fields, "spec.forProvider.size")
	equal(t, "the size", r.only().Fields.String("size"), "2")
	contains(t, string(r.stored.State.Value), `"size":2`)
	equal(t, "drifted", r.reconcile(upToDate).Drifted, false)
}

func TestAFailedUpdateIsTriedAgain(t *testing.T) {
	r := created(t, "bucket", `{name: logs, size: 1}`)
	r.edit(`{name: logs, size: 2}`)
	r.failNext(cloud.Update, cloud.Fault{Error: "slow down"})
	r.reconcile(updates.with("slow down"))
	contains(t, string(r.stored.State.Value), `"size":1`)
	r.reconcile(updates)
}

func TestAnUpdateOfComputedValuesAloneSaysSo(t *testing.T) {
	r := newResource(t, "ticket", `{name: due, description: "2020-01-01T00:00:00Z"}`)
	r.reconcile(creates)
	a := r.reconcile(updates)
	equal(t, "the fields", a.Operation.Fields, "a computed value")
	contains(t, a.Summary, "status.atProvider.url")
}

func TestALongValueIsCutInTheSummary(t *testing.T) {
	r := created(t, "gateway", `{name: door, description: a}`)
	r.edit(`{name: door, description: ` + strings.Repeat("b", 400) + `}`)
	equal(t, "the summary", r.reconcile(updates).Summary, "Update:\nspec.forProvider.description: \"a\" -> \""+strings.Repeat("b", 299)+"…")
}

func TestDriftIsUndone(t *testing.T) {
	r := created(t, "bucket", `{name: logs, size: 1}`)
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 9})
	equal(t, "drifted", r.reconcile(updates).Drifted, true)
	equal(t, "the size", r.only().Fields.String("size"), "1")
}

func TestWhatIsLeftAloneMayDrift(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.annotate(annotation.LeaveAlone, "size")
	r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 9, "tags": map[string]any{"system/by": "rule"}})
	equal(t, "drifted", r.reconcile(upToDate).Drifted, true)
	r.edit(`{name: logs, size: 2}`)
	equal(t, "what forProvider still enforces", r.reconcile(updates).Summary, "Update:\nspec.forProvider.size: 9 -> 2")
	r.annotate(annotation.LeaveAlone, "colour")
	r.reconcile(blocked("the annotation planewright.io/leave-alone: "))
}

func TestAReplacementWaitsForConsentAndThenDeletesFirst(t *testing.T) {
	r := created(t, "bucket", `{name: logs, size: 1}`)
	first, token := r.only(), r.stored.Attempt
	r.edit(`{name: logs, size: 2, zone: b}`)
	a := r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, ready: xpv2.ReasonAvailable, problem: "changing spec.forProvider.zone needs"})
	contains(t, a.Summary, "Replace:\nspec.forProvider.zone: \"a\" -> \"b\" (forces replacement)\nspec.forProvider.size: 1 -> 2\n")

	r.annotate(annotation.AllowReplace, "true")
	r.reconcile(replaces)
	if r.stored.State != nil || r.Known.Gone || r.stored.Attempt == token {
		t.Errorf("after the delete, %+v is known", r.Known)
	}
	r.create()
	if now := r.only(); now.Serial == first.Serial || now.Fields.String("zone") != "b" {
		t.Errorf("the cloud has %+v", now)
	}
}

func TestAReplacementNeedsNoUpdatePolicy(t *testing.T) {
	r := created(t, "topic", `{name: news}`)
	r.Policies = engine.Policies{Create: true, Delete: true}
	r.annotate(annotation.AllowReplace, "true")
	r.edit(`{name: news, zone: b}`)
	r.reconcile(replaces)
	r.create()
	equal(t, "the zone", r.only().Fields.String("zone"), "b")
}

func TestNothingIsDeletedForASuccessorThatCouldNotBeCreated(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.annotate(annotation.AllowReplace, "true")
	r.referToNetwork(map[string]target{"main": {value: "net-1"}})
	r.edit(`{name: logs, zone: b, networkIdRef: {name: main}}`)
	r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "its successor could not be created: spec.forProvider.networkIdRef"})
}

func TestAnInvalidEditStopsAnUpdateButNotAReadOrADelete(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.edit(`{name: logs, size: 5000}`)
	a := r.reconcile(want{action: engine.Blocked, ready: xpv2.ReasonAvailable, problem: "invalid arguments"})
	equal(t, "the reason", a.Report.Problems[0].Reason, status.CannotUpdate)
	r.delete()
	r.reconcile(deletes)
	equal(t, "gone", r.Known.Gone, true)
}

func TestAFailedDeleteKeepsTheState(t *testing.T) {
	r := created(t, "topic", `{name: news}`)
	r.delete()
	r.failNext(cloud.Delete, cloud.Fault{Error: "in use"})
	r.reconcile(deletes.with("in use"))
	if r.Known.Gone || r.stored.State == nil {
		t.Errorf("%+v is known", r.Known)
	}
	r.reconcile(deletes)
	r.restart()
	r.reconcile(letsGo)
}

func TestADeletedResourceThatWasNeverCreatedGoes(t *testing.T) {
	r := newResource(t, "gateway", `{name: door}`)
	r.put("", cloud.Fields{"name": "door"})
	r.delete()
	r.reconcile(letsGo)
}

func TestOperationsInputsChangeWithAllThatCouldChangeTheOutcome(t *testing.T) {
	r := newResource(t, "database", `{name: db, passwordSecretRef: {name: login, key: password}}`)
	r.cluster.secrets = map[string]map[string][]byte{"login": {"password": []byte("first")}}
	for what, change := range map[string]func(){
		"the generation": func() { r.object.SetGeneration(9) },
		"a request":      func() { r.annotate(annotation.ReconcileRequest, "now") },
		"the login":      func() { r.Login.Key = "rotated" },
		"a Secret":       func() { r.cluster.secrets["login"]["password"] = []byte("second") },
	} {
		before := r.assess().Operation.Inputs
		equal(t, "the inputs without a change", r.assess().Operation.Inputs, before)
		if change(); r.assess().Operation.Inputs == before {
			t.Errorf("%s makes no difference", what)
		}
	}
}
