package engine_test

import (
	"bytes"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

var (
	createsFirst = want{action: engine.Create, write: cloud.Create, pending: status.Applying}
	deletesOld   = want{action: engine.Delete, write: cloud.Delete, pending: status.Applying}
	awaitsOthers = want{pending: status.WaitingForReferrers, problem: waits.problem}
)

// replacing returns a network that is about to create its successor, and the ID of its old object.
func replacing(t *testing.T) (r *resource, old string) {
	t.Helper()
	r = created(t, "network", `{name: main, cidr: old}`)
	r.annotate(annotation.AllowReplace, "true")
	r.annotate(annotation.ReplaceOrder, "create-first")
	r.edit(`{name: main, cidr: new}`)
	return r, r.only().ID
}

func (r *resource) cidrs() (all []string) {
	for _, o := range r.cloud.Objects("sandbox_network") {
		all = append(all, o.Fields.String("cidr"))
	}
	return all
}

// referrerOf returns a server that was given a value of the network.
func referrerOf(t *testing.T, value string) []engine.Referrer {
	t.Helper()
	server := newResource(t, "server", `{name: web, networkIdRef: {name: main}}`)
	server.referToNetwork(map[string]target{"main": {value: value, ready: true}})
	server.create()
	return []engine.Referrer{{Resource: "Server/team/web", Values: server.stored.Uses["main"]}}
}

func TestCreatingFirstDeletesTheOldObjectOnceTheReferrersHaveFollowed(t *testing.T) {
	r, old := replacing(t)
	r.cluster.referrers = referrerOf(t, old)
	r.reconcile(createsFirst)
	r.restart()
	equal(t, "the summary", r.reconcile(awaitsOthers).Summary, `Delete "`+old+`", which was replaced, once these have followed: Server/team/web.`)
	equal(t, "the objects", r.cidrs(), []string{"old", "new"})

	r.cluster.referrers = referrerOf(t, r.Resource.Get(annotation.ExternalName))
	equal(t, "what is deleted", r.reconcile(deletesOld).Operation.OldName, old)
	r.reconcile(upToDate)
	equal(t, "the objects", r.cidrs(), []string{"new"})
	equal(t, "the annotation", r.Resource.Retired(), "")
}

func TestAValueThatBothObjectsHaveHoldsNothingUp(t *testing.T) {
	r, _ := replacing(t)
	r.cluster.referrers = referrerOf(t, "main")
	r.reconcile(createsFirst)
	r.reconcile(deletesOld)
}

func TestDeleteFirstEndsTheWaitForReferrers(t *testing.T) {
	r, old := replacing(t)
	r.cluster.referrers = referrerOf(t, old)
	r.reconcile(createsFirst)
	r.annotate(annotation.ReplaceOrder, "delete-first")
	r.reconcile(deletesOld)
}

func TestTheOrderIsTheAnnotationsOrElseTheAuthors(t *testing.T) {
	r, _ := replacing(t)
	r.kind.Behaviour.ReplaceOrder = config.CreateFirst
	for value, action := range map[string]engine.Action{"delete-first": engine.Replace, "create-first": engine.Create, "first": engine.Blocked} {
		r.annotate(annotation.ReplaceOrder, value)
		equal(t, value, r.assess().Action, action)
	}
	r.unannotate(annotation.ReplaceOrder)
	equal(t, "the author's", r.assess().Action, engine.Create)
	r.unannotate(annotation.AllowReplace)
	equal(t, "without consent", r.assess().Action, engine.Held)
}

func TestASuccessorOfTheSameNameIsNotCreatedFirst(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.annotate(annotation.AllowReplace, "true")
	r.annotate(annotation.ReplaceOrder, "create-first")
	r.edit(`{name: logs, zone: b}`)
	r.reconcile(want{action: engine.Create, pending: status.Applying, problem: "since the old one has its name"})
	r.edit(`{name: logs-b, zone: b}`)
	r.reconcile(createsFirst)
	r.reconcile(deletesOld)
	equal(t, "what is left", r.only().ID, "logs-b")
}

func TestTheOldObjectIsManagedAgainIfItsSuccessorFails(t *testing.T) {
	r, old := replacing(t)
	r.failNext(cloud.Create, cloud.Fault{Error: "out of quota"})
	r.reconcile(createsFirst.with("out of quota"))
	r.edit(`{name: main, cidr: old}`)
	r.reconcile(upToDate)
	equal(t, "the names", []string{r.only().ID, r.Resource.Get(annotation.ExternalName), r.Resource.Retired()}, []string{old, old, ""})
}

func TestDeletingAResourceHalfwayDeletesBothObjects(t *testing.T) {
	r, _ := replacing(t)
	r.reconcile(createsFirst)
	r.delete()
	r.reconcile(deletes)
	equal(t, "the objects", r.cidrs(), []string{"new"})
	equal(t, "gone", r.Known.Gone, false)
	r.reconcile(deletes)
	equal(t, "the objects", r.cidrs(), nil)
}

func TestOrphaningHalfwayNamesTheOldObject(t *testing.T) {
	r, old := replacing(t)
	r.reconcile(createsFirst)
	r.Policies.Delete = false
	r.reconcile(want{action: engine.Held, pending: status.NotAllowed})
	r.delete()
	equal(t, "the events", events(r.reconcile(letsGo), status.Left), []string{`The external resource "` + old + `", which was being replaced, was not deleted either.`})
}

func TestAnotherReplacementWaitsUntilTheOldObjectIsGone(t *testing.T) {
	r, _ := replacing(t)
	r.reconcile(createsFirst)
	r.edit(`{name: main, cidr: newer}`)
	r.reconcile(deletesOld)
	r.reconcile(createsFirst)
	r.reconcile(deletesOld)
	equal(t, "the objects", r.cidrs(), []string{"newer"})
}

func TestAnOldObjectThatAnotherHasAdoptedStays(t *testing.T) {
	r, _ := replacing(t)
	other := r.copied("other")
	other.edit(`{name: main, cidr: old}`)
	r.reconcile(createsFirst)
	other.reconcile(upToDate)
	contains(t, events(r.reconcile(upToDate), status.Left)[0], "since other manages it now")
	equal(t, "the objects", r.cidrs(), []string{"old", "new"})
}

func TestWithoutItsRecordTheOldObjectIsAPossibleLeak(t *testing.T) {
	r, old := replacing(t)
	r.reconcile(createsFirst)
	r.restore()
	contains(t, condition(r.reconcile(upToDate), status.PossibleLeaks).Message, old)
	equal(t, "the objects", r.cidrs(), []string{"old", "new"})
}

func TestAnOldObjectThatIsTakenBackStays(t *testing.T) {
	r := created(t, "image", `{name: first, source: a}`)
	r.annotate(annotation.AllowReplace, "true")
	r.annotate(annotation.ReplaceOrder, "create-first")
	r.edit(`{name: second, source: a}`)
	r.reconcile(createsFirst)
	r.annotate(annotation.ExternalName, "first")
	// No read can tell that the source is another.
	r.edit(`{name: first, source: b}`)
	contains(t, events(r.reconcile(upToDate), status.Adopted)[0], `"second" is no longer managed`)
	equal(t, "the names", []string{r.stored.ExternalName, r.Resource.Retired()}, []string{"first", ""})
}

func TestAnOldObjectOutlastsASuccessorWhoseCreateFailed(t *testing.T) {
	r, _ := replacing(t)
	r.failNext(cloud.Create, cloud.Fault{Error: "never became available", After: true, WithID: true})
	r.reconcile(createsFirst.with("never became available"))
	r.reconcile(want{action: engine.Held, ready: xpv2.ReasonCreating, problem: "which it replaces, is kept"})
	equal(t, "the objects", r.cidrs(), []string{"old", "new"})
	r.annotate(annotation.ReplaceOrder, "delete-first")
	r.reconcile(deletesOld)
	equal(t, "the objects", r.cidrs(), []string{"new"})
}

func TestAnOldObjectThatItsSuccessorMayHaveOverwrittenIsNotDeleted(t *testing.T) {
	r := created(t, "image", `{name: a, source: new}`)
	old, state := r.stored, *r.stored.State
	state.Value = bytes.ReplaceAll(state.Value, []byte(`"new"`), []byte(`"old"`))
	old.State, r.stored.Retired = &state, &old
	r.restart()
	contains(t, condition(r.reconcile(upToDate), status.PossibleLeaks).Message, `"a"`)
	equal(t, "the object", r.only().ID, "a")
}
