// Package host is the process around a provider's controllers: its flags, manager,
// shard, safe start and shutdown. Generated providers and the Workspace share it.
package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/store"
)

// Provider is what a host needs to know of its provider.
type Provider struct {
	Name, RootGroup string
	// Lease names the leader's lease.
	Lease   string
	Scheme  *runtime.Scheme
	Webhook webhook.Options
	Metrics []prometheus.Collector
	// Interrupt asks the running operations to stop.
	Interrupt func(context.Context)
}

// Host is what all the controllers of a process share.
type Host struct {
	Flags
	Manager     ctrl.Manager
	Options     xpcontroller.Options
	Events      event.Recorder
	ConfigKinds providerconfig.Kinds
	Records     *store.Store
	Secrets     *kube.SecretWatch
	Operations  *background.Runner

	census census
}

// New connects to the cluster. It registers metrics and a logger for the whole process.
func New(p Provider, f Flags) (*Host, error) {
	paceCollector()
	options, err := controllerOptions(p, f)
	if err != nil {
		return nil, err
	}
	mgr, err := newManager(p, f)
	if err != nil {
		return nil, err
	}
	secrets, err := watchSecrets(mgr, options.Logger)
	if err != nil {
		return nil, fmt.Errorf("preparing the watch of Secrets: %w", err)
	}
	return &Host{
		Secrets: secrets, Flags: f, Manager: mgr, Options: options,
		Events:      event.NewAPIRecorder(mgr.GetEventRecorderFor("provider-" + p.Name)), // Crossplane grants no rights on the newer events API.
		ConfigKinds: providerconfig.FindKinds(mgr.GetScheme(), p.RootGroup),
		Records:     &store.Store{Client: mgr.GetClient(), Versions: mgr.GetCache(), Namespace: f.RecordNamespace},
		Operations:  background.NewRunner(f.MaxOperations, f.ShutdownTimeout, p.Interrupt),
	}, nil
}

// ConfigFinder finds the ProviderConfigs of managed resources.
func (h *Host) ConfigFinder() providerconfig.Finder {
	return providerconfig.Finder{Client: h.Manager.GetClient(), Kinds: h.ConfigKinds, AllowNamespaced: h.NamespacedProviderConfigs}
}

// Heartbeat is how often a running operation shows other processes that it is alive.
func (h *Host) Heartbeat() time.Duration {
	return min(10*time.Second, max(h.SettlingPeriod/6, 100*time.Millisecond))
}

func controllerOptions(p Provider, f Flags) (xpcontroller.Options, error) {
	options := xpcontroller.Options{
		Logger:                  newLogger(f.Debug),
		GlobalRateLimiter:       ratelimiter.NewGlobal(f.MaxReconcileRate),
		PollInterval:            f.Poll,
		MaxConcurrentReconciles: f.MaxReconcileRate,
		Features:                &feature.Flags{},
		MetricOptions: &xpcontroller.MetricOptions{
			PollStateMetricInterval: f.PollStateMetric, MRMetrics: managed.NewMRMetricRecorder(), MRStateMetrics: statemetrics.NewMRStateMetrics(),
		},
	}
	for _, collector := range append(p.Metrics, options.MetricOptions.MRMetrics, options.MetricOptions.MRStateMetrics) {
		if err := metrics.Registry.Register(collector); err != nil {
			return options, fmt.Errorf("registering metrics: %w", err)
		}
	}
	if f.EnableManagementPolicies {
		options.Features.Enable(feature.EnableBetaManagementPolicies)
	}
	if f.EnableChangelogs {
		sidecar, err := grpc.NewClient("unix:"+f.ChangelogsSocketPath, grpc.WithTransportCredentials(insecure.NewCredentials()))
		if err != nil {
			return options, fmt.Errorf("--changelogs-socket-path: %w", err)
		}
		options.ChangeLogOptions = &xpcontroller.ChangeLogOptions{
			ChangeLogger: managed.NewGRPCChangeLogger(changelogs.NewChangeLogServiceClient(sidecar), managed.WithProviderVersion("provider-"+p.Name)),
		}
	}
	return options, nil
}

// Run runs the controllers until ctx ends, and then lets their operations finish.
func (h *Host) Run(ctx context.Context, controllers []Controller) error {
	h.census.host = h
	if err := metrics.Registry.Register(&h.census); err != nil {
		return fmt.Errorf("registering metrics: %w", err)
	}
	safeStart, err := h.awaitRole(ctx)
	if err != nil {
		return nil //nolint:nilerr // Only a shutdown ends the wait, and that is no failure.
	}
	h.warnOfUnsafeUpgrades(ctx)
	if err := h.startControllers(controllers, safeStart); err != nil {
		return err
	}
	// The manager gives up the lease only when this has returned.
	err = h.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		<-ctx.Done()
		h.Operations.Drain()
		return nil
	}))
	if err != nil {
		return fmt.Errorf("adding the drain: %w", err)
	}
	// A manager that has lost the lease waits for nothing.
	return errors.Join(h.Manager.Start(ctx), h.finishOperations())
}

// finishOperations drains the operations, and accounts for what the process takes with it.
func (h *Host) finishOperations() (err error) {
	if abandoned := h.Operations.Drain(); abandoned > 0 {
		err = fmt.Errorf("%d operations did not end in time, and are left to the next process", abandoned)
	}
	lost := h.Operations.Unstored()
	for _, result := range lost {
		h.Options.Logger.Info("The result of an operation was not stored", result.Fields()...)
	}
	if len(lost) > 0 {
		err = errors.Join(err, fmt.Errorf("%d results were not stored; the log has their external names", len(lost)))
	}
	return err
}
