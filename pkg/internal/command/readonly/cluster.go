package readonly

import (
	"context"
	"errors"
	"fmt"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/command/admission"
	"github.com/planewright/planewright/pkg/internal/kube"
)

const listPage = 2000

// ErrNotInstalled is for a kind that the API server does not serve.
var ErrNotInstalled = errors.New("the cluster does not have this kind")

// Cluster reads each thing once, so that all of a command sees the same. What it returns must not be changed.
type Cluster struct {
	// Convert changes the version of a generated kind, without the webhook.
	Convert admission.Convert

	// ctx is the command's. A read that many wait for must not end with the patience of the first.
	ctx       context.Context
	client    client.Client
	discovery rest.Interface
	mapper    func() (meta.RESTMapper, error)

	lists      memo[listKey, map[client.ObjectKey]*unstructured.Unstructured]
	objects    memo[Name, *unstructured.Unstructured]
	admissions memo[schema.GroupVersionKind, *admission.Kind]
}

// Name is that of an object, in any version.
type Name struct {
	Kind schema.GroupKind
	Key  client.ObjectKey
}

// NameOf needs an object that says its kind.
func NameOf(object client.Object) Name {
	return Name{object.GetObjectKind().GroupVersionKind().GroupKind(), client.ObjectKeyFromObject(object)}
}

func (n Name) String() string {
	if n.Key.Namespace == "" {
		return n.Kind.Kind + " " + n.Key.Name
	}
	return n.Kind.Kind + " " + n.Key.String()
}

type listKey struct {
	kind      schema.GroupKind
	namespace string
}

// memo makes the value of a key once.
type memo[K comparable, V any] struct{ makers sync.Map }

func (m *memo[K, V]) get(key K, create func() (V, error)) (V, error) {
	maker, _ := m.makers.LoadOrStore(key, sync.OnceValues(create))
	return maker.(func() (V, error))() //nolint:forcetypeassert // Nothing else is stored.
}

func newCluster(ctx context.Context, c client.Client, config *rest.Config, convert admission.Convert) (*Cluster, error) {
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	return &Cluster{Convert: convert, ctx: ctx, client: c, discovery: discoverer.RESTClient(), mapper: sync.OnceValues(func() (meta.RESTMapper, error) {
		groups, err := restmapper.GetAPIGroupResources(memory.NewMemCacheClient(discoverer))
		if err != nil {
			return nil, fmt.Errorf("asking the cluster for its kinds: %w", err)
		}
		return restmapper.NewDiscoveryRESTMapper(groups), nil
	})}, nil
}

// mapping prefers the version that this build has, and takes any other, as it must before an upgrade.
func (c *Cluster) mapping(kind schema.GroupKind) (*meta.RESTMapping, error) {
	mapper, err := c.mapper()
	if err != nil {
		return nil, err
	}
	for _, own := range c.client.Scheme().VersionsForGroupKind(kind) {
		if mapping, err := mapper.RESTMapping(kind, own.Version); err == nil {
			return mapping, nil
		}
	}
	mapping, err := mapper.RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return nil, ErrNotInstalled
	}
	return mapping, err
}

// IsNamespaced fails with ErrNotInstalled for a kind that is not served.
func (c *Cluster) IsNamespaced(kind schema.GroupKind) (bool, error) {
	mapping, err := c.mapping(kind)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace, err
}

// List returns the objects of a kind in a namespace, or in all for the empty one.
func (c *Cluster) List(kind schema.GroupKind, namespace string) (map[client.ObjectKey]*unstructured.Unstructured, error) {
	return c.lists.get(listKey{kind, namespace}, func() (map[client.ObjectKey]*unstructured.Unstructured, error) {
		mapping, err := c.mapping(kind)
		if err != nil {
			return nil, err
		}
		found := map[client.ObjectKey]*unstructured.Unstructured{}
		for next := ""; ; {
			var page unstructured.UnstructuredList
			page.SetGroupVersionKind(kube.ListOf(mapping.GroupVersionKind))
			if err := c.client.List(c.ctx, &page, client.InNamespace(namespace), client.Limit(listPage), client.Continue(next)); err != nil {
				return nil, fmt.Errorf("listing %s: %w", kind, err)
			}
			for i := range page.Items {
				found[client.ObjectKeyFromObject(&page.Items[i])] = &page.Items[i]
			}
			if next = page.GetContinue(); next == "" {
				return found, nil
			}
		}
	})
}

// Get returns nil for an object that does not exist. It lists a custom kind, of which more are likely to be asked for.
func (c *Cluster) Get(name Name) (*unstructured.Unstructured, error) {
	if name.Kind.Group != "" {
		all, err := c.List(name.Kind, name.Key.Namespace)
		return all[name.Key], err
	}
	return c.objects.get(name, func() (*unstructured.Unstructured, error) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(name.Kind.WithVersion("v1"))
		if err := c.client.Get(c.ctx, name.Key, object); err != nil {
			return nil, client.IgnoreNotFound(err)
		}
		return object, nil
	})
}

// Admission returns the rules of a custom kind, from its CRD.
func (c *Cluster) Admission(kind schema.GroupVersionKind) (*admission.Kind, error) {
	return c.admissions.get(kind, func() (*admission.Kind, error) {
		mapping, err := c.mapping(kind.GroupKind())
		if err != nil {
			return nil, err
		}
		var crd extv1.CustomResourceDefinition
		if err := c.client.Get(c.ctx, client.ObjectKey{Name: mapping.Resource.GroupResource().String()}, &crd); err != nil {
			return nil, fmt.Errorf("reading the CRD: %w", err)
		}
		return admission.NewKind(&crd, kind.Version, c.Convert)
	})
}
