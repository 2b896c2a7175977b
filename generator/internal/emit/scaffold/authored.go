package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/output"
	"github.com/planewright/planewright/internal/repotable"
)

// Pristine describes the Go files of a new repo with that module path.
func Pristine(module string) repotable.Scaffold {
	digests := repotable.Scaffold{}
	for file, source := range goFiles(&config.Provider{Module: module}) {
		digests[file] = repotable.Digest([]byte(source.GoString()))
	}
	return digests
}

// AuthorsGo is repotable.Scaffold.AuthorsGo.
func AuthorsGo(repo string) ([]string, error) {
	requirements, err := os.ReadFile(filepath.Join(repo, ModuleFile))
	if err != nil {
		return nil, fmt.Errorf("reading the repo's module path: %w", err)
	}
	return Pristine(modfile.ModulePath(requirements)).AuthorsGo(repo, func(file string) bool { return output.Planewright.Made(repo, file) })
}

// OwnBuild says what an author has set up for the go command, which a program built elsewhere would lack. It is empty if there is nothing.
func OwnBuild(repo string) (string, error) {
	dir, err := filepath.Abs(repo)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(dir, ModuleFile))
	if err != nil {
		return "", err
	}
	file, err := modfile.Parse(ModuleFile, text, nil)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path != Planewright }); at >= 0 {
		return ModuleFile + " replaces " + file.Replace[at].Old.Path, nil
	} else if len(file.Godebug) > 0 {
		return ModuleFile + " has a godebug setting", nil
	} else if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err == nil {
		return "it vendors its modules", nil
	}
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return "it is under " + filepath.Join(dir, "go.work"), nil
		}
	}
	return "", nil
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
