package generator

import (
	"errors"
	"fmt"
	"path"

	"golang.org/x/mod/module"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/output"
)

// Init starts a repo that has no schema yet, for a Terraform provider that is to be
// linked in. c needs its Name. runtime is as in Options.
func Init(out string, c config.Provider, runtime string) (err error) {
	if c.Name == "" || model.Label(c.Name) != c.Name {
		return fmt.Errorf("the name %q must be lower-case letters, digits and hyphens", c.Name)
	}
	complete, err := (&input{}).withDefaults(&c, Options{Out: out})
	if err != nil {
		return err
	}
	if err := module.CheckImportPath(complete.Module); err != nil {
		return err
	}
	files, err := scaffold.Files(scaffold.Repo{Provider: complete})
	if err != nil {
		return err
	}
	// A default that is written down would win over the group of a converted configuration.
	if files[scaffold.ConfigFile], err = scaffold.Config(&c); err != nil {
		return err
	}
	if files[scaffold.ModuleFile], err = scaffold.Module(complete.Module, runtime); err != nil {
		return err
	}
	// It imports the table of kinds, so `go mod tidy` would fail. The first run adds it.
	delete(files, path.Join(layout.Provider, "main.go"))
	change, err := output.Begin(output.Planewright, out, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, change.Close()) }()
	if change.Has(scaffold.ConfigFile) {
		return fmt.Errorf("%s is a provider repo already", out)
	}
	for file, content := range files {
		if err := change.Create(file, content); err != nil {
			return err
		}
	}
	_, err = change.Commit()
	return err
}
