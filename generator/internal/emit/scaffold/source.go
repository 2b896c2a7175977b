package scaffold

import (
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/layout"
)

const (
	cliPath      = Planewright + "/generator/cli"
	configPath   = Planewright + "/config"
	kindsPath    = Planewright + "/pkg/kinds"
	pluginPath   = Planewright + "/pkg/plugin"
	providerPath = Planewright + "/pkg/provider"
)

// sources makes the Go files of the repo whose module path it is.
type sources string

func goFiles(c *config.Provider) map[string]*jen.File {
	s := sources(c.Module)
	return map[string]*jen.File{
		layout.Provider + "/main.go":    s.providerMain(c.Name),
		"cmd/generator/main.go":         s.generatorMain(),
		"config/config.go":              s.config(),
		gocode.SetupDir + "/setup.go":   s.setup(),
		"internal/upstream/upstream.go": s.upstream(),
	}
}

func (s sources) path(dir string) string { return path.Join(string(s), dir) }

func file(name, comment string, imports ...string) *jen.File {
	f := jen.NewFile(name)
	f.PackageComment(comment)
	for _, imported := range imports {
		f.ImportName(imported, path.Base(imported))
	}
	return f
}

// common returns the options that both programs take.
func (s sources) common() jen.Dict {
	return jen.Dict{
		jen.Id("Config"): jen.Qual(s.path("config"), "Provider"),
		jen.Id("Plugin"): jen.Qual(s.path("internal/upstream"), "Factory").Call(),
	}
}

func (s sources) providerMain(name string) *jen.File {
	setup, table := s.path(gocode.SetupDir), s.path(gocode.TableDir)
	f := file("main", "Provider is the Crossplane provider for "+name+".", providerPath, setup, table)
	f.Func().Id("main").Params().Block(jen.Qual(providerPath, "Main").Call(jen.Qual(setup, "Options").Call(jen.Qual(table, "Table").Call())))
	return f
}

func (s sources) generatorMain() *jen.File {
	f := file("main", "Generator is Planewright's generator, at the version that go.mod requires.", cliPath, s.path("config"), s.path("internal/upstream"))
	f.Func().Id("main").Params().Block(jen.Qual("os", "Exit").Call(jen.Qual(cliPath, "Main").Call(jen.Qual(cliPath, "Options").Values(s.common()))))
	return f
}

func (s sources) config() *jen.File {
	f := file("config", "Package config holds what this provider's author decides. It must not import apis.", configPath)
	f.Anon("embed")
	f.Comment("//go:embed " + path.Base(ConfigFile))
	f.Var().Id("rules").Index().Byte()
	f.Comment("Provider returns the configuration, for the generator and for the provider.")
	f.Func().Id("Provider").Params().Params(jen.Op("*").Qual(configPath, "Provider"), jen.Error()).Block(
		jen.List(jen.Id("c"), jen.Err()).Op(":=").Qual(configPath, "Parse").Call(jen.Lit(ConfigFile), jen.Id("rules")),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Comment("What needs code goes here, by Terraform type."),
		jen.Id("c").Dot("Hooks").Op("=").Map(jen.String()).Qual(configPath, "Hooks").Values(),
		jen.Return(jen.Id("c"), jen.Nil()),
	)
	return f
}

func (s sources) setup() *jen.File {
	f := file("setup", "Package setup says what the provider is made of, be it whole or one of a family.",
		kindsPath, providerPath, s.path("config"), s.path("internal/upstream"))
	options := s.common()
	options[jen.Id("Table")] = jen.Id("table")
	f.Comment("Options is the place to add hand-written ProviderConfigs and controllers.")
	f.Func().Id("Options").Params(jen.Id("table").Qual(kindsPath, "Table")).Qual(providerPath, "Options").Block(
		jen.Return(jen.Qual(providerPath, "Options").Values(options)))
	return f
}

func (s sources) upstream() *jen.File {
	f := file("upstream", "Package upstream is the place to link the Terraform provider in.", pluginPath)
	f.Comment("Factory returns the Terraform provider. While it is nil, the provider needs the")
	f.Comment("flag --plugin, and the generator reads config/schema.json.")
	f.Comment("//")
	f.Comment("To link a provider in, see the packages sdkv2 and framework under")
	f.Comment(pluginPath + ".")
	f.Func().Id("Factory").Params().Qual(pluginPath, "Factory").Block(jen.Return(jen.Nil()))
	return f
}
