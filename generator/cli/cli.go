// Package cli is the generator's command line. A provider repo's cmd/generator
// calls it, and so generates with the Planewright that its go.mod requires.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/pkg/plugin"
)

// The exit codes.
const (
	succeeded  = 0
	failed     = 1
	wrongUsage = 2
)

type flags struct {
	Schema string `xor:"source" placeholder:"FILE" help:"The output of 'terraform providers schema -json' or 'tofu providers schema -json'; - is standard input."`
	Plugin string `xor:"source" placeholder:"BINARY" help:"The Terraform provider's binary, to ask for its schema. With neither flag, the schema is the repo's config/schema.json."`
	Out    string `required:"" placeholder:"DIR" help:"The provider repo to write or update."`

	Config    string   `placeholder:"FILE" help:"The configuration. The default is the repo's config/provider.yaml."`
	Include   []string `sep:"none" placeholder:"REGEX" help:"Take only the resource types that match. Repeatable."`
	Exclude   []string `sep:"none" placeholder:"REGEX" help:"Leave out the resource types that match. Repeatable."`
	Provider  string   `placeholder:"NAME" help:"Which provider to take from a file that has several."`
	Module    string   `placeholder:"PATH" help:"The Go module path of a new repo. The default is example.com/provider-NAME."`
	RootGroup string   `placeholder:"GROUP" help:"The API group that all others are under. The default is NAME.planewright.io."`
	Runtime   string   `placeholder:"DIR|VERSION" help:"The Planewright that a new repo requires. The default is this one."`

	Check   bool             `help:"Write nothing, and exit with 1 if a run would change anything."`
	Version kong.VersionFlag `help:"Print the version."`
}

// Main runs the generator with the process's arguments, and returns its exit code.
// linked may be nil. Otherwise it supplies the schema when no flag does.
func Main(linked plugin.Factory) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, linked, os.Args[1:], os.Stdout, os.Stderr)
}

func run(ctx context.Context, linked plugin.Factory, args []string, stdout, stderr io.Writer) int {
	f, answered, err := parse(args, stdout)
	if answered {
		return succeeded
	} else if err != nil {
		fmt.Fprintf(stderr, "generator: %v; see --help\n", err)
		return wrongUsage
	}
	report, err := f.generate(ctx, linked, stderr)
	switch {
	case errors.Is(err, generator.ErrNoSchema):
		fmt.Fprintf(stderr, "generator: %v; use --schema or --plugin\n", generator.ErrNoSchema)
		return wrongUsage
	case err != nil:
		printErrors(stderr, err)
		return failed
	case f.Check:
		if !printCheck(stdout, f.Out, report) {
			return failed
		}
	default:
		printSummary(stdout, f.Out, report)
	}
	return succeeded
}

// parse reports answered if it printed the help or the version.
func parse(args []string, stdout io.Writer) (f flags, answered bool, err error) {
	parser, err := kong.New(&f, kong.Name("generator"), kong.Description("Write a Crossplane provider from a Terraform provider."),
		kong.Vars{"version": "planewright " + generator.Version()}, kong.Writers(stdout, io.Discard), kong.Exit(func(int) { answered = true }))
	if err == nil {
		_, err = parser.Parse(args)
	}
	return f, answered, err
}

func (f flags) generate(ctx context.Context, linked plugin.Factory, stderr io.Writer) (*generator.Report, error) {
	c, err := f.config()
	if err != nil {
		return nil, err
	}
	o := generator.Options{Out: f.Out, Schema: f.Schema, Provider: f.Provider, Config: c, Runtime: f.Runtime, Check: f.Check}
	if f.Plugin != "" {
		o.Plugin = plugin.Binary(f.Plugin)
	} else if f.Schema == "" {
		o.Plugin = linked
	}
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		const clearLine = "\r\x1b[K"
		fmt.Fprint(stderr, "Reading the schema")
		defer fmt.Fprint(stderr, clearLine)
		o.Progress = func(done, total int) { fmt.Fprintf(stderr, clearLine+"Generating: %d of %d kinds", done, total) }
	}
	return generator.Generate(ctx, o)
}

// config lets each flag take the place of the key of its name.
func (f flags) config() (c *config.Provider, err error) {
	if f.Config != "" {
		c, err = config.Load(f.Config)
	} else {
		c, err = generator.RepoConfig(f.Out)
	}
	if err != nil {
		return nil, err
	}
	c.Module, c.RootGroup = cmp.Or(f.Module, c.Module), cmp.Or(f.RootGroup, c.RootGroup)
	if f.Include != nil {
		c.Include = f.Include
	}
	if f.Exclude != nil {
		c.Exclude = f.Exclude
	}
	return c, nil
}
