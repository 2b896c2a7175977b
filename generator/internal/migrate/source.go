package migrate

import (
	"bytes"
	"fmt"
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
)

// The Go that joins the copies to Planewright. It is the author's from then on.
const (
	configFile   = "config/config.go"
	setupFile    = gocode.SetupDir + "/setup.go"
	loginFile    = gocode.SetupDir + "/login.go"
	upstreamFile = "internal/upstream/upstream.go"
)

const (
	configPath    = scaffold.Planewright + "/config"
	convertPath   = configPath + "/upjet"
	providerPath  = scaffold.Planewright + "/pkg/provider"
	pluginPath    = scaffold.Planewright + "/pkg/plugin"
	upjetConfig   = upjetV2 + "/pkg/config"
	referencePath = runtimeV2 + "/pkg/reference"
	// missing stands where the author has to write an argument, so that the compiler names the place too.
	missing = "missingArgument"
)

func (m *Migration) own(dir string) string { return path.Join(m.old.module(), dir) }

func (m *Migration) writeSources(e *entry, configs []providerConfig, functions []extractor) error {
	hasCredentials := !slices.ContainsFunc(configs, func(c providerConfig) bool { return !c.hasCredentials })
	sources := map[string]*jen.File{configFile: m.configSource(e, functions), setupFile: m.setupSource(configs), loginFile: loginSource(hasCredentials)}
	if e.usesSDK {
		sources[upstreamFile] = upstreamSource(e.sdk, e.isLinkable() && m.Plugin == "")
	}
	for file, source := range sources {
		var text bytes.Buffer
		if err := source.Render(&text); err != nil {
			return fmt.Errorf("making %s: %w", file, err)
		}
		m.files[file] = text.Bytes()
	}
	for _, edit := range []Edit{{File: configFile, Text: "give the upjet configuration the arguments that " + oldGenerator + " gave it"}, {File: upstreamFile, Text: "return a new SDKv2 provider"}} {
		if edit.Line = lineOf(m.files[edit.File], missing); edit.Line > 0 {
			m.Blocking = append(m.Blocking, edit)
		}
	}
	for _, e := range m.typed {
		m.Edits = append(m.Edits, Edit{configFile, lineOf(m.files[configFile], strconv.Quote(e.key)), fmt.Sprintf(
			"the extractor %s uses %s, which needs upjet's Go types. Have it read a field path, or map it to an attribute. Until then its references say that they cannot be resolved", e.key, e.use)})
	}
	login, err := m.oldLogin()
	text := "write the login here, from " + login + ". Until then every resource says that it is missing"
	if hasCredentials {
		text = "the login passes the JSON in spec.credentials on as the Terraform provider's arguments. Add whatever else " + login + " does"
	}
	m.Edits = slices.Insert(m.Edits, 0, Edit{loginFile, lineOf(m.files[loginFile], "func login"), text})
	return err
}

// oldLogin returns the place of the function that set the Terraform provider up.
func (m *Migration) oldLogin() (string, error) {
	files, err := m.old.goFiles(oldClients)
	found, f := function(files, func(f *ast.FuncDecl) bool { return strings.Contains(f.Name.Name, "TerraformSetup") })
	if found == nil {
		return filepath.Join(m.Old, oldClients), err
	}
	return fmt.Sprintf("%s:%d", filepath.Join(m.Old, f.path), m.old.positions.Position(found.Pos()).Line), nil
}

func newFile(name, comment string, imports ...string) *jen.File {
	f := jen.NewFile(name)
	if comment != "" {
		f.PackageComment(comment)
	}
	for _, imported := range imports {
		f.ImportName(imported, path.Base(imported))
	}
	return f
}

// code returns the call. Its arguments are literals that Go's parser has accepted.
func (c call) code() *jen.Statement {
	return jen.Qual(c.importPath, c.name).CallFunc(func(g *jen.Group) {
		for _, literal := range c.arguments {
			g.Id(literal)
		}
	})
}

func (m *Migration) getterCall(g *getter) *jen.Statement {
	return jen.Qual(m.own(copiedConfig), g.name).CallFunc(func(arguments *jen.Group) {
		for _, argument := range g.arguments {
			switch argument {
			case aContext:
				arguments.Qual("context", "Background").Call()
			case aSDKProvider:
				arguments.Qual(m.own(path.Dir(upstreamFile)), "SDK").Call()
			case anUnknown:
				arguments.Id(missing)
			default:
				arguments.Id(argument)
			}
		}
	})
}

func (m *Migration) configSource(e *entry, functions []extractor) *jen.File {
	upstream := m.own(path.Dir(upstreamFile))
	f := newFile("config", "Package config converts the upjet configuration, and holds what else this provider's author decides. It must not import apis.",
		configPath, convertPath, referencePath, upstream)
	f.ImportAlias(m.own(copiedConfig), copiedConfig)
	f.ImportAlias(upjetConfig, "ujconfig")
	f.Anon("embed")
	f.Comment("//go:embed " + path.Base(scaffold.ConfigFile))
	f.Var().Id("rules").Index().Byte()
	f.Comment("Provider returns the configuration, for the generator and for the provider.")
	f.Func().Id("Provider").Params().Params(jen.Op("*").Qual(configPath, "Provider"), jen.Error()).BlockFunc(func(body *jen.Group) {
		failing := func(name string, value jen.Code) jen.Code {
			body.List(jen.Id(name), jen.Err()).Op(":=").Add(value)
			body.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err()))
			return jen.Id(name)
		}
		failing("c", jen.Qual(configPath, "Parse").Call(jen.Lit(scaffold.ConfigFile), jen.Id("rules")))
		options := jen.Dict{}
		for i, g := range []*getter{e.cluster, e.namespaced} {
			if field := []string{"Cluster", "Namespaced"}[i]; g != nil && g.canFail {
				options[jen.Id(field)] = failing(strings.ToLower(field), m.getterCall(g))
			} else if g != nil {
				options[jen.Id(field)] = m.getterCall(g)
			}
		}
		if e.usesSDK {
			options[jen.Id("SDK")] = jen.Qual(upstream, "SDK")
		}
		if g := e.running; g != nil {
			results := []jen.Code{m.getterCall(g)}
			if !g.canFail {
				results = append(results, jen.Nil())
			}
			options[jen.Id("Running")] = jen.Func().Params().Params(jen.Op("*").Qual(upjetConfig, "Provider"), jen.Error()).Block(jen.Return(results...))
		}
		linked := jen.Dict{}
		for _, function := range functions {
			function.importPath = m.own(newPath(function.dir))
			linked[jen.Lit(function.key)] = function.code()
		}
		if len(linked) > 0 {
			options[jen.Id("Extractors")] = jen.Map(jen.String()).Qual(referencePath, "ExtractValueFn").Values(linked)
		}
		body.Comment("What needs code goes here, by Terraform type. It wins over the upjet configuration.")
		body.Id("c").Dot("Hooks").Op("=").Map(jen.String()).Qual(configPath, "Hooks").Values()
		body.Return(jen.Qual(convertPath, "Convert").Call(jen.Qual(convertPath, "Options").Values(options), jen.Id("c")))
	})
	return f
}

func upstreamSource(sdk *call, linked bool) *jen.File {
	f := newFile("upstream", "Package upstream is the place to link the Terraform provider in.", pluginPath, pluginPath+"/sdkv2", sdkSchema)
	provider, factory := jen.Id(missing), jen.Nil()
	if sdk != nil {
		provider = sdk.code()
	}
	if linked {
		factory = jen.Qual(pluginPath+"/sdkv2", "Factory").Call(jen.Id("SDK"))
	}
	f.Comment("SDK returns a new SDKv2 provider.")
	f.Func().Id("SDK").Params().Op("*").Qual(sdkSchema, "Provider").Block(jen.Return(provider))
	f.Comment("Factory returns the Terraform provider. If it is nil, the provider needs the flag --plugin.")
	f.Func().Id("Factory").Params().Qual(pluginPath, "Factory").Block(jen.Return(factory))
	return f
}

func (m *Migration) setupSource(configs []providerConfig) *jen.File {
	const kindsPath, runtimePath = scaffold.Planewright + "/pkg/kinds", "k8s.io/apimachinery/pkg/runtime"
	upstream := m.own(path.Dir(upstreamFile))
	f := newFile("setup", "Package setup says what the provider is made of, be it whole or one of a family.", kindsPath, providerPath, runtimePath, m.own("config"), upstream)
	adders := make([]jen.Code, len(configs))
	for i, c := range configs {
		f.ImportAlias(m.own(c.dir), strings.NewReplacer("apis/", "", "/", "", "-", "", ".", "").Replace(c.dir))
		adders[i] = jen.Qual(m.own(c.dir), "SchemeBuilder").Dot("AddToScheme")
	}
	f.Comment("Options is the place to add hand-written controllers.")
	f.Func().Id("Options").Params(jen.Id("table").Qual(kindsPath, "Table")).Qual(providerPath, "Options").Block(
		jen.Return(jen.Qual(providerPath, "Options").Values(jen.Dict{
			jen.Id("Table"): jen.Id("table"), jen.Id("Config"): jen.Qual(m.own("config"), "Provider"), jen.Id("Plugin"): jen.Qual(upstream, "Factory").Call(),
			jen.Id("ProviderConfigs"): jen.Op("&").Qual(providerPath, "ProviderConfigs").Values(jen.Dict{
				jen.Id("AddToScheme"): jen.Index().Func().Params(jen.Op("*").Qual(runtimePath, "Scheme")).Error().Values(adders...),
				jen.Id("Arguments"):   jen.Id("login"),
			}),
		})))
	return f
}

func loginSource(hasCredentials bool) *jen.File {
	const clientPath, resourcePath = "sigs.k8s.io/controller-runtime/pkg/client", runtimeV2 + "/pkg/resource"
	f := newFile("setup", "", clientPath, resourcePath, convertPath)
	never := jen.Qual("time", "Time").Values()
	body := []jen.Code{jen.Return(jen.Nil(), never, jen.Qual("errors", "New").Call(jen.Lit("the login in "+loginFile+" is missing")))}
	if hasCredentials {
		body = []jen.Code{
			jen.List(jen.Id("arguments"), jen.Err()).Op(":=").Qual(convertPath, "Credentials").Call(jen.Id("ctx"), jen.Id("reader"), jen.Id("config")),
			jen.Return(jen.Id("arguments"), never, jen.Err()),
		}
	}
	f.Comment("login returns the Terraform provider's arguments, and when they expire, if they do.")
	f.Comment("Planewright finds the config, tracks its usage and configures the Terraform provider.")
	f.Func().Id("login").Params(
		jen.Id("ctx").Qual("context", "Context"), jen.Id("reader").Qual(clientPath, "Reader"), jen.Id("config").Qual(resourcePath, "ProviderConfig"), jen.Id("_").String(),
	).Params(jen.Map(jen.String()).Any(), jen.Qual("time", "Time"), jen.Error()).Block(body...)
	return f
}
