// Package cli runs OpenTofu or Terraform, and reads what it prints. It knows nothing
// of Kubernetes. Its errors quote the CLI, so they must be masked before they are shown.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/planewright/planewright/pkg/internal/tether"
)

const (
	// DefaultWorkspace is the one that every backend has.
	DefaultWorkspace = "default"
	// maxVariable is the longest environment variable that Linux passes on.
	maxVariable = 128<<10 - 1
)

// Program is an installed CLI.
type Program struct {
	Path string
	// Version is its name and release, such as "OpenTofu v1.11.5".
	Version string
}

// Find looks a CLI up in the PATH, and asks what it is.
func Find(ctx context.Context, name string) (p Program, err error) {
	if p.Path, err = exec.LookPath(name); err == nil {
		p.Path, err = filepath.Abs(p.Path)
	}
	if err != nil {
		return p, err
	}
	text, err := Session{Program: p, Env: Environment(nil)}.output(ctx, "version")
	if err != nil {
		return p, err
	}
	if p.Version, _, _ = strings.Cut(string(text), "\n"); !p.IsOpenTofu() && !strings.HasPrefix(p.Version, "Terraform v") {
		return p, fmt.Errorf("%s is neither OpenTofu nor Terraform", p.Path)
	}
	return p, nil
}

// IsOpenTofu is false for Terraform.
func (p Program) IsOpenTofu() bool { return strings.HasPrefix(p.Version, "OpenTofu v") }

// ours matches the variables that would move the state or the plugins, or put requests in the CLI's errors.
var ours = regexp.MustCompile(`^TF_(LOG\w*|WORKSPACE|DATA_DIR|PLUGIN_CACHE\w*)=`)

// Environment returns that of this process with more, as NAME=value.
func Environment(more []string) []string {
	return append(slices.DeleteFunc(append(os.Environ(), more...), ours.MatchString), "TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
}

// Session is a CLI in one folder and workspace.
type Session struct {
	Program
	Dir string
	Env []string
	// Workspace is named in each command, so that none depends on what an earlier one selected.
	Workspace string
	// Variables are arguments for the commands that evaluate a module's source, backend or encryption.
	Variables []string
	// Grace is how long an interrupted CLI gets to store its state.
	Grace time.Duration
	// Names rewrites errors, for files that people know by another name. It may be nil.
	Names *strings.Replacer
	// Log is told what plans and applies print. It may be nil.
	Log func(line string)
}

// With returns the session with more in its environment.
func (s Session) With(variables ...string) Session {
	s.Env = slices.Concat(s.Env, variables)
	return s
}

// Variable returns a value in the session's environment.
func (s Session) Variable(name string) string {
	for _, variable := range slices.Backward(s.Env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// In returns the session in another workspace.
func (s Session) In(workspace string) Session {
	s.Workspace = workspace
	return s
}

const argumentsPrefix = "TF_CLI_ARGS_"

// Arguments returns those that the environment has for a command. They take effect only if they are passed to it.
func (s Session) Arguments(command string) ([]string, error) {
	args, err := shellwords.Parse(s.Variable(argumentsPrefix + command))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argumentsPrefix+command, err)
	}
	return args, nil
}

// withArguments passes arguments of a command in the environment, which other users' processes cannot read.
func (s Session) withArguments(command string, args []string) Session {
	words := argumentsPrefix + command + "="
	for _, arg := range args {
		words += " " + Quote(arg)
	}
	return s.With(words)
}

// withVariables is for a command other than init, plan and apply. Terraform refuses variables in those that ignore the module.
func (s Session) withVariables(command string) Session {
	if s.IsOpenTofu() || command == "show" || strings.HasPrefix(command, "state_") {
		return s.withArguments(command, s.Variables)
	}
	return s
}

// Quote makes a text one word, for the CLI and for a shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }

// run returns an *Error if the CLI started and failed.
func (s Session) run(ctx context.Context, stdout io.Writer, args ...string) error {
	if s.Workspace != "" {
		s = s.With("TF_WORKSPACE=" + s.Workspace)
	}
	for _, variable := range s.Env {
		if name, _, _ := strings.Cut(variable, "="); len(variable) > maxVariable {
			return fmt.Errorf("%s, which holds vars and arguments, is over 128 KiB: put large values in varmap or varFiles", name)
		}
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, s.Env, cmp.Or(stdout, io.Discard), &stderr
	err := tether.Run(cmd, s.Grace)
	switch {
	case err == nil:
		return nil
	case cmd.ProcessState == nil:
		return fmt.Errorf("starting %s: %w", args[0], err)
	}
	words := args[:max(1, slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }))]
	failure := &Error{command: strings.Join(words, " "), status: cmd.ProcessState, stopped: context.Cause(ctx), names: s.Names}
	if text := withoutSnippets(stderr.String()); text != "" {
		failure.messages = []string{text}
	}
	return failure
}

func (s Session) output(ctx context.Context, args ...string) ([]byte, error) {
	var out bytes.Buffer
	err := s.run(ctx, &out, args...)
	return out.Bytes(), err
}
