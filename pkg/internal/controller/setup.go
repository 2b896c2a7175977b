// Package controller is the one controller that serves every generated kind.
//
// Crossplane's managed reconciler drives it. Each reconcile is a pass, which
// loads the resource's record, locates the external object, and decides on at
// most one operation. An operation runs in the background, owns the record while
// it runs, and stores its result before any pass acts on it.
//
// The reconciler knows only "exists" and "up to date". A pass that has to wait,
// or has a problem, tells it that there is nothing to do, and puts the truth in
// the conditions just before they are written.
package controller

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// passTimeout bounds the reads and plans of one pass.
	passTimeout = 3 * time.Minute
	pollJitter  = 0.05
)

// Runtime is what the controllers of all kinds share.
type Runtime struct {
	Manager   ctrl.Manager
	Options   xpcontroller.Options
	Events    event.Recorder
	RootGroup string
	Settings  *kinds.Settings
	// Config is where the author's hooks are.
	Config *config.Provider
	// Targets reads the targets of references.
	Targets reference.Targets

	Configs    *providerconfig.Resolver
	Pool       *pool.Pool
	Records    *state.Store
	Operations *background.Runner

	// SettlingPeriod is how long the cloud may take to show a new object.
	SettlingPeriod time.Duration
	// OperationTimeout bounds an operation whose manifest gives no timeout.
	OperationTimeout time.Duration

	watchers reference.Watchers
}

// Setup starts the controller of one kind.
func (rt *Runtime) Setup(kind schema.GroupVersionKind, def *kinds.Definition) error {
	scheme := rt.Manager.GetScheme()
	object, _ := scheme.New(kind)
	mg, isManaged := object.(resource.Managed)
	object, _ = scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	list, isList := object.(resource.ManagedList)
	if !isManaged || !isList {
		return fmt.Errorf("%s is not registered as a managed resource", kind)
	}
	c := &controller{Runtime: rt, kind: kind, def: def, client: kube.NewClient(rt.Manager.GetClient(), kind)}
	if !def.DataSource {
		c.hooks = rt.Config.HooksOf(def.TerraformType)
	}
	_, namespaced := mg.(resource.ModernManaged)
	var err error
	if c.usage, err = rt.Configs.Kinds.Usage(c.client, namespaced); err != nil {
		return err
	}
	name := managed.ControllerName(kind.String())
	c.crossplane = managed.NewReconciler(managerWith{rt.Manager, c.client}, resource.ManagedKind(kind), c.reconcilerOptions(name, namespaced)...)

	metrics := rt.Options.MetricOptions
	if err := rt.Manager.Add(statemetrics.NewMRStateRecorder(sharedLists{rt.Manager.GetClient()}, rt.Options.Logger, metrics.MRStateMetrics, list, metrics.PollStateMetricInterval)); err != nil {
		return fmt.Errorf("starting the state metrics: %w", err)
	}
	options := rt.Options.ForControllerRuntime()
	options.MaxConcurrentReconciles *= workersPerConfig
	return ctrl.NewControllerManagedBy(rt.Manager).
		Named(name).
		WithOptions(options).
		For(mg, builder.WithPredicates(c.filter())).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			c.wake = func(key client.ObjectKey) { queue.Add(reconcile.Request{NamespacedName: key}) }
			return nil
		})).
		Complete(c.fairly(mg, ratelimiter.NewReconciler(name, c, rt.Options.GlobalRateLimiter)))
}

func (c *controller) reconcilerOptions(name string, namespaced bool) []managed.ReconcilerOption {
	options := []managed.ReconcilerOption{
		managed.WithExternalConnector(managed.ExternalConnectorFn(func(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
			return passOf(ctx).begin(mg), nil
		})),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn: func(ctx context.Context, _ resource.Object) error { return passOf(ctx).addFinalizer(ctx) },
			RemoveFinalizerFn: func(ctx context.Context, object resource.Object) error {
				return passOf(ctx).begin(object.(resource.Managed)).removeFinalizer(ctx) //nolint:forcetypeassert // The reconciler has nothing else.
			},
		}),
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, _ client.Object) error {
			return passOf(ctx).annotateCreate(ctx)
		})),
		managed.WithProviderConfigUsageCleaner(c.usage),
		managed.WithInitializers(c.initializers(namespaced)...),
		// The record and the recovery ladder take the place of these two guards.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),

		managed.WithTimeout(passTimeout),
		managed.WithPollInterval(c.Options.PollInterval),
		managed.WithMinPollInterval(time.Second),
		managed.WithPollIntervalHook(func(_ resource.Managed, interval time.Duration) time.Duration {
			return time.Duration(float64(interval) * (1 + pollJitter*(2*rand.Float64()-1))) //nolint:gosec // Jitter is no secret.
		}),
		managed.WithLogger(c.Options.Logger.WithValues("controller", name)),
		managed.WithRecorder(withoutRequests{c.Events}),
		managed.WithMetricRecorder(c.Options.MetricOptions.MRMetrics),
	}
	if c.Options.Features.Enabled(feature.EnableBetaManagementPolicies) {
		options = append(options, managed.WithManagementPolicies())
	}
	return options
}

// filter lets through what someone else changed in an object's desired state, and
// wakes the resources that refer to an object when anything in it changes.
func (c *controller) filter() predicate.Predicate {
	desired := resource.DesiredStateChanged()
	changed := func(object client.Object) bool {
		c.watchers.Changed(c.target(client.ObjectKeyFromObject(object)))
		return true
	}
	return predicate.Funcs{
		CreateFunc: func(e ctrlevent.CreateEvent) bool { return changed(e.Object) },
		DeleteFunc: func(e ctrlevent.DeleteEvent) bool { return changed(e.Object) },
		UpdateFunc: func(e ctrlevent.UpdateEvent) bool {
			seen := c.client.Cached(e.ObjectNew)
			return changed(e.ObjectNew) && !seen && desired.Update(e)
		},
	}
}

func (c *controller) target(key client.ObjectKey) reference.Target {
	return reference.Target{Kind: c.kind.GroupKind(), Key: key}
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
