package host

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// shard is a label selector in its canonical form. The empty one has every resource.
type shard string

func (s *shard) UnmarshalText(text []byte) error {
	selector, err := labels.Parse(string(text))
	if err == nil {
		*s = shard(selector.String())
	}
	return err
}

// Has reports whether a resource is in the shard.
func (s shard) Has(object metav1.Object) bool {
	selector, err := labels.Parse(string(s))
	return err == nil && selector.Matches(labels.Set(object.GetLabels()))
}

// leaseSuffix gives each shard an election of its own.
func (s shard) leaseSuffix() string {
	if s == "" {
		return ""
	}
	return fmt.Sprintf(".shard-%.6x", sha256.Sum256([]byte(s)))
}

// newInformer narrows the cache of managed resources. The cache's own options for
// that go by kind, and need the kind's CRD before the manager starts.
func (s shard) newInformer(all toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if _, isManaged := object.(resource.Managed); !isManaged || s == "" {
		return toolscache.NewSharedIndexInformer(all, object, resync, indexers)
	}
	inner := toolscache.ToListerWatcherWithContext(all)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = string(s)
			return inner.ListWithContext(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = string(s)
			return inner.WatchWithContext(ctx, options)
		},
	}, object, resync, indexers)
}
