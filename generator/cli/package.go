package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/packaging"
)

type packageCommand struct {
	Repo     string   `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
	Plugin   []string `sep:"none" placeholder:"BINARY" help:"The Terraform provider's Linux binary, unless it is linked in. Give one for each architecture."`
	Platform []string `placeholder:"linux/ARCH" help:"linux/amd64, linux/arm64, or both. The default is those of the plugins, or both for a linked provider."`
	Base     string   `placeholder:"IMAGE" help:"The image to build on. The default is none."`
	CA       string   `name:"ca-certificates" placeholder:"FILE" help:"Further certificates for the provider to trust, in PEM form."`
	Member   []string `placeholder:"NAME" help:"Build only these packages of a family."`

	Workspace bool `help:"Build provider-workspace from the Planewright checkout in --repo, on a --base that has git, and tofu or terraform."`

	Tag  string `placeholder:"REGISTRY/NAME:VERSION" help:"The package's name in a registry."`
	Push bool   `xor:"target" help:"Push to --tag, with Docker's stored credentials, and write no file."`
	Out  string `xor:"target" placeholder:"DIR" help:"Where to write a file for each package and architecture. The default is the repo's dist."`
}

// Validate is called by the parser.
func (f *packageCommand) Validate() error {
	if f.Push && f.Tag == "" {
		return errors.New("--push needs --tag")
	}
	if f.Workspace && (f.Base == "" || len(f.Plugin) > 0) {
		return errors.New("--workspace needs --base, and takes no --plugin")
	}
	return nil
}

func (f *packageCommand) run(ctx context.Context, linked Options, stdout, stderr io.Writer) error {
	o := packaging.Options{
		Repo: f.Repo, Plugins: f.Plugin, Linked: linked.Plugin != nil, Workspace: f.Workspace, Platforms: f.Platform, Base: f.Base,
		Certificates: f.CA, Members: f.Member, Tag: f.Tag, Push: f.Push, Out: cmp.Or(f.Out, filepath.Join(f.Repo, "dist")), Log: stdout,
	}
	if f.Workspace {
		o.Repo = filepath.Join(f.Repo, "cmd", "provider-workspace")
		return packaging.Build(ctx, o)
	}
	report, err := (&generateCommand{Out: f.Repo, Check: true}).generate(ctx, linked, stderr)
	if errors.Is(err, generator.ErrNoSchema) {
		return fmt.Errorf("%s is no provider repo; run this in one, or name one with --repo", f.Repo)
	} else if err != nil {
		return err
	}
	if len(report.Written)+len(report.Removed) > 0 {
		printCheck(stderr, f.Repo, report)
		return errFound
	}
	o.Provider = report
	return packaging.Build(ctx, o)
}
