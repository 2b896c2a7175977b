package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/download"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
)

type newCommand struct {
	Source string `arg:"" optional:"" name:"source[@version]" help:"The provider's address, such as hashicorp/tls, and a version or a constraint. The default is the latest release."`
	generateFlags
	AllowUnsigned bool `help:"${unsigned}"`

	request address.Request
}

// Validate is called by the parser.
func (f *newCommand) Validate() (err error) {
	if (f.Source == "") == (f.Schema == "" && f.Plugin == "") {
		return errors.New("give one of a provider's address, --plugin and --schema")
	}
	if f.Source != "" {
		if f.Provider != "" {
			return errors.New("--provider cannot be used with an address")
		}
		f.request, err = address.ParseRequest(f.Source)
	}
	return err
}

// run takes nothing from the repo that this generator may belong to.
func (f *newCommand) run(ctx context.Context, _ Options, stdout, stderr io.Writer) error {
	if _, err := os.Stat(filepath.Join(f.Out, scaffold.ConfigFile)); err == nil {
		return fmt.Errorf("%s is a provider repo already; run `make generate` or `make upgrade` there", f.Out)
	}
	// The run reports the faults of the configuration, with any others.
	if c, _ := f.config(Options{}); c.Edition == 0 {
		f.Edition = config.LatestEdition
	}
	first := &generateCommand{generateFlags: f.generateFlags}
	if f.Source == "" {
		return first.run(ctx, Options{}, stdout, stderr)
	}
	return first.lockAndRun(ctx, download.Wish{Request: f.request, AllowUnsigned: f.AllowUnsigned}, Options{}, stdout, stderr)
}
