package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/download"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/lock"
)

type lockCommand struct {
	Release       string             `arg:"" name:"[source@]version" help:"A version, a constraint, or latest. A repo that has no lock yet needs the provider's address too."`
	Repo          string             `default:"." placeholder:"DIR" help:"The provider repo. The default is this folder."`
	Platform      []address.Platform `placeholder:"OS/ARCH" help:"Download these too, so that the lock can verify them in an unpacked mirror."`
	Docs          string             `placeholder:"DIR|FILE" help:"The documentation of that release."`
	AllowUnsigned bool               `help:"${unsigned}"`

	request address.Request
}

// Validate is called by the parser.
func (f *lockCommand) Validate() (err error) {
	if strings.Contains(f.Release, "/") {
		f.request, err = address.ParseRequest(f.Release)
	} else {
		f.request.Versions, err = address.ParseConstraint(f.Release)
	}
	return err
}

func (f *lockCommand) run(ctx context.Context, linked Options, stdout, stderr io.Writer) error {
	if _, err := os.Stat(filepath.Join(f.Repo, scaffold.ModuleFile)); err != nil {
		return notARepo(f.Repo)
	}
	if own := unseenGo(f.Repo, linked); len(own) > 0 {
		return fmt.Errorf("the repo has Go of its own, such as %s, so run `make upgrade VERSION=…` there", own[0])
	}
	earlier, err := lock.Read(f.Repo)
	if err != nil {
		return err
	}
	if f.request.Source.IsZero() {
		if earlier == nil {
			return fmt.Errorf("the repo has no %s yet, so give the provider's address too, as in hashicorp/tls@%s", lock.File, f.request.Versions)
		}
		f.request.Source = earlier.Source
	}
	wish := download.Wish{Request: f.request, Earlier: earlier, Platforms: f.Platform, AllowUnsigned: f.AllowUnsigned}
	return (&generateCommand{generateFlags: generateFlags{Out: f.Repo, Docs: f.Docs}}).lockAndRun(ctx, wish, linked, stdout, stderr)
}

func notARepo(dir string) error {
	return fmt.Errorf("%s is no provider repo; run this in one, or name one with --repo", dir)
}
