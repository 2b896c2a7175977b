package provider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/go-logr/logr"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/controller"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/kinds"
)

// credentialsReuse is the longest that a rotated Secret goes unnoticed by a reconcile.
const credentialsReuse = 10 * time.Second

// process is a running provider.
type process struct {
	controller.Runtime
	table       kinds.Table
	handWritten []Controller
}

func newProcess(ctx context.Context, o Options, f flags) (*process, error) {
	log := newLogger(f.Debug)
	settings, err := kinds.DecodeSettings([]byte(o.Table.Settings))
	if err != nil {
		return nil, fmt.Errorf("decoding the table of kinds: %w", err)
	}
	authored := &config.Provider{}
	if o.Config != nil {
		if authored, err = o.Config(); err != nil {
			return nil, fmt.Errorf("reading the provider's configuration: %w", err)
		}
	}
	mgr, err := newManager(o, f)
	if err != nil {
		return nil, err
	}
	if err := serveConversions(mgr, o.Table, f, log); err != nil {
		return nil, err
	}
	metrics, err := registerMetrics(f.PollStateMetric)
	if err != nil {
		return nil, err
	}
	options, err := controllerOptions(o.Table.Name, f, log)
	if err != nil {
		return nil, err
	}
	options.MetricOptions = &metrics.MetricOptions
	instances := pool.New(o.Plugin, pool.Options{
		ConfigType: settings.Config.Type(), MaxInstances: f.MaxInstances, MaxConcurrentCalls: settings.MaxConcurrentCalls,
		// An instance outlives the wait between two polls.
		IdleTimeout: max(2*f.Poll, time.Minute), OnCall: metrics.observeCall,
	})
	configs := &providerconfig.Resolver{
		Client: mgr.GetClient(), Kinds: providerconfig.FindKinds(mgr.GetScheme(), o.Table.RootGroup), Provider: settings, Setup: authored.Setup,
		AllowNamespaced: f.NamespacedProviderConfigs, Reuse: min(f.Poll/2, credentialsReuse), Superseded: instances.Retire,
	}
	if o.ProviderConfigs != nil {
		configs.HandWritten = providerconfig.HandWritten{Variant: o.ProviderConfigs.Variant, Arguments: o.ProviderConfigs.Arguments}
	}
	if len(configs.Kinds.Present()) == 0 {
		return nil, errors.New("there are no ProviderConfig kinds: with handWrittenProviderConfigs, pass them in Options.ProviderConfigs")
	}
	p := &process{table: o.Table, handWritten: o.Controllers, Runtime: controller.Runtime{
		Manager: mgr, Options: options, RootGroup: o.Table.RootGroup, Settings: settings,
		Config: authored, Targets: reference.Targets{Client: mgr.GetClient()},
		Events:  event.NewAPIRecorder(mgr.GetEventRecorderFor("provider-" + o.Table.Name)), // Crossplane grants no rights on the newer events API.
		Configs: configs, Pool: instances,
		Records:        &state.Store{Client: mgr.GetClient(), Versions: mgr.GetCache(), Namespace: f.RecordNamespace},
		Operations:     background.NewRunner(f.MaxOperations, f.ShutdownTimeout, instances.Stop),
		SettlingPeriod: f.SettlingPeriod, OperationTimeout: f.OperationTimeout,
	}}
	if f.Shard != "" {
		p.Targets.OtherShards = mgr.GetAPIReader()
	}
	return p, p.startControllers(ctx)
}

func controllerOptions(name string, f flags, log logging.Logger) (xpcontroller.Options, error) {
	options := xpcontroller.Options{
		Logger:                  log,
		GlobalRateLimiter:       ratelimiter.NewGlobal(f.MaxReconcileRate),
		PollInterval:            f.Poll,
		MaxConcurrentReconciles: f.MaxReconcileRate,
		Features:                &feature.Flags{},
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
			ChangeLogger: managed.NewGRPCChangeLogger(changelogs.NewChangeLogServiceClient(sidecar), managed.WithProviderVersion("provider-"+name)),
		}
	}
	return options, nil
}

func (p *process) run(ctx context.Context) error {
	defer p.Pool.Close()
	// The manager gives up the lease only when this has returned.
	err := p.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		<-ctx.Done()
		p.Operations.Drain()
		return nil
	}))
	if err != nil {
		return fmt.Errorf("adding the drain: %w", err)
	}
	err = p.Manager.Start(ctx)
	// A manager that has lost the lease waits for nothing.
	if abandoned := p.Operations.Drain(); abandoned > 0 {
		err = errors.Join(err, fmt.Errorf("%d operations did not end in time; the next process will recover them", abandoned))
	}
	return err
}

func newLogger(debug bool) logging.Logger {
	from := func(level slog.Level) logr.Logger {
		if debug {
			level = slog.LevelInfo - 1
		}
		return logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: nameDebugLevel}))
	}
	// controller-runtime announces each of what may be thousands of controllers.
	ctrl.SetLogger(from(slog.LevelError))
	return logging.NewLogrLogger(from(slog.LevelInfo))
}

// nameDebugLevel gives logr's first verbose level a name, which slog would spell DEBUG+3.
func nameDebugLevel(_ []string, a slog.Attr) slog.Attr {
	if level, ok := a.Value.Any().(slog.Level); ok && level < slog.LevelInfo {
		return slog.Any(a.Key, slog.LevelDebug)
	}
	return a
}
