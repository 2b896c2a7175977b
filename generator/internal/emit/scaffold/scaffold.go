// Package scaffold makes the files that a provider repo starts with. They are
// written once, and then belong to the author.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/layout"
)

// The files that a later run reads.
const (
	ConfigFile = "config/provider.yaml"
	ModuleFile = "go.mod"
)

// runtimeFile has the manifests that make an upgrade under Crossplane safe.
const runtimeFile = "install/runtime.yaml"

//go:embed templates
var templates embed.FS

// textFiles has the template of each file that is not Go.
var textFiles = map[string]string{
	"Makefile": "makefile", "Dockerfile": "dockerfile", "README.md": "readme", ".gitignore": "gitignore", layout.PackageMeta: "package",
	".gitattributes": "gitattributes", ".github/workflows/check.yaml": "workflow", runtimeFile: "runtime",
}

// Repo is what the scaffold depends on.
type Repo struct {
	// Provider has its Name, Module and RootGroup.
	*config.Provider
	// Locked is set if the repo fetches its Terraform provider by itself.
	Locked bool
	// Released is set if the Planewright that it requires may have a binary to download.
	Released bool
}

// Files returns the scaffold by path, except for go.mod.
func Files(r Repo) (map[string][]byte, error) {
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return nil, fmt.Errorf("reading the scaffold: %w", err)
	}
	files := map[string][]byte{}
	for file, name := range textFiles {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name+".tmpl", r); err != nil {
			return nil, fmt.Errorf("making %s: %w", file, err)
		}
		files[file] = text.Bytes()
	}
	for file, source := range goFiles(r.Provider) {
		var text bytes.Buffer
		if err := source.Render(&text); err != nil {
			return nil, fmt.Errorf("making %s: %w", file, err)
		}
		files[file] = text.Bytes()
	}
	files[ConfigFile], err = Config(r.Provider)
	return files, err
}

// Config returns c as YAML. It leaves the module path to go.mod.
func Config(c *config.Provider) ([]byte, error) {
	kept := *c
	kept.Module = ""
	text, err := yaml.Marshal(kept)
	if err != nil {
		return nil, fmt.Errorf("making %s: %w", ConfigFile, err)
	}
	const comment = "# Every key is described in Planewright's docs/configuration.md.\n# Run `make generate` after a change.\n"
	return append([]byte(comment), text...), nil
}

// IsOptional reports whether a repo is built, packaged and installed without one of its files that are not Go.
func IsOptional(file string) bool {
	return file != ModuleFile && file != "Makefile" && file != layout.PackageMeta && file != runtimeFile
}
