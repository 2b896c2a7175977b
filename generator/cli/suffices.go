package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/planewright/planewright/generator/internal/emit/scaffold"
)

type sufficesCommand struct {
	Repo string `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
}

func (f *sufficesCommand) run(_ context.Context, _ Options, stdout, _ io.Writer) error {
	if err := scaffold.StandsIn(scaffold.Version(), f.Repo); err != nil {
		fmt.Fprintf(stdout, "Generating in %s needs Go: %v.\n", f.Repo, err)
		return errFound
	}
	fmt.Fprintf(stdout, "Generating in %s needs only this program.\n", f.Repo)
	return nil
}
