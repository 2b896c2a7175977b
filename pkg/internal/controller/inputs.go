package controller

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/store"
)

// inputs reads from the cluster what the engine asks for.
type inputs struct {
	controller *controller
	keeper     keeper
	// watched is set when no change to the target of a reference can have gone unheard.
	watched bool
	used    map[string][]string
}

func (in *inputs) Secret(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	p := in.keeper.pass
	return kube.Secrets(ctx, p.Kind.Client, p.Object.GetNamespace())(namespace, name)
}

func (in *inputs) References(ctx context.Context, needReady bool) (func(codec.Reference) ([]any, error), func(bool)) {
	c, key := in.controller, in.keeper.pass.Key
	r := reference.Resolver{Targets: c.Targets, RootGroup: c.RootGroup, Extractors: c.Config.Inherited, From: in.keeper.pass.Object, NeedReady: needReady, Restoring: in.keeper.marks().Restoring()}
	return func(ref codec.Reference) ([]any, error) { return r.Resolve(ctx, ref) }, func(valid bool) {
		in.watched = c.watchers.Watch(c.target(key), r.Read, func() { c.targetChanged(key) }) &&
			!slices.ContainsFunc(r.Read, func(t reference.Target) bool { return !c.Targets.Watched(t.Kind) })
		in.used = make(map[string][]string, len(r.Used))
		for target, values := range r.Used {
			in.used[store.NameOf(target.Kind, target.Key)] = values
		}
		if valid {
			r.KeepChoices()
		}
	}
}

func (in *inputs) Used() map[string][]string { return in.used }

func (in *inputs) Connection(ctx context.Context) (map[string][]byte, error) {
	secret, err := in.keeper.pass.Connection(ctx)
	return secret.Data, err
}

func (in *inputs) HoldsClaim(ctx context.Context, key string) (bool, error) {
	return in.keeper.ledger.slot.Holds(ctx, key)
}

func (in *inputs) Holders(ctx context.Context, key string) ([]ownership.Holder, error) {
	return in.keeper.ledger.slot.Holders(ctx, key)
}

func (in *inputs) LiveUID(ctx context.Context, holder ownership.Holder) (types.UID, error) {
	if kind, _ := store.ResourceOf(holder.Resource); len(in.controller.Manager.GetScheme().VersionsForGroupKind(kind)) == 0 {
		// Another provider of the same Terraform provider shares the record namespace. Its record has to do.
		return holder.UID, nil
	}
	live, err := in.controller.readPastCache(ctx, holder.Resource)
	if err != nil {
		return "", fmt.Errorf("reading %s, which manages the same external resource: %w", holder.Resource, err)
	}
	return live.GetUID(), nil
}
