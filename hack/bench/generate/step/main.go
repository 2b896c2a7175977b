// Step is each part of the benchmark that takes much memory. A child's peak
// memory is never reported as less than its parent's, so the parent stays small.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/alecthomas/kong"
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/pkg/schema"
)

type module struct {
	Dir string `arg:""`
}

func (c module) Run() error { return generated.WriteModule(c.Dir) }

type upjet struct {
	Schema  string `arg:""`
	Name    string `arg:""`
	Dir     string `arg:""`
	Include string `arg:""`
}

func (c upjet) Run() error {
	return oracle.Upjet{Schema: c.Schema, Name: c.Name, Dir: c.Dir, Options: []config.ProviderOption{config.WithIncludeList([]string{c.Include})}}.Run()
}

type controllerGen struct {
	Dir string `arg:""`
}

func (c controllerGen) Run() error { return oracle.WriteDeepCopyAndCRDs(c.Dir) }

type multiply struct {
	From  string `arg:""`
	To    string `arg:""`
	Times int    `arg:""`
}

// Run keeps each copy in its original's API group, so that the groups grow too.
func (c multiply) Run() error {
	from, err := os.Open(c.From)
	if err != nil {
		return err
	}
	defer from.Close()
	p, err := schema.ReadJSON(from, "")
	if err != nil {
		return err
	}
	for _, schemas := range []map[string]*schema.Resource{p.Resources, p.DataSources} {
		for name, r := range maps.Clone(schemas) {
			for i := 1; i < c.Times; i++ {
				schemas[fmt.Sprintf("%s_copy%d", name, i)] = r
			}
		}
	}
	to, err := os.Create(c.To)
	if err != nil {
		return err
	}
	return errors.Join(schema.WriteJSON(to, p), to.Close())
}

func main() {
	var steps struct {
		Module        module        `cmd:"" help:"Give a repo this checkout's dependencies."`
		Upjet         upjet         `cmd:"" help:"Run upjet's pipeline."`
		ControllerGen controllerGen `cmd:"" help:"Write deep copies and CRDs for upjet's types."`
		Multiply      multiply      `cmd:"" help:"Write a schema with several copies of each resource."`
	}
	command := kong.Parse(&steps)
	command.FatalIfErrorf(command.Run())
}
