// Package kube is how the runtime reads and writes managed resources.
//
// Crossplane's reconciler writes whole objects, writes status on every pass, and
// reads from a cache that may not hold its own last write yet. Client stands
// between it and the API server, so that a pass sends only what changed.
package kube

import (
	"context"
	"errors"
	"reflect"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// Client is the client of one kind's controller.
type Client struct {
	client.Client
	// Secrets may be nil.
	Secrets *SecretWatch

	kind schema.GroupVersionKind
	// written holds our last write of each object until the cache has it.
	written sync.Map
}

// NewClient wraps a cached client.
func NewClient(cached client.Client, kind schema.GroupVersionKind) *Client {
	return &Client{Client: standIn{cached}, kind: kind}
}

// Visit is what Client remembers for the length of one pass.
type Visit struct {
	// Stored is the object as the API server has it. It is nil if there is none.
	Stored resource.Managed
	// BeforeStatus may change the status just before it is compared and written.
	BeforeStatus func()
	// StatusFollows leaves the status unwritten, because the next visit is about to write it.
	StatusFollows bool
	// Unwritten is the resource as such a visit left it. This one begins with its conditions.
	Unwritten resource.Managed
	// Vanished, if set, is read and written in the place of a resource that the API server no longer has.
	Vanished resource.Managed
	// Reusable are the Secrets that may come from memory, if the watch still has those versions.
	Reusable []KeptSecret

	// secrets has those that were read since the last write. It has nil for one that does not exist.
	secrets       map[client.ObjectKey]*corev1.Secret
	wrote, reused bool
}

func (v *Visit) forgetSecrets() { v.secrets, v.Reusable, v.wrote = nil, nil, true }

type visitKey struct{}

// WithVisit returns the context of one pass.
func WithVisit(ctx context.Context, v *Visit) context.Context {
	return context.WithValue(ctx, visitKey{}, v)
}

func visitOf(ctx context.Context) *Visit {
	if v, ok := ctx.Value(visitKey{}).(*Visit); ok {
		return v
	}
	return &Visit{}
}

// Copy returns a deep copy of an object.
func Copy[T client.Object](object T) T {
	return object.DeepCopyObject().(T) //nolint:forcetypeassert // A copy has its original's type.
}

func assign(to, from client.Object) { reflect.ValueOf(to).Elem().Set(reflect.ValueOf(from).Elem()) }

// Get reads an object. A Secret is read once in a visit. A managed resource is
// never older than our last write, and counts as gone once our finalizer is.
func (c *Client) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if secret, ok := object.(*corev1.Secret); ok {
		return c.getSecret(ctx, key, secret)
	}
	mg, isManaged := object.(resource.Managed)
	if isManaged && mg.GetObjectKind().GroupVersionKind().Empty() && reflect.TypeOf(mg).Elem() == c.Scheme().AllKnownTypes()[c.kind] {
		// Crossplane's reconciler leaves the kind to the Go type, which may serve many.
		mg.GetObjectKind().SetGroupVersionKind(c.kind)
	}
	// Taken first: the entry goes when the cache catches up, which may be after the read.
	newer, _ := c.written.Load(key)
	err := c.Client.Get(ctx, key, object, opts...)
	if isManaged && kerrors.IsNotFound(err) {
		c.written.Delete(key)
	}
	if err != nil || !isManaged {
		return err
	}
	c.Cached(mg)
	if newer, ok := newer.(resource.Managed); ok && isOlder(mg, newer) {
		assign(mg, Copy(newer))
	}
	if meta.WasDeleted(mg) && !meta.FinalizerExists(mg, managed.FinalizerName) {
		return kerrors.NewNotFound(schema.GroupResource{Group: c.kind.Group, Resource: c.kind.Kind}, key.Name)
	}
	mg.GetObjectKind().SetGroupVersionKind(c.kind)
	v := visitOf(ctx)
	if v.Stored = Copy(mg); v.Unwritten != nil && v.Unwritten.GetUID() == mg.GetUID() {
		mg.SetConditions(manifest.ConditionsOf(v.Unwritten).Conditions...)
	}
	return nil
}

func isOlder(a, b client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.GetResourceVersion(), b.GetResourceVersion())
	return err == nil && order < 0
}

// Cached tells the client that the cache holds this version of an object. It
// reports whether a pass has already seen the version: every write is conditional,
// so that is true of all up to our last.
func (c *Client) Cached(object client.Object) (seen bool) {
	key := client.ObjectKeyFromObject(object)
	entry, _ := c.written.Load(key)
	written, ok := entry.(client.Object)
	if !ok || isOlder(object, written) {
		return ok
	}
	c.written.CompareAndDelete(key, entry)
	return object.GetResourceVersion() == written.GetResourceVersion()
}

// Create creates an object. A usage gets its finalizer at once, which saves a write.
func (c *Client) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	if _, isUsage := object.(resource.ProviderConfigUsage); isUsage {
		meta.AddFinalizer(object, resource.ProviderConfigUsageFinalizer)
		// It is named after its resource's UID, so it exists only if the cache is behind.
		return client.IgnoreAlreadyExists(c.Client.Create(ctx, object, opts...))
	}
	visitOf(ctx).forgetSecrets()
	return c.Client.Create(ctx, object, opts...)
}

// Patch patches an object.
func (c *Client) Patch(ctx context.Context, object client.Object, patch client.Patch, opts ...client.PatchOption) error {
	visitOf(ctx).forgetSecrets()
	return c.Client.Patch(ctx, object, patch, opts...)
}

// Update sends a managed resource's changed metadata and spec as a patch, if
// there are any. The status in memory is kept.
func (c *Client) Update(ctx context.Context, object client.Object, opts ...client.UpdateOption) error {
	v := visitOf(ctx)
	mg, isManaged := object.(resource.Managed)
	if !isManaged || v.Stored == nil {
		v.forgetSecrets()
		return c.Client.Update(ctx, object, opts...)
	}
	if manifest.Metadata.Same(mg, v.Stored) && manifest.Spec.Same(mg, v.Stored) {
		return nil
	}
	reply := Copy(mg)
	manifest.Status.Share(reply, Copy(v.Stored))
	as := &client.PatchOptions{FieldManager: new(client.UpdateOptions).ApplyOptions(opts).FieldManager}
	if err := c.Client.Patch(ctx, reply, client.MergeFromWithOptions(v.Stored, client.MergeFromWithOptimisticLock{}), as); err != nil {
		return err
	}
	c.wrote(v, reply)
	manifest.Status.Share(reply, mg)
	assign(mg, reply)
	return nil
}

func (c *Client) wrote(v *Visit, reply resource.Managed) {
	reply.GetObjectKind().SetGroupVersionKind(c.kind)
	v.Stored = Copy(reply)
	c.written.Store(client.ObjectKeyFromObject(reply), v.Stored)
}

// Status returns a writer that skips a managed resource's status if it is stored as it is.
func (c *Client) Status() client.SubResourceWriter { return statusWriter{c.Client.Status(), c} }

type statusWriter struct {
	client.SubResourceWriter
	client *Client
}

func (w statusWriter) Update(ctx context.Context, object client.Object, opts ...client.SubResourceUpdateOption) error {
	v := visitOf(ctx)
	mg, isManaged := object.(resource.Managed)
	if !isManaged || v.Stored == nil {
		return w.SubResourceWriter.Update(ctx, object, opts...)
	}
	if v.BeforeStatus != nil {
		v.BeforeStatus()
	}
	if v.StatusFollows {
		return nil
	}
	// A condition that changed and changed back within the pass has made no transition.
	current := manifest.ConditionsOf(mg).Conditions
	for i, c := range current {
		if stored := v.Stored.GetCondition(c.Type); stored.Status == c.Status && stored.Reason == c.Reason {
			current[i].LastTransitionTime = stored.LastTransitionTime
		}
	}
	if err := errors.Join(manifest.Conditions.Set(mg, current), manifest.ObservedGeneration.Set(mg, mg.GetGeneration())); err != nil {
		return err
	}
	if manifest.Status.Same(mg, v.Stored) {
		return nil
	}
	if err := w.SubResourceWriter.Update(ctx, mg, opts...); err != nil {
		return err
	}
	w.client.wrote(v, mg)
	return nil
}
