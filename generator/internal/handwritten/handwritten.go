// Package handwritten has controller-gen make the deep copies and CRDs of the
// kinds that an author wrote under apis. Unlike the generator proper it loads Go
// packages, so it runs the go command, and only where there are such kinds.
package handwritten

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/output"
)

const deepCopyFile = "zz_generated.deepcopy.go"

// Generate brings the repo's files for hand-written kinds up to date. With
// checkOnly it writes nothing.
func Generate(repo string, checkOnly bool) (result output.Result, err error) {
	dirs, ranBefore, err := findPackages(repo)
	if err != nil || (len(dirs) == 0 && !ranBefore) {
		return result, err
	}
	files := artifacts{}
	if len(dirs) > 0 {
		if files, err = controllerGen(repo, dirs); err != nil {
			return result, err
		}
	}
	change, err := output.Begin(output.ControllerGen, repo, checkOnly)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, change.Close()) }()
	for _, file := range slices.Sorted(maps.Keys(files)) {
		// A package can hold generated kinds too, whose CRDs are already written.
		if !output.Planewright.Made(repo, file) {
			err = errors.Join(err, change.Generate(file, bytes.TrimPrefix(files[file].Bytes(), []byte("---\n"))))
		}
	}
	if err != nil {
		return result, err
	}
	return change.Commit(layout.APIs, layout.CRDs)
}

// findPackages returns the folders that have Go files of the author's.
func findPackages(repo string) (dirs []string, ranBefore bool, err error) {
	err = fs.WalkDir(os.DirFS(repo), layout.APIs, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch name := entry.Name(); {
		case entry.IsDir() && name == "testdata":
			return fs.SkipDir
		case name == deepCopyFile:
			ranBefore = true
		case path.Ext(name) == ".go" && !strings.HasPrefix(name, "zz_") && !strings.HasSuffix(name, "_test.go"):
			dirs = append(dirs, "./"+path.Dir(file))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, fmt.Errorf("looking for hand-written kinds: %w", err)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), ranBefore, nil
}

func controllerGen(repo string, dirs []string) (artifacts, error) {
	generators := genall.Generators{
		new(genall.Generator(deepcopy.Generator{})),
		// The generated kinds, which may share a package, have floats.
		new(genall.Generator(crd.Generator{AllowDangerousTypes: new(true), OmitToolVersion: new(true)})),
	}
	run, err := generators.ForRootsWithConfig(&packages.Config{Dir: repo, Mode: packages.NeedModule}, dirs...)
	if err != nil {
		return nil, fmt.Errorf("loading the hand-written kinds, which may need `go mod tidy` first: %w", err)
	}
	var printed bytes.Buffer
	files := artifacts{}
	run.OutputRules, run.ErrorWriter = genall.OutputRules{Default: files}, &printed
	if run.Run() {
		return nil, fmt.Errorf("controller-gen failed on the hand-written kinds in %s; if it cannot find a package, run `go mod tidy`%s",
			strings.Join(dirs, ", "), strings.TrimRight("\n"+printed.String(), "\n"))
	}
	return files, nil
}

// artifacts keeps controller-gen's files in memory, by their path in the repo.
type artifacts map[string]*artifact

type artifact struct{ bytes.Buffer }

func (*artifact) Close() error { return nil }

func (a artifacts) Open(pkg *loader.Package, name string) (io.WriteCloser, error) {
	dir := layout.CRDs
	if pkg != nil {
		_, below, _ := strings.Cut(pkg.PkgPath, pkg.Module.Path+"/")
		dir = below
	}
	file := path.Join(dir, filepath.ToSlash(name))
	a[file] = &artifact{}
	return a[file], nil
}
