package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
)

type initCommand struct {
	Name      string `arg:"" help:"The provider's short name, such as openstack."`
	Out       string `required:"" placeholder:"DIR" help:"The repo to start."`
	Module    string `placeholder:"PATH" help:"Its Go module path. The default is example.com/provider-NAME."`
	RootGroup string `placeholder:"GROUP" help:"The API group that all others are under. The default is that of a converted upjet configuration, or else NAME.planewright.io."`
	Edition   int    `placeholder:"N" help:"The edition of the defaults. Edition 2 infers names, references and recovery; the default is 1."`
	Runtime   string `placeholder:"DIR|VERSION" help:"The Planewright that it requires. The default is this one."`
}

func (f *initCommand) run(_ context.Context, _ Options, stdout, _ io.Writer) error {
	if err := generator.Init(f.Out, config.Provider{Edition: f.Edition, Name: f.Name, Module: f.Module, RootGroup: f.RootGroup}, f.Runtime); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "Link the Terraform provider in %s/internal/upstream, then run `make generate` there.\n", f.Out)
	return nil
}
