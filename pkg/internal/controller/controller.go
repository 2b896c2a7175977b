// Package controller is the one controller that serves every generated kind. Its
// external client decides nothing: it gathers what the engine needs from the cluster,
// asks the engine, writes what that returns, runs the operation, and reports.
package controller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// passTimeout bounds the reads and plans of one pass.
	passTimeout = 3 * time.Minute
	maxRetry    = time.Minute
)

// Runtime is what the controllers of all kinds share.
type Runtime struct {
	*host.Host
	RootGroup string
	Settings  *kinds.Settings
	// Config is where the author's hooks are.
	Config *config.Provider
	// Targets reads the targets of references.
	Targets   reference.Targets
	Configs   *providerconfig.Resolver
	Pool      *pool.Pool
	Timetable background.Timetable

	// watchers wakes a resource for its targets, and waiters for its referrers.
	watchers, waiters reference.Watchers
	served            sync.Map // of *controller, by schema.GroupKind
	lastDeletion      latest
}

// controller reconciles one kind in one scope.
type controller struct {
	*Runtime
	loop   reconciler.Loop[memory]
	engine *engine.Kind
}

// memory is what the controller keeps of one resource between passes. Losing it costs time, never an object.
type memory struct {
	// ledger is a running operation's.
	ledger ledger
	shown  shown
	// steady is set while polls need no plan, and targetChanged when the target of a reference ends that.
	steady        *steady
	targetChanged atomic.Bool
	seat          background.Seat
}

// Setup starts the controller of one kind.
func (rt *Runtime) Setup(gvk schema.GroupVersionKind, def *kinds.Definition) error {
	kind, err := reconciler.NewKind(rt.Host, gvk)
	if err != nil {
		return err
	}
	c := &controller{Runtime: rt, loop: reconciler.Loop[memory]{Kind: kind, MaxRetry: maxRetry}}
	c.engine = engine.NewKind(def, rt.Settings, rt.Config, recovery.Timing{SettlingPeriod: rt.SettlingPeriod, Heartbeat: rt.Heartbeat()})
	rt.served.Store(gvk.GroupKind(), c)
	return kind.Start(c, c.changed,
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, object client.Object) error {
			return reconciler.ClientOf(ctx, object).(*external).annotateCreate(ctx) //nolint:forcetypeassert // Reconcile makes no other.
		})),
		managed.WithInitializers(managed.InitializerFn(c.initialize)),
		managed.WithTimeout(passTimeout),
	)
}

func (c *controller) initialize(ctx context.Context, mg resource.Managed) (err error) {
	if err := c.specWriter().giveWay(ctx, mg); err != nil {
		return err
	}
	if initialize := c.engine.Hooks.Initialize; initialize != nil {
		_, err = hook.Call("Initialize", func() (bool, error) { return true, initialize(ctx, mg, c.loop.Client) })
	}
	return err
}

func (c *controller) target(key client.ObjectKey) reference.Target {
	return reference.Target{Kind: c.loop.GVK.GroupKind(), Key: key}
}

func (c *controller) changed(key client.ObjectKey) {
	c.watchers.Changed(c.target(key))
	c.waiters.Changed(c.target(key))
}

// Reconcile runs a pass, unless a read of the cloud shows that nothing has changed.
func (c *controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	// A shutdown must not fall between announcing a create and starting it.
	ctx = context.WithoutCancel(ctx)
	polled := c.poll(ctx, request.NamespacedName)
	if polled.next > 0 {
		return reconcile.Result{RequeueAfter: polled.next}, nil
	}
	// A pass that still waits for referrers watches them again.
	c.waiters.Watch(c.target(request.NamespacedName), nil, nil)
	var e *external
	before := c.loop.Recall(request.NamespacedName)
	pass, result, err := c.loop.Run(ctx, request, func(p *reconciler.Pass, m *memory) reconciler.Client {
		e = newExternal(c, p, m, polled)
		return e
	})
	if pass.Visit.Stored == nil && err == nil {
		c.watchers.Watch(c.target(pass.Key), nil, nil)
	}
	if before != nil && before != c.loop.Recall(pass.Key) {
		c.Timetable.Leave(&before.seat)
	}
	if pass.Idle && result.RequeueAfter > 0 && e.settings != nil {
		result.RequeueAfter = c.untilPoll(e.memory, pass.Object, e.settings, pass.PollInterval())
	}
	if pass.Shown && e.showed {
		e.noteShown(result.RequeueAfter > 0)
	}
	return result, err
}
