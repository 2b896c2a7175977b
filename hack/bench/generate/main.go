// Generate measures the generator beside upjet's, and prints a Markdown table.
// docs/performance.md has the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/planewright/planewright/internal/testbed"
)

// module is the module path that the step program gives a repo.
const module = "example.org/provider"

type bench struct {
	Parts   []string `default:"upjet,tenfold,aws" enum:"ours,upjet,tenfold,aws,build" help:"What to measure besides our run on google (ours): upjet, tenfold, aws, build. build implies upjet."`
	Include string   `default:".+" help:"A regular expression for the resource types to take. It must match in each schema, and not end in $."`
	Runs    int      `default:"3" help:"How often to run our generator. The run with the median wall time counts."`
	Keep    bool     `help:"Keep the generated repos."`

	dir string
}

func main() {
	var b bench
	command := kong.Parse(&b)
	command.FatalIfErrorf(b.run())
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) wants(part string) bool { return slices.Contains(b.Parts, part) }

func (b *bench) run() (err error) {
	if b.Runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	// The go command caches by folder, so in a new one every build is from scratch.
	if b.dir, err = os.MkdirTemp("", "bench-generate"); err != nil {
		return err
	}
	if b.Keep {
		fmt.Fprintln(os.Stderr, "The repos are in", b.dir)
	} else {
		defer os.RemoveAll(b.dir)
	}
	for name, pkg := range map[string]string{"generator": "./cmd/generator", "step": "./hack/bench/generate/step", "goimports": "golang.org/x/tools/cmd/goimports"} {
		if err := testbed.Build(testbed.Root(), pkg, b.path(name)); err != nil {
			return err
		}
	}
	if err := os.Setenv("PATH", b.dir+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	google, err := testbed.FindSchema("google")
	if err != nil {
		return err
	}
	fmt.Printf("%d cores, %s/%s, %s, resources matching `%s`\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), b.Include)
	printHeader()
	ours, err := b.ours("google", google)
	if err == nil && (b.wants("upjet") || b.wants("build")) {
		err = b.upjet(google, ours)
	}
	if err == nil && b.wants("tenfold") {
		err = b.tenfold(google, ours)
	}
	if err == nil && b.wants("aws") {
		err = b.aws()
	}
	if err == nil && b.wants("build") {
		err = b.builds()
	}
	return err
}

// ours runs the generator on an empty folder each time. Edition 1 infers nothing, like upjet.
func (b *bench) ours(name, schema string) (r result, err error) {
	repo, runs := b.path(name), make([]usage, b.Runs)
	for i := range runs {
		if err := os.RemoveAll(repo); err != nil {
			return r, err
		}
		if runs[i], err = measure(b.dir, b.path("generator"), "--schema", schema, "--out", repo, "--module", module, "--edition", "1", "--include", b.Include); err != nil {
			return r, err
		}
	}
	r.usage = median(runs)
	if r.output, err = count(repo); err == nil {
		r.print("Planewright, " + name)
	}
	return r, err
}

func (b *bench) step(args ...string) (usage, error) {
	return measure(b.dir, append([]string{b.path("step")}, args...)...)
}

func (b *bench) upjet(schema string, ours result) error {
	repo := b.path("upjet")
	if _, err := b.step("module", repo); err != nil {
		return err
	}
	pipeline, err := b.step("upjet", schema, "google", repo, b.Include)
	if err != nil {
		return err
	}
	result{usage: pipeline}.print("upjet's pipeline with goimports")
	controllerGen, err := b.step("controller-gen", repo)
	if err != nil {
		return err
	}
	result{usage: controllerGen}.print("controller-gen on upjet's types")
	size, err := count(repo)
	if err != nil {
		return err
	}
	theirs := result{pipeline.then(controllerGen), size}
	theirs.print("upjet in all, google")
	theirs.printRatio("upjet ÷ Planewright", ours)
	return nil
}

func (b *bench) tenfold(schema string, once result) error {
	if _, err := b.step("multiply", schema, b.path("tenfold.json"), "10"); err != nil {
		return err
	}
	r, err := b.ours("google ten times", b.path("tenfold.json"))
	if err == nil {
		r.printRatio("ten times ÷ once", once)
	}
	return err
}

func (b *bench) aws() error {
	schema, err := testbed.FindSchema("aws")
	if err == nil {
		_, err = b.ours("aws", schema)
	}
	return err
}

func (b *bench) builds() error {
	ours, err := b.build("Planewright", b.path("google"))
	if err != nil {
		return err
	}
	theirs, err := b.build("upjet", b.path("upjet"))
	if err == nil {
		theirs.printRatio("building, upjet ÷ Planewright", ours)
	}
	return err
}

// build times the compiling of a repo's apis, after all that they depend on.
func (b *bench) build(tool, repo string) (r result, err error) {
	if _, err := b.step("module", repo); err != nil {
		return r, err
	}
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{$.ImportPath}}{{end}}{{end}}", "./apis/...")
	list.Dir, list.Stderr = repo, os.Stderr
	dependencies, err := list.Output()
	if err != nil {
		return r, fmt.Errorf("listing the dependencies of %s: %w", repo, err)
	}
	if err := testbed.Go(repo, append([]string{"build"}, strings.Fields(string(dependencies))...)...); err != nil {
		return r, err
	}
	if r.usage, err = measure(repo, "go", "build", "./apis/..."); err == nil {
		r.print("building " + tool + "'s apis, google")
	}
	return r, err
}
