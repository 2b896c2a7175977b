package providerconfig

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/planewright/planewright/pkg/kinds"
)

// Crossplane knows config kinds by these names.
const (
	configKind        = "ProviderConfig"
	clusterConfigKind = "ClusterProviderConfig"
	usageKind         = "ProviderConfigUsage"
)

// Kinds are a provider's three config kinds, each with its usage. One that the
// provider lacks has no version.
type Kinds struct{ Legacy, Namespaced, Cluster resource.ProviderConfigKinds }

// FindKinds looks the config kinds up in a scheme, because hand-written ones can have any version.
func FindKinds(scheme *runtime.Scheme, rootGroup string) Kinds {
	find := func(kind string, namespaced bool) schema.GroupVersionKind {
		found := schema.GroupKind{Group: kinds.APIGroup(rootGroup, "", namespaced), Kind: kind}
		if versions := scheme.VersionsForGroupKind(found); len(versions) > 0 {
			return versions[0].WithKind(kind)
		}
		return found.WithVersion("")
	}
	of := func(kind string, namespaced bool) resource.ProviderConfigKinds {
		return resource.ProviderConfigKinds{Config: find(kind, namespaced), Usage: find(usageKind, namespaced), UsageList: find(usageKind+"List", namespaced)}
	}
	return Kinds{Legacy: of(configKind, false), Namespaced: of(configKind, true), Cluster: of(clusterConfigKind, true)}
}

// Present returns the kinds that the provider has.
func (k Kinds) Present() []resource.ProviderConfigKinds {
	var present []resource.ProviderConfigKinds
	for _, of := range []resource.ProviderConfigKinds{k.Legacy, k.Namespaced, k.Cluster} {
		if of.Config.Version != "" && of.Usage.Version != "" {
			present = append(present, of)
		}
	}
	return present
}

// Usage records that resources of one scope use their configs.
type Usage struct {
	resource.ProviderConfigUsageCleaner
	Track resource.TrackerFn
}

// Usage returns the tracker of one scope.
func (k Kinds) Usage(c client.Client, namespaced bool) (Usage, error) {
	kind := k.Legacy.Usage
	if namespaced {
		kind = k.Cluster.Usage
	}
	object, _ := c.Scheme().New(kind)
	switch usage := object.(type) {
	case resource.LegacyProviderConfigUsage:
		tracker := resource.NewLegacyProviderConfigUsageTracker(fittingLabels{c}, usage)
		return Usage{tracker, trackAs(tracker.Track)}, nil
	case resource.TypedProviderConfigUsage:
		tracker := resource.NewProviderConfigUsageTracker(fittingLabels{c}, usage)
		return Usage{tracker, trackAs(tracker.Track)}, nil
	default:
		return Usage{}, fmt.Errorf("this provider has no kind %s", kind.GroupKind())
	}
}

func trackAs[T resource.Managed](track func(context.Context, T) error) resource.TrackerFn {
	return func(ctx context.Context, mg resource.Managed) error {
		scoped, ok := mg.(T)
		if !ok {
			return fmt.Errorf("%T and its ProviderConfigUsage differ in scope", mg)
		}
		return track(ctx, scoped)
	}
}

// Setup starts the controller that counts a config's users and blocks its deletion.
func Setup(mgr ctrl.Manager, o controller.Options, events event.Recorder, of resource.ProviderConfigKinds) error {
	config, isConfig := resource.MustCreateObject(of.Config, mgr.GetScheme()).(resource.ProviderConfig)
	usage, isUsage := resource.MustCreateObject(of.Usage, mgr.GetScheme()).(resource.ProviderConfigUsage)
	if !isConfig || !isUsage {
		return fmt.Errorf("%s or its usage lacks the methods that Crossplane needs", of.Config.GroupKind())
	}
	name := providerconfig.ControllerName(of.Config.GroupKind().String())
	return ctrl.NewControllerManagedBy(mgr).
		Named(name).
		WithOptions(o.ForControllerRuntime()).
		For(config, builder.WithPredicates(predicate.Funcs{UpdateFunc: asksForCount})).
		Watches(usage, &batched{EventHandler: &resource.EnqueueRequestForProviderConfig{Kind: of.Config.Kind}}).
		Complete(providerconfig.NewReconciler(fittingManager{mgr}, of, providerconfig.WithLogger(o.Logger.WithValues("controller", name)), providerconfig.WithRecorder(events)))
}
