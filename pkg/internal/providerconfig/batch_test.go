package providerconfig

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type lastDelay struct {
	queue
	delay time.Duration
}

func (q *lastDelay) AddAfter(_ reconcile.Request, delay time.Duration) { q.delay = delay }

func TestManyUsagesAreCountedLessOften(t *testing.T) {
	b, q, usage := &batched{EventHandler: &handler.EnqueueRequestForObject{}}, &lastDelay{}, &metav1.PartialObjectMetadata{}
	for _, step := range []struct {
		created, deleted int
		want             time.Duration
	}{
		{500, 0, 2 * time.Second}, {9500, 0, 30 * time.Second}, {40_000, 0, time.Minute}, {0, 45_001, 2 * time.Second}, {1, 0, 15 * time.Second},
	} {
		for range step.created {
			b.Create(t.Context(), event.CreateEvent{Object: usage}, q)
		}
		for range step.deleted {
			b.Delete(t.Context(), event.DeleteEvent{Object: usage}, q)
		}
		if q.delay != step.want {
			t.Errorf("after %d more and %d fewer: got %v, want %v", step.created, step.deleted, q.delay, step.want)
		}
	}
}

func TestACountDoesNotAskForTheNext(t *testing.T) {
	before := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1", Generation: 1}}
	for name, c := range map[string]struct {
		now  metav1.ObjectMeta
		want bool
	}{
		"the status":  {metav1.ObjectMeta{ResourceVersion: "2", Generation: 1}, false},
		"a resync":    {before.ObjectMeta, true},
		"a deletion":  {metav1.ObjectMeta{ResourceVersion: "2", Generation: 2}, true},
		"a finalizer": {metav1.ObjectMeta{ResourceVersion: "2", Generation: 1, Finalizers: []string{"f"}}, true},
		"a namesake":  {metav1.ObjectMeta{ResourceVersion: "2", Generation: 1, UID: "other"}, true},
	} {
		if got := asksForCount(event.UpdateEvent{ObjectOld: before, ObjectNew: &metav1.PartialObjectMetadata{ObjectMeta: c.now}}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
