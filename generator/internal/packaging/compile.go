package packaging

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Platform is what a program is built for.
type Platform struct{ OS, Arch string }

// Here is this machine's.
var Here = Platform{runtime.GOOS, runtime.GOARCH}

func (p Platform) String() string { return p.OS + "/" + p.Arch }

// Compile builds a main package of the module in a folder, or of one that it requires.
func Compile(ctx context.Context, dir, main string, p Platform, program string) error {
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	// A new repo has not recorded its requirements yet.
	_, noModule := os.Stat(filepath.Join(dir, "go.mod"))
	if _, err := os.Stat(filepath.Join(dir, "go.sum")); errors.Is(err, fs.ErrNotExist) && noModule == nil {
		if err := runGo(ctx, dir, p, "mod", "tidy"); err != nil {
			return fmt.Errorf("go mod tidy: %w", err)
		}
	}
	// Without the state of git, the same code gives the same program, and the go command leaves one alone that is up to date.
	if err := runGo(ctx, dir, p, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, main); err != nil {
		return fmt.Errorf("go build %s: %w", main, err)
	}
	return nil
}

func runGo(ctx context.Context, dir string, p Platform, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.OS, "GOARCH="+p.Arch)
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+string(printed), "\n"))
	}
	return nil
}
