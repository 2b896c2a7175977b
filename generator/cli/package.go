package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/generator/internal/packaging"
)

type packageCommand struct {
	Repo     string   `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
	Plugin   []string `sep:"none" placeholder:"BINARY" help:"The Terraform provider's Linux binary, unless it is linked in or locked. Give one for each architecture."`
	Platform []string `placeholder:"linux/ARCH" help:"linux/amd64, linux/arm64, or both. The default is those of the plugins or the lock, or both for a linked provider."`
	Base     string   `placeholder:"IMAGE" help:"The image to build on. The default is none."`
	CA       string   `name:"ca-certificates" placeholder:"FILE" help:"Further certificates for the provider to trust, in PEM form."`
	Member   []string `placeholder:"NAME" help:"Build only these packages of a family."`
	Compile  bool     `help:"Compile the repo, even if the prebuilt runtime would do."`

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
	report, err := (&generateCommand{generateFlags: generateFlags{Out: f.Repo}, Check: true}).generate(ctx, linked, stderr)
	if errors.Is(err, generator.ErrNoSchema) {
		return notARepo(f.Repo)
	} else if err != nil {
		return err
	}
	if len(report.Written)+len(report.Removed) > 0 {
		printCheck(stderr, f.Repo, report)
		return errFound
	}
	o.Provider = report
	if o.Prebuilt, err = chooseRuntime(f.Repo, linked, f.Compile, stdout); err != nil {
		return err
	}
	if !o.Linked {
		if o.Plugins, err = f.plugins(ctx, stderr); err != nil {
			return err
		}
	}
	return packaging.Build(ctx, o)
}

// plugins returns the binaries to package: those of the lock, or else those that were given.
func (f *packageCommand) plugins(ctx context.Context, stderr io.Writer) ([]string, error) {
	l, err := lock.Read(f.Repo)
	if l == nil || err != nil {
		return f.Plugin, err
	} else if len(f.Plugin) > 0 {
		return nil, fmt.Errorf("the repo is locked to %s, so leave out --plugin or PLUGIN. To package a binary of your own, delete %s", l, lock.File)
	}
	if err := packaging.CheckPlatforms(f.Platform); err != nil {
		return nil, err
	}
	platforms := slices.DeleteFunc([]address.Platform{address.LinuxAMD64, address.LinuxARM64}, func(p address.Platform) bool {
		if len(f.Platform) == 0 {
			return l.Platforms[p] == nil
		}
		return !slices.Contains(f.Platform, p.Path())
	})
	if len(platforms) == 0 {
		return nil, fmt.Errorf("%s has %s for neither linux/amd64 nor linux/arm64, and a package needs one", lock.File, l)
	}
	return fetchLocked(ctx, l, platforms, stderr)
}
