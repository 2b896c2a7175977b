package engine_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

var guarded = cloud.Fault{Error: "it is not empty"}

// stuck returns a bucket whose delete has failed.
func stuck(t *testing.T) *resource {
	t.Helper()
	r := created(t, "bucket", `{name: logs, description: guarded}`)
	r.delete()
	r.failNext(cloud.Delete, guarded)
	r.reconcile(deletes.with("not empty"))
	return r
}

func TestAnEditAfterAFailedDeleteIsAppliedInPlace(t *testing.T) {
	for reason, c := range map[string]struct{ spec, summary string }{
		"an argument":                  {`{name: logs, description: free}`, "Update:\nspec.forProvider.description: \"guarded\" -> \"free\""},
		"but none that would replace":  {`{name: logs, description: free, zone: b}`, "Update:\nspec.forProvider.description: \"guarded\" -> \"free\""},
		"nor one whose target is gone": {`{name: logs, description: free, networkIdRef: {name: gone}}`, "Update:\nspec.forProvider.description: \"guarded\" -> \"free\""},
	} {
		t.Run(reason, func(t *testing.T) {
			r := stuck(t)
			r.referToNetwork(nil)
			r.annotate(annotation.AllowReplace, "true")
			r.edit(c.spec)
			equal(t, "the summary", r.reconcile(updates).Summary, c.summary)
			equal(t, "the description", r.only().Fields.String("description"), "free")
			r.reconcile(deletes)
		})
	}
}

func TestOtherwiseADeleteIsOnlyTriedAgain(t *testing.T) {
	for reason, c := range map[string]struct {
		change  func(*resource)
		problem string
	}{
		"drift is no edit": {change: func(r *resource) { r.cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 9}) }},
		"the policies allow no update": {change: func(r *resource) {
			r.Policies.Update = false
			r.edit(`{name: logs, description: free}`)
		}},
		"the edit would only replace": {change: func(r *resource) { r.edit(`{name: logs, description: guarded, zone: b}`) }},
		"the spec is invalid":         {func(r *resource) { r.edit(`{name: logs, size: 5000}`) }, "the delete is tried again without the changes to the spec: invalid arguments"},
	} {
		t.Run(reason, func(t *testing.T) {
			r := stuck(t)
			c.change(r)
			r.reconcile(deletes.with(c.problem))
		})
	}
}

func TestTheFirstDeleteAppliesNothing(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.edit(`{name: logs, size: 2}`)
	r.delete()
	r.reconcile(deletes)
}

func TestAFailedDeleteAppliesNoPlanThatATakeoverHolds(t *testing.T) {
	r := takenOver(t, `{name: logs}`)
	r.reconcile(holdsTakeover)
	r.delete()
	for range 2 {
		r.failNext(cloud.Delete, guarded)
		r.reconcile(deletes.with("not empty"))
	}
	r.edit(`{name: logs, size: 8}`)
	r.reconcile(updates)
}

func TestAFailedUpdateDoesNotKeepTheDeleteFromBeingTried(t *testing.T) {
	r := stuck(t)
	r.edit(`{name: logs, description: free}`)
	r.failNext(cloud.Update, cloud.Fault{Error: "it is being deleted"})
	r.reconcile(updates.with("being deleted"))
	r.reconcile(deletes)
}

func TestAnEditUnblocksTheDeleteOfAReplacement(t *testing.T) {
	r := created(t, "bucket", `{name: logs, description: guarded}`)
	r.annotate(annotation.AllowReplace, "true")
	r.edit(`{name: logs, description: guarded, zone: b}`)
	r.failNext(cloud.Delete, guarded)
	r.reconcile(replaces.with("not empty"))
	r.edit(`{name: logs, description: free, zone: b}`)
	r.reconcile(updates)
	r.reconcile(replaces)
	r.create()
}

func TestADeleteWaitsForTheReferrersThatAreBeingDeleted(t *testing.T) {
	const long = time.Hour
	paused := blocked(waits.problem)
	for reason, c := range map[string]struct {
		referrer engine.Referrer
		// since is the time since this resource was deleted, and quiet since any was.
		since, quiet time.Duration
		want         want
	}{
		"one that is being deleted":           {engine.Referrer{Deleting: true}, long, long, want{pending: status.WaitingForReferrers, problem: waits.problem}},
		"not one in a cycle":                  {engine.Referrer{Deleting: true, InCycle: true}, 0, 0, deletes},
		"not one that stays":                  {engine.Referrer{}, 5 * time.Second, 5 * time.Second, deletes},
		"unless its turn may be next":         {engine.Referrer{}, 0, 0, paused},
		"or the command is still deleting":    {engine.Referrer{}, 30 * time.Second, 0, paused},
		"but other deletions hold it no more": {engine.Referrer{}, time.Minute, 0, deletes},
	} {
		t.Run(reason, func(t *testing.T) {
			r := created(t, "network", `{name: main}`)
			c.referrer.Resource = "Server/team/web"
			r.cluster.referrers, r.LastDeletion = []engine.Referrer{c.referrer}, time.Now().Add(-c.quiet)
			r.object.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(-c.since)})
			if a := r.reconcile(c.want); a.Pending != "" {
				equal(t, "the summary", a.Summary, `Delete "`+r.only().ID+`", once these are gone, which refer to it: Server/team/web.`)
			}
		})
	}
}

func TestARefusalOfTheArgumentsHoldsNoDeletionUp(t *testing.T) {
	for message, w := range map[string]want{
		"ValidationException: the name is too long": letsGo,
		"internal error": {problem: "Looking for its object", question: asksAboutCreate.question},
	} {
		r := newResource(t, "bucket", `{name: logs}`)
		r.kind.Timing.SettlingPeriod = time.Hour
		r.failNext(cloud.Create, cloud.Fault{Error: message})
		r.reconcile(creates.with(message))
		r.delete()
		r.reconcile(w)
	}
}
