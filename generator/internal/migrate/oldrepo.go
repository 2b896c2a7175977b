package migrate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// The folders of an upjet provider.
const (
	oldConfig    = "config"
	oldClients   = "internal/clients"
	oldGenerator = "cmd/generator"
	oldProvider  = "cmd/provider"
)

// oldRepo is an upjet provider's repo, which is only read.
type oldRepo struct {
	dir          string
	tree         fs.FS
	requirements *modfile.File
	positions    *token.FileSet
	packages     map[string][]*goFile
}

// goFile is a parsed file, by its path in the old repo.
type goFile struct {
	*ast.File
	path string
	text []byte
}

func readOldRepo(dir string) (*oldRepo, error) {
	r := &oldRepo{dir: dir, tree: os.DirFS(dir), positions: token.NewFileSet(), packages: map[string][]*goFile{}}
	text, err := fs.ReadFile(r.tree, "go.mod")
	if err == nil {
		r.requirements, err = modfile.Parse("go.mod", text, nil)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not the root of an upjet provider: %w", dir, err)
	case r.requirements.Module == nil || (!r.isV1() && !r.requires(upjetV2)):
		return nil, fmt.Errorf("%s is not the root of an upjet provider: its go.mod does not require upjet", dir)
	}
	return r, nil
}

func (r *oldRepo) module() string { return r.requirements.Module.Mod.Path }

func (r *oldRepo) requires(module string) bool {
	return slices.ContainsFunc(r.requirements.Require, func(required *modfile.Require) bool { return required.Mod.Path == module })
}

func (r *oldRepo) isV1() bool {
	return !r.requires(upjetV2) && (r.requires(upjetV1) || r.requires(upjetV0))
}

// folderOf returns the folder of an import path, if that is in the repo.
func (r *oldRepo) folderOf(importPath string) (dir string, isOwn bool) {
	dir, isOwn = strings.CutPrefix(importPath, r.module()+"/")
	return dir, isOwn && fs.ValidPath(dir)
}

// isSource leaves out tests, which may need the generated types.
func isSource(name string) bool {
	return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go")
}

func isGenerated(file string) bool { return strings.HasPrefix(path.Base(file), "zz_") }

// goFiles returns those of a folder, which need not exist. The bulk of what upjet generates is left out.
func (r *oldRepo) goFiles(dir string) ([]*goFile, error) {
	if files, isRead := r.packages[dir]; isRead {
		return files, nil
	}
	entries, err := fs.ReadDir(r.tree, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []*goFile
	for _, entry := range entries {
		name := entry.Name()
		if !isSource(name) || (strings.HasPrefix(dir, "apis") && isGenerated(name) && methodFiles[name] == "") {
			continue
		}
		f := &goFile{path: path.Join(dir, name)}
		if f.text, err = fs.ReadFile(r.tree, f.path); err == nil {
			f.File, err = parser.ParseFile(r.positions, f.path, f.text, parser.ParseComments|parser.SkipObjectResolution)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the old repo: %w", err)
		}
		files = append(files, f)
	}
	r.packages[dir] = files
	return files, nil
}

// walk visits the files under a folder, which need not exist.
func (r *oldRepo) walk(top string, visit func(file string) error) error {
	if _, err := fs.Stat(r.tree, top); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fs.WalkDir(r.tree, top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("reading the old repo: %w", err)
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		return visit(file)
	})
}

// release returns the Terraform provider's address and version from the Makefile, or nothing.
func (r *oldRepo) release() string {
	text, _ := fs.ReadFile(r.tree, "Makefile") // Without one, the report names no release.
	setting := func(name string) []byte {
		if match := regexp.MustCompile(`(?m)^(?:export +)?TERRAFORM_PROVIDER_` + name + ` *[?:]?= *([\w./-]+)\s*$`).FindSubmatch(text); match != nil {
			return match[1]
		}
		return nil
	}
	if source, version := setting("SOURCE"), setting("VERSION"); source != nil && version != nil {
		return fmt.Sprintf("%s@%s", source, version)
	}
	return ""
}

func pathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
	return importPath
}

var majorVersion = regexp.MustCompile(`^v[2-9]\d*$`)

// nameOf returns the name of an import in its file, as far as the path tells.
func nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	importPath := pathOf(spec)
	if majorVersion.MatchString(path.Base(importPath)) && !strings.Contains(importPath, "/apis/") {
		importPath = path.Dir(importPath)
	}
	return path.Base(importPath)
}

// qualified returns the import path and the name that an expression such as pkg.Name has, or nothing.
func (f *goFile) qualified(e ast.Expr) (importPath, name string) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		for _, spec := range f.Imports {
			if isName(selector.X, nameOf(spec)) {
				return pathOf(spec), selector.Sel.Name
			}
		}
	}
	return "", ""
}

func isName(e ast.Expr, name string) bool {
	identifier, ok := e.(*ast.Ident)
	return ok && identifier.Name == name
}

// function returns a top-level function of a package, and its file.
func function(files []*goFile, matches func(*ast.FuncDecl) bool) (*ast.FuncDecl, *goFile) {
	for _, f := range files {
		for _, declaration := range f.Decls {
			if found, ok := declaration.(*ast.FuncDecl); ok && found.Recv == nil && found.Body != nil && matches(found) {
				return found, f
			}
		}
	}
	return nil, nil
}

func named(name string) func(*ast.FuncDecl) bool {
	return func(f *ast.FuncDecl) bool { return f.Name.Name == name }
}

// each visits the nodes of one type under a root.
func each[N ast.Node](root ast.Node, visit func(N)) {
	for node := range ast.Preorder(root) {
		if found, ok := node.(N); ok {
			visit(found)
		}
	}
}
