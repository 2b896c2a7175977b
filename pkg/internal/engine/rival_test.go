package engine_test

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

var managedByFirst = refusal("is managed by example")

func TestACopyIsRefusedAndLeavesTheObject(t *testing.T) {
	for kind, forProvider := range map[string]string{"bucket": `{name: a}`, "server": `{name: a}`, "log": `{region: south}`} {
		t.Run(kind, func(t *testing.T) {
			first := created(t, kind, forProvider)
			second := first.copied("second")
			second.reconcile(managedByFirst)
			first.reconcile(upToDate)
			// It was told that the object is not its own, whatever has happened since.
			first.cluster.gone = true
			second.leavesItsObject()
		})
	}
}

func TestAHandover(t *testing.T) {
	for name, letGo := range map[string]func(*resource){
		"the first observes": func(r *resource) { r.Policies = engine.Policies{}; r.reconcile(upToDate) },
		"the first is gone":  func(r *resource) { r.cluster.gone = true },
	} {
		t.Run(name, func(t *testing.T) {
			first := created(t, "server", `{name: web}`)
			second := first.copied("second")
			second.Policies = engine.Policies{}
			second.reconcile(upToDate)
			second.Policies = everything
			second.reconcile(managedByFirst)
			letGo(first)
			second.edit(`{name: web, description: second}`)
			second.reconcile(updates)

			if first.Policies = everything; first.cluster.gone {
				first.cluster.gone = false
				first.restore()
			}
			first.reconcile(refusal("is managed by second"))
			first.leavesItsObject()
			second.reconcile(upToDate)
		})
	}
}

func TestAnAcquisitionIsCheckedAgainUnderItsClaim(t *testing.T) {
	first := adopting(t, "bucket", `{name: logs}`, cloud.Fields{"name": "logs"})
	second := first.copied("second")
	late := second.assess().Acquisition
	first.reconcile(upToDate)
	contains(t, late.Confirm(t.Context()).Error(), "is managed by example")
	equal(t, "the claim, and that of a create", late.Key, created(t, "bucket", `{name: logs}`).stored.Claim)
}

func TestOfTwoManagersFromTheFirstReleaseTheCreatorStays(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	second := first.copied("second")
	first.cluster.gone = true
	second.reconcile(upToDate)
	first.cluster.gone = false
	first.reconcile(upToDate)
	second.reconcile(managedByFirst)
}

func TestAResourceDoesNotTakeWhatAnotherCreatedUnderItsName(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	second := first.copied("second")
	second.object.SetAnnotations(nil)
	first.cloud.Remove("sandbox_bucket", "logs")
	second.create()
	first.reconcile(refusal("is managed by second"))
}

func TestANamesakeElsewhereIsAnotherObject(t *testing.T) {
	first := created(t, "log", `{name: same}`)
	inRegion, inAccount, rotated := first.copied("region"), first.copied("account"), first.copied("rotated")
	inRegion.edit(`{name: same, region: south}`)
	inRegion.putLog("south", "same")
	inRegion.reconcile(upToDate)
	inAccount.logInTo("other")
	inAccount.putLog("north", "same")
	inAccount.reconcile(upToDate)

	rotated.logInTo("tester")
	rotated.annotate(annotation.OtherAccount, "true")
	rotated.reconcile(managedByFirst)
}

func TestANamesakeInAnAccountThatNothingShowsNeedsAWord(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	second := first.copied("second")
	second.logInTo("other")
	second.put("logs", cloud.Fields{"name": "logs"})
	second.reconcile(refusal(annotation.OtherAccount))
	second.annotate(annotation.OtherAccount, "yes")
	second.reconcile(refusal(`must be "true" or "false"`))
	second.annotate(annotation.OtherAccount, "true")
	second.reconcile(upToDate)
	first.reconcile(upToDate)
}

// The other resource's record stands for an object that has the same ID under another parent.
func TestAnIDIsSharedOnlyIfAFixedArgumentDiffers(t *testing.T) {
	for argument, w := range map[string]want{"name": upToDate, "value": managedByFirst} {
		t.Run(argument, func(t *testing.T) {
			first := created(t, "flag", `{name: a, value: x}`)
			first.stored.Title.Arguments = map[string]string{argument: "another"}
			first.copied("second").reconcile(w)
		})
	}
}

func TestAFailedCreateDoesNotRecoverAnothersObjectByItsName(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	second := first.copied("second")
	second.object.SetAnnotations(map[string]string{annotation.ExternalName: "logs"})
	second.cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Times: 2, Miss: true})
	second.reconcile(creates.with("already exists"))
	second.reconcile(managedByFirst)
	equal(t, "the origin", second.stored.Title.By, ownership.Refused)
}

// An image's source is never read back, so the state of a copy has the copy's.
func TestAnArgumentThatAReadOnlyHandsBackTellsNoObjectsApart(t *testing.T) {
	first := created(t, "image", `{name: a, source: one}`)
	first.kind.Behaviour.ReadByID = true
	second := first.copied("second")
	second.edit(`{name: a, source: another}`)
	second.reconcile(managedByFirst)
	second.leavesItsObject()
}

func TestARefusedCopyDoesNotTakeTheNameWhileTheObjectIsMissing(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	first.annotate(annotation.AllowReplace, "true")
	second := first.copied("second")
	second.reconcile(managedByFirst)
	asks := want{problem: "which managed it, may create it again", question: record.IsObjectGone}

	first.edit(`{name: logs, zone: b}`)
	first.reconcile(replaces)
	second.reconcile(asks)
	first.create()
	second.reconcile(managedByFirst)

	first.delete()
	first.reconcile(deletes)
	second.reconcile(asks)
	first.cluster.gone = true
	second.create()
}

func TestARefusedCopyCreatesAMissingObjectWhenToldTo(t *testing.T) {
	first := created(t, "bucket", `{name: logs}`)
	second := first.copied("second")
	second.reconcile(managedByFirst)
	first.delete()
	first.reconcile(deletes)
	second.reconcile(want{problem: "may create it again", question: record.IsObjectGone})
	second.annotate(annotation.ConfirmAbsent, "true")
	second.create()
}
