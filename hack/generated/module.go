// Package generated makes provider repos for tests and benchmarks that compile or
// load their Go, without running them.
package generated

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"
)

// Module is the module path of every repo that is generated here.
const Module = "example.org/provider"

// WriteModule makes dir a module with this checkout's dependencies, so that the
// go command has nothing to resolve or download.
func WriteModule(dir string) error {
	requirements, modErr := os.ReadFile(filepath.Join(testbed.Root(), "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(testbed.Root(), "go.sum"))
	if err := errors.Join(modErr, sumErr, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	file, err := modfile.Parse("go.mod", requirements, nil)
	if err != nil {
		return err
	}
	checkout := file.Module.Mod.Path
	err = errors.Join(file.AddModuleStmt(Module), file.AddRequire(checkout, "v0.0.0"), file.AddReplace(checkout, "", testbed.Root(), ""))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(file.Syntax), 0o644),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644),
	)
}

// Repo is a generated provider that the go command can work in.
type Repo struct {
	Dir string
	*generator.Report
}

// New generates a repo afresh. The go command caches by folder, so that is the same for one name.
func New(t testing.TB, name, schemaFile string, c *config.Provider) Repo {
	t.Helper()
	home := testbed.Work("generated", name)
	unlock, err := testbed.Lock(home)
	testbed.Must(t, err)
	t.Cleanup(unlock)
	r := Repo{Dir: filepath.Join(home, "repo")}
	testbed.Must(t, errors.Join(os.RemoveAll(r.Dir), WriteModule(r.Dir)))
	r.Report, err = generator.Generate(t.Context(), generator.Options{Out: r.Dir, Schema: schemaFile, Config: c})
	testbed.Must(t, err)
	return r
}

// CRDDir is where a repo has its CRDs, be it ours or upjet's.
func CRDDir(repo string) string { return filepath.Join(repo, "package", "crds") }

// Definition reads what the repo's table says of a kind.
func (r Repo) Definition(t testing.TB, k generator.Kind) *kinds.Definition {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(r.Dir, "internal", "kinds", "*", "zz_"+strings.ToLower(k.Kind)+".json"))
	testbed.Must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		testbed.Must(t, err)
		def, err := kinds.DecodeDefinition(text)
		testbed.Must(t, err)
		if def.TerraformType == k.TerraformType && def.DataSource == k.DataSource {
			return def
		}
	}
	t.Fatalf("the table has no %s", k.TerraformType)
	return nil
}
