package gocode

import (
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/internal/repotable"
	"github.com/planewright/planewright/pkg/kinds"
)

const (
	// TableDir is the package with the table of kinds. Each group has a package under it.
	TableDir = repotable.GroupsDir
	// BaseDir is the package with the part of the table that is in no group.
	BaseDir = "internal/base"
	// SetupDir is the author's package with the options of every main.
	SetupDir = "internal/setup"
)

// GroupDir is the package with a group's part of the table.
func GroupDir(g *model.Group) string { return path.Join(TableDir, g.Dir) }

// DefinitionFile is in the kind's GroupDir, and holds the output of kinds.EncodeDefinition.
func DefinitionFile(k *model.Kind) string { return "zz_" + k.FileStem() + ".json" }

// HistoryFile is beside the DefinitionFile of a kind with earlier versions, and holds a kinds.History.
func HistoryFile(k *model.Kind) string { return "zz_" + k.FileStem() + "_history.json" }

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

func addToScheme(f *jen.File, packages []model.Package) jen.Code {
	functions := make([]jen.Code, len(packages))
	for i, p := range packages {
		f.ImportAlias(p.Path, string(p.Tree)+p.Version)
		functions[i] = jen.Qual(p.Path, "AddToScheme")
	}
	return keyed("AddToScheme", jen.Index().Func().Params(jen.Op("*").Qual(runtimePath, "Scheme")).Error().Values(functions...))
}

// Group appends a group's part of the table. It stands alone, so that a program
// can link some groups and not others.
func Group(dst []byte, p *model.Provider, g *model.Group) ([]byte, error) {
	f := newFile(path.Join(p.Module, GroupDir(g)), "group")
	scopes := ", in both scopes."
	if p.ClusterOnly {
		scopes = "."
	}
	f.PackageComment("Package group describes the kinds of " + kinds.APIGroup(p.RootGroup, g.Name, false) + scopes)
	var packages []model.Package
	for in := range p.Packages(g) {
		packages = append(packages, in)
	}
	entries := make([]jen.Code, len(g.Kinds))
	for i, k := range g.Kinds {
		e := entryOf(k)
		entry := []jen.Code{keyed("Kind", jen.Lit(e.Kind)), keyed("Version", jen.Lit(e.Version)), keyed("File", jen.Lit(e.File))}
		if e.NamespacedVersion != "" {
			entry = append(entry, keyed("NamespacedVersion", jen.Lit(e.NamespacedVersion)))
		}
		if e.History != "" {
			entry = append(entry, keyed("History", jen.Lit(e.History)))
		}
		entries[i] = jen.Values(entry...)
	}
	f.Comment("//go:embed zz_*.json")
	f.Var().Id("files").Qual("embed", "FS")
	f.Comment("Group returns the group's part of the table of kinds.")
	f.Func().Id("Group").Params().Qual(kindsPath, "Group").Block(jen.Return(jen.Qual(kindsPath, "Group").Add(onePerLine("{", "}",
		keyed("Name", jen.Lit(g.Name)),
		addToScheme(f, packages),
		keyed("Files", jen.Id("files")),
		keyed("Kinds", jen.Index().Qual(kindsPath, "Entry").Add(onePerLine("{", "}", entries...))),
	))))
	return render(dst, f)
}

func groupOf(f *jen.File, p *model.Provider, g *model.Group) jen.Code {
	importPath := path.Join(p.Module, GroupDir(g))
	f.ImportAlias(importPath, "group_"+strings.ReplaceAll(g.Dir, "-", "_"))
	return jen.Qual(importPath, "Group").Call()
}

func baseTable(f *jen.File, p *model.Provider) *jen.Statement {
	f.ImportName(path.Join(p.Module, BaseDir), "base")
	return jen.Qual(path.Join(p.Module, BaseDir), "Table")
}

// Base appends the table without its groups. configs are the packages of the generated ProviderConfig kinds.
func Base(dst []byte, p *model.Provider, configs []model.Package) ([]byte, error) {
	f := newFile(path.Join(p.Module, BaseDir), "base")
	f.PackageComment("Package base holds the part of the table of kinds that is in no group.")
	f.Anon("embed")
	f.Comment("//go:embed " + path.Base(repotable.SettingsFile))
	f.Var().Id("settings").String()
	fields := []jen.Code{
		keyed("Format", jen.Lit(p.TableFormat())),
		keyed("Name", jen.Lit(p.Name)),
		keyed("RootGroup", jen.Lit(p.RootGroup)),
		keyed("Settings", jen.Id("settings")),
		addToScheme(f, configs),
		keyed("Groups", jen.Id("groups")),
	}
	if p.ClusterOnly {
		fields = append(fields, keyed("ClusterOnly", jen.True()))
	}
	f.Comment("Table returns the table of some groups.")
	f.Func().Id("Table").Params(jen.Id("groups").Op("...").Qual(kindsPath, "Group")).Qual(kindsPath, "Table").Block(jen.Return(jen.Qual(kindsPath, "Table").Add(onePerLine("{", "}", fields...))))
	return render(dst, f)
}

// Table appends the table of all kinds.
func Table(dst []byte, p *model.Provider) ([]byte, error) {
	f := newFile(path.Join(p.Module, TableDir), "kinds")
	f.PackageComment("Package kinds holds the table from which the runtime serves every kind.")
	groups := make([]jen.Code, len(p.Groups))
	for i, g := range p.Groups {
		groups[i] = groupOf(f, p, g)
	}
	f.Comment("Table returns the provider's kinds.")
	f.Func().Id("Table").Params().Qual(kindsPath, "Table").Block(jen.Return(baseTable(f, p).Add(onePerLine("(", ")", groups...))))
	return render(dst, f)
}

// Member appends the main package of a family's member, which links one group
// only. With no group, it is the member that serves the ProviderConfigs.
func Member(dst []byte, p *model.Provider, g *model.Group) ([]byte, error) {
	const providerPath = "github.com/planewright/planewright/pkg/provider"
	setup, serves := path.Join(p.Module, SetupDir), "the ProviderConfigs"
	f := newFile("", "main")
	f.ImportNames(map[string]string{providerPath: "provider", setup: "setup"})
	var groups []jen.Code
	if g != nil {
		groups, serves = append(groups, groupOf(f, p, g)), kinds.APIGroup(p.RootGroup, g.Name, false)
	}
	f.PackageComment("This member of the family serves " + serves + ".")
	f.Func().Id("main").Params().Block(jen.Qual(providerPath, "Main").Call(
		jen.Qual(setup, "Options").Call(baseTable(f, p).Call(groups...).Dot("AsMember").Call())))
	return render(dst, f)
}
