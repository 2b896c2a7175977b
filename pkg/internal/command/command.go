// Package command has the subcommands of a provider, plan and import: their flags and what they print.
// Its folders have their parts.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/host"
)

// Help is for the provider's own help.
const Help = "The subcommands plan and import preview manifests, and write them for what exists. Each has its own --help."

// Environment is what a subcommand runs in.
type Environment struct {
	// Name is the provider's, without "provider-".
	Name string
	// Parts takes the value of --plugin.
	Parts          func(plugin string) (readonly.Parts, error)
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

type subcommand interface {
	run(context.Context, Environment) error
}

var subcommands = map[string]struct {
	description string
	blank       func() subcommand
}{
	"plan":   {"Say what the provider would do if these manifests were applied. It changes nothing.", func() subcommand { return &planCommand{} }},
	"import": {"Write manifests for external resources that exist already. It changes neither the cluster nor the cloud.", func() subcommand { return &importCommand{} }},
}

// Is reports whether a command line is that of a subcommand.
func Is(args []string) bool { return len(args) > 0 && subcommands[args[0]].blank != nil }

// Run never returns host.ErrUsage, whose exit code is that of a plan with changes.
func Run(ctx context.Context, env Environment, args []string) error {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	c, helped := subcommands[args[0]].blank(), false
	parser, err := kong.New(c, kong.Name("provider-"+env.Name+" "+args[0]), kong.Description(subcommands[args[0]].description),
		kong.Writers(env.Stdout, env.Stderr), kong.Exit(func(int) { helped = true }))
	if err != nil {
		return fmt.Errorf("declaring the flags: %w", err)
	}
	if _, err := parser.Parse(args[1:]); helped {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", host.ErrUsage.Error(), err)
	}
	if err = c.run(ctx, env); errors.Is(err, host.ErrUsage) {
		return errors.New(err.Error())
	}
	return err
}

// common has the flags of both subcommands.
type common struct {
	Namespace       string        `short:"n" placeholder:"NAMESPACE" help:"The namespace of what gives none. The default is the kubeconfig's."`
	Plugin          string        `env:"PLUGIN" placeholder:"BINARY" help:"The Terraform provider's binary. It takes the place of one that is linked in."`
	RecordNamespace string        `default:"crossplane-system" env:"RECORD_NAMESPACE,POD_NAMESPACE" placeholder:"NAMESPACE" help:"The namespace of the records (default: ${default})."`
	SettlingPeriod  time.Duration `default:"2m" help:"How long the cloud may take to show a new object, as the controller has it."`
	Kubeconfig      string        `placeholder:"FILE" help:"The default is KUBECONFIG, then ~/.kube/config, and then the pod's own account."`
	Context         string        `placeholder:"NAME" help:"The context in the kubeconfig."`
	Parallelism     int           `default:"10" help:"How many resources to work on at once."`
}

// open returns the provider, which the caller must close, and the namespace.
func (c common) open(ctx context.Context, env Environment) (_ *readonly.Provider, namespace string, _ error) {
	if c.Parallelism <= 0 {
		return nil, "", errors.New("--parallelism must be above zero")
	}
	parts, err := env.Parts(c.Plugin)
	if err != nil {
		return nil, "", err
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = c.Kubeconfig, nil
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: c.Context})
	cluster, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured: set KUBECONFIG or --kubeconfig")
	} else if err == nil {
		namespace, _, err = kubeconfig.Namespace()
	}
	if err != nil {
		return nil, "", fmt.Errorf("finding the cluster: %w", err)
	}
	provider, err := readonly.Open(ctx, parts, readonly.Options{RecordNamespace: c.RecordNamespace, SettlingPeriod: c.SettlingPeriod, Parallelism: c.Parallelism}, cluster)
	return provider, cmp.Or(c.Namespace, namespace), err
}
