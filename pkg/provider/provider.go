// Package provider is the main function of a generated Crossplane provider.
//
//	func main() {
//		provider.Main(provider.Options{Table: kinds.Table(), Plugin: upstream.Factory(), Config: config.Provider})
//	}
package provider

import (
	"context"
	"os"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/command"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

// Options says what a provider is made of.
type Options struct {
	// Table is the generated table of kinds.
	Table kinds.Table
	// Plugin makes instances of a Terraform provider that is linked in. Without
	// one, the flag --plugin must name its binary.
	Plugin plugin.Factory
	// Config returns the author's configuration, of which the provider uses the hooks.
	Config func() (*config.Provider, error)
	// ProviderConfigs is set by an author who writes the ProviderConfig kinds.
	ProviderConfigs *ProviderConfigs
	// Controllers are those of hand-written kinds. In a family, the member with the
	// ProviderConfigs runs them.
	Controllers []Controller
}

// Controller is an author's own controller.
type Controller struct {
	AddToScheme func(*runtime.Scheme) error
	// Kinds are those whose CRDs must be there before Setup is called.
	Kinds []schema.GroupVersionKind
	Setup func(ctrl.Manager, xpcontroller.Options) error
}

// ProviderConfigs are hand-written ProviderConfig kinds. They must be in the
// provider's root groups, under the names that Crossplane knows.
type ProviderConfigs struct { //nolint:revive // ProviderConfig is the name of the kind.
	AddToScheme []func(*runtime.Scheme) error
	// Variant returns what Arguments needs to know of a resource, such as its region.
	// Resources with the same config and variant share one login. It may be nil.
	Variant func(resource.Managed) (string, error)
	// Arguments returns the Terraform provider's arguments, under their Terraform
	// names, and when they expire. It is called again shortly before that, and when
	// the config or a Secret that it got from reader changes. With the zero time it is
	// called every few seconds while in use. For a namespaced config, reader reads
	// that namespace only.
	Arguments func(ctx context.Context, reader client.Reader, config resource.ProviderConfig, variant string) (arguments map[string]any, expires time.Time, err error)
}

// Main runs the provider with the process's arguments until SIGTERM or SIGINT, and
// exits: with 0 after a clean shutdown, 1 on failure and 2 on wrong usage. The
// subcommands plan and import exit with 1 on wrong usage too.
func Main(o Options) {
	host.Exit(o.Table.Name, Run(ctrl.SetupSignalHandler(), o, os.Args[1:]))
}

// Run runs the provider until ctx ends, and then lets its operations finish. It
// registers metrics and a logger for the whole process, so it can be called once.
// Arguments that begin with plan or import run that subcommand instead.
func Run(ctx context.Context, o Options, args []string) error {
	if command.Is(args) {
		return command.Run(ctx, command.Environment{Name: o.Table.Name, Parts: o.parts, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, args)
	}
	f, helped, err := parseFlags(o.Table.Name, args)
	if err != nil || helped {
		return err
	}
	parts, err := o.parts(f.Plugin)
	if err != nil {
		return err
	}
	rt, err := newRuntime(parts, f)
	if err != nil {
		return err
	}
	defer rt.Pool.Close()
	return rt.Run(ctx, controllers(rt, o))
}
