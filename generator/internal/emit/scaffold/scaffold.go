// Package scaffold makes the files that a provider repo starts with. They are
// written once, and then belong to the author.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"text/template"

	"github.com/dave/jennifer/jen"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
)

// The files that a later run reads.
const (
	ConfigFile = "config/provider.yaml"
	ModuleFile = "go.mod"
)

//go:embed templates
var templates embed.FS

// textFiles has the template of each file that is not Go.
var textFiles = map[string]string{
	"Makefile": "makefile", "Dockerfile": "dockerfile", "README.md": "readme", ".gitignore": "gitignore", "package/crossplane.yaml": "package",
}

// Files returns the scaffold by path, except for go.mod. c has its Name, Module and RootGroup.
func Files(c *config.Provider) (map[string][]byte, error) {
	parsed, err := template.ParseFS(templates, "templates/*")
	if err != nil {
		return nil, fmt.Errorf("reading the scaffold: %w", err)
	}
	files := map[string][]byte{}
	for file, name := range textFiles {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, name+".tmpl", c); err != nil {
			return nil, fmt.Errorf("making %s: %w", file, err)
		}
		files[file] = text.Bytes()
	}
	for file, source := range goFiles(c) {
		var text bytes.Buffer
		if err := source.Render(&text); err != nil {
			return nil, fmt.Errorf("making %s: %w", file, err)
		}
		files[file] = text.Bytes()
	}
	files[ConfigFile], err = Config(c)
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

func goFiles(c *config.Provider) map[string]*jen.File {
	const cli, plugin, runtime = Planewright + "/generator/cli", Planewright + "/pkg/plugin", Planewright + "/pkg/provider"
	kinds, upstream := c.Module+"/internal/kinds", c.Module+"/internal/upstream"
	file := func(name, comment string) *jen.File {
		f := jen.NewFile(name)
		f.PackageComment(comment)
		for _, imported := range []string{cli, plugin, runtime, kinds, upstream} {
			f.ImportName(imported, path.Base(imported))
		}
		return f
	}
	factory := jen.Qual(upstream, "Factory").Call()

	provider := file("main", "Provider is the Crossplane provider for "+c.Name+".")
	provider.Func().Id("main").Params().Block(jen.Qual(runtime, "Main").Call(jen.Qual(runtime, "Options").Values(
		jen.Id("Table").Op(":").Qual(kinds, "Table").Call(), jen.Id("Plugin").Op(":").Add(factory))))

	generator := file("main", "Generator is Planewright's generator, at the version that go.mod requires.")
	generator.Func().Id("main").Params().Block(jen.Qual("os", "Exit").Call(jen.Qual(cli, "Main").Call(factory)))

	linked := file("upstream", "Package upstream is the place to link the Terraform provider in.")
	linked.Comment("Factory returns the Terraform provider. While it is nil, the provider needs the")
	linked.Comment("flag --plugin, and the generator reads config/schema.json.")
	linked.Comment("//")
	linked.Comment("To link a provider in, see the packages sdkv2 and framework under")
	linked.Comment(plugin + ".")
	linked.Func().Id("Factory").Params().Qual(plugin, "Factory").Block(jen.Return(jen.Nil()))

	return map[string]*jen.File{"cmd/provider/main.go": provider, "cmd/generator/main.go": generator, "internal/upstream/upstream.go": linked}
}
