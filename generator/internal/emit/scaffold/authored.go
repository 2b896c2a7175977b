package scaffold

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/output"
)

// AuthorsGo returns the Go files of a repo that can change what its generator or its
// provider does: those of the scaffold that were edited, and those that were added
// beside or below them or the generated ones. Tests and comments do not count.
func AuthorsGo(repo string) ([]string, error) {
	tree := os.DirFS(repo)
	requirements, err := fs.ReadFile(tree, ModuleFile)
	if err != nil {
		return nil, fmt.Errorf("reading the repo's module path: %w", err)
	}
	pristine := goFiles(&config.Provider{Module: modfile.ModulePath(requirements)})
	var found []string
	for _, top := range []string{"apis", "cmd", "config", "internal"} {
		// The slash follows a link.
		err := filepath.WalkDir(filepath.Join(repo, top)+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if os.IsNotExist(err) {
				return nil
			} else if err != nil {
				return err
			}
			name := entry.Name()
			if entry.IsDir() && name == "testdata" {
				return fs.SkipDir
			} else if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return nil
			}
			relative, err := filepath.Rel(repo, file)
			if err != nil {
				return err
			}
			file = filepath.ToSlash(relative)
			if source := pristine[file]; source != nil {
				text, err := fs.ReadFile(tree, file)
				if err != nil || slices.Equal(tokens(text), tokens([]byte(source.GoString()))) {
					return err
				}
			} else if output.Planewright.Made(repo, file) {
				return nil
			}
			found = append(found, file)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("looking for Go of the author's: %w", err)
		}
	}
	return found, nil
}

// tokens returns what the compiler sees of a file.
func tokens(text []byte) (all []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	for {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return all
		case kind != token.COMMENT || strings.HasPrefix(literal, "//go:"):
			all = append(all, kind.String()+literal)
		}
	}
}

// StandsIn returns nil if a release of the generator does in a repo what the repo's own
// would, and else says why not.
func StandsIn(version, repo string) error {
	text, err := os.ReadFile(filepath.Join(repo, ModuleFile))
	if err != nil {
		return fmt.Errorf("%s is no provider repo: %w", repo, err)
	}
	if err := requires(text, version); err != nil {
		return err
	}
	own, err := AuthorsGo(repo)
	if len(own) > 0 {
		return fmt.Errorf("the repo has Go of its own, such as %s", own[0])
	}
	return err
}

func requires(requirements []byte, version string) error {
	file, err := modfile.Parse(ModuleFile, requirements, nil)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == Planewright })
	switch {
	case at < 0:
		return fmt.Errorf("%s does not require Planewright", ModuleFile)
	case slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == Planewright }):
		return fmt.Errorf("%s replaces Planewright with other code", ModuleFile)
	case file.Require[at].Mod.Version != version:
		return fmt.Errorf("%s requires Planewright %s, and this is %s", ModuleFile, file.Require[at].Mod.Version, cmp.Or(version, "built from a checkout"))
	}
	return nil
}
