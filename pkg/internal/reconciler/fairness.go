package reconciler

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/kube"
)

// workers is how many a kind has, when one ProviderConfig may have each. Spare ones cost memory, so they are bounded.
func workers(each int) int { return each + min(3*each, 30) }

// sleeper is a resource that waits for a place.
type sleeper struct {
	kind *Kind
	key  client.ObjectKey
}

func (s sleeper) Wake() { s.kind.Wake(s.key) }

// configLane names a resource's ProviderConfig.
func configLane(mg resource.Managed) string {
	switch mg := mg.(type) {
	case resource.LegacyManaged:
		if ref := mg.GetProviderConfigReference(); ref != nil {
			return ref.Name
		}
	case resource.ModernManaged:
		if ref := mg.GetProviderConfigReference(); ref != nil && ref.Kind == "ProviderConfig" {
			return mg.GetNamespace() + "/" + ref.Name
		} else if ref != nil {
			return "/" + ref.Name
		}
	}
	return ""
}

// fairly keeps the resources of a slow ProviderConfig from taking all the workers of
// their kind. Those that find no room leave the queue until there is some.
func (k *Kind) fairly(next reconcile.Reconciler) reconcile.Reconciler {
	each := k.host.Options.MaxConcurrentReconciles
	places := background.NewPlaces(workers(each), func(held, free int) bool { return held < min(each, free) })
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		mg := kube.Copy(k.blank)
		_ = k.host.Manager.GetCache().Get(ctx, request.NamespacedName, mg, client.UnsafeDisableDeepCopy) // One that is gone has no config.
		release := places.Take(sleeper{k, request.NamespacedName}, configLane(mg))
		if release == nil {
			return reconcile.Result{}, nil
		}
		defer release()
		return next.Reconcile(ctx, request)
	})
}

// Reserve takes the place of an operation, as background.Runner does. If it returns nil, the resource is woken later.
func (k *Kind) Reserve(mg resource.Managed) (release func()) {
	return k.host.Operations.Reserve(sleeper{k, client.ObjectKeyFromObject(mg)}, k.GVK.String()+" "+configLane(mg))
}
