// Package generator writes a Crossplane provider's repo from a Terraform provider's schema.
//
// A run reads its input, names all kinds, and then builds and writes each kind by
// itself, on every core. Nothing in the repo changes unless all of that succeeds.
package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/output"
	"github.com/planewright/planewright/pkg/plugin"
)

// Options says what to generate from, and where.
type Options struct {
	// Out is the repo's folder. It need not exist.
	Out string

	// Schema is a file with the output of `terraform providers schema -json`, or -
	// for standard input. Plugin is a provider to ask instead. With neither, the
	// schema is the one that the last run left in the repo.
	Schema string
	Plugin plugin.Factory
	// Provider picks one of a file's providers, by its address or the end of it.
	// With Plugin, it is the default of the configuration's Name.
	Provider string

	// Lock is set by the command line, to the release that Plugin is.
	Lock *lock.Lock

	// Docs is a folder with the provider's Markdown documentation, or upjet's
	// provider-metadata.yaml. What is taken from it stays in the repo for later runs.
	Docs string

	// RepoConfig gives the repo's own configuration. The default reads its
	// config/provider.yaml, if it has one.
	RepoConfig func() (*config.Provider, error)
	// Config takes the place of the repo's own configuration, and is that of a new repo.
	Config *config.Provider
	// Runtime is the Planewright that a new go.mod requires: a version, or the folder
	// of a checkout. The default is the one in this program.
	Runtime string

	// Check writes nothing. The Report says what a run would change.
	Check bool
	// Progress, if set, is called as each kind is done, by one goroutine at a time.
	Progress func(done, total int)
}

// ErrNoSchema is the error of a run that has no schema to start from.
var ErrNoSchema = errors.New("no schema is given, and the repo has none from an earlier run")

// Version returns the release of Planewright in this program.
func Version() string { return cmp.Or(scaffold.Version(), "(built from a checkout)") }

// Generate writes or updates a provider repo. Its error joins all the faults that it found.
func Generate(ctx context.Context, o Options) (report *Report, err error) {
	in, err := readInput(ctx, o)
	if err != nil {
		return nil, err
	}
	// After a fault the run goes on as a check, to find the rest.
	rules, rulesErr := config.Resolve(in.config, in.schema)
	if rulesErr != nil {
		in.config.Name = model.Label(in.config.Name)
	}
	inferred, inferErr := in.infer(rules)
	provider, namingErr := model.NewProvider(in.config, in.schema, rules, in.pins, inferred.Naming)
	in.warnOfInherited(rules)
	var scopeErr error
	provider.ClusterOnly, scopeErr = in.isClusterOnly(o.Out)
	faults := errors.Join(in.faults, rulesErr, inferErr, namingErr, scopeErr)
	change, err := output.Begin(output.Planewright, o.Out, o.Check || faults != nil)
	if err != nil {
		return nil, errors.Join(faults, err)
	}
	defer func() { err = errors.Join(err, change.Close()) }()

	r := &run{Options: o, in: in, inferred: inferred, provider: provider, change: change}
	err = errors.Join(faults, r.writeAll(ctx))
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped before anything was changed: %w", context.Cause(ctx))
	} else if err != nil {
		return nil, err
	}
	result, err := change.Commit(generatedDirs...)
	if err != nil {
		return nil, err
	}
	return r.report(result), nil
}
