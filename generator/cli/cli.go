// Package cli is the generator's command line. A provider repo's cmd/generator
// calls it, and so generates with the Planewright that its go.mod requires.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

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

// errFound ends a command that has printed what it found.
var errFound = errors.New("found")

// Options is what a provider repo builds into its generator.
type Options struct {
	// Config gives the repo's configuration. The default reads its config/provider.yaml.
	Config func() (*config.Provider, error)
	// Plugin is a Terraform provider that is linked in. It supplies the schema when no flag does.
	Plugin plugin.Factory
}

// command is one of the generator's commands, with its flags.
type command interface {
	run(ctx context.Context, o Options, stdout, stderr io.Writer) error
}

// Main runs the generator with the process's arguments, and returns its exit code.
func Main(o Options) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, o, os.Args[1:], os.Stdout, os.Stderr)
}

func run(ctx context.Context, o Options, args []string, stdout, stderr io.Writer) int {
	c, answered, err := parse(args, stdout)
	if answered {
		return succeeded
	} else if err != nil {
		fmt.Fprintf(stderr, "generator: %v; see --help\n", err)
		return wrongUsage
	}
	switch err := c.run(ctx, o, stdout, stderr); {
	case err == nil:
		return succeeded
	case errors.Is(err, generator.ErrNoSchema):
		fmt.Fprintf(stderr, "generator: %v; use --schema or --plugin\n", generator.ErrNoSchema)
		return wrongUsage
	case !errors.Is(err, errFound):
		printErrors(stderr, err)
	}
	return failed
}

const description = `Write a Crossplane provider from a Terraform provider, or bring one up to date:

    generator --plugin path/to/terraform-provider-tls --out provider-tls

There are three more commands, each with its own --help:

    generator init NAME --out DIR            start a repo for a provider that is linked in
    generator diff OLD_CRD_DIR NEW_CRD_DIR   report what changed in an API
    generator package                        build the Crossplane package

The exit code is 0 on success, 1 on failure or when --check or diff finds something, and 2 on wrong usage.`

// parse reports answered if it printed the help or the version.
func parse(args []string, stdout io.Writer) (c command, answered bool, err error) {
	name, help := "generator", description
	c = &generateCommand{}
	for _, sub := range []struct {
		name, help string
		flags      command
	}{
		{"init", "Start a repo for a Terraform provider that is to be linked in, and whose schema comes from its Go code.", &initCommand{}},
		{"diff", "Report the kinds and fields that changed between two folders of CRDs, and exit with 1 if a change is breaking.", &diffCommand{}},
		{"package", "Build a provider repo into a Crossplane package, with no container engine.", &packageCommand{}},
	} {
		if len(args) > 0 && args[0] == sub.name {
			c, name, help, args = sub.flags, name+" "+sub.name, sub.help, args[1:]
			break
		}
	}
	parser, err := kong.New(c, kong.Name(name), kong.Description(help),
		kong.Vars{"version": "planewright " + generator.Version()}, kong.Writers(stdout, io.Discard), kong.Exit(func(int) { answered = true }))
	if err == nil {
		_, err = parser.Parse(args)
	}
	return c, answered, err
}
