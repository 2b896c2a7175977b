package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/store"
)

// latest keeps the latest of the times that it is given.
type latest struct {
	mu   sync.Mutex
	time time.Time
}

func (l *latest) with(t time.Time) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t.After(l.time) {
		l.time = t
	}
	return l.time
}

// Referrers also has the resource woken when one of them changes.
func (in *inputs) Referrers(ctx context.Context) (referrers []engine.Referrer, _ error) {
	c, key := in.controller, in.keeper.pass.Key
	uses, err := in.keeper.ledger.slot.Referrers(ctx)
	if err != nil || len(uses) == 0 {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(uses))
	awaited := make([]reference.Target, len(names))
	for i, name := range names {
		awaited[i].Kind, awaited[i].Key = store.ResourceOf(name)
	}
	c.waiters.Watch(c.target(key), awaited, func() { c.loop.Wake(key) })
	cycle, waits := map[string]bool{}, annotation.IsReplacing
	if in.keeper.pass.Deleting() {
		waits = func(live metav1.Object) bool { return live.GetDeletionTimestamp() != nil }
	}
	if err := c.addWaitingTargets(ctx, in.keeper.ledger.slot, waits, cycle); err != nil {
		return nil, err
	}
	for _, name := range names {
		if live, err := c.read(ctx, name); err != nil {
			return nil, err
		} else if live.GetUID() != "" {
			referrers = append(referrers, engine.Referrer{Resource: name, Values: uses[name], Deleting: live.GetDeletionTimestamp() != nil, InCycle: cycle[name]})
		}
	}
	return referrers, nil
}

// addWaitingTargets follows a record's references, and theirs, and notes whether each target waits for its referrers too. It goes on only from those.
func (c *controller) addWaitingTargets(ctx context.Context, from *store.Slot, waits func(metav1.Object) bool, waiting map[string]bool) error {
	uses, err := from.Uses(ctx)
	for name := range uses {
		if _, seen := waiting[name]; seen || err != nil {
			continue
		}
		var live client.Object
		if live, err = c.read(ctx, name); err == nil {
			if waiting[name] = waits(live); waiting[name] {
				err = c.addWaitingTargets(ctx, c.Records.Slot(store.ResourceOf(name)), waits, waiting)
			}
		}
	}
	return err
}

// read returns a resource that a record names, from the cache if that has all of its kind. It is blank if there is none.
func (c *controller) read(ctx context.Context, resource string) (live client.Object, err error) {
	kind, key := store.ResourceOf(resource)
	if served, isServed := c.served.Load(kind); isServed && c.Targets.Watched(kind) {
		return served.(*controller).loop.Peek(ctx, key), nil //nolint:forcetypeassert // Setup stores nothing else.
	}
	// Another provider's resource, of a kind that we may not read, is not ours to wait for.
	if live, err = c.readPastCache(ctx, resource); err != nil && !kerrors.IsForbidden(err) {
		return nil, fmt.Errorf("reading %s: %w", resource, err)
	}
	return live, nil
}

// readPastCache finds the resources of other shards, and of other members of a family, too.
func (c *controller) readPastCache(ctx context.Context, resource string) (client.Object, error) {
	kind, key := store.ResourceOf(resource)
	live := &metav1.PartialObjectMetadata{}
	mapping, err := c.Manager.GetRESTMapper().RESTMapping(kind)
	if err == nil {
		live.SetGroupVersionKind(mapping.GroupVersionKind)
		err = c.Manager.GetAPIReader().Get(ctx, key, live)
	}
	if meta.IsNoMatchError(err) {
		return live, nil
	}
	return live, client.IgnoreNotFound(err)
}
