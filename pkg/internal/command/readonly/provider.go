// Package readonly is a provider outside its pod. It sees the cluster and logs in to the cloud as the
// controller does, and cannot write to the cluster: what a hook stores stays in a View.
package readonly

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/conversion"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

const (
	// heartbeat is the longest that a controller waits between two signs of a running create.
	heartbeat      = 10 * time.Second
	requestTimeout = 2 * time.Minute
)

// Parts is what a provider is made of.
type Parts struct {
	Table       kinds.Table
	Settings    *kinds.Settings
	Scheme      *runtime.Scheme
	Plugin      plugin.Factory
	Config      *config.Provider
	HandWritten providerconfig.HandWritten
}

// Options are the controller's settings that bear on a plan.
type Options struct {
	RecordNamespace string
	SettlingPeriod  time.Duration
	// Parallelism is how many resources are worked on at once.
	Parallelism int
}

// Provider is safe for concurrent use.
type Provider struct {
	Parts
	Options
	// Kinds has the generated kinds in both scopes.
	Kinds   map[schema.GroupKind]*Kind
	Records *store.Store
	Cluster *Cluster

	pool *pool.Pool
}

// Kind is a generated kind in one scope, at its current version.
type Kind struct {
	schema.GroupVersionKind
	Namespaced bool
	// Twin is the kind in the other scope, or nil.
	Twin *Kind
	// Engine decodes the kind's definition when it is first called.
	Engine func() (*engine.Kind, error)
}

// Open reads the records. The caller must Close the provider.
func Open(ctx context.Context, parts Parts, o Options, cluster *rest.Config) (*Provider, error) {
	cluster = rest.CopyConfig(cluster)
	cluster.QPS, cluster.Timeout, cluster.WarningHandler = -1, requestTimeout, rest.NoWarnings{}
	cluster.Wrap(func(next http.RoundTripper) http.RoundTripper { return onlyReads{next} })
	c, err := client.New(cluster, client.Options{Scheme: parts.Scheme})
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	p := &Provider{Parts: parts, Options: o, Kinds: map[schema.GroupKind]*Kind{}}
	if p.Cluster, err = newCluster(ctx, c, cluster, converter(conversion.NewWebhook(parts.Table))); err != nil {
		return nil, err
	}
	if p.Records, err = store.Snapshot(ctx, c, o.RecordNamespace); err != nil {
		return nil, err
	}
	for _, group := range parts.Table.Groups {
		for _, entry := range group.Kinds {
			p.addKind(group, entry)
		}
	}
	// Each resource may hold an instance and a spare.
	p.pool = pool.New(parts.Plugin, pool.Options{ConfigType: parts.Settings.Config.Type(), MaxInstances: 2 * o.Parallelism, MaxConcurrentCalls: parts.Settings.MaxConcurrentCalls})
	return p, nil
}

// Close ends the instances of the Terraform provider.
func (p *Provider) Close() { p.pool.Close() }

func (p *Provider) addKind(group kinds.Group, entry kinds.Entry) {
	load := sync.OnceValues(func() (*engine.Kind, error) {
		def, err := group.Definition(entry)
		if err != nil {
			return nil, err
		}
		return engine.NewKind(def, p.Settings, p.Config, recovery.Timing{SettlingPeriod: p.SettlingPeriod, Heartbeat: heartbeat}), nil
	})
	cluster := &Kind{GroupVersionKind: p.Table.KindOf(group, entry, false), Engine: load}
	if p.Kinds[cluster.GroupKind()] = cluster; !p.Table.ClusterOnly {
		cluster.Twin = &Kind{p.Table.KindOf(group, entry, true), true, cluster, load}
		p.Kinds[cluster.Twin.GroupKind()] = cluster.Twin
	}
}

func converter(versions conversion.Webhook) func(*unstructured.Unstructured, string) (*unstructured.Unstructured, error) {
	return func(object *unstructured.Unstructured, apiVersion string) (*unstructured.Unstructured, error) {
		if object.GetAPIVersion() == apiVersion {
			return object, nil
		}
		data, err := object.MarshalJSON()
		if err == nil {
			data, err = versions.Convert(data, apiVersion)
		}
		if err != nil {
			return nil, err
		}
		converted := &unstructured.Unstructured{}
		return converted, converted.UnmarshalJSON(data)
	}
}

// onlyReads holds whatever a hook may do with its client.
type onlyReads struct{ next http.RoundTripper }

func (o onlyReads) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		return nil, errors.New("this command writes nothing to the cluster")
	}
	return o.next.RoundTrip(r)
}
