package sequences

import (
	"context"
	"sync"
	"testing"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllertest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/controller"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/store"
)

const (
	recordNamespace = "records"
	settlingPeriod  = 20 * time.Second
)

// process is one life of a provider. It runs a pass only when it is told to.
type process struct {
	pool *pool.Pool
	// reconcilers has the namespaced kind's under true.
	reconcilers map[bool]reconcile.Reconciler
}

func startProcess(t *testing.T, k *kind, cluster *api, events event.Recorder) *process {
	mgr := &idleManager{api: cluster, Manager: &xpfake.Manager{Client: cluster, Cache: apiCache{Reader: cluster}, Scheme: k.scheme}}
	h := &host.Host{
		Flags: host.Flags{
			RecordNamespace: recordNamespace, Poll: 10 * time.Minute, MaxReconcileRate: 10, SettlingPeriod: settlingPeriod, OperationTimeout: time.Hour,
		},
		Manager: mgr, Options: xpcontroller.DefaultOptions(), Events: events,
		ConfigKinds: providerconfig.FindKinds(k.scheme, rootGroup),
		Records:     &store.Store{Client: cluster, Versions: cluster, Namespace: recordNamespace},
		Operations:  background.NewRunner(10, time.Minute, nil),
	}
	h.Options.PollInterval = h.Poll
	h.Options.GlobalRateLimiter = workqueue.NewTypedMaxOfRateLimiter[string]()
	h.Options.Features.Enable(feature.EnableBetaManagementPolicies)
	h.Options.MetricOptions = &xpcontroller.MetricOptions{MRMetrics: xpmanaged.NewNopMetricRecorder()}

	p := &process{pool: pool.New(k.factory, pool.Options{ConfigType: k.settings.Config.Type()}), reconcilers: map[bool]reconcile.Reconciler{}}
	rt := &controller.Runtime{
		Host: h, RootGroup: rootGroup, Settings: k.settings, Config: &config.Provider{}, Pool: p.pool,
		Configs: &providerconfig.Resolver{Finder: h.ConfigFinder(), Provider: k.settings, Reuse: time.Minute, Superseded: p.pool.Retire},
	}
	rt.Targets.Client = cluster
	for _, inNamespace := range []bool{true, false} {
		testbed.Must(t, rt.Setup(groupVersion(inNamespace).WithKind(k.name), k.definition))
		p.reconcilers[inNamespace] = mgr.added
	}
	return p
}

func (p *process) stop() { p.pool.Close() }

// idleManager sets controllers up as a real one does, and starts no workers.
type idleManager struct {
	manager.Manager
	api   *api
	added reconcile.Reconciler
}

func (m *idleManager) GetRESTMapper() meta.RESTMapper       { return m.api.RESTMapper() }
func (m *idleManager) GetFieldIndexer() client.FieldIndexer { return m.GetCache() }

func (m *idleManager) GetControllerOptions() ctrlconfig.Controller {
	return ctrlconfig.Controller{SkipNameValidation: new(true), EnableWarmup: new(true), RecoverPanic: new(false)}
}

func (m *idleManager) Add(r manager.Runnable) error {
	// Its end closes the controller's queue, so that a wake is dropped.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	switch r := r.(type) {
	case *statemetrics.MRStateRecorder:
	case manager.RunnableFunc:
		return r(ctx)
	case interface {
		reconcile.Reconciler
		Warmup(context.Context) error
	}:
		m.added = r
		return r.Warmup(ctx)
	}
	return nil
}

type apiCache struct {
	client.Reader
	cache.Informers
}

func (apiCache) WaitForCacheSync(context.Context) bool { return true }

func (apiCache) IndexField(context.Context, client.Object, string, client.IndexerFunc) error {
	return nil
}

func (apiCache) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return informer{controllertest.NewFakeInformer(controllertest.Synced)}, nil
}

// informer tells of one resource, for which a kind waits before it makes its controller.
type informer struct{ *controllertest.FakeInformer }

func (i informer) AddEventHandler(h toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	h.OnAdd(nil, true)
	return i.FakeInformer.AddEventHandler(h)
}

func (informer) RemoveEventHandler(toolscache.ResourceEventHandlerRegistration) error { return nil }

// warnings keeps the messages of each resource's Warning events.
type warnings struct {
	mu sync.Mutex
	of map[types.UID][]string
}

func (w *warnings) Event(object runtime.Object, e event.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if uid := object.(client.Object).GetUID(); e.Type == event.TypeWarning {
		w.of[uid] = append(w.of[uid], e.Message)
	}
}

func (w *warnings) WithAnnotations(...string) event.Recorder { return w }
