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
	"path/filepath"
	"strconv"
	"strings"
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
	}
	if len(args) == 0 {
		fmt.Fprintf(stderr, description+"\n", program())
		return wrongUsage
	} else if err != nil {
		fmt.Fprintf(stderr, "%s: %v; see --help\n", program(), err)
		return wrongUsage
	}
	switch err := runOrDelegate(ctx, c, o, args, stdout, stderr); {
	case err == nil:
		return succeeded
	case errors.Is(err, generator.ErrNoSchema):
		fmt.Fprintf(stderr, "%s: %v; use --schema or --plugin\n", program(), generator.ErrNoSchema)
		return wrongUsage
	case !errors.Is(err, errFound):
		printErrors(stderr, err)
	}
	return failed
}

// program is the name to go by in help and errors. A release calls the generator planewright.
func program() string {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "planewright") {
		return "planewright"
	}
	return "generator"
}

const description = `Write a Crossplane provider from a Terraform provider:

    %[1]s new hashicorp/tls@4.3.0 --out provider-tls

With no command, it writes a repo from --plugin or --schema, or brings one up to date. Each command has its own --help:

    new SOURCE[@VERSION] --out DIR   start a repo from a provider's address
    init NAME --out DIR              start a repo for a provider that is linked in
    migrate OLD_REPO --out DIR       start a repo from an upjet provider's
    package                          build the Crossplane package
    lock [SOURCE@]VERSION            move a repo to another release of the provider
    fetch                            download the locked binary, and print its path
    runtime                          print the path of a program that runs the repo
    diff OLD_CRD_DIR NEW_CRD_DIR     report what changed in an API
    suffices                         say whether generating in a repo needs Go

The exit code is 0 on success, 1 on failure or when --check, diff, migrate or suffices finds something, and 2 on wrong usage.`

// parse reports answered if it printed the help or the version.
func parse(args []string, stdout io.Writer) (c command, answered bool, err error) {
	name := program()
	c, help := &generateCommand{}, fmt.Sprintf(description, name)
	for _, sub := range []struct {
		name, help string
		flags      command
	}{
		{"new", "Start a repo, at the latest edition, from a Terraform provider that is found as OpenTofu finds it.", &newCommand{}},
		{"init", "Start a repo for a Terraform provider that is to be linked in, and whose schema comes from its Go code.", &initCommand{}},
		{"migrate", "Start a repo from an upjet provider's, generate and build it, and report what changed and what is left to do.", &migrateCommand{}},
		{"package", "Build a provider repo into a Crossplane package, with no container engine.", &packageCommand{}},
		{"lock", "Regenerate a repo from a release of its Terraform provider, and lock it to that release.", &lockCommand{}},
		{"fetch", "Download the binary that a repo is locked to, verify it, and print its path.", &fetchCommand{}},
		{"runtime", "Print the path of a program that runs a repo on this machine: the prebuilt runtime, or else the repo's own, which it builds.", &runtimeCommand{}},
		{"diff", "Report the kinds and fields that changed between two folders of CRDs, and exit with 1 if a change is breaking.", &diffCommand{}},
		{"suffices", "Exit with 0 if this program can take the place of a repo's own generator, and else say why not.", &sufficesCommand{}},
	} {
		if len(args) > 0 && args[0] == sub.name {
			c, name, help, args = sub.flags, name+" "+sub.name, sub.help, args[1:]
			break
		}
	}
	texts := kong.Vars{
		"version": "planewright " + generator.Version(), "unsigned": "Accept a release for which the registry has no key of the publisher.",
		"edition": "1", "without": "With neither flag, the schema is the repo's config/schema.json.",
	}
	if _, isNew := c.(*newCommand); isNew {
		texts["edition"], texts["without"] = strconv.Itoa(config.LatestEdition), "Either flag takes the place of the address."
	}
	parser, err := kong.New(c, kong.Name(name), kong.Description(help), texts, kong.Writers(stdout, io.Discard), kong.Exit(func(int) { answered = true }))
	if err == nil {
		_, err = parser.Parse(args)
	}
	return c, answered, err
}
