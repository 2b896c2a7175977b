package provider

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/alecthomas/kong"

	"github.com/planewright/planewright/pkg/plugin"
)

var errUsage = errors.New("wrong usage")

type flags struct {
	Plugin          string `env:"PLUGIN" placeholder:"BINARY" help:"The Terraform provider's binary. It takes the place of one that is linked in."`
	RecordNamespace string `env:"RECORD_NAMESPACE,POD_NAMESPACE" placeholder:"NAMESPACE" help:"The namespace of the records and of the leader's lease."`
	Shard           shard  `env:"SHARD" placeholder:"SELECTOR" help:"Serve only the managed resources that match this label selector."`
	Debug           bool   `short:"d" env:"DEBUG" help:"Log each reconcile."`

	Poll             time.Duration `default:"10m" env:"POLL" help:"How often each resource is checked for drift."`
	Sync             time.Duration `short:"s" default:"1h" env:"SYNC" help:"How often the cache is resynchronised."`
	PollStateMetric  time.Duration `default:"5s" env:"POLL_STATE_METRIC" help:"How often resources are counted for metrics."`
	MaxReconcileRate int           `default:"10" env:"MAX_RECONCILE_RATE" help:"The most reconciles in a second, and at once for one kind and ProviderConfig."`
	MaxOperations    int           `default:"500" help:"The most creates, updates and deletes that run at once."`
	MaxInstances     int           `default:"16" help:"The most configured instances of the Terraform provider that live at once."`

	SettlingPeriod   time.Duration `default:"2m" help:"How long the cloud may take to show a new object."`
	OperationTimeout time.Duration `default:"3h" help:"When to give up on an operation whose resource sets no timeout."`
	ShutdownTimeout  time.Duration `default:"25s" help:"How long running operations get after SIGTERM. Keep it under the pod's grace period."`

	LeaderElection            bool   `short:"l" default:"true" negatable:"" env:"LEADER_ELECTION" help:"Let one process act at a time."`
	EnableManagementPolicies  bool   `default:"true" negatable:"" env:"ENABLE_MANAGEMENT_POLICIES" help:"Honour spec.managementPolicies."`
	NamespacedProviderConfigs bool   `default:"true" negatable:"" help:"Allow namespaced ProviderConfigs."`
	EnableChangelogs          bool   `negatable:"" env:"ENABLE_CHANGE_LOGS" help:"Send an entry for each operation to the change log sidecar."`
	ChangelogsSocketPath      string `default:"/var/run/changelogs/changelogs.sock" env:"CHANGELOGS_SOCKET_PATH" help:"The change log sidecar's socket."`

	MetricsBindAddress     string `default:":8080" env:"METRICS_BIND_ADDRESS" help:"Where to serve /metrics; 0 for nowhere."`
	HealthProbeBindAddress string `default:":8081" env:"HEALTH_PROBE_BIND_ADDRESS" help:"Where to serve /healthz and /readyz; 0 for nowhere."`
	PprofBindAddress       string `placeholder:"ADDRESS" help:"Where to serve Go's profiles. By default they are not served."`

	CertsDir    string `env:"CERTS_DIR,TLS_SERVER_CERTS_DIR,WEBHOOK_TLS_CERT_DIR" placeholder:"DIR" help:"The folder with tls.crt and tls.key for the conversion webhook. Without it none is served."`
	WebhookHost string `placeholder:"HOST" help:"The address of the conversion webhook. The default is all."`
	WebhookPort int    `default:"9443" env:"WEBHOOK_PORT" help:"Its port."`

	// A deployment that was written for an upjet provider passes this.
	EnableSecretCache bool `hidden:"" negatable:""`
}

// parseFlags reports helped if it printed the help, after which there is nothing to do.
func parseFlags(name string, args []string) (f flags, helped bool, err error) {
	parser, err := kong.New(&f, kong.Name("provider-"+name), kong.Description("The Crossplane provider for "+name+". It finds its cluster by KUBECONFIG, or else as a pod."),
		kong.Exit(func(int) { helped = true }))
	if err != nil {
		return f, false, fmt.Errorf("declaring the flags: %w", err)
	}
	if _, err = parser.Parse(args); err == nil {
		err = f.check()
	}
	if err != nil && !helped {
		return f, false, fmt.Errorf("%w: %w", errUsage, err)
	}
	return f, helped, nil
}

func (f flags) check() error {
	var errs []error
	if f.RecordNamespace == "" {
		errs = append(errs, errors.New("--record-namespace is needed where POD_NAMESPACE is not set"))
	}
	for _, flag := range []struct {
		name  string
		value int64
	}{
		{"poll", int64(f.Poll)}, {"sync", int64(f.Sync)}, {"poll-state-metric", int64(f.PollStateMetric)},
		{"max-reconcile-rate", int64(f.MaxReconcileRate)}, {"max-operations", int64(f.MaxOperations)}, {"max-instances", int64(f.MaxInstances)},
		{"settling-period", int64(f.SettlingPeriod)}, {"operation-timeout", int64(f.OperationTimeout)}, {"shutdown-timeout", int64(f.ShutdownTimeout)},
	} {
		if flag.value <= 0 {
			errs = append(errs, fmt.Errorf("--%s must be above zero", flag.name))
		}
	}
	return errors.Join(errs...)
}

func (f flags) factory(linked plugin.Factory) (plugin.Factory, error) {
	if f.Plugin != "" {
		path, err := exec.LookPath(f.Plugin)
		if err != nil {
			return nil, fmt.Errorf("--plugin: %w", err)
		}
		return plugin.Binary(path), nil
	}
	if linked == nil {
		return nil, fmt.Errorf("%w: no Terraform provider is linked in, so --plugin must name its binary", errUsage)
	}
	return linked, nil
}
