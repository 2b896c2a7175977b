package reference

import (
	"context"
	"errors"
	"slices"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// cachePatience is how long a read waits before it asks whether its cache can ever fill.
const cachePatience = 2 * time.Second

var errNotInstalled = errors.New("whose kind is not installed")

// read gives errNotInstalled for a kind that has no CRD. A client that has never seen the CRD finds no match. One that
// has gets Not Found, or Forbidden since rights go with their CRD, or waits for its cache. So only discovery can tell.
func (t Targets) read(ctx context.Context, kind schema.GroupKind, call func(context.Context) error) error {
	brief, cancel := context.WithTimeout(ctx, cachePatience)
	defer cancel()
	err := call(brief)
	timedOut := brief.Err() != nil
	switch {
	case err == nil:
		return nil
	case t.isAbsent(ctx, kind):
		return errNotInstalled
	case timedOut:
		return call(ctx)
	default:
		return err
	}
}

// isAbsent reports whether the API server is known to serve no version of a kind.
func (t Targets) isAbsent(ctx context.Context, kind schema.GroupKind) bool {
	var group metav1.APIGroup
	if err := t.Discovery.Get().AbsPath("apis", kind.Group).Do(ctx).Into(&group); err != nil {
		return kerrors.IsNotFound(err)
	}
	return !slices.ContainsFunc(group.Versions, func(version metav1.GroupVersionForDiscovery) bool {
		var served metav1.APIResourceList
		err := t.Discovery.Get().AbsPath("apis", version.GroupVersion).Do(ctx).Into(&served)
		return client.IgnoreNotFound(err) != nil || slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind })
	})
}
