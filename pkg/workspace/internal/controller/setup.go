// Package controller reconciles Workspaces.
//
// A pass prepares the folder, reads the state and plans. If the plan is to be applied,
// an operation takes over the folder and the record, and applies it in the background.
//
// The state in the backend says what exists, so Crossplane's reconciler is never asked
// to create, and writes no annotation that a crash could leave pending.
package controller

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/workspace/internal/backend"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

const (
	// maxInits bounds the downloads of one plugin while the cache is cold.
	maxInits = 4
	maxRetry = 5 * time.Minute
)

// Runtime is what the controllers of both scopes share.
type Runtime struct {
	*host.Host
	Program cli.Program
	Root    *workdir.Root
	// Timeout bounds a pass.
	Timeout time.Duration
	// Interrupted is the parent of every apply.
	Interrupted context.Context //nolint:containedctx // It outlives every reconcile.

	hostname string
	cluster  backend.Store
	inits    chan struct{}
	// applying has the UIDs whose folders an operation is using.
	applying sync.Map
}

// Controllers returns the controller of each kind.
func (rt *Runtime) Controllers(kinds []schema.GroupVersionKind) (all []host.Controller, err error) {
	rt.inits = make(chan struct{}, maxInits)
	if rt.hostname, err = os.Hostname(); err != nil {
		return nil, fmt.Errorf("asking for the host's name: %w", err)
	}
	rt.cluster = backend.Store{Client: rt.Manager.GetClient(), Namespace: rt.RecordNamespace}
	for _, gvk := range kinds {
		all = append(all, host.Controller{Needs: []schema.GroupVersionKind{gvk}, Setup: func() error { return rt.setup(gvk) }})
	}
	return all, nil
}

func (rt *Runtime) setup(gvk schema.GroupVersionKind) error {
	kind, err := reconciler.NewKind(rt.Host, gvk)
	if err != nil {
		return err
	}
	loop := &reconciler.Loop[heartbeat]{Kind: kind, MaxRetry: maxRetry}
	return kind.Start(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		_, result, err := loop.Run(ctx, request, rt.newExternal)
		return result, err
	}), func(client.ObjectKey) {}, managed.WithInitializers(), managed.WithTimeout(rt.Timeout))
}

// Sweep removes the folders of Workspaces that went while no finalizer held them, and the plugins that none uses.
func (rt *Runtime) Sweep(ctx context.Context, kinds []schema.GroupVersionKind) error {
	return rt.Root.Sweep(func() (map[string]bool, error) {
		alive := map[string]bool{}
		for _, gvk := range kinds {
			// The cache may lag, and has only this shard.
			var list metav1.PartialObjectMetadataList
			list.SetGroupVersionKind(kube.ListOf(gvk))
			if err := rt.Manager.GetAPIReader().List(ctx, &list); client.IgnoreNotFound(err) != nil && !kmeta.IsNoMatchError(err) {
				return nil, fmt.Errorf("listing %s: %w", gvk.GroupKind(), err)
			}
			for _, item := range list.Items {
				alive[string(item.UID)] = true
			}
		}
		for uid := range rt.applying.Range {
			alive[fmt.Sprint(uid)] = true
		}
		return alive, nil
	})
}
