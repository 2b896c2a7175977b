package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/packaging"
)

// delegatedVariable keeps a repo's generator that has no options from passing a command on again.
const delegatedVariable = "PLANEWRIGHT_DELEGATED"

// unseenGo returns the Go of a repo's author, unless this is the repo's own generator, which has that linked in.
func unseenGo(repo string, linked Options) []string {
	if linked.Config != nil || linked.Plugin != nil || os.Getenv(delegatedVariable) != "" {
		return nil
	}
	own, _ := scaffold.AuthorsGo(repo) // What is wrong with the repo is for the command to say.
	return own
}

// warnOfUnseenGo is for a run that generates from the YAML alone.
func warnOfUnseenGo(repo string, linked Options, stderr io.Writer) {
	for _, file := range unseenGo(repo, linked) {
		if strings.HasPrefix(file, "config/") || strings.HasPrefix(file, "internal/upstream/") {
			fmt.Fprintf(stderr, "Warning: this run knows nothing of %s. `make generate` in the repo does.\n", file)
			return
		}
	}
}

// runOrDelegate leaves a package to the generator that can tell whether the repo is up to date, and what it links in.
func runOrDelegate(ctx context.Context, c command, linked Options, args []string, stdout, stderr io.Writer) error {
	if p, isPackage := c.(*packageCommand); isPackage && !p.Workspace {
		if own := unseenGo(p.Repo, linked); len(own) > 0 {
			return delegate(ctx, p.Repo, own[0], args, stdout, stderr)
		}
	}
	return c.run(ctx, linked, stdout, stderr)
}

// delegate has a repo's own generator run a command line, since the repo has the Go in file.
func delegate(ctx context.Context, repo, file string, args []string, stdout, stderr io.Writer) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errNoGo("it has Go of its own, in " + file)
	}
	dir, err := os.MkdirTemp("", "planewright-generator")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Fprintf(stdout, "Building the repo's own generator, for the Go in %s.\n", file)
	program := filepath.Join(dir, "generator.exe")
	if err := packaging.Compile(ctx, repo, "./cmd/generator", packaging.Here, program); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), delegatedVariable+"=1"), stdout, stderr
	err = cmd.Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.Exited() {
		return errFound
	}
	return err
}
