package engine_test

import (
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

func refusal(problem string) want {
	return want{action: engine.Held, ready: xpv2.ReasonUnavailable, problem: problem}
}

func (r *resource) putLog(region, name string) {
	r.put(region+"/"+name, cloud.Fields{"name": name, "region": region})
}

func (r *resource) leavesItsObject() {
	r.t.Helper()
	r.delete()
	equal(r.t, "the events that say so", len(events(r.reconcile(letsGo), status.Left)), 1)
}

func TestANameIsImportedInTheManifestsRegion(t *testing.T) {
	r := newResource(t, "log", `{region: south}`)
	r.putLog("north", "same")
	r.putLog("south", "same")
	r.annotate(annotation.ExternalName, "same")
	r.reconcile(upToDate)
	equal(t, "the scope", r.stored.Title.Scope, map[string]string{"region": "south", "account_id": "tester"})
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "north/same")
}

func TestAnObserverFollowsTheManifestsRegion(t *testing.T) {
	r := newResource(t, "log", `{}`)
	r.putLog("north", "same")
	r.putLog("south", "same")
	r.Policies = engine.Policies{}
	r.annotate(annotation.ExternalName, "same")
	r.reconcile(upToDate)
	r.edit(`{region: south}`)
	r.reconcile(upToDate)
	equal(t, "the region", r.get(manifest.AtProvider)["region"], any("south"))
}

func TestAnObjectThatContradictsTheManifestIsNeverOwned(t *testing.T) {
	r := adopting(t, "bucket", `{name: mine}`, cloud.Fields{"name": "theirs"})
	r.annotate(annotation.AllowReplace, "true")
	for range 2 {
		equal(t, "shown", r.reconcile(refusal(`"theirs" contradicts spec.forProvider.name`)).Exists, false)
		r.restart()
	}
	r.leavesItsObject()
}

func TestAnAdoptionThatWouldReplaceOwnsNothingWithoutConsent(t *testing.T) {
	refused := refusal(annotation.AllowReplace)
	refused.pending = status.ReplacementRefused
	for name, then := range map[string]func(*resource){
		"deleted": (*resource).leavesItsObject,
		"restored without its record, and deleted": func(r *resource) { r.restore(); r.leavesItsObject() },
		"allowed": func(r *resource) { r.annotate(annotation.AllowReplace, "true"); r.reconcile(replaces) },
		"corrected": func(r *resource) {
			r.edit(`{name: logs, zone: z}`)
			r.reconcile(upToDate)
			r.delete()
			r.reconcile(deletes)
		},
		"given a name of its own": func(r *resource) {
			r.unannotate(annotation.ExternalName)
			r.edit(`{name: own}`)
			r.create()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := adopting(t, "bucket", `{name: logs, zone: b}`, cloud.Fields{"name": "logs", "zone": "z", "size": 7})
			r.reconcile(refused)
			equal(t, "the spec", asJSON(t, r.get(manifest.ForProvider)), `{"name":"logs","zone":"b"}`)
			then(r)
		})
	}
}

func TestAnAdoptionThatCannotBePlannedIsShownAndNotOwned(t *testing.T) {
	r := adopting(t, "server", `{name: web, networkIdRef: {name: net}}`, cloud.Fields{"name": "web"})
	r.referToNetwork(nil)
	a := r.reconcile(want{action: engine.Blocked, ready: xpv2.ReasonAvailable, problem: "net is not ready"})
	equal(t, "shown, unowned", []bool{a.Exists, a.Unowned}, []bool{true, true})
	r.leavesItsObject()
}

func TestARefusedNameLeavesAResourceWithItsOwnObject(t *testing.T) {
	r := created(t, "bucket", `{name: mine}`)
	r.put("theirs", cloud.Fields{"name": "theirs"})
	r.annotate(annotation.ExternalName, "theirs")
	r.reconcile(blocked("contradicts"))
	r.delete()
	r.reconcile(blocked("may own another object"))
	r.unannotate(annotation.ExternalName)
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "theirs")
}

func TestALoginThatLeadsToANamesakeStopsTheResource(t *testing.T) {
	asks := want{action: engine.Blocked, ready: xpv2.ReasonUnavailable, question: record.IsObjectGone, problem: `its account_id is not "tester"`}
	for name, lose := range map[string]func(*resource){
		"with its record": func(*resource) {}, "with its status": (*resource).loseRecord, "with its annotations": (*resource).restore,
	} {
		t.Run(name, func(t *testing.T) {
			r := created(t, "log", `{name: same, description: ours}`)
			r.logInTo("other")
			r.putLog("north", "same")
			lose(r)
			r.reconcile(asks)
			r.annotate(annotation.ConfirmAbsent, "true")
			r.reconcile(updates)
			equal(t, "the origin", r.stored.Title.By, ownership.Adopted)
		})
	}
}

func TestAResourceThatWeCreatedIsFoundFromItsAnnotations(t *testing.T) {
	r := created(t, "log", `{name: same, region: south}`)
	r.putLog("north", "same")
	r.edit(`{name: same, region: north}`)
	r.restore()
	r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "spec.forProvider.region"})
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "north/same")
}

func TestAnAdoptedObjectComesBackUnderItsName(t *testing.T) {
	r := newResource(t, "log", `{}`)
	r.putLog("north", "legacy-1")
	r.annotate(annotation.ExternalName, "legacy-1")
	r.reconcile(upToDate)
	for range 2 {
		r.cloud.Remove("sandbox_log", "north/legacy-1")
		r.failNext(cloud.Create, cloud.Fault{Error: "busy"})
		r.reconcile(creates.with("busy"))
		r.restart()
		r.create()
		equal(t, "after a deletion", r.only().ID, "north/legacy-1")
	}
	r.annotate(annotation.AllowReplace, "true")
	r.edit(`{class: cold}`)
	r.reconcile(replaces)
	r.create()
	equal(t, "after a replacement", r.only().ID, "north/legacy-1")
}

func TestAnAdoptedObjectThatWouldGetAnotherNameStops(t *testing.T) {
	for name, consent := range map[string]func(*resource){
		"allowed":           func(r *resource) { r.annotate(annotation.AllowReplace, "true") },
		"with no name left": func(r *resource) { r.unannotate(annotation.ExternalName) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newResource(t, "server", `{name: web}`)
			r.annotate(annotation.ExternalName, r.put("", cloud.Fields{"name": "web"}).ID)
			r.reconcile(upToDate)
			r.cloud.Remove("sandbox_server", r.only().ID)
			r.reconcile(blocked("a new one would get another name"))
			consent(r)
			r.create()
		})
	}
}

func TestASupersededNameIsNoRequest(t *testing.T) {
	for name, lose := range map[string]func(*resource){"with its record": (*resource).restart, "without": (*resource).restore} {
		t.Run(name, func(t *testing.T) {
			r := created(t, "network", `{name: main, cidr: a}`)
			old := r.only().ID
			r.annotate(annotation.AllowReplace, "true")
			r.edit(`{name: main, cidr: b}`)
			r.reconcile(replaces)
			r.create()

			r.annotate(annotation.ExternalName, old)
			lose(r)
			contains(t, condition(r.reconcile(upToDate), status.StaleName).Message, `"`+old+`" was replaced by "`+r.only().ID+`"`)
			equal(t, "the annotation", r.Resource.Get(annotation.ExternalName), old)
			r.delete()
			r.reconcile(deletes)
		})
	}
}

func TestAManifestThatGoesBackToASupersededNameGetsAnObjectOfThatName(t *testing.T) {
	for name, exists := range map[string]bool{"that exists again": true, "that is made": false} {
		t.Run(name, func(t *testing.T) {
			r := created(t, "bucket", `{name: first}`)
			r.annotate(annotation.AllowReplace, "true")
			r.edit(`{name: second}`)
			r.reconcile(replaces)
			r.create()

			r.annotate(annotation.ExternalName, "first")
			if r.edit(`{name: first}`); exists {
				r.put("first", cloud.Fields{"name": "first"})
			} else {
				r.reconcile(replaces)
				r.reconcile(creates)
			}
			r.reconcile(upToDate)
			equal(t, "the name, stale", []any{r.stored.ExternalName, r.Resource.IsStale(&r.stored)}, []any{"first", false})
		})
	}
}

func TestANamesakeInheritsARecordOnlyIfItsManifestLeadsToThatObject(t *testing.T) {
	for region, want := range map[string]ownership.Origin{"north": ownership.Created, "south": ownership.Adopted} {
		r := created(t, "log", `{name: same, region: north}`)
		r.putLog("south", "same")
		r.object.SetUID("another")
		r.object.SetAnnotations(map[string]string{annotation.ExternalName: "same", annotation.AllowReplace: "true"})
		r.edit(`{name: same, region: ` + region + `}`)
		r.restart()
		a := r.reconcile(upToDate)
		equal(t, "origin, region, warned", []any{r.stored.Title.By, r.stored.Title.Scope["region"], len(events(a, status.PossibleLeak)) > 0}, []any{want, region, region == "south"})
	}
}

func TestAnObjectThatIsMissingTogetherWithItsRecord(t *testing.T) {
	for name, lose := range map[string]func(*resource){"with its status": (*resource).loseRecord, "with its annotations": (*resource).restore} {
		for config, w := range map[string]want{"first": creates, "second": asksIfGone} {
			t.Run(name+" under the "+config+" config", func(t *testing.T) {
				r := newResource(t, "bucket", `{name: logs}`)
				r.Login.Config = "first"
				r.create()
				r.logInTo("other")
				r.Login.Config = config
				lose(r)
				equal(t, "warned", len(events(r.reconcile(w), status.PossibleLeak)) > 0, w == creates)
				if w == asksIfGone {
					r.annotate(annotation.ConfirmAbsent, "true")
					r.reconcile(creates)
				}
			})
		}
	}
}

func TestAResourceThatIsBeingDeletedAdoptsNothing(t *testing.T) {
	adopting(t, "bucket", `{name: logs}`, cloud.Fields{"name": "logs"}).leavesItsObject()

	r := created(t, "server", `{name: web}`)
	r.annotate(annotation.ExternalName, r.put("", cloud.Fields{"name": "web"}).ID)
	r.delete()
	r.reconcile(blocked("may own another object"))
}

func TestARecordOfTheFirstReleaseGetsItsTitle(t *testing.T) {
	for by, arrange := range map[ownership.Origin]func() *resource{
		ownership.Created: func() *resource { return created(t, "bucket", `{name: logs}`) },
		ownership.Adopted: func() *resource { return adopting(t, "bucket", `{name: logs}`, cloud.Fields{"name": "logs"}) },
	} {
		r := arrange()
		r.reconcile(upToDate)
		key := r.stored.Title.Key
		r.stored.Title = ownership.Title{}
		r.restart()
		r.edit(`{name: renamed}`)
		a := r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "spec.forProvider.name"})
		equal(t, "origin, key, managing, claims", []any{r.stored.Title.By, r.stored.Title.Key, r.stored.Title.Managing, a.Acquisition != nil}, []any{by, key, true, false})
	}
}

func TestAnErrorInReadingARivalOwnsNothing(t *testing.T) {
	second := created(t, "bucket", `{name: logs}`).copied("second")
	second.cluster.err = errors.New("the API server is away")
	equal(t, "unowned", second.reconcile(blocked("away")).Unowned, true)
}

func TestADeletedResourceDoesNotTakeAnOldNameBack(t *testing.T) {
	r := created(t, "bucket", `{name: first}`)
	r.annotate(annotation.AllowReplace, "true")
	r.edit(`{name: second}`)
	r.reconcile(replaces)
	r.create()
	r.annotate(annotation.ExternalName, "first")
	r.edit(`{name: first}`)
	r.put("first", cloud.Fields{"name": "first"})
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "first")
}

func TestAnObjectThatTheFirstReleaseAdoptedInTheWrongRegionIsLetGo(t *testing.T) {
	r := newResource(t, "log", `{}`)
	r.putLog("north", "same")
	r.putLog("south", "same")
	r.annotate(annotation.ExternalName, "same")
	r.reconcile(upToDate)
	r.stored.Title = ownership.Title{}
	r.edit(`{region: south}`)
	r.restart()
	contains(t, events(r.reconcile(refusal("contradicts spec.forProvider.region")), status.Adopted)[0], "no longer managed")
	r.reconcile(upToDate)
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "north/same")
}

func TestWhatWasPublishedWhileTheRecordWasRefusedStays(t *testing.T) {
	r := newResource(t, "database", `{name: db}`)
	op := r.beginCreate()
	intent := r.stored
	testbed.Must(t, r.conclude(op, r.call(op), &status.Report{}))
	r.stored = intent
	r.restart()
	equal(t, "whether the connection Secret is cleared", r.reconcile(upToDate).Known.NewObject, false)
}

func TestANameThatHasTheDefaultRegionInItIsFoundInTheManifestsRegion(t *testing.T) {
	r := newResource(t, "log", `{region: south}`)
	r.putLog("north", "north-app")
	r.putLog("south", "north-app")
	r.annotate(annotation.ExternalName, "north-app")
	r.reconcile(upToDate)
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, "north/north-app")
}
