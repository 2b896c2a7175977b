package infer

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

//go:embed presets
var presets embed.FS

// presetFor goes by the name that the types begin with, which the author cannot change.
func presetFor(c *config.Provider, s *schema.Provider) (*config.Provider, error) {
	if len(s.Resources) == 0 || !isOn(c.Infer.Preset) {
		return &config.Provider{}, nil
	}
	name, _, _ := strings.Cut(slices.Min(slices.Collect(maps.Keys(s.Resources))), "_")
	text, err := presets.ReadFile("presets/" + name + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Provider{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the preset of %s: %w", name, err)
	}
	return config.Parse("the preset of "+name, text)
}
