package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/handwritten"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/pkg/plugin"
)

type generateCommand struct {
	generateFlags

	Check   bool             `help:"Write nothing, list the stale, missing and hand-edited files, and exit with 1 if there are any."`
	Version kong.VersionFlag `help:"Print the version."`

	// release is the one that Plugin is, if the repo is to be locked to it.
	release *lock.Lock
}

// generateFlags are those that a first run shares with any other.
type generateFlags struct {
	Schema string `xor:"source" placeholder:"FILE" help:"The output of 'terraform providers schema -json' or 'tofu providers schema -json'; - is standard input."`
	Plugin string `xor:"source" placeholder:"BINARY" help:"The Terraform provider's binary, to ask for its schema. ${without}"`
	Out    string `required:"" placeholder:"DIR" help:"The provider repo to write or update."`

	Config    string   `placeholder:"FILE" help:"The configuration. The default is the repo's config/provider.yaml."`
	Edition   int      `placeholder:"N" help:"The edition of the defaults. Edition 2 infers names, references and recovery; the default is ${edition}."`
	Include   []string `sep:"none" placeholder:"REGEX" help:"Take only the resource types that match. Repeatable."`
	Exclude   []string `sep:"none" placeholder:"REGEX" help:"Leave out the resource types that match. Repeatable."`
	Provider  string   `placeholder:"NAME" help:"Which provider to take from a file that has several."`
	Module    string   `placeholder:"PATH" help:"The Go module path of a new repo. The default is example.com/provider-NAME."`
	RootGroup string   `placeholder:"GROUP" help:"The API group that all others are under. The default is NAME.planewright.io."`
	Docs      string   `placeholder:"DIR|FILE" help:"The provider's Markdown docs, or upjet's provider-metadata.yaml, for descriptions, examples and references. The repo keeps what is taken."`
	Runtime   string   `placeholder:"DIR|VERSION" help:"The Planewright that a new repo requires. The default is this one."`

	Report string `placeholder:"FILE" help:"Write each kind's names, recovery and references there as JSON, with all the warnings."`
}

func (f *generateCommand) run(ctx context.Context, o Options, stdout, stderr io.Writer) error {
	warnOfUnseenGo(f.Out, o, stderr)
	report, err := f.generate(ctx, o, stderr)
	if err != nil {
		return err
	}
	if f.Report != "" {
		if err := writeReport(f.Report, report); err != nil {
			return err
		}
	}
	if !f.Check {
		printSummary(stdout, f.Out, report)
	} else if !printCheck(stdout, f.Out, report) {
		return errFound
	}
	return nil
}

func (f *generateCommand) generate(ctx context.Context, linked Options, stderr io.Writer) (*generator.Report, error) {
	// With a faulty configuration the run is a check, to find the other faults.
	c, configErr := f.config(linked)
	o := generator.Options{Out: f.Out, Schema: f.Schema, Provider: f.Provider, Docs: f.Docs, RepoConfig: linked.Config, Config: c, Runtime: f.Runtime, Check: f.Check || configErr != nil}
	if o.Lock = f.release; f.release != nil {
		o.Provider = f.release.Source.Type
	}
	if f.Plugin != "" {
		o.Plugin = plugin.Binary(f.Plugin)
	} else if f.Schema == "" {
		o.Plugin = linked.Plugin
	}
	if isTerminal(stderr) {
		fmt.Fprint(stderr, "Reading the schema")
		defer fmt.Fprint(stderr, clearLine)
		o.Progress = func(done, total int) { fmt.Fprintf(stderr, clearLine+"Generating: %d of %d kinds", done, total) }
	}
	report, err := generator.Generate(ctx, o)
	if err := errors.Join(configErr, err); err != nil {
		return nil, err
	}
	more, err := handwritten.Generate(f.Out, f.Check)
	if err != nil && !f.Check {
		err = fmt.Errorf("the generated kinds are up to date, but not the hand-written ones: %w", err)
	}
	merge := func(into *[]string, files []string) { *into = slices.Sorted(slices.Values(append(*into, files...))) }
	merge(&report.Written, more.Written)
	merge(&report.Removed, more.Removed)
	merge(&report.Missing, more.Missing)
	merge(&report.Edited, more.Edited)
	report.Unchanged += more.Unchanged
	return report, err
}

// config lets each flag take the place of the key of its name.
func (f *generateFlags) config(linked Options) (c *config.Provider, err error) {
	switch {
	case f.Config != "":
		c, err = config.Load(f.Config)
	case linked.Config != nil:
		c, err = linked.Config()
	default:
		c, err = generator.RepoConfig(f.Out)
	}
	c = cmp.Or(c, &config.Provider{})
	c.Edition = cmp.Or(f.Edition, c.Edition)
	c.Module, c.RootGroup = cmp.Or(f.Module, c.Module), cmp.Or(f.RootGroup, c.RootGroup)
	if f.Include != nil {
		c.Include = f.Include
	}
	if f.Exclude != nil {
		c.Exclude = f.Exclude
	}
	return c, err
}
