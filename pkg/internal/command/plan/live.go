package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/store"
)

// addPruned adds the live resources that match the selector and are not in the files.
func (p *planner) addPruned(ctx context.Context) {
	if p.Prune == nil {
		return
	} else if len(p.result.Errors) > 0 {
		p.warn("Nothing is shown as pruned, since some of the manifests could not be read.")
		return
	}
	namespaces := map[string]bool{p.Namespace: true}
	for _, it := range p.items {
		namespaces[it.Key.Namespace] = true
	}
	delete(namespaces, "")
	var mu sync.Mutex
	var found []*unstructured.Unstructured
	readonly.Each(ctx, p.Provider, slices.Collect(maps.Values(p.Kinds)), func(_ context.Context, kind *readonly.Kind) {
		within := []string{""}
		if kind.Namespaced && !p.PruneEverywhere {
			within = slices.Collect(maps.Keys(namespaces))
		}
		for _, namespace := range within {
			live, err := p.Cluster.List(kind.GroupKind(), namespace)
			mu.Lock()
			if found = slices.AppendSeq(found, maps.Values(live)); err != nil && !errors.Is(err, readonly.ErrNotInstalled) {
				p.result.Errors = append(p.result.Errors, Error{Resource: "--prune", Message: err.Error()})
			}
			mu.Unlock()
		}
	})
	found = slices.DeleteFunc(found, func(live *unstructured.Unstructured) bool {
		return p.byName[readonly.NameOf(live)] != nil || !p.Prune.Matches(labels.Set(live.GetLabels()))
	})
	slices.SortFunc(found, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(readonly.NameOf(a).String(), readonly.NameOf(b).String()), cmp.Compare(a.GetAPIVersion(), b.GetAPIVersion()))
	})
	for _, live := range found {
		if it := p.addLive(live, pruned); it.object != nil && it.object.GetDeletionTimestamp() == nil {
			// Long enough ago that it waits for no other deletion of the same command.
			it.object.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(-time.Hour)})
			it.object.SetGeneration(live.GetGeneration() + 1)
		}
	}
}

// addBystanders adds the live resources that refer to an item, directly or through others.
func (p *planner) addBystanders(ctx context.Context) {
	unread := map[string]bool{}
	for i := 0; i < len(p.items); i++ { //nolint:intrange // The items grow meanwhile.
		referrers, err := p.Records.Slot(p.items[i].Kind, p.items[i].Key).Referrers(ctx)
		for _, referrer := range slices.Sorted(maps.Keys(referrers)) {
			var name readonly.Name
			if name.Kind, name.Key = store.ResourceOf(referrer); p.byName[name] != nil || p.Kinds[name.Kind] == nil {
				continue
			}
			live, readErr := p.Cluster.Get(name)
			if err = cmp.Or(err, readErr); live != nil {
				p.addLive(live, bystander)
			}
		}
		if err != nil && !unread[err.Error()] {
			unread[err.Error()] = true
			p.warn("Some resources that refer to %s are not planned: %v", p.items[i], err)
		}
	}
}

func (p *planner) addLive(live *unstructured.Unstructured, r role) *item {
	it := &item{Name: readonly.NameOf(live), role: r, live: live}
	it.kind = p.Kinds[it.Kind]
	var err error
	if it.object, err = p.Managed(it.kind, live); err != nil {
		it.fail(err)
	}
	p.add(it)
	return it
}
