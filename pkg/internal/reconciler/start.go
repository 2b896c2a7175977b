package reconciler

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

const (
	pollJitter     = 0.05
	discoveryRetry = 5 * time.Second
)

// Start starts the kind's controller. around is to call Loop.Run, and changed is told of every change to an object.
func (k *Kind) Start(around reconcile.Reconciler, changed func(client.ObjectKey), own ...managed.ReconcilerOption) error {
	mgr, o := k.host.Manager, k.host.Options
	name := managed.ControllerName(k.GVK.String())
	k.crossplane = managed.NewReconciler(k.managerForCrossplane(), resource.ManagedKind(k.GVK), slices.Concat(k.options(name), throughPass, own)...)
	if err := mgr.Add(statemetrics.NewMRStateRecorder(sharedLists{mgr.GetClient()}, o.Logger, o.MetricOptions.MRStateMetrics, k.list, o.MetricOptions.PollStateMetricInterval)); err != nil {
		return fmt.Errorf("starting the state metrics: %w", err)
	}
	// Most kinds of a large provider never have a resource, and need no workers.
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		err := k.awaitFirst(ctx)
		if err == nil {
			err = k.startWorkers(name, around, changed)
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // A shutdown is no failure.
		}
		return err
	}))
}

// awaitFirst waits until there is a resource of the kind.
func (k *Kind) awaitFirst(ctx context.Context) error {
	var informer cache.Informer
	// Discovery may not show a new CRD yet.
	err := wait.PollUntilContextCancel(ctx, discoveryRetry, true, func(ctx context.Context) (found bool, err error) {
		if informer, err = k.host.Manager.GetCache().GetInformer(ctx, k.blank, cache.BlockUntilSynced(false)); err != nil {
			k.host.Options.Logger.Info("Cannot watch a kind yet", "kind", k.GVK.GroupKind().String(), "error", err)
		}
		return err == nil, nil
	})
	if err != nil {
		return err
	}
	waiting, arrived := context.WithCancel(ctx)
	defer arrived()
	handler, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: func(any) { arrived() }})
	if err != nil {
		return fmt.Errorf("watching %s: %w", k.GVK.GroupKind(), err)
	}
	<-waiting.Done()
	return errors.Join(ctx.Err(), informer.RemoveEventHandler(handler))
}

func (k *Kind) startWorkers(name string, around reconcile.Reconciler, changed func(client.ObjectKey)) error {
	o := k.host.Options
	options := o.ForControllerRuntime()
	_, options.MaxConcurrentReconciles = k.workers()
	return ctrl.NewControllerManagedBy(k.host.Manager).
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
		managed.WithPollIntervalHook(jitter),
		managed.WithLogger(o.Logger.WithValues("controller", name)),
		managed.WithRecorder(withoutRequests{k.host.Events}),
		managed.WithMetricRecorder(o.MetricOptions.MRMetrics),
	}
	if o.Features.Enabled(feature.EnableBetaManagementPolicies) {
		options = append(options, managed.WithManagementPolicies())
	}
	return options
}

// jitter keeps resources that were made together from being polled together.
func jitter(_ resource.Managed, interval time.Duration) time.Duration {
	return time.Duration(float64(interval) * (1 + pollJitter*(2*rand.Float64()-1))) //nolint:gosec // Jitter is no secret.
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
		DeleteFunc: func(e event.DeleteEvent) bool {
			k.departures.deleted(e.Object, e.DeleteStateUnknown)
			return changed(e.Object)
		},
		UpdateFunc: func(e event.UpdateEvent) bool {
			k.departures.updated(e.ObjectOld, e.ObjectNew)
			seen := k.Client.Cached(e.ObjectNew)
			return changed(e.ObjectNew) && !seen && (desired.Update(e) || manifest.OwnersChanged(e.ObjectOld, e.ObjectNew))
		},
	}
}

// managerForCrossplane has a scheme of this kind alone, since Crossplane panics on a Go type that serves several.
func (k *Kind) managerForCrossplane() ctrl.Manager {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(k.GVK, k.blank)
	return managerWith{k.host.Manager, withoutSecrets{k.Client}, scheme}
}

// managerWith is the only way to give Crossplane's reconciler a client and a scheme.
type managerWith struct {
	ctrl.Manager
	client client.Client
	scheme *runtime.Scheme
}

func (m managerWith) GetClient() client.Client   { return m.client }
func (m managerWith) GetScheme() *runtime.Scheme { return m.scheme }

// sharedLists lists without copying, for a reader that only counts.
type sharedLists struct{ client.Client }

func (s sharedLists) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return s.Client.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy)...)
}
