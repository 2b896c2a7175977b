package oracle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/pipeline"

	"github.com/planewright/planewright/hack/generated"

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
}

// RootGroup is the root API group that both tools are told to use.
func RootGroup(name string) string { return name + ".example.org" }

// Run generates the repo. The pipeline needs goimports on the PATH, and prints its progress.
func (u Upjet) Run() (err error) {
	schema, err := os.ReadFile(u.Schema)
	if err != nil {
		return err
	}
	hack := filepath.Join(u.Dir, "hack")
	if err := errors.Join(os.MkdirAll(hack, 0o755), os.WriteFile(filepath.Join(hack, "boilerplate.go.txt"), nil, 0o644)); err != nil {
		return err
	}
	// upjet reports every fault by panicking.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("upjet: %v", fault)
		}
	}()
	scope := func(rootGroup string) *config.Provider {
		// The base packages are the ProviderConfig kinds, which an upjet provider writes by hand.
		options := append([]config.ProviderOption{config.WithRootGroup(rootGroup), config.WithBasePackages(config.BasePackages{})}, u.Options...)
		p := config.NewProvider(schema, u.Name, generated.Module, nil, options...)
		p.ConfigureResources()
		return p
	}
	pipeline.Run(scope(RootGroup(u.Name)), scope(strings.Replace(RootGroup(u.Name), ".", ".m.", 1)), u.Dir)
	return nil
}
