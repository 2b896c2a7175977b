package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

const (
	// censusTimeout is half of Prometheus's default for a scrape.
	censusTimeout = 5 * time.Second
	relistAfter   = time.Minute
)

var recordsWithoutResource = prometheus.NewDesc("planewright_records_without_resource", "Records whose managed resource does not exist.", []string{"kind"}, nil)

// census counts the records that have no resource, when the metrics are read.
type census struct {
	host  *Host
	kinds sync.Map // of *countedKind, by schema.GroupKind
	// mu lets one scrape count at a time.
	mu sync.Mutex
}

type countedKind struct {
	gvk   schema.GroupVersionKind
	blank client.Object
	// absent has the resources with a record that no shard had when they were last listed.
	absent sets.Set[client.ObjectKey]
	listed time.Time
}

// CountRecords adds a kind that is in the cache to the metric of records without a resource.
func (h *Host) CountRecords(gvk schema.GroupVersionKind, blank client.Object) {
	h.census.kinds.Store(gvk.GroupKind(), &countedKind{gvk: gvk, blank: blank})
}

func (*census) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- recordsWithoutResource }

// Collect leaves out what it cannot count, since an error would fail the whole page.
func (c *census) Collect(samples chan<- prometheus.Metric) {
	select {
	case <-c.host.Manager.Elected():
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), censusTimeout)
	defer cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	recorded, failures := c.host.Records.Resources(ctx)
	for name, keys := range recorded {
		entry, _ := c.kinds.Load(name)
		kind, served := entry.(*countedKind)
		if !served {
			continue
		}
		if n, err := c.count(ctx, kind, keys); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
		} else {
			samples <- prometheus.MustNewConstMetric(recordsWithoutResource, prometheus.GaugeValue, float64(n), name.String())
		}
	}
	if failures != nil {
		c.host.Options.Logger.Info("Cannot count the records without a resource", "error", failures)
	}
}

func (c *census) count(ctx context.Context, kind *countedKind, recorded []client.ObjectKey) (int, error) {
	var uncached []client.ObjectKey
	scratch := kube.Copy(kind.blank)
	for _, key := range recorded {
		if err := c.host.Manager.GetCache().Get(ctx, key, scratch, client.UnsafeDisableDeepCopy); kerrors.IsNotFound(err) {
			uncached = append(uncached, key)
		} else if err != nil {
			return 0, err
		}
	}
	if c.host.Shard == "" || len(uncached) == 0 {
		return len(uncached), nil
	}
	if time.Since(kind.listed) > relistAfter {
		all := &metav1.PartialObjectMetadataList{}
		all.SetGroupVersionKind(kube.ListOf(kind.gvk))
		if err := c.host.Manager.GetAPIReader().List(ctx, all); err != nil {
			return 0, err
		}
		kind.absent, kind.listed = sets.New(uncached...), time.Now()
		for _, item := range all.Items {
			kind.absent.Delete(client.ObjectKeyFromObject(&item))
		}
	}
	return len(slices.DeleteFunc(uncached, func(key client.ObjectKey) bool { return !kind.absent.Has(key) })), nil
}
