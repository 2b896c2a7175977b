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
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/kinds"
)

// passTimeout bounds the reads and plans of one pass.
const passTimeout = 3 * time.Minute

// Runtime is what the controllers of all kinds share.
type Runtime struct {
	*host.Host
	RootGroup string
	Settings  *kinds.Settings
	// Config is where the author's hooks are.
	Config *config.Provider
	// Targets reads the targets of references.
	Targets reference.Targets
	Configs *providerconfig.Resolver
	Pool    *pool.Pool

	watchers reference.Watchers
}

// Setup starts the controller of one kind.
func (rt *Runtime) Setup(gvk schema.GroupVersionKind, def *kinds.Definition) error {
	kind, err := reconciler.NewKind(rt.Host, gvk)
	if err != nil {
		return err
	}
	c := &controller{Runtime: rt, Kind: kind, def: def}
	if !def.DataSource {
		c.hooks = rt.Config.HooksOf(def.TerraformType)
	}
	return c.Start(c, func(key client.ObjectKey) { c.watchers.Changed(c.target(key)) },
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
		managed.WithInitializers(managed.InitializerFn(c.initialize)),
		managed.WithTimeout(passTimeout),
	)
}

func (c *controller) target(key client.ObjectKey) reference.Target {
	return reference.Target{Kind: c.GVK.GroupKind(), Key: key}
}
