package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/infer/single"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/output"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// input is all that a run's output depends on.
type input struct {
	schema *schema.Provider
	// schemaInRepo is set when the schema was read from the repo's own file.
	schemaInRepo bool
	// config has its Name, Module and RootGroup.
	config *config.Provider
	pins   *model.Pins

	docs         *docs.Provider
	docsWarnings []docs.Warning
	warnings     []model.Note

	// faults are those that the run can go on from, with a default in place of what is faulty.
	faults error
}

func readInput(ctx context.Context, o Options) (*input, error) {
	if o.Out == "" {
		return nil, errors.New("no output folder is given")
	}
	if info, err := os.Stat(o.Out); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the output folder %s is a file", o.Out)
	}
	in := &input{config: o.Config}
	var configErr, pinsErr error
	if in.config == nil {
		in.config, configErr = o.repoConfig()
	}
	in.pins, pinsErr = readPins(filepath.Join(o.Out, pinsFile))
	in.config, in.pins, in.faults = cmp.Or(in.config, &config.Provider{}), cmp.Or(in.pins, &model.Pins{}), errors.Join(configErr, pinsErr)
	if err := in.readSchemaAndDocs(ctx, o); err != nil {
		return nil, errors.Join(err, in.faults)
	}
	return in, nil
}

func (in *input) readSchemaAndDocs(ctx context.Context, o Options) (err error) {
	if err := in.readSchema(ctx, o); err != nil {
		return err
	}
	if !in.pins.Fit(in.schema) {
		return fmt.Errorf("no type in the schema is named like those that %s has published, so it is another provider's; give that a folder of its own, or remove %s", o.Out, pinsFile)
	}
	if o.Schema != "" && losesIdentities(in.schema, o.Out) {
		in.warn(schemaFile, "had resource identities, and the new schema has none, so more kinds need a person after an interrupted create; OpenTofu leaves them out, so use --plugin")
	}
	if in.schemaInRepo && output.Planewright.Edited(o.Out, schemaFile) {
		in.faults = errors.Join(in.faults, fmt.Errorf("hand-edited: %s; restore it, or replace it with --schema or --plugin", schemaFile))
	}
	if in.config, err = in.withDefaults(in.config, o); in.config == nil {
		return err
	}
	in.faults = errors.Join(in.faults, err)
	if in.docs, err = docs.Load(filepath.Join(o.Out, docsFile)); err == nil && o.Docs != "" {
		in.docs, in.docsWarnings, err = docs.Read(o.Docs, in.schema, in.docs)
	}
	if err != nil {
		in.docs, in.faults = &docs.Provider{}, errors.Join(in.faults, err)
	}
	return nil
}

func (o Options) repoConfig() (*config.Provider, error) {
	if o.RepoConfig != nil {
		return o.RepoConfig()
	}
	return RepoConfig(o.Out)
}

// RepoConfig reads a repo's config/provider.yaml. A repo without one has the zero configuration.
func RepoConfig(repo string) (*config.Provider, error) {
	c, err := config.Load(filepath.Join(repo, scaffold.ConfigFile))
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Provider{}, nil
	}
	return c, err
}

func readPins(file string) (*model.Pins, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return &model.Pins{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the pins: %w", err)
	}
	pins, err := model.ParsePins(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; mend the file, or remove it if nothing was published yet", file, err)
	}
	return pins, nil
}

func (in *input) readSchema(ctx context.Context, o Options) (err error) {
	if o.Plugin != nil {
		if o.Schema != "" {
			return errors.New("both a schema file and a plugin are given; choose one")
		}
		return in.askPlugin(ctx, o.Plugin)
	}
	file, name, own := os.Stdin, "standard input", filepath.Join(o.Out, schemaFile)
	if o.Schema != "-" {
		name = cmp.Or(o.Schema, own)
		if file, err = os.Open(name); o.Schema == "" && errors.Is(err, fs.ErrNotExist) {
			return ErrNoSchema
		} else if err != nil {
			return fmt.Errorf("reading the schema: %w", err)
		}
		defer file.Close()
	}
	given, givenErr := file.Stat()
	kept, keptErr := os.Stat(own)
	in.schemaInRepo = givenErr == nil && keptErr == nil && os.SameFile(given, kept)
	if in.schema, err = readUntil(ctx, file, o.Provider); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readUntil gives up when ctx ends, since a read of a terminal or a pipe may never return.
func readUntil(ctx context.Context, file *os.File, provider string) (*schema.Provider, error) {
	type result struct {
		schema *schema.Provider
		err    error
	}
	done := make(chan result, 1)
	go func() {
		s, err := schema.ReadJSON(file, provider)
		done <- result{s, err}
	}()
	select {
	case r := <-done:
		return r.schema, r.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (in *input) askPlugin(ctx context.Context, start plugin.Factory) error {
	provider, err := start(ctx)
	if err != nil {
		return err
	}
	defer provider.Close()
	if in.schema, err = provider.Schema(ctx); err != nil {
		return fmt.Errorf("asking the provider for its schema: %w", err)
	}
	if in.config.Edition > 1 {
		if err := single.Mark(ctx, provider, in.schema); err != nil {
			in.warn("provider", "some blocks of one item may stay arrays: "+err.Error())
		}
	}
	return context.Cause(ctx)
}

func (in *input) warn(subject, text string) {
	in.warnings = append(in.warnings, model.Note{Topic: model.Warning, Resource: subject, Text: text})
}

func (in *input) withDefaults(given *config.Provider, o Options) (*config.Provider, error) {
	c := *given
	if c.Name == "" {
		types := append(slices.Sorted(maps.Keys(in.schema.Resources)), slices.Sorted(maps.Keys(in.schema.DataSources))...)
		prefix, _, _ := strings.Cut(cmp.Or(types...), "_")
		c.Name = model.Label(path.Base(cmp.Or(in.schema.Address, o.Provider, prefix)))
	}
	c.RootGroup = cmp.Or(c.RootGroup, c.Name+".planewright.io")

	file := filepath.Join(o.Out, scaffold.ModuleFile)
	text, err := os.ReadFile(file)
	switch module := modfile.ModulePath(text); {
	case errors.Is(err, fs.ErrNotExist):
		c.Module = cmp.Or(c.Module, "example.com/provider-"+c.Name)
	case err != nil:
		return nil, fmt.Errorf("reading the repo's module path: %w", err)
	case module == "":
		return nil, fmt.Errorf("%s has no module line that Go can read; mend or remove it", file)
	case module == scaffold.Planewright:
		return nil, fmt.Errorf("%s is Planewright's own checkout; give the provider a folder of its own", o.Out)
	case c.Module != "" && c.Module != module:
		// The rest can still be checked.
		return &c, fmt.Errorf("the module is to be %s, but %s says %s; change one of them", c.Module, file, module)
	default:
		c.Module = module
	}
	return &c, nil
}
