package reconciler

import (
	"errors"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestPublishedNeedsNoUpdatePolicyAndComesBeforeUpdate(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.observation.ResourceUpToDate = false
		r.pass(nothing)
		equal(t, "calls with every policy", r.calls, []string{"Published", "Update"})

		r.calls = nil
		r.allow(xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionDelete)
		p, _ := r.run(nothing)
		equal(t, "calls without Update", r.calls, []string{"Published"})
		equal(t, "the pass may create and update", []bool{p.Policy.ShouldCreate(), p.Policy.ShouldUpdate()}, []bool{true, false})
	})
}

func TestAPausedResourceGetsNoClient(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.edit(func(b *bucket) { b.Annotations = map[string]string{meta.AnnotationKeyReconciliationPaused: "true"} })
		equal(t, "the wait", r.pass(failWith(errRefused)), 0)
		equal(t, "the reason", r.stored().GetCondition(xpv2.TypeSynced).Reason, xpv2.ReasonReconcilePaused)
		equal(t, "the client's memory", r.Recall(bucketKey), nil)
	})
}

func TestOnlyHoldAddsTheFinalizerAndTracksTheUsage(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.edit(func(b *bucket) { b.Finalizers = nil })
		r.pass(func(p *Pass) error { return p.TrackUsage(t.Context()) })
		equal(t, "finalizers and usages before", []int{len(r.stored().Finalizers), r.tracked}, []int{0, 0})
		r.pass(func(p *Pass) error { return p.Hold(kube.WithVisit(t.Context(), &p.Visit)) })
		equal(t, "finalizers", r.stored().Finalizers, []string{managed.FinalizerName})
		equal(t, "usages", r.tracked, 1)
	})
}

// A namespace that is being deleted takes no new usage.
func TestAForbiddenUsageHoldsUpAllButADeletion(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		fails := func(answer error) (failed bool) {
			r.trackErr = answer
			r.pass(func(p *Pass) error {
				failed = errors.Is(p.TrackUsage(t.Context()), answer)
				return nil
			})
			return failed
		}
		forbidden := kerrors.NewForbidden(corev1.Resource("usages"), "b", errRefused)
		equal(t, "it fails before the deletion", fails(forbidden), true)
		r.delete()
		equal(t, "it fails in the deletion", fails(forbidden), false)
		equal(t, "another error fails in the deletion", fails(errRefused), true)
	})
}

func TestNothingIsLetGoWhileAnOperationRuns(t *testing.T) {
	for name, policy := range map[string]xpv2.ManagementAction{"deleted": xpv2.ManagementActionDelete, "orphaned": xpv2.ManagementActionCreate} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c, slot := newCall(t), r.slot()
				must(t, errors.Join(slot.Save(t.Context(), record.Record{}), slot.Claim(t.Context(), "key", poll)))
				left := func() []bool {
					claimed, err := slot.Holds(t.Context(), "key")
					must(t, err)
					return []bool{r.stored().UID != "", !slot.MayHaveChanged(t.Context()), claimed}
				}
				r.pass(c.attempt(Create, "a"))
				r.allow(xpv2.ManagementActionObserve, policy)
				r.delete()
				r.observation.ResourceExists = false
				r.pass(nothing)
				equal(t, "the resource, its record and its claim are there", left(), []bool{true, true, true})

				c.end(nil)
				p, _ := r.run(nothing)
				equal(t, "the pass that lets go is idle", p.Idle, false)
				equal(t, "they are there after the operation", left(), []bool{false, false, false})
				r.pass(nothing)
				equal(t, "the client's memory", r.Recall(bucketKey), nil)
			})
		})
	}
}

func TestAResourceThatIsGoneIsRememberedUntilItsOperationEnds(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.pass(c.attempt(Create, "a"))
		r.deleteByForce()
		r.pass(nothing)
		equal(t, "the memory while it runs", r.Recall(bucketKey), new(1))
		c.end(nil)
		r.pass(nothing)
		equal(t, "the memory afterwards", r.Recall(bucketKey), nil)
	})
}

func TestARecordThatIsSetAsideIsNamedInAnEvent(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		slot := r.slot()
		setAside := func(p *Pass) error {
			p.Report.Note(status.Problem{Err: p.SetRecordAside(t.Context(), slot, "is of no use"), Reported: true})
			return nil
		}
		r.pass(setAside)
		equal(t, "events when that fails", r.events.take(), nil)

		must(t, slot.Save(t.Context(), record.Record{}))
		r.pass(setAside)
		var secrets corev1.SecretList
		must(t, r.api.List(t.Context(), &secrets))
		equal(t, "events", r.events.take(), []string{
			"first Warning RecordSetAside: The record is of no use. It was moved to the Secret records/" + secrets.Items[0].Name + ".",
		})
	})
}
