package kube

import (
	"context"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// standIn takes the API server's place for a visit's vanished resource. A request
// for that would fail, or reach a namesake.
type standIn struct{ client.Client }

func (v *Visit) hasVanished(key client.ObjectKey, object client.Object) bool {
	return v.Vanished != nil && reflect.TypeOf(object) == reflect.TypeOf(v.Vanished) && key == client.ObjectKeyFromObject(v.Vanished)
}

func (s standIn) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if v := visitOf(ctx); v.hasVanished(key, object) {
		assign(object, Copy(v.Vanished))
		return nil
	}
	return s.Client.Get(ctx, key, object, opts...)
}

// Create makes no usage for an owner that is gone, since it would be collected at once.
func (s standIn) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	if _, isUsage := object.(resource.ProviderConfigUsage); isUsage && visitOf(ctx).Vanished != nil {
		return nil
	}
	return s.Client.Create(ctx, object, opts...)
}

// Patch takes the object for the patch's result.
func (s standIn) Patch(ctx context.Context, object client.Object, patch client.Patch, opts ...client.PatchOption) error {
	if v := visitOf(ctx); v.hasVanished(client.ObjectKeyFromObject(object), object) {
		assign(v.Vanished, Copy(object))
		return nil
	}
	return s.Client.Patch(ctx, object, patch, opts...)
}

func (s standIn) Status() client.SubResourceWriter { return standInStatus{s.Client.Status()} }

type standInStatus struct{ client.SubResourceWriter }

func (s standInStatus) Update(ctx context.Context, object client.Object, opts ...client.SubResourceUpdateOption) error {
	if v := visitOf(ctx); v.hasVanished(client.ObjectKeyFromObject(object), object) {
		manifest.Status.Share(v.Vanished, Copy(object))
		return nil
	}
	return s.SubResourceWriter.Update(ctx, object, opts...)
}
