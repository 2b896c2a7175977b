// Bench measures what edition 2 infers against what another provider publishes. Run it in the repo's root.
package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

const presets = "generator/internal/infer/presets"

type bench struct {
	Schema     string `required:"" type:"existingfile" help:"A provider's schema, in Terraform's JSON."`
	Preset     bool   `default:"true" help:"Use the provider's preset, if it has one."`
	References string `type:"existingfile" help:"Known references, as a TSV with a header: type, field, target, attribute."`
	Show       string `default:"figures" enum:"figures,misses,disagreements,attributes,extras" help:"What to list before the figures: ${enum}."`
	Sample     int    `default:"100" help:"How many extras to list, or 0 for all."`
	Seed       uint64 `default:"1" help:"Chooses the sample."`
}

func main() {
	var b bench
	command := kong.Parse(&b)
	command.FatalIfErrorf(b.run())
}

func (b *bench) run() error {
	file, err := os.Open(b.Schema)
	if err != nil {
		return err
	}
	defer file.Close()
	s, err := schema.ReadJSON(file, "")
	if err != nil {
		return err
	}
	preset, err := b.preset(s, "references.yaml")
	if err != nil {
		return err
	}
	return b.measureReferences(s, preset)
}

// preset reads one file of the provider's preset. It is empty if there is none, or none is wanted.
func (b *bench) preset(s *schema.Provider, name string) (*config.Provider, error) {
	if _, err := os.Stat(presets); b.Preset && err != nil {
		return nil, errors.New("run this in the repo's root, where it finds the presets")
	}
	filename := filepath.Join(presets, path.Base(s.Address), name)
	text, err := os.ReadFile(filename)
	switch {
	case !b.Preset || errors.Is(err, fs.ErrNotExist):
		return &config.Provider{}, nil
	case err != nil:
		return nil, err
	default:
		return config.Parse(filename, text)
	}
}
