package controller

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/kube"
)

// workersPerConfig is how many ProviderConfigs' worth of workers a kind has.
const workersPerConfig = 4

// sleeper is a resource that waits for a place.
type sleeper struct {
	*controller
	key client.ObjectKey
}

func (s sleeper) Wake() { s.wake(s.key) }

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
func (c *controller) fairly(blank resource.Managed, next reconcile.Reconciler) reconcile.Reconciler {
	each := c.Options.MaxConcurrentReconciles
	places := background.NewPlaces(workersPerConfig*each, func(held, free int) bool { return held < min(each, free) })
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		mg := kube.Copy(blank)
		_ = c.Manager.GetCache().Get(ctx, request.NamespacedName, mg, client.UnsafeDisableDeepCopy) // One that is gone has no config.
		release := places.Take(sleeper{c, request.NamespacedName}, configLane(mg))
		if release == nil {
			return reconcile.Result{}, nil
		}
		defer release()
		return next.Reconcile(ctx, request)
	})
}
