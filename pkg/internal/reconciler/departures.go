package reconciler

import (
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

// longestDelete is twice the API server's default limit on a request.
const longestDelete = 2 * time.Minute

// departures finds the resources that vanish, in the events of a kind. The API server goes by the
// finalizers that it saw when a DELETE began, so it removes a resource that has got ours since.
type departures struct {
	// heldSince has the time at which each resource got the finalizer. It is zero once someone has taken that off.
	heldSince sync.Map
	vanished  sync.Map // of *vanished, by client.ObjectKey
}

func isHeld(object client.Object) bool { return meta.FinalizerExists(object, managed.FinalizerName) }

func (d *departures) updated(before, after client.Object) {
	switch key := client.ObjectKeyFromObject(after); {
	case before.GetUID() != after.GetUID():
		d.heldSince.Delete(key)
	case !isHeld(before) && isHeld(after):
		d.heldSince.LoadOrStore(key, time.Now())
	case isHeld(before) && !isHeld(after):
		d.heldSince.Store(key, time.Time{})
	}
}

// deleted takes a resource's last stored version. If a person ended its deletion, that still has the finalizer, but also the timestamp.
func (d *departures) deleted(last client.Object, mayBeStale bool) {
	key := client.ObjectKeyFromObject(last)
	entry, _ := d.heldSince.LoadAndDelete(key)
	since, _ := entry.(time.Time)
	mg, isManaged := last.(resource.Managed)
	if !isManaged || mayBeStale || !isHeld(last) || meta.WasDeleted(last) || time.Since(since) > longestDelete {
		return
	}
	// This is what a deletion makes of it, once the other finalizers are done.
	mg = kube.Copy(mg)
	mg.SetDeletionTimestamp(new(metav1.Now()))
	mg.SetGeneration(mg.GetGeneration() + 1)
	mg.SetFinalizers([]string{managed.FinalizerName})
	d.vanished.Store(key, &vanished{key: key, object: mg})
}

func (d *departures) find(key client.ObjectKey) *vanished {
	entry, _ := d.vanished.Load(key)
	v, _ := entry.(*vanished)
	return v
}

func (d *departures) forget(v *vanished) { d.vanished.CompareAndDelete(v.key, v) }
