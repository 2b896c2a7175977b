package kube_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

var (
	key     = client.ObjectKey{Namespace: "team", Name: "a"}
	errDown = errors.New("the API server is down")
)

// cluster is the client under test, on a fake API server that has one managed resource.
type cluster struct {
	*kube.Client
	t     *testing.T
	blank resource.Managed
	// direct goes past the client, its cache and its counts.
	direct client.Client
	// cache answers reads.
	cache client.Reader
	// err, if set, fails every read.
	err         error
	secretReads int
	// writes has "patch " and its body, or "status".
	writes []string
}

// inBothForms runs a test on a fake clock, for a typed resource and for an unstructured one.
func inBothForms(t *testing.T, test func(*testing.T, *cluster)) {
	for name, blank := range map[string]resource.Managed{"typed": &typed{}, "unstructured": &untyped{}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, newCluster(t, blank)) })
		})
	}
}

func newCluster(t *testing.T, blank resource.Managed) *cluster {
	blank.GetObjectKind().SetGroupVersionKind(gvk)
	o := &typed{ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace, Name: key.Name, Generation: 7, Labels: map[string]string{"old": "label"}, Finalizers: []string{managed.FinalizerName},
	}}
	o.Spec.ForProvider.Size = 1
	api := serve(t, o)
	c := &cluster{t: t, blank: blank, direct: api, cache: api}
	c.Client = kube.NewClient(interceptor.NewClient(api, interceptor.Funcs{
		Get: func(ctx context.Context, _ client.WithWatch, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			if _, isSecret := o.(*corev1.Secret); isSecret {
				c.secretReads++
			}
			if c.err != nil {
				return c.err
			}
			return c.cache.Get(ctx, key, unwrap(o))
		},
		Patch: func(ctx context.Context, _ client.WithWatch, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
			body, err := patch.Data(o)
			must(t, err)
			c.writes = append(c.writes, "patch "+string(body))
			return api.Patch(ctx, unwrap(o), client.RawPatch(patch.Type(), body))
		},
		SubResourceUpdate: func(ctx context.Context, _ client.Client, name string, o client.Object, _ ...client.SubResourceUpdateOption) error {
			c.writes = append(c.writes, name)
			return api.Status().Update(ctx, unwrap(o))
		},
	}), gvk)
	return c
}

func serve(t *testing.T, o *typed) client.WithWatch {
	scheme := runtime.NewScheme()
	must(t, corev1.AddToScheme(scheme))
	scheme.AddKnownTypeWithName(gvk, &typed{})
	return fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(o).WithObjects(o).Build()
}

// unwrap is for the fake client, which unlike the real one knows only one unstructured type.
func unwrap(o client.Object) client.Object {
	if u, ok := o.(*untyped); ok {
		return &u.Unstructured
	}
	return o
}

// visit begins a reconcile, and reads the resource.
func (c *cluster) visit() (context.Context, *kube.Visit, resource.Managed) {
	c.t.Helper()
	v, mg := &kube.Visit{}, kube.Copy(c.blank)
	ctx := kube.WithVisit(c.t.Context(), v)
	must(c.t, c.Get(ctx, key, mg))
	return ctx, v, mg
}

func (c *cluster) stored() *typed {
	c.t.Helper()
	o := &typed{}
	must(c.t, c.direct.Get(c.t.Context(), key, o))
	return o
}

// edit is someone else's change.
func (c *cluster) edit(change func(*typed)) {
	c.t.Helper()
	o := c.stored()
	change(o)
	must(c.t, c.direct.Update(c.t.Context(), o))
}

// freezeCache keeps the cache at the resource as it is now.
func (c *cluster) freezeCache() { c.cache = serve(c.t, c.stored()) }

func setSize(t *testing.T, part manifest.Part, mg resource.Managed, size int64) {
	t.Helper()
	must(t, part.Set(mg, arguments{Size: size}))
}

func sizeIn(t *testing.T, part manifest.Part, mg resource.Managed) string {
	t.Helper()
	fields, err := part.Get(mg)
	must(t, err)
	return fmt.Sprint(fields["size"])
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
