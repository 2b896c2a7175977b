package host

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

var (
	// ErrUsage marks a mistake on the command line.
	ErrUsage = errors.New("wrong usage")
	// ErrChanges is no failure, but a plan that has changes and was asked to say so by its exit code.
	ErrChanges = errors.New("the plan has changes")
)

// Flags are those that every provider has.
type Flags struct {
	RecordNamespace string `env:"RECORD_NAMESPACE,POD_NAMESPACE" placeholder:"NAMESPACE" help:"The namespace of the records and of the leader's lease."`
	Shard           shard  `env:"SHARD" placeholder:"SELECTOR" help:"Serve only the managed resources that match this label selector."`
	Debug           bool   `short:"d" env:"DEBUG" help:"Log each reconcile."`

	Poll             time.Duration `default:"10m" env:"POLL" help:"How often each resource is checked for drift."`
	Sync             time.Duration `short:"s" default:"1h" env:"SYNC" help:"How often the cache is resynchronised."`
	PollStateMetric  time.Duration `default:"5s" env:"POLL_STATE_METRIC" help:"How often resources are counted for metrics."`
	MaxReconcileRate int           `default:"10" env:"MAX_RECONCILE_RATE" help:"The most reconciles in a second, and at once for one kind and ProviderConfig, up to 100."`
	MaxOperations    int           `default:"${operations}" help:"The most creates, updates and deletes that run at once."`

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
}

// Check also takes the provider's own flags that must be above zero.
func (f Flags) Check(positive map[string]int64) error {
	var errs []error
	if f.RecordNamespace == "" {
		errs = append(errs, errors.New("--record-namespace is needed where POD_NAMESPACE is not set"))
	}
	maps.Copy(positive, map[string]int64{
		"poll": int64(f.Poll), "sync": int64(f.Sync), "poll-state-metric": int64(f.PollStateMetric),
		"max-reconcile-rate": int64(f.MaxReconcileRate), "max-operations": int64(f.MaxOperations),
		"settling-period": int64(f.SettlingPeriod), "operation-timeout": int64(f.OperationTimeout), "shutdown-timeout": int64(f.ShutdownTimeout),
	})
	for _, name := range slices.Sorted(maps.Keys(positive)) {
		if positive[name] <= 0 {
			errs = append(errs, fmt.Errorf("--%s must be above zero", name))
		}
	}
	return errors.Join(errs...)
}

// Command is a provider's command line.
type Command struct {
	// Name is the provider's, without "provider-".
	Name, Description string
	// Epilogue ends the description. It may be empty.
	Epilogue string
	// Operations is the default of --max-operations.
	Operations int
}

// Parse fills flags that embed Flags. It reports helped if it printed the help,
// after which there is nothing to do.
func (c Command) Parse(into interface{ Validate() error }, args []string) (helped bool, err error) {
	parser, err := kong.New(into, kong.Name("provider-"+c.Name), kong.Description(strings.TrimSpace(c.Description+" It finds its cluster by KUBECONFIG, or else as a pod.\n\n"+c.Epilogue)),
		kong.Vars{"operations": fmt.Sprint(c.Operations)}, kong.Exit(func(int) { helped = true }))
	if err != nil {
		return false, fmt.Errorf("declaring the flags: %w", err)
	}
	if _, err = parser.Parse(args); err != nil && !helped {
		return false, fmt.Errorf("%w: %w", ErrUsage, err)
	}
	return helped, nil
}

// Exit ends a provider's process: with 0 for no error, 2 for wrong usage or ErrChanges, and else 1.
func Exit(name string, err error) {
	if err == nil {
		os.Exit(0)
	} else if errors.Is(err, ErrChanges) {
		os.Exit(2)
	}
	fmt.Fprintf(os.Stderr, "provider-%s: %v\n", name, err)
	if errors.Is(err, ErrUsage) {
		os.Exit(2)
	}
	os.Exit(1)
}
