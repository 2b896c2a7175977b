package migrate

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

const sdkSchema = "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

// entry is how the old repo gets its configuration.
type entry struct {
	// namespaced may be nil. running is cluster as the controllers call it, if that differs.
	cluster, namespaced, running *getter
	usesSDK, usesFramework       bool
	// sdk makes the SDKv2 provider. It is nil if that was not found.
	sdk *call
}

// isLinkable reports whether one Go provider has all the resources.
func (e *entry) isLinkable() bool { return e.sdk != nil && !e.usesFramework }

// getter is a function such as GetProvider.
type getter struct {
	name string
	// arguments has Go literals, or one of the constants below.
	arguments []string
	canFail   bool
}

// The arguments of a getter that are no literals.
const (
	aContext     = "context"
	aSDKProvider = "sdk"
	anUnknown    = "unknown"
)

// call is one of a package's function, with literals for arguments.
type call struct {
	importPath, name string
	arguments        []string
}

func (r *oldRepo) entry() (*entry, error) {
	files, err := r.goFiles(oldConfig)
	generators, generatorErr := r.goFiles(oldGenerator)
	providers, providerErr := r.goFiles(oldProvider)
	if err := errors.Join(err, generatorErr, providerErr); err != nil {
		return nil, err
	}
	e := &entry{cluster: getterIn(files, generators, "GetProvider")}
	if e.cluster == nil {
		return nil, errors.New("the old repo's config folder has no function GetProvider")
	}
	if e.namespaced = getterIn(files, generators, "GetProviderNamespaced"); e.namespaced == nil {
		e.namespaced = getterIn(files, generators, "GetNamespacedProvider")
	}
	running := getterIn(files, providers, e.cluster.name)
	if !slices.Equal(running.arguments, e.cluster.arguments) && !slices.Contains(running.arguments, anUnknown) {
		e.running = running
	}
	for _, f := range files {
		each(f.File, func(option *ast.CallExpr) {
			switch _, name := f.qualified(option.Fun); {
			case name == "WithTerraformPluginFrameworkProvider":
				e.usesFramework = true
			case name == "WithTerraformProvider" && len(option.Args) == 1 && e.sdk == nil:
				e.usesSDK, e.sdk = true, r.foreignCall(f, option.Args[0])
			}
		})
	}
	// A provider that is a parameter is made by the callers.
	for _, f := range slices.Concat(providers, generators) {
		if at, given := slices.Index(e.cluster.arguments, aSDKProvider), argumentsOf([]*goFile{f}, e.cluster.name); e.sdk == nil && at >= 0 && at < len(given) {
			e.sdk = r.foreignCall(f, given[at])
		}
	}
	return e, nil
}

// getterIn returns a function of the configuration with the arguments that its callers give it, or nil.
func getterIn(files, callers []*goFile, name string) *getter {
	declared, f := function(files, named(name))
	if declared == nil {
		return nil
	}
	g, given := &getter{name: name, canFail: declared.Type.Results.NumFields() > 1}, argumentsOf(callers, name)
	for _, parameter := range declared.Type.Params.List {
		ty := parameter.Type
		if pointer, ok := ty.(*ast.StarExpr); ok {
			ty = pointer.X
		}
		importPath, typeName := f.qualified(ty)
		for range max(len(parameter.Names), 1) {
			argument, i := anUnknown, len(g.arguments)
			switch {
			case importPath == "context":
				argument = aContext
			case importPath == sdkSchema && typeName == "Provider":
				argument = aSDKProvider
			case i < len(given) && isLiteral(given[i]):
				argument = types.ExprString(given[i])
			}
			g.arguments = append(g.arguments, argument)
		}
	}
	return g
}

// argumentsOf returns those of a call of the configuration's function.
func argumentsOf(callers []*goFile, name string) (given []ast.Expr) {
	for _, f := range callers {
		each(f.File, func(c *ast.CallExpr) {
			if importPath, called := f.qualified(c.Fun); called == name && strings.HasSuffix(importPath, "/"+oldConfig) {
				given = c.Args
			}
		})
	}
	return given
}

// foreignCall returns the call into another module that a value comes from, itself or through a variable, or nil.
func (r *oldRepo) foreignCall(f *goFile, value ast.Expr) (found *call) {
	switch value := value.(type) {
	case *ast.CallExpr:
		importPath, name := f.qualified(value.Fun)
		if _, isOwn := r.folderOf(importPath); importPath != "" && !isOwn {
			return literalCall(importPath, name, value.Args)
		}
	case *ast.Ident:
		each(f.File, func(s *ast.AssignStmt) {
			if _, isCall := s.Rhs[0].(*ast.CallExpr); isCall && found == nil && len(s.Lhs) == 1 && isName(s.Lhs[0], value.Name) {
				found = r.foreignCall(f, s.Rhs[0])
			}
		})
	}
	return found
}

// literalCall returns nil unless every argument is a literal.
func literalCall(importPath, name string, arguments []ast.Expr) *call {
	c := &call{importPath: importPath, name: name}
	for _, argument := range arguments {
		if !isLiteral(argument) {
			return nil
		}
		c.arguments = append(c.arguments, types.ExprString(argument))
	}
	return c
}

func isLiteral(e ast.Expr) bool {
	_, isBasic := e.(*ast.BasicLit)
	return isBasic || isName(e, "true") || isName(e, "false") || isName(e, "nil")
}
