package reference

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Target is one object or, with no name, all of a kind in a namespace.
type Target struct {
	Kind schema.GroupKind
	Key  client.ObjectKey
}

// Watchers wakes the resources that refer to an object when it changes, so that
// they need not wait for their next poll. The zero value is ready for use.
type Watchers struct {
	mu       sync.Mutex
	byTarget map[Target]map[Target]func()
	targets  map[Target][]Target
}

// Watch replaces the targets of a resource, and reports whether they were watched already. With none, it forgets the resource.
func (w *Watchers) Watch(from Target, targets []Target, wake func()) (already bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Equal(w.targets[from], targets) {
		return true
	}
	for _, old := range w.targets[from] {
		if delete(w.byTarget[old], from); len(w.byTarget[old]) == 0 {
			delete(w.byTarget, old)
		}
	}
	if delete(w.targets, from); len(targets) == 0 {
		return false
	}
	if w.targets == nil {
		w.targets, w.byTarget = map[Target][]Target{}, map[Target]map[Target]func(){}
	}
	w.targets[from] = targets
	for _, target := range targets {
		if w.byTarget[target] == nil {
			w.byTarget[target] = map[Target]func(){}
		}
		w.byTarget[target][from] = wake
	}
	return false
}

// Changed wakes the resources that refer to an object, or select among its kind.
func (w *Watchers) Changed(object Target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, target := range []Target{object, {Kind: object.Kind, Key: client.ObjectKey{Namespace: object.Key.Namespace}}} {
		for _, wake := range w.byTarget[target] {
			wake()
		}
	}
}
