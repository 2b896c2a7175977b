// Package reconciler puts a kind under Crossplane's managed reconciler, and has what
// generated kinds and the Workspace do alike around it.
package reconciler

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
)

const pollJitter = 0.05

// Kind is one kind of managed resource in one scope.
type Kind struct {
	GVK        schema.GroupVersionKind
	Namespaced bool
	Client     *kube.Client
	// Crossplane and Wake are set by Start.
	Crossplane *managed.Reconciler
	Wake       func(client.ObjectKey)

	host  *host.Host
	usage providerconfig.Usage
	blank resource.Managed
	list  resource.ManagedList
}

// NewKind takes a kind that is in the host's scheme.
func NewKind(h *host.Host, gvk schema.GroupVersionKind) (k *Kind, err error) {
	scheme := h.Manager.GetScheme()
	object, _ := scheme.New(gvk)
	mg, isManaged := object.(resource.Managed)
	object, _ = scheme.New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	list, isList := object.(resource.ManagedList)
	if !isManaged || !isList {
		return nil, fmt.Errorf("%s is not registered as a managed resource", gvk)
	}
	k = &Kind{GVK: gvk, Client: kube.NewClient(h.Manager.GetClient(), gvk), host: h, blank: mg, list: list}
	_, k.Namespaced = mg.(resource.ModernManaged)
	k.usage, err = h.ConfigKinds.Usage(k.Client, k.Namespaced)
	return k, err
}

// Start starts the kind's controller. around is to call Crossplane, and changed is told of every change to an object.
func (k *Kind) Start(around reconcile.Reconciler, changed func(client.ObjectKey), own ...managed.ReconcilerOption) error {
	mgr, o := k.host.Manager, k.host.Options
	name := managed.ControllerName(k.GVK.String())
	k.Crossplane = managed.NewReconciler(managerWith{mgr, k.Client}, resource.ManagedKind(k.GVK), append(k.options(name), own...)...)
	if err := mgr.Add(statemetrics.NewMRStateRecorder(sharedLists{mgr.GetClient()}, o.Logger, o.MetricOptions.MRStateMetrics, k.list, o.MetricOptions.PollStateMetricInterval)); err != nil {
		return fmt.Errorf("starting the state metrics: %w", err)
	}
	options := o.ForControllerRuntime()
	options.MaxConcurrentReconciles = workers(o.MaxConcurrentReconciles)
	return ctrl.NewControllerManagedBy(mgr).
		Named(name).
		WithOptions(options).
		For(k.blank, builder.WithPredicates(k.filter(changed))).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			k.Wake = func(key client.ObjectKey) { queue.Add(reconcile.Request{NamespacedName: key}) }
			return nil
		})).
		Complete(k.fairly(ratelimiter.NewReconciler(name, around, o.GlobalRateLimiter)))
}

func (k *Kind) options(name string) []managed.ReconcilerOption {
	o := k.host.Options
	options := []managed.ReconcilerOption{
		managed.WithProviderConfigUsageCleaner(k.usage),
		// The record takes the place of these two guards.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),

		managed.WithPollInterval(o.PollInterval),
		managed.WithMinPollInterval(time.Second),
		managed.WithPollIntervalHook(func(_ resource.Managed, interval time.Duration) time.Duration {
			return time.Duration(float64(interval) * (1 + pollJitter*(2*rand.Float64()-1))) //nolint:gosec // Jitter is no secret.
		}),
		managed.WithLogger(o.Logger.WithValues("controller", name)),
		managed.WithRecorder(withoutRequests{k.host.Events}),
		managed.WithMetricRecorder(o.MetricOptions.MRMetrics),
	}
	if o.Features.Enabled(feature.EnableBetaManagementPolicies) {
		options = append(options, managed.WithManagementPolicies())
	}
	return options
}

// filter lets through what someone else changed in an object's desired state.
func (k *Kind) filter(tell func(client.ObjectKey)) predicate.Predicate {
	desired := resource.DesiredStateChanged()
	changed := func(object client.Object) bool {
		tell(client.ObjectKeyFromObject(object))
		return true
	}
	return predicate.Funcs{
		CreateFunc: func(e event.CreateEvent) bool { return changed(e.Object) },
		DeleteFunc: func(e event.DeleteEvent) bool { return changed(e.Object) },
		UpdateFunc: func(e event.UpdateEvent) bool {
			seen := k.Client.Cached(e.ObjectNew)
			return changed(e.ObjectNew) && !seen && desired.Update(e)
		},
	}
}

// Policy returns what may be done with a resource.
func (k *Kind) Policy(mg resource.Managed) managed.ManagementPoliciesChecker {
	enabled := k.host.Options.Features.Enabled(feature.EnableBetaManagementPolicies)
	if legacy, ok := mg.(resource.LegacyManaged); ok {
		return managed.NewLegacyManagementPoliciesResolver(enabled, mg.GetManagementPolicies(), legacy.GetDeletionPolicy())
	}
	return managed.NewManagementPoliciesResolver(enabled, mg.GetManagementPolicies())
}

// TrackUsage keeps the ProviderConfig of a resource that has its finalizer.
func (k *Kind) TrackUsage(ctx context.Context, mg resource.Managed) error {
	if err := k.usage.Track(ctx, mg); err != nil && (!meta.WasDeleted(mg) || !kerrors.IsForbidden(err)) {
		return fmt.Errorf("tracking the use of the ProviderConfig: %w", err)
	}
	return nil
}

// Save writes what changed in a resource's metadata and spec.
func (k *Kind) Save(ctx context.Context, mg resource.Managed) error {
	if err := k.Client.Update(ctx, mg); err != nil {
		return fmt.Errorf("updating the managed resource: %w", err)
	}
	return nil
}

// Backoff is one second after the first failure, and doubles up to a limit.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(time.Second<<min(failures-1, 20), limit)
}

// managerWith is the only way to give Crossplane's reconciler a client.
type managerWith struct {
	ctrl.Manager
	client client.Client
}

func (m managerWith) GetClient() client.Client { return m.client }

// sharedLists lists without copying, for a reader that only counts.
type sharedLists struct{ client.Client }

func (s sharedLists) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return s.Client.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy)...)
}
