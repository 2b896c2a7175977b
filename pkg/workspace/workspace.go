// Package workspace is the main function of provider-workspace, whose one kind
// manages a whole Terraform module with OpenTofu or Terraform.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/cluster"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/namespaced"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/controller"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

//go:generate go tool controller-gen crd paths=./internal/apis/... output:crd:dir=../../cmd/provider-workspace/package/crds

const name = "workspace"

var (
	kinds = []schema.GroupVersionKind{cluster.GroupVersion.WithKind("Workspace"), namespaced.GroupVersion.WithKind("Workspace")}

	// Each apply is a CLI with its providers, so few run at once.
	command = host.Command{Name: name, Description: "The Crossplane provider for Terraform modules.", Operations: 20}
)

type flags struct {
	CLI        string        `default:"tofu" env:"CLI" help:"The program to run: tofu, terraform, or the path of either."`
	Dir        string        `env:"XP_TF_DIR" placeholder:"DIR" help:"Where to keep working directories and plugins. The default is workspaces, in the temporary folder."`
	Timeout    time.Duration `default:"20m" help:"How long fetching, init and the plan may take together."`
	GCInterval time.Duration `name:"gc-interval" default:"1h" help:"How often directories and plugins that nothing uses are removed."`
	host.Flags

	// A deployment that was written for provider-terraform passes these.
	PollJitter  time.Duration `hidden:""`
	LogEncoding string        `hidden:""`
}

// Validate is called by the parser.
func (f *flags) Validate() error {
	return f.Check(map[string]int64{"timeout": int64(f.Timeout), "gc-interval": int64(f.GCInterval)})
}

// Main runs the provider with the process's arguments until SIGTERM or SIGINT, and
// exits: with 0 after a clean shutdown, 1 on failure and 2 on wrong usage.
func Main() { host.Exit(name, run(ctrl.SetupSignalHandler(), os.Args[1:])) }

func run(ctx context.Context, args []string) error {
	if len(args) > 0 && (args[0] == "plan" || args[0] == "import") {
		return fmt.Errorf("only a generated provider has the subcommand %s. To see a Workspace's plan, set the annotation %s", args[0], annotation.PlanOnly)
	}
	var f flags
	helped, err := command.Parse(&f, args)
	if err != nil || helped {
		return err
	}
	interrupted, interrupt := context.WithCancelCause(context.Background())
	defer interrupt(nil)
	rt := &controller.Runtime{Timeout: f.Timeout, Interrupted: interrupted}
	if rt.Program, err = cli.Find(ctx, f.CLI); err != nil {
		return fmt.Errorf("%w: --cli: %w", host.ErrUsage, err)
	}
	if rt.Root, err = workdir.NewRoot(cmp.Or(f.Dir, filepath.Join(os.TempDir(), "workspaces"))); err != nil {
		return fmt.Errorf("--dir: %w", err)
	}
	scheme, err := host.NewScheme([]func(*runtime.Scheme) error{cluster.AddToScheme, namespaced.AddToScheme})
	if err != nil {
		return err
	}
	rt.Host, err = host.New(host.Provider{
		Name: name, RootGroup: shared.RootGroup, Lease: host.LeaseOf(shared.RootGroup),
		Scheme:    scheme,
		Interrupt: func(context.Context) { interrupt(errors.New("the provider is shutting down")) },
	}, f.Flags)
	if err != nil {
		return err
	}
	controllers, err := rt.Controllers(kinds)
	if err != nil {
		return err
	}
	err = rt.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := rt.Sweep(ctx, kinds); err != nil {
				rt.Options.Logger.Info("Cannot remove unused directories", "error", err)
			}
		}, f.GCInterval)
		return nil
	}))
	if err != nil {
		return fmt.Errorf("adding the sweep: %w", err)
	}
	return rt.Run(ctx, append(controllers, rt.ConfigControllers()...))
}
