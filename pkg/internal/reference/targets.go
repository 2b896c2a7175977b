package reference

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

// Targets reads the resources that references name. The kinds of another member
// of a family are not linked in, so they are read untyped, past the cache.
type Targets struct {
	Client client.Client
	// OtherShards reads past a cache that has only some of the resources. It is nil if that has all.
	OtherShards client.Reader
	// Discovery asks the API server which kinds it has.
	Discovery rest.Interface
	// Index, if set, takes the place of listing. It is for a command, which has no cache.
	Index func(kind schema.GroupVersionKind, namespace string, labels map[string]string, controller types.UID) ([]client.Object, error)
}

// get returns nil for an object that does not exist.
func (t Targets) get(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (found client.Object, _ error) {
	object, linked := kube.Blank(t.Client.Scheme(), kind).(client.Object)
	if !linked {
		object = &unstructured.Unstructured{}
		object.GetObjectKind().SetGroupVersionKind(kind)
	}
	err := t.read(ctx, kind.GroupKind(), func(ctx context.Context) error {
		err := t.Client.Get(ctx, key, object)
		if linked && t.OtherShards != nil && kerrors.IsNotFound(err) {
			err = t.OtherShards.Get(ctx, key, object)
		}
		if err == nil {
			found = object
		}
		return client.IgnoreNotFound(err)
	})
	return found, err
}

// list may leave out the objects that do not have the controller, unless that is empty.
func (t Targets) list(ctx context.Context, kind schema.GroupVersionKind, namespace string, labels map[string]string, controller types.UID) (found []client.Object, err error) {
	if t.Index != nil {
		err = t.read(ctx, kind.GroupKind(), func(context.Context) (err error) {
			found, err = t.Index(kind, namespace, labels, controller)
			return err
		})
		return found, err
	}
	listKind := kube.ListOf(kind)
	read := func(from client.Reader, list client.ObjectList) error {
		return t.read(ctx, kind.GroupKind(), func(ctx context.Context) error {
			return from.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels(labels))
		})
	}
	if list, linked := kube.Blank(t.Client.Scheme(), listKind).(resource.ManagedList); linked {
		err := read(cmp.Or[client.Reader](t.OtherShards, t.Client), list)
		for _, item := range list.GetItems() {
			found = append(found, item)
		}
		return found, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(listKind)
	err = read(t.Client, &list)
	for i := range list.Items {
		found = append(found, &list.Items[i])
	}
	return found, err
}

// Watched reports whether this process hears of every change to the objects of a kind.
func (t Targets) Watched(kind schema.GroupKind) bool {
	return t.OtherShards == nil && len(t.Client.Scheme().VersionsForGroupKind(kind)) > 0
}
