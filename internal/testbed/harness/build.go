package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/planewright/planewright/internal/testbed"
)

// Recipe says how to make a provider.
type Recipe struct {
	// Name is the repo's folder in .work/providers. Recipes that differ need
	// different names, and different root groups to share a cluster.
	Name string
	// Flags go to the generator, besides --out.
	Flags []string
	// Before has the flags of earlier runs of the generator in the same repo.
	Before [][]string
	// Files are written into the generated repo, as its author would, by path.
	// With any under apis, the generator runs again.
	Files map[string]string
	// Members names the members of a family to run, in place of the whole provider.
	Members []string
	// Prebuilt runs the repo on cmd/provider, and compiles none of it.
	Prebuilt bool
	// OwnGenerator has the repo's `make generate` run after Files are written.
	OwnGenerator bool
	// Write, if set, takes the place of the generator, and of all of the above.
	Write func(repo string) error
	// Main, if set, is the folder of a provider in this checkout, and nothing is generated.
	Main string
}

// Build is a generated provider.
type Build struct {
	// Dir is the repo.
	Dir string
	// Binaries has the provider, or each member.
	Binaries []string
	// Env has, for each of them, what tells the prebuilt runtime its table. It is nil for a compiled repo.
	Env [][]string
	// Report is what the generator printed.
	Report string
	CRDs   []*extv1.CustomResourceDefinition
}

var buildGenerator = sync.OnceValues(func() (string, error) {
	binary := testbed.Work("generator", "generator")
	unlock, err := testbed.Lock(filepath.Dir(binary))
	if err != nil {
		return "", err
	}
	defer unlock()
	return binary, testbed.Build(testbed.Root(), "./cmd/generator", binary)
})

// BuildPrebuilt returns the prebuilt runtime.
var BuildPrebuilt = sync.OnceValues(func() (string, error) {
	binary := testbed.Work("prebuilt", "provider")
	unlock, err := testbed.Lock(filepath.Dir(binary))
	if err != nil {
		return "", err
	}
	defer unlock()
	return binary, testbed.Build(testbed.Root(), "./cmd/provider", binary)
})

// IsPrebuilt says how a recipe runs that can run both ways. PLANEWRIGHT_RUNTIME, as prebuilt or compiled, overrides its default.
func IsPrebuilt(byDefault bool) bool {
	if way := os.Getenv("PLANEWRIGHT_RUNTIME"); way != "" {
		return way == "prebuilt"
	}
	return byDefault
}

// Build generates the provider afresh, tidies its module and builds it. The
// folder is always the same and the binary is kept outside it, so that the go
// command compiles and links only what has changed since the last run.
func (r Recipe) Build() (*Build, error) {
	home := testbed.Work("providers", r.Name)
	// One build at a time: side by side they would each compile the same packages.
	unlock, err := testbed.Lock(filepath.Dir(home))
	if err != nil {
		return nil, err
	}
	defer unlock()

	if r.Main != "" {
		b := &Build{Dir: filepath.Join(testbed.Root(), r.Main), Binaries: []string{filepath.Join(home, "provider")}}
		return b, errors.Join(testbed.Build(b.Dir, ".", b.Binaries[0]), b.readCRDs())
	}
	b := &Build{Dir: filepath.Join(home, "repo")}
	if r.Prebuilt {
		// The runtime goes on reading the repo, which another test binary must not generate afresh.
		b.Dir += "-of-" + filepath.Base(os.Args[0])
	}
	if err := os.RemoveAll(b.Dir); err != nil {
		return nil, err
	}
	if r.Write != nil {
		err = r.Write(b.Dir)
	} else {
		err = r.generate(b)
	}
	if err != nil {
		return nil, err
	}
	if r.Prebuilt {
		err = b.usePrebuilt(r.Members)
	} else {
		b.Binaries, err = r.compile(b.Dir, home)
	}
	if err != nil {
		return nil, err
	}
	return b, b.readCRDs()
}

func (b *Build) usePrebuilt(members []string) error {
	binary, err := BuildPrebuilt()
	if members == nil {
		members = []string{""}
	}
	for _, member := range members {
		b.Binaries, b.Env = append(b.Binaries, binary), append(b.Env, []string{"PROVIDER_REPO=" + b.Dir, "PROVIDER_MEMBER=" + member})
	}
	return err
}

// EnvOf returns what one of Binaries needs in its environment.
func (b *Build) EnvOf(binary int) []string {
	if b.Env == nil {
		return nil
	}
	return b.Env[binary]
}

func (b *Build) readCRDs() error {
	crds := envtest.CRDInstallOptions{Paths: []string{filepath.Join(b.Dir, "package", "crds")}, ErrorIfPathMissing: true}
	err := envtest.ReadCRDFiles(&crds)
	b.CRDs = crds.CRDs
	return err
}

func (r Recipe) generate(b *Build) error {
	generator, err := buildGenerator()
	if err != nil {
		return err
	}
	for _, flags := range append(slices.Clip(r.Before), r.Flags) {
		if err := b.run(generator, append(slices.Clip(flags), "--out", b.Dir)...); err != nil {
			return err
		}
	}
	if err := WriteFiles(b.Dir, r.Files); err != nil {
		return err
	}
	if r.OwnGenerator {
		return b.run("make", "-C", b.Dir, "generate")
	}
	if r.Prebuilt {
		return nil
	}
	if err := testbed.Go(b.Dir, "mod", "tidy"); err != nil {
		return err
	}
	for path := range r.Files {
		if strings.HasPrefix(path, "apis/") {
			return b.run(generator, append(slices.Clip(r.Flags), "--out", b.Dir)...)
		}
	}
	return nil
}

func (b *Build) run(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), testbed.TerraformEnv()...)
	report, err := cmd.CombinedOutput()
	if b.Report = string(report); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, report)
	}
	return nil
}

// WriteFiles writes files by their paths in a folder.
func WriteFiles(dir string, files map[string]string) error {
	for path, content := range files {
		file := filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (r Recipe) compile(repo, into string) (binaries []string, err error) {
	mains := []string{"./cmd/provider"}
	if r.Members != nil {
		mains = nil
	}
	for _, member := range r.Members {
		mains = append(mains, "./cmd/family/"+member)
	}
	for _, main := range mains {
		binary := filepath.Join(into, filepath.Base(main))
		if binaries = append(binaries, binary); err == nil {
			err = testbed.Build(repo, main, binary)
		}
	}
	return binaries, err
}
