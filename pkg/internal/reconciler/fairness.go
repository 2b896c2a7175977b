package reconciler

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/background"
)

// maxEach bounds the workers of one ProviderConfig. More would only queue at the API server, and each holds memory.
const maxEach = 100

// workers returns how many one ProviderConfig may have, and how many the kind has.
func (k *Kind) workers() (each, all int) {
	each = min(k.host.MaxReconcileRate, maxEach)
	return each, each + min(3*each, maxEach)
}

// waiter is a resource that waits for a place.
type waiter struct {
	kind *Kind
	key  client.ObjectKey
}

func (s waiter) Wake() { s.kind.Wake(s.key) }

// ConfigOf names a resource's ProviderConfig.
func ConfigOf(mg resource.Managed) string {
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
	each, all := k.workers()
	limiter := background.NewLimiter(all, func(held, free int) bool { return held < min(each, free) })
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		release := limiter.Take(waiter{k, request.NamespacedName}, ConfigOf(k.Peek(ctx, request.NamespacedName)))
		if release == nil {
			return reconcile.Result{}, nil
		}
		defer release()
		return next.Reconcile(ctx, request)
	})
}
