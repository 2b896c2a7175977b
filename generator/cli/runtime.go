package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/generator/internal/download"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/packaging"
	"github.com/planewright/planewright/internal/repotable"
)

// releasedRuntimes is the folder beside a released program. .goreleaser.yaml fills it.
const releasedRuntimes = "runtimes"

type runtimeCommand struct {
	Repo    string `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
	Compile bool   `help:"Compile the repo, even if the prebuilt runtime would do."`
}

func (f *runtimeCommand) run(ctx context.Context, linked Options, stdout, stderr io.Writer) error {
	prebuilt, err := chooseRuntime(f.Repo, linked, f.Compile, stderr)
	program, pathErr := filepath.Abs(filepath.Join(f.Repo, "bin", "provider"))
	if err = errors.Join(err, pathErr); err != nil {
		return err
	} else if prebuilt != nil {
		program, err = prebuilt(ctx, packaging.Here)
	} else {
		err = packaging.Compile(ctx, f.Repo, "./"+layout.Provider, packaging.Here, program)
	}
	if err == nil {
		fmt.Fprintln(stdout, program)
	}
	return err
}

// whyCompile returns nothing for a repo that the prebuilt runtime can serve.
func whyCompile(repo string, linked Options) (string, error) {
	index, err := repotable.Read(os.DirFS(repo))
	if err != nil {
		return "", fmt.Errorf("%s: %w", repo, err)
	}
	own, err := scaffold.AuthorsGo(repo)
	switch {
	case err != nil:
		return "", err
	case len(own) > 0:
		return "it has Go of its own, in " + strings.Join(own[:min(len(own), 3)], ", "), nil
	case linked.Plugin != nil:
		return "a Terraform provider is linked in", nil
	case index.NeedsGo != "":
		return "it has " + index.NeedsGo, nil
	default:
		return scaffold.OwnBuild(repo)
	}
}

func errNoGo(why string) error {
	return fmt.Errorf("the repo has to be compiled, since %s, and Go is not on the PATH", why)
}

// chooseRuntime says which way a repo's provider is made. It returns nil if that is by compiling.
func chooseRuntime(repo string, linked Options, compile bool, log io.Writer) (func(context.Context, packaging.Platform) (string, error), error) {
	why, err := whyCompile(repo, linked)
	if err != nil {
		return nil, err
	}
	if why == "" && !compile {
		fmt.Fprintln(log, "Using the prebuilt runtime, since the repo has no Go of its own.")
		return func(ctx context.Context, p packaging.Platform) (string, error) {
			return findPrebuilt(ctx, repo, p, log)
		}, nil
	} else if why == "" {
		why = "--compile is set"
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errNoGo(why)
	}
	fmt.Fprintf(log, "Compiling the repo, since %s.\n", why)
	return nil, nil
}

// findPrebuilt takes the runtime that came with this program, or else builds that of the repo's go.mod into the cache.
func findPrebuilt(ctx context.Context, repo string, p packaging.Platform, log io.Writer) (string, error) {
	name := "provider-" + p.OS + "-" + p.Arch
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("finding this program: %w", err)
	}
	source, err := scaffold.SourceOf(repo)
	if err != nil {
		return "", err
	}
	released := filepath.Join(filepath.Dir(self), releasedRuntimes, name)
	_, missing := os.Stat(released)
	_, noGo := exec.LookPath("go")
	switch isRequired := source.Checkout == "" && source.Version == scaffold.Version(); {
	case missing == nil && isRequired:
		return released, nil
	case noGo == nil:
	case missing == nil:
		return "", fmt.Errorf("go.mod requires Planewright %s, and this is %s: install that release, change go.mod, or put Go on the PATH", source, scaffold.Version())
	case p.OS != "linux":
		return "", fmt.Errorf("a release has the runtime for Linux only, so running on %s needs Go on the PATH", p)
	default:
		return "", errors.New(released + " is missing: unpack the whole archive of the release, or put Go on the PATH")
	}
	cache, err := download.DefaultCache()
	if err != nil {
		return "", err
	}
	program, dir := filepath.Join(cache, releasedRuntimes, fmt.Sprintf("%.8x", sha256.Sum256([]byte(source.String()))), name), repo
	if source.Checkout != "" {
		// There, all repos get the same program, and none needs a go.sum.
		dir = source.Checkout
	}
	if _, err := os.Stat(program); err != nil {
		fmt.Fprintf(log, "Building the runtime for %s, once. That can take minutes.\n", p)
	}
	return program, packaging.Compile(ctx, dir, scaffold.Planewright+"/"+layout.Provider, p, program)
}
