package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
)

type fetchCommand struct {
	Repo     string             `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
	Platform []address.Platform `placeholder:"OS/ARCH" help:"The platforms. The default is this machine's."`
}

func (f *fetchCommand) run(ctx context.Context, linked Options, stdout, stderr io.Writer) error {
	l, err := lock.Read(f.Repo)
	switch {
	case err != nil:
		return err
	case l == nil:
		return fmt.Errorf("%s has no %s; `make upgrade VERSION=SOURCE@VERSION` writes one", f.Repo, lock.File)
	case linked.Plugin != nil:
		return fmt.Errorf("a Terraform provider is linked in, so remove %s", lock.File)
	case f.Platform == nil:
		f.Platform = []address.Platform{address.Here}
	}
	binaries, err := fetchLocked(ctx, l, f.Platform, stderr)
	for _, binary := range binaries {
		fmt.Fprintln(stdout, binary)
	}
	return err
}
