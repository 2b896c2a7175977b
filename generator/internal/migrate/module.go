package migrate

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/generator/internal/emit/scaffold"
)

// isOurs reports whether Planewright decides the version of a module.
func isOurs(module string) bool {
	return slices.ContainsFunc([]string{
		scaffold.Planewright, upjetV0, upjetV1, runtimeV1, "github.com/crossplane/crossplane/", "k8s.io/", "sigs.k8s.io/", "github.com/hashicorp/terraform-plugin-",
	}, func(prefix string) bool { return strings.HasPrefix(module, prefix) })
}

// writeModule keeps the versions of the modules that the new repo's Go imports, the Terraform provider's above all.
func (m *Migration) writeModule() error {
	text, err := scaffold.Module(m.old.module(), m.Runtime)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(scaffold.ModuleFile, text, nil)
	if err != nil {
		return err
	}
	imports, err := m.imports()
	isImported := func(module string) bool {
		return slices.ContainsFunc(imports, func(importPath string) bool { return strings.HasPrefix(importPath+"/", module+"/") })
	}
	for _, required := range m.old.requirements.Require {
		if isImported(required.Mod.Path) && !isOurs(required.Mod.Path) {
			err = errors.Join(err, file.AddRequire(required.Mod.Path, required.Mod.Version))
		}
	}
	for _, replaced := range m.old.requirements.Replace {
		to := replaced.New
		switch module := replaced.Old.Path; {
		case module == scaffold.Planewright:
			continue
		case isOurs(module):
			m.LeftBehind = append(m.LeftBehind, fmt.Sprintf("go.mod: the replacement of %s by %s; Planewright needs its own version of that module", module, to.Path))
			continue
		case to.Version == "" && !filepath.IsAbs(to.Path):
			absolute, absErr := filepath.Abs(filepath.Join(m.Old, to.Path))
			to.Path, err = absolute, errors.Join(err, absErr)
		}
		err = errors.Join(err, file.AddReplace(replaced.Old.Path, replaced.Old.Version, to.Path, to.Version))
	}
	if err == nil {
		m.files[scaffold.ModuleFile], err = file.Format()
	}
	if err != nil {
		return fmt.Errorf("making %s: %w", scaffold.ModuleFile, err)
	}
	// The checksums hold the Terraform provider to the code that it had.
	if _, err := fs.Stat(m.old.tree, "go.sum"); err == nil {
		return m.copyFile("go.sum", "go.sum")
	}
	return nil
}

func (m *Migration) imports() (all []string, _ error) {
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if !isSource(name) {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, m.files[name], parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range parsed.Imports {
			all = append(all, pathOf(spec))
		}
	}
	return all, nil
}
