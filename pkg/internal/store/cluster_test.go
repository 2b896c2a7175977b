package store

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/planewright/planewright/pkg/internal/record"
)

var errDown = errors.New("the API server is down")

// cluster is a store on a fake API server.
type cluster struct {
	*Store
	t *testing.T
	// direct is not counted, and never fails.
	direct client.Client
	// intercept, if set, decides whether and when a request is sent.
	intercept func(verb string, object client.Object, send func() error) error
}

func newCluster(t *testing.T) *cluster {
	builder := fake.NewClientBuilder().WithGlobalResourceVersionCounter()
	must(t, Index(t.Context(), indexer{builder}))
	api := builder.Build()
	c := &cluster{t: t, direct: api}
	request := func(verb string, object client.Object, send func() error) error {
		if c.intercept == nil {
			return send()
		}
		return c.intercept(verb, object, send)
	}
	intercepted := interceptor.NewClient(api, interceptor.Funcs{
		Get: func(ctx context.Context, _ client.WithWatch, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
			return request("get", o, func() error { return api.Get(ctx, key, o, opts...) })
		},
		Create: func(ctx context.Context, _ client.WithWatch, o client.Object, opts ...client.CreateOption) error {
			return request("create", o, func() error { return api.Create(ctx, o, opts...) })
		},
		Update: func(ctx context.Context, _ client.WithWatch, o client.Object, opts ...client.UpdateOption) error {
			return request("update", o, func() error { return api.Update(ctx, o, opts...) })
		},
		Delete: func(ctx context.Context, _ client.WithWatch, o client.Object, opts ...client.DeleteOption) error {
			return request("delete", o, func() error { return api.Delete(ctx, o, opts...) })
		},
	})
	c.Store = &Store{Client: intercepted, Versions: intercepted, Namespace: "records"}
	return c
}

type indexer struct{ *fake.ClientBuilder }

func (i indexer) IndexField(_ context.Context, o client.Object, field string, extract client.IndexerFunc) error {
	i.WithIndex(o, field, extract)
	return nil
}

// slot returns a slot that has read nothing yet, as another process would have.
func (c *cluster) slot(name string) *Slot {
	return c.Slot(schema.GroupKind{Group: "example.org", Kind: "Bucket"}, types.NamespacedName{Namespace: "team", Name: name})
}

// saved returns a slot that has written a record over whatever was there.
func (c *cluster) saved(name string, r record.Record) *Slot {
	c.t.Helper()
	s := c.slot(name)
	_, _, err := s.Load(c.t.Context())
	must(c.t, errors.Join(err, s.Save(c.t.Context(), r)))
	return s
}

// once handles the next request with that verb. Requests that handle makes are sent as usual.
func (c *cluster) once(verb string, handle func(send func() error) error) {
	c.intercept = func(v string, _ client.Object, send func() error) error {
		if v != verb {
			return send()
		}
		c.intercept = nil
		return handle(send)
	}
}

func (c *cluster) failOnce(verb string, err error) {
	c.once(verb, func(func() error) error { return err })
}

// put stores bytes that this release would not write.
func (c *cluster) put(s *Slot, data []byte) {
	c.t.Helper()
	secret := s.secret(s.Name(), "true", map[string][]byte{dataKey: data})
	must(c.t, client.IgnoreNotFound(c.direct.Delete(c.t.Context(), secret)))
	must(c.t, c.direct.Create(c.t.Context(), secret))
}

// secret has no resource version if there is none.
func (c *cluster) secret(key client.ObjectKey) *corev1.Secret {
	c.t.Helper()
	var secret corev1.Secret
	must(c.t, client.IgnoreNotFound(c.direct.Get(c.t.Context(), key, &secret)))
	return &secret
}

// nameIn returns the external name in a stored record, or "" if there is no Secret.
func (c *cluster) nameIn(key client.ObjectKey) string {
	c.t.Helper()
	secret := c.secret(key)
	if secret.ResourceVersion == "" {
		return ""
	}
	r, err := record.Decode(secret.Data[dataKey])
	must(c.t, err)
	return r.ExternalName
}

func named(name string) record.Record { return record.Record{UID: "uid", ExternalName: name} }

func laterFormat(t *testing.T) []byte {
	t.Helper()
	stored, err := record.Compress([]byte(`{"format": 999}`))
	must(t, err)
	return stored
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
