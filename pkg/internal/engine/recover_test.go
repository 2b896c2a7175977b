package engine_test

import (
	"errors"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
)

// refused returns a resource whose create failed with no state.
func refused(t *testing.T, kind string, fault cloud.Fault) *resource {
	t.Helper()
	r := newResource(t, kind, `{name: a}`)
	fault.Error = "out of quota"
	r.failNext(cloud.Create, fault)
	r.reconcile(creates.with(fault.Error))
	return r
}

func TestTheCreateOfAnotherProcessIsWaitedForUntilItGoesSilent(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.crashAfterCreating()
	r.kind.Timing = slow
	equal(t, "whether to write over the heartbeats", r.reconcile(waits).Store, false)

	r.kind.Timing = recovery.Timing{}
	a := r.assess()
	r.check(a, nil, want{action: engine.Reassess})
	equal(t, "the phase", a.Known.Record.Intent.Phase(), record.Unknown)
	equal(t, "store", a.Store, true)
}

func TestAnOldCreateIsWaitedForIfItsRecordHasJustChanged(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.crashAfterCreating()
	r.kind.Timing, r.Known.Record.Intent.Started = slow, time.Now().Add(-24*time.Hour)
	r.reconcile(waits)
	r.Known.Since = r.Known.Record.Intent.Started
	r.reconcile(upToDate)
}

func TestTheObjectOfAnInterruptedCreateIsTakenAndFinished(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.crashAfterCreating()
	r.edit(`{name: logs, size: 2}`)
	a := r.reconcile(want{action: engine.Update, write: cloud.Update, pending: status.Applying, ready: xpv2.ReasonCreating})
	contains(t, events(a, status.Recovered)[0], `Found "logs", which an unfinished create made`)
	equal(t, "taken, new, claimed, imported", []bool{a.Taken, a.Known.NewObject, a.Known.Claimed, r.stored.Imported}, []bool{true, true, true, true})
	equal(t, "the intent", r.stored.Intent, nil)
	r.reconcile(upToDate)
}

func TestTheObjectIsLookedForByTheArgumentsOfItsCreate(t *testing.T) {
	r := newResource(t, "volume", `{name: before}`)
	r.crashAfterCreating()
	r.edit(`{name: after}`)
	r.reconcile(updates)
	equal(t, "the name", r.only().Name(), "after")
}

func TestACreateThatMadeNothingIsRepeatedOnceTheCloudHasSettled(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.crashBeforeCreating()
	before := r.stored
	r.kind.Timing.SettlingPeriod = time.Hour
	a := r.reconcile(asksAboutCreate.with("is unknown (the provider stopped while it ran). Looking for its object for 1h0m0s"))
	equal(t, "whether it says when to look again", a.Report.Problems[0].After > 0, true)

	r.kind.Timing.SettlingPeriod = 0
	a = r.reconcile(creates)
	equal(t, "the released claim and the token", []string{a.Release, a.Operation.Attempt}, []string{before.Claim, before.Attempt})
	equal(t, "the leaks", r.stored.PossibleLeaks.Count, 0)
}

func TestARefusedCreateIsRetriedAtOnceOnlyUnderTheSameUniqueName(t *testing.T) {
	const looking = "failed, perhaps after making the object (out of quota). Looking for its object"
	for reason, c := range map[string]struct {
		kind, forProvider string
		want              want
	}{
		"the same name":            {"bucket", `{name: a, size: 1}`, creates},
		"another name":             {"bucket", `{name: b}`, asksAboutCreate.with(looking)},
		"a name that is not alone": {"network", `{name: a}`, asksAboutCreate.with(looking)},
	} {
		t.Run(reason, func(t *testing.T) {
			r := refused(t, c.kind, cloud.Fault{})
			r.kind.Timing = slow
			r.edit(c.forProvider)
			equal(t, "the released claim", r.reconcile(c.want).Release, "")
		})
	}
}

func TestARefusedCreateThatMadeItsObjectIsNotRepeated(t *testing.T) {
	r := refused(t, "network", cloud.Fault{After: true})
	r.reconcile(upToDate)
	equal(t, "the external name", r.stored.ExternalName, r.only().ID)
}

func TestACreateThatKeepsFailingMakesWay(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.failNext(cloud.Create, cloud.Fault{Error: "no"})
	r.KeepsFailing = r.reconcile(creates.with("no")).Operation.Inputs
	a := r.assess()
	equal(t, "make way", a.MakeWay, true)
	equal(t, "the released claim", a.Release, r.stored.Claim)
	r.edit(`{name: logs, size: 1}`)
	equal(t, "make way after an edit", r.assess().MakeWay, false)
}

func TestARefusedCreateThatCannotBeLookedForIsListedUntilAPersonHasLooked(t *testing.T) {
	r := refused(t, "server", cloud.Fault{})
	started := r.stored.Intent.Started.UTC().Format(time.RFC3339)
	r.reconcile(creates)
	leaks := condition(r.reconcile(upToDate), status.PossibleLeaks)
	equal(t, "PossibleLeaks", leaks.Status, corev1.ConditionTrue)
	contains(t, leaks.Message, "It began at "+started+".")

	r.annotate(annotation.ConfirmAbsent, "true")
	a := r.reconcile(upToDate)
	equal(t, "PossibleLeaks after the answer", condition(a, status.PossibleLeaks).Status, corev1.ConditionFalse)
	equal(t, "the used answers", a.UsedAnswers, []string{annotation.ConfirmAbsent})
	equal(t, "the leaks", r.stored.PossibleLeaks, record.Leaks{})
}

func TestAWordOnTheLeaksSoFarDoesNotCoverTheNext(t *testing.T) {
	r := refused(t, "server", cloud.Fault{})
	r.failNext(cloud.Create, cloud.Fault{Error: "no"})
	r.reconcile(creates.with("no"))
	second := r.stored.Intent.Started
	r.annotate(annotation.ConfirmAbsent, "true")
	r.create()
	equal(t, "the leaks", r.stored.PossibleLeaks, record.Leaks{Count: 1, Times: []time.Time{second}})
}

func TestTheAnnotationOnCreateErrorOverridesTheKind(t *testing.T) {
	r := refused(t, "server", cloud.Fault{})
	r.kind.Behaviour.OnCreateError = config.Hold
	r.reconcile(asksAboutCreate)
	r.annotate(annotation.OnCreateError, "later")
	r.reconcile(asksAboutCreate.with(`on-create-error must be "retry" or "hold"`))
	r.annotate(annotation.OnCreateError, "retry")
	r.reconcile(creates)
}

func TestAnObjectThatIsNotShownToBeOursIsNotTaken(t *testing.T) {
	for reason, c := range map[string]struct {
		kind   string
		change func(*resource)
		want   want
	}{
		"the claim was lost":  {"bucket", func(r *resource) { clear(r.cluster.claims) }, asksAboutCreate.with(`"a" exists, but may be another resource's`)},
		"the account changed": {"bucket", func(r *resource) { r.Login.Identity = "abroad" }, asksAboutCreate.with("may be in another account")},
		"the proof is of another search": {
			"volume", func(r *resource) { r.kind.Behaviour.Lookup.Match = nil }, asksAboutCreate.with("cannot be looked for"),
		},
		"but a tag shows it in any account": {"network", func(r *resource) { r.Login.Identity = "abroad" }, upToDate},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newResource(t, c.kind, `{name: a}`)
			r.crashAfterCreating()
			c.change(r)
			equal(t, "taken", r.reconcile(c.want).Taken, c.want == upToDate)
		})
	}
}

func TestNoAnswerDiscardsAnObjectWhoseClaimCannotBeRead(t *testing.T) {
	r := newResource(t, "bucket", `{name: a}`)
	r.crashAfterCreating()
	r.annotate(annotation.RetryCreate, "true")
	r.delete()
	r.cluster.err = errors.New("away")
	r.reconcile(blocked("away"))
	r.cluster.err = nil
	r.reconcile(deletes)
}

func TestAFailedLookIsRepeated(t *testing.T) {
	r := newResource(t, "network", `{name: main}`)
	r.crashAfterCreating()
	r.failNext(cloud.List, cloud.Fault{Error: "throttled"})
	equal(t, "needs a person", r.reconcile(asksAboutCreate.with("throttled")).Report.Problems[0].NeedsPerson, false)
	r.reconcile(upToDate)
}

func TestAnObjectWithTheResourcesOwnNameNeedsNoProof(t *testing.T) {
	for identity, w := range map[string]want{"home": upToDate, "abroad": asksAboutCreate} {
		r := newResource(t, "server", `{name: web}`)
		r.kind.Behaviour.NamedByMetadata = true
		r.crashBeforeCreating()
		r.put("example", cloud.Fields{"name": "web"})
		r.Login.Identity = identity
		r.reconcile(w)
	}
}

func TestADeletedResourceDeletesWhatItsInterruptedCreateMade(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.crashAfterCreating()
	r.delete()
	r.reconcile(deletes)

	r = newResource(t, "bucket", `{name: logs}`)
	r.crashBeforeCreating()
	r.delete()
	r.reconcile(letsGo)
}
