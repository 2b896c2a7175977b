package migrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	upjetV0   = "github.com/upbound/upjet"
	upjetV1   = "github.com/crossplane/upjet"
	upjetV2   = upjetV1 + "/v2"
	runtimeV1 = "github.com/crossplane/crossplane-runtime"
	runtimeV2 = runtimeV1 + "/v2"
	// coreAPI has what was under apis/common in crossplane-runtime.
	coreAPI   = "github.com/crossplane/crossplane/apis/v2/core/v2"
	coreAlias = "xpv2"
	// copiedConfig is the folder of the upjet configuration in the new repo.
	copiedConfig = "upjetconfig"
)

var commonAPI = regexp.MustCompile(`^` + regexp.QuoteMeta(runtimeV1) + `(/v2)?/apis/common(/v[12])?$`)

// movedImport returns the path that a package has for the new repo, whose module is the old one's.
func movedImport(importPath, module string) string {
	if commonAPI.MatchString(importPath) {
		return coreAPI
	}
	for _, move := range [][2]string{
		{module + "/" + oldConfig, module + "/" + copiedConfig},
		{upjetV0 + "/pkg", upjetV2 + "/pkg"}, {upjetV1 + "/pkg", upjetV2 + "/pkg"}, {runtimeV1 + "/pkg", runtimeV2 + "/pkg"},
	} {
		if rest, found := strings.CutPrefix(importPath+"/", move[0]+"/"); found {
			return strings.TrimSuffix(move[1]+"/"+rest, "/")
		}
	}
	return importPath
}

// coreName returns what something from apis/common is called in coreAPI.
func coreName(name string) string {
	if key, isKey := strings.CutPrefix(name, "ResourceCredentialsSecret"); isKey {
		return "CredentialsSecret" + key
	}
	return cmp.Or(map[string]string{"ResourceSpec": "ClusterManagedResourceSpec", "ResourceStatus": "ManagedResourceStatus"}[name], name)
}

// withMovedImports returns a Go file as the new repo needs it.
func withMovedImports(name string, text []byte, module string) ([]byte, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	type replacement struct {
		ast.Node
		text string
	}
	var all []replacement
	for _, spec := range parsed.Imports {
		switch moved := movedImport(pathOf(spec), module); {
		case moved == pathOf(spec):
		case moved == coreAPI:
			all = append(all, replacement{spec, coreAlias + " " + strconv.Quote(moved)})
		case moved == module+"/"+copiedConfig && spec.Name == nil:
			all = append(all, replacement{spec, oldConfig + " " + strconv.Quote(moved)})
		default:
			all = append(all, replacement{spec.Path, strconv.Quote(moved)})
		}
	}
	f := &goFile{File: parsed}
	each(parsed, func(selector *ast.SelectorExpr) {
		if importPath, name := f.qualified(selector); commonAPI.MatchString(importPath) {
			all = append(all, replacement{selector, coreAlias + "." + coreName(name)})
		}
	})
	// From the end, so that the offsets hold. Formatting drops an import that is there twice.
	text = slices.Clone(text)
	for _, r := range slices.Backward(all) {
		text = slices.Replace(text, positions.Position(r.Pos()).Offset, positions.Position(r.End()).Offset, []byte(r.text)...)
	}
	if text, err = format.Source(text); err != nil {
		return nil, fmt.Errorf("moving the imports of %s: %w", name, err)
	}
	return text, nil
}
