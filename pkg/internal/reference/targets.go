package reference

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Targets reads the resources that references name. The kinds of another member
// of a family are not linked in, so they are read untyped, past the cache.
type Targets struct {
	Client client.Client
	// OtherShards reads past a cache that has only some of the resources. It is nil if that has all.
	OtherShards client.Reader
}

func (t Targets) get(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (client.Object, error) {
	object, linked := t.blank(kind).(client.Object)
	if !linked {
		object = &unstructured.Unstructured{}
		object.GetObjectKind().SetGroupVersionKind(kind)
	}
	err := t.Client.Get(ctx, key, object)
	if linked && t.OtherShards != nil && kerrors.IsNotFound(err) {
		err = t.OtherShards.Get(ctx, key, object)
	}
	return object, err
}

func (t Targets) list(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) ([]client.Object, error) {
	kind.Kind += "List"
	var found []client.Object
	if list, linked := t.blank(kind).(resource.ManagedList); linked {
		err := cmp.Or[client.Reader](t.OtherShards, t.Client).List(ctx, list, options...)
		for _, item := range list.GetItems() {
			found = append(found, item)
		}
		return found, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	err := t.Client.List(ctx, &list, options...)
	for i := range list.Items {
		found = append(found, &list.Items[i])
	}
	return found, err
}

// Watched reports whether this process hears of every change to the objects of a kind.
func (t Targets) Watched(kind schema.GroupKind) bool {
	return t.OtherShards == nil && len(t.Client.Scheme().VersionsForGroupKind(kind)) > 0
}

func (t Targets) blank(kind schema.GroupVersionKind) runtime.Object {
	object, _ := t.Client.Scheme().New(kind)
	return object
}
