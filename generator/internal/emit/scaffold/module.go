package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const (
	// Planewright is the module that a provider requires.
	Planewright = "github.com/planewright/planewright"
	goVersion   = "1.26.8"
	// unreleased is the version by which a checkout is required.
	unreleased = "v0.0.0"
)

// release is set by the linker in a released binary, which is built from a checkout too.
var release string

// Version returns the release of Planewright in this program. It is empty if the
// program was built from a checkout.
func Version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		// Only a module that was downloaded has a checksum.
		if m.Path == Planewright && m.Replace == nil && m.Sum != "" {
			return m.Version
		}
	}
	return ""
}

// Module returns the go.mod of a new repo. requirement is a version of Planewright
// or the folder of a checkout; the default is the one in this program.
func Module(path, requirement string) ([]byte, error) {
	version, checkout, err := locate(requirement)
	if err != nil {
		return nil, err
	}
	var file modfile.File
	err = errors.Join(file.AddModuleStmt(path), file.AddGoStmt(goVersion), file.AddRequire(Planewright, version))
	if checkout != "" {
		err = errors.Join(err, file.AddReplace(Planewright, "", checkout, ""))
	}
	if err != nil {
		return nil, fmt.Errorf("making %s: %w", ModuleFile, err)
	}
	return file.Format()
}

// IsRelease reports whether a requirement, as Module takes it, is a tagged version.
func IsRelease(requirement string) bool {
	version, checkout, err := locate(requirement)
	return err == nil && checkout == "" && !module.IsPseudoVersion(version)
}

func locate(requirement string) (version, checkout string, err error) {
	if requirement != "" {
		if module.CanonicalVersion(requirement) == requirement && module.Check(Planewright, requirement) == nil {
			return requirement, "", nil
		}
		if checkout, err = filepath.Abs(requirement); err != nil || !isCheckout(checkout) {
			return "", "", fmt.Errorf("--runtime %s is neither a version such as v0.1.0 nor a checkout of Planewright", requirement)
		}
		return unreleased, checkout, nil
	}
	if version := Version(); version != "" {
		return version, "", nil
	}
	_, thisFile, _, _ := runtime.Caller(0)
	if checkout = filepath.Join(thisFile, "../../../../.."); !filepath.IsAbs(checkout) || !isCheckout(checkout) {
		return "", "", errors.New("the checkout that this generator was built from is not here; name a checkout or a version with --runtime")
	}
	return unreleased, checkout, nil
}

func isCheckout(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, ModuleFile))
	return err == nil && modfile.ModulePath(text) == Planewright
}

// Source is the Planewright that a repo requires: a version, or the folder of a checkout.
type Source struct{ Version, Checkout string }

func (s Source) String() string { return cmp.Or(s.Checkout, s.Version) }

// SourceOf reads a repo's go.mod. The version of a fork has its module path in front.
func SourceOf(repo string) (s Source, _ error) {
	text, err := os.ReadFile(filepath.Join(repo, ModuleFile))
	if err != nil {
		return s, fmt.Errorf("%s is no provider repo: %w", repo, err)
	}
	file, err := modfile.Parse(ModuleFile, text, nil)
	if err != nil {
		return s, err
	}
	for _, r := range file.Require {
		if r.Mod.Path == Planewright {
			s.Version = r.Mod.Version
		}
	}
	for _, r := range file.Replace {
		switch dir := filepath.FromSlash(r.New.Path); {
		case r.Old.Path != Planewright:
		case r.New.Version != "":
			s.Version = r.New.String()
		case filepath.IsAbs(dir):
			s.Checkout = dir
		default:
			s.Checkout, err = filepath.Abs(filepath.Join(repo, dir))
		}
	}
	if s.Version == "" {
		return s, fmt.Errorf("%s does not require Planewright", ModuleFile)
	}
	return s, err
}
