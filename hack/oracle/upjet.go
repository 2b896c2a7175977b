package oracle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/pipeline"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"

	// What upjet generates imports these, so go.mod has to keep them.
	_ "dario.cat/mergo"
	_ "github.com/crossplane/upjet/v2/pkg/resource"
	_ "github.com/crossplane/upjet/v2/pkg/resource/json"
	_ "github.com/pkg/errors"
)

// Upjet is one run of upjet's pipeline, for both scopes.
type Upjet struct {
	// Schema is a schema file with one provider, and Name that provider's short name.
	Schema, Name string
	// Dir is the repo, which generated.WriteModule has made a module.
	Dir string
	// Options are added to upjet's defaults.
	Options []config.ProviderOption
	// Configure may add configurators.
	Configure func(p *Provider, namespaced bool)
}

// RootGroup is the root API group that both tools are told to use.
func RootGroup(name string) string { return name + ".example.org" }

// Provider is an upjet configuration.
type Provider = config.Provider

// Config returns the configuration of one scope.
func (u Upjet) Config(namespaced bool) *Provider {
	schema, err := os.ReadFile(u.Schema)
	if err != nil {
		panic(err)
	}
	// The base packages are the ProviderConfig kinds, which an upjet provider writes by hand.
	options := []config.ProviderOption{config.WithRootGroup(kinds.APIGroup(RootGroup(u.Name), "", namespaced)), config.WithBasePackages(config.BasePackages{})}
	p := config.NewProvider(schema, u.Name, generated.Module, nil, append(options, u.Options...)...)
	if u.Configure != nil {
		u.Configure(p, namespaced)
	}
	p.ConfigureResources()
	return p
}

// Run generates the repo.
func (u Upjet) Run() error { return RunPipeline(u.Dir, u.Config) }

// RunPipeline generates a repo. The pipeline needs goimports on the PATH, and prints its progress.
func RunPipeline(repo string, configOf func(namespaced bool) *Provider) (err error) {
	hack := filepath.Join(repo, "hack")
	if err := errors.Join(os.MkdirAll(hack, 0o755), os.WriteFile(filepath.Join(hack, "boilerplate.go.txt"), nil, 0o644)); err != nil {
		return err
	}
	// upjet reports every fault by panicking.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("upjet: %v", fault)
		}
	}()
	pipeline.Run(configOf(false), configOf(true), repo)
	return nil
}

// UseGoimports builds goimports, and puts it on this process's PATH.
var UseGoimports = sync.OnceValue(func() error {
	tools := testbed.Work("goimports")
	unlock, err := testbed.Lock(tools)
	if err != nil {
		return err
	}
	defer unlock()
	return errors.Join(
		testbed.Build(testbed.Root(), "golang.org/x/tools/cmd/goimports", filepath.Join(tools, "goimports")),
		os.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH")))
})
