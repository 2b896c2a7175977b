// Package oracle runs the two tools that the generator is held against:
// controller-gen, and upjet's pipeline. Its tests compare their CRDs with ours,
// and hack/bench/generate compares their speed.
package oracle

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/planewright/planewright/hack/testbed"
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
