package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/store"
)

// world is when a forecast takes place.
type world int

const (
	// current is without the manifests.
	current world = iota
	applied
	// eventually is when all that is held has been allowed too.
	eventually
)

// inputs gives the engine what a resource would read in one world.
type inputs struct {
	*planner
	item   *item
	world  world
	object resource.Managed
	slot   *store.Slot

	// heldBy is the first target whose value was one that it does not have until something is allowed.
	heldBy *item
	notes  []string
}

func (in *inputs) view() *readonly.View {
	if in.world == current {
		return in.before
	}
	return in.after
}

func (in *inputs) foreseen(target reference.Target) *reference.Outputs {
	it := in.byName[readonly.Name(target)]
	switch {
	case in.world == current:
		return nil
	case in.awaited[readonly.Name(target)] || (it != nil && !it.planned && it.live == nil):
		return forecast.Unknown()
	case it == nil:
		return nil
	case in.world == applied:
		return it.now
	case it.now != it.eventually:
		in.heldBy = cmp.Or(in.heldBy, it)
	}
	if it.change.Action == forecast.Replace && it.eventually != nil && it.eventually.Name != (codec.Unknown{}) && in.item.live != nil {
		note := fmt.Sprintf("%s is replaced under the same name. If this external resource goes with the old one, it is created again.", it)
		if !slices.Contains(in.notes, note) {
			in.notes = append(in.notes, note)
		}
	}
	return it.eventually
}

func (in *inputs) Secret(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	key := in.item.secret(namespace, name)
	entries, err := kube.Secrets(ctx, in.view(), in.item.Key.Namespace)(namespace, name)
	stored, findErr := in.view().Find(key)
	isMissing, publisher := stored == nil && findErr == nil, in.publishers[key]
	switch {
	case in.world == current:
		return entries, err
	case isMissing && in.awaited[key]:
		return nil, codec.ErrUnknown
	case publisher == nil || publisher == in.item || (err != nil && !isMissing):
		return entries, err
	}
	f := publisher.forecast
	published, isHeld := f.NextConnection, publisher.change.Held != "" || len(f.Errors) > 0
	switch {
	case !isMissing && (!publisher.planned || publisher.object == nil || len(f.Errors) > 0):
		return entries, nil
	case isHeld && in.world == applied:
		if published = f.Connection; published == nil {
			return entries, err
		}
	case isHeld && (f.Republishes() || published == nil):
		in.heldBy = cmp.Or(in.heldBy, publisher)
	}
	if published == nil {
		return nil, codec.ErrUnknown
	}
	// A value that the cloud does not give again stays in the Secret.
	published = maps.Clone(published)
	for name, value := range entries {
		if len(published[name]) == 0 {
			published[name] = value
		}
	}
	return published, nil
}

func (in *inputs) References(ctx context.Context, needReady bool) (func(codec.Reference) ([]any, error), func(bool)) {
	r := reference.Resolver{Targets: in.view().Targets(), RootGroup: in.Table.RootGroup, Extractors: in.Config.Inherited, From: in.object, NeedReady: needReady, Foreseen: in.foreseen}
	return func(ref codec.Reference) ([]any, error) { return r.Resolve(ctx, ref) }, func(bool) {}
}

// Used matters only to what is stored.
func (in *inputs) Used() map[string][]string { return nil }

// Referrers only delay a delete.
func (in *inputs) Referrers(context.Context) ([]engine.Referrer, error) { return nil, nil }

func (in *inputs) Connection(ctx context.Context) (map[string][]byte, error) {
	var secret corev1.Secret
	key, published := reconciler.ConnectionKey(in.object)
	if !published {
		return nil, nil
	} else if err := in.view().Get(ctx, key, &secret); err != nil || !reconciler.MayTake(&secret, in.object, in.item.Kind) {
		return nil, client.IgnoreNotFound(err)
	}
	return secret.Data, nil
}

func (in *inputs) HoldsClaim(ctx context.Context, key string) (bool, error) {
	return in.slot.Holds(ctx, key)
}

// Holders leaves out those that the same manifests make hand their object over.
func (in *inputs) Holders(ctx context.Context, key string) ([]ownership.Holder, error) {
	holders, err := in.slot.Holders(ctx, key)
	return slices.DeleteFunc(holders, func(holder ownership.Holder) bool {
		it := in.byName[nameOf(holder)]
		if in.world == current || it == nil || it.object == nil {
			return false
		}
		policy := reconciler.PolicyOf(it.object, true)
		return !policy.IsPaused() && !policy.ShouldDelete() && (it.role == pruned || !policy.ShouldUpdate())
	}), err
}

func (in *inputs) LiveUID(_ context.Context, holder ownership.Holder) (types.UID, error) {
	if in.Kinds[nameOf(holder).Kind] == nil {
		// It is another provider's, so its record has to do.
		return holder.UID, nil
	}
	switch live, err := in.Cluster.Get(nameOf(holder)); {
	case live != nil:
		return live.GetUID(), nil
	case err == nil || errors.Is(err, readonly.ErrNotInstalled):
		return "", nil
	default:
		return "", fmt.Errorf("reading %s, which manages the same external resource: %w", holder.Resource, err)
	}
}

func nameOf(holder ownership.Holder) (name readonly.Name) {
	name.Kind, name.Key = store.ResourceOf(holder.Resource)
	return name
}
