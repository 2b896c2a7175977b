package packaging

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// compile builds one of the repo's main packages for Linux.
func (b *builder) compile(ctx context.Context, main, arch, program string) error {
	// A new repo has not recorded its requirements yet.
	if _, err := os.Stat(filepath.Join(b.Repo, "go.sum")); errors.Is(err, fs.ErrNotExist) && !b.Workspace {
		if err := b.runGo(ctx, arch, "mod", "tidy"); err != nil {
			return fmt.Errorf("go mod tidy: %w", err)
		}
	}
	if err := b.runGo(ctx, arch, "build", "-ldflags=-s -w", "-o", program, "./"+main); err != nil {
		return fmt.Errorf("go build ./%s: %w", main, err)
	}
	return nil
}

func (b *builder) runGo(ctx context.Context, arch string, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = b.Repo, append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+string(printed), "\n"))
	}
	return nil
}
