package reconciler

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/status"
)

// seeFinalizers shows the watch a change of the bucket's finalizers.
func (r *rig) seeFinalizers(before, after []string) {
	e := event.UpdateEvent{ObjectOld: r.stored(), ObjectNew: r.stored()}
	e.ObjectOld.SetFinalizers(before)
	e.ObjectNew.SetFinalizers(after)
	r.filter(func(client.ObjectKey) {}).Update(e)
}

var ours = []string{managed.FinalizerName}

// vanish removes the bucket just after it got the finalizer. Each change may alter what the watch sees.
func (r *rig) vanish(changes ...func(*event.DeleteEvent)) {
	r.t.Helper()
	r.seeFinalizers(nil, ours)
	e := event.DeleteEvent{Object: r.stored()}
	for _, change := range changes {
		change(&e)
	}
	r.deleteByForce()
	r.filter(func(client.ObjectKey) {}).Delete(e)
}

// subject runs a pass, and returns the UID that it worked on.
func (r *rig) subject(s step) types.UID {
	r.t.Helper()
	if p, _ := r.run(s); p.Visit.Stored != nil {
		return p.Visit.Stored.GetUID()
	}
	return ""
}

func (r *rig) warnedOfALeak(why string) bool {
	return slices.ContainsFunc(r.events.take(), func(e string) bool {
		return strings.HasPrefix(e, "first Warning PossibleLeak") && strings.Contains(e, why)
	})
}

func TestAVanishedResourceIsDeletedAfterItsCreateAndBeforeItsNamesake(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.pass(c.attempt(Create, "a"))
		r.vanish(func(e *event.DeleteEvent) { meta.AddFinalizer(e.Object, "example.org/another") })
		r.create("namesake")
		version := r.stored().ResourceVersion
		time.Sleep(2 * longestFailure)
		equal(t, "the subject during the create", r.subject(c.attempt(Delete, "b")), "first")
		equal(t, "operations during the create", c.started, 1)

		c.end(nil)
		p, _ := r.run(c.attempt(Delete, "b"))
		equal(t, "deleting", p.Deleting(), true)
		equal(t, "the generation", p.Object.GetGeneration(), 2)
		c.end(nil)
		r.wakes.take()
		r.calls, r.observation.ResourceExists = nil, false
		r.pass(nothing)
		equal(t, "calls", r.calls, []string{"LetGo"})
		equal(t, "wakes", r.wakes.take(), []string{"team/b"})
		equal(t, "the namesake's version", r.stored().ResourceVersion, version)
		r.observation.ResourceExists = true
		equal(t, "the next subject", r.subject(nothing), "namesake")
	})
}

func TestAVanishedOrphanIsLetGoOnceItsCreateHasEnded(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.allow(xpv2.ManagementActionObserve, xpv2.ManagementActionCreate)
		r.pass(c.attempt(Create, "a"))
		r.vanish()
		r.calls = nil
		for range 2 {
			r.pass(nothing)
			time.Sleep(2 * longestFailure)
		}
		equal(t, "calls during the create", r.calls, nil)
		c.end(nil)
		r.pass(nothing)
		equal(t, "calls", r.calls, []string{"LetGo"})
		equal(t, "the next subject", r.subject(nothing), "")
		equal(t, "the memory", r.Recall(bucketKey), nil)
	})
}

func TestOtherDeparturesAreLeftAlone(t *testing.T) {
	for name, depart := range map[string]func(*rig){
		"a person ended the deletion": func(r *rig) {
			r.vanish(func(e *event.DeleteEvent) { e.Object.SetDeletionTimestamp(new(metav1.Now())) })
		},
		"a person removed the finalizer first": func(r *rig) { r.vanish(func(e *event.DeleteEvent) { e.Object.SetFinalizers(nil) }) },
		"and we put it back too late": func(r *rig) {
			r.seeFinalizers(ours, nil)
			r.vanish()
		},
		"the watch missed the end":    func(r *rig) { r.vanish(func(e *event.DeleteEvent) { e.DeleteStateUnknown = true }) },
		"no DELETE lasts for so long": func(r *rig) { r.vanish(func(*event.DeleteEvent) { time.Sleep(longestDelete + time.Second) }) },
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				depart(r)
				equal(t, "the subject", r.subject(nothing), "")
			})
		})
	}
}

func TestAResourceThatStillExistsIsNotDeleted(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.seeFinalizers(nil, ours)
		r.departures.deleted(r.stored(), false)
		p, _ := r.run(nothing)
		equal(t, "deleting", p.Deleting(), false)
	})
}

// past answers a list of an earlier moment.
type past struct {
	client.Reader
	items int
	err   error
}

func (p past) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	list.(*metav1.PartialObjectMetadataList).Items = make([]metav1.PartialObjectMetadata, p.items)
	return p.err
}

func (r *rig) inShard(then past) {
	then.Reader = r.api
	r.host.Shard, r.host.Manager = "side=left", idleManager{r.host.Manager, then}
}

func TestAShardFinishesOnlyWhatWasGoneAtTheEvent(t *testing.T) {
	for name, tc := range map[string]struct {
		then    past
		subject types.UID
	}{
		"gone":            {past{}, "first"},
		"moved":           {past{items: 1}, ""},
		"no longer known": {past{err: kerrors.NewResourceExpired("compacted")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				r.vanish()
				r.inShard(past{err: errRefused})
				_, _, err := r.Run(t.Context(), reconcile.Request{NamespacedName: bucketKey}, nil)
				equal(t, "a failed look is tried again", err != nil, true)
				r.inShard(tc.then)
				equal(t, "the subject", r.subject(nothing), tc.subject)
			})
		})
	}
}

func TestGivingUpOnAVanishedResource(t *testing.T) {
	for name, tc := range map[string]struct {
		why string
		run func(*rig)
	}{
		"it needs a person": {"say so", func(r *rig) {
			r.vanish()
			r.pass(failWith(status.NeedsPerson("say so")))
		}},
		"it is paused": {"ReconcilePaused", func(r *rig) {
			r.edit(func(b *bucket) { b.Annotations = map[string]string{meta.AnnotationKeyReconciliationPaused: "true"} })
			r.vanish()
			r.pass(nothing)
		}},
		"it keeps failing": {"refused", func(r *rig) {
			r.vanish()
			r.failFor(longestFailure)
		}},
		"it fails while a namesake waits": {"refused", func(r *rig) {
			r.vanish()
			r.create("namesake")
			r.failFor(r.host.SettlingPeriod)
		}},
		"a namesake had a pass before the event": {"another resource", func(r *rig) {
			r.seeFinalizers(nil, ours)
			last := r.stored()
			r.remake()
			r.pass(nothing)
			r.departures.deleted(last, false)
			equal(r.t, "the subject", r.subject(nothing), "namesake")
		}},
		"another shard has a namesake": {"another resource", func(r *rig) {
			r.inShard(past{})
			r.vanish()
			r.create("namesake")
			r.pass(nothing)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				var untracked []types.UID
				r.host.SettlingPeriod = time.Minute
				r.usage.ProviderConfigUsageCleaner = resource.ProviderConfigUsageCleanerFns{UntrackFn: func(_ context.Context, mg resource.Managed) error {
					untracked = append(untracked, mg.GetUID())
					return nil
				}}
				tc.run(r)
				equal(t, "the warning", r.warnedOfALeak(tc.why), true)
				equal(t, "released usages", untracked, []types.UID{"first"})
				equal(t, "the next subject", r.subject(nothing), r.stored().UID)
				equal(t, "it was let go", slices.Contains(r.calls, "LetGo"), false)
			})
		})
	}
}

// failFor fails passes until just after the patience has run out.
func (r *rig) failFor(patience time.Duration) {
	r.t.Helper()
	for _, wait := range []time.Duration{0, patience, time.Second} {
		time.Sleep(wait)
		equal(r.t, "the subject", r.subject(failWith(errRefused)), "first")
	}
}
