// Package cliconfig reads the CLI configuration of OpenTofu and Terraform, as far as
// it says where providers come from and with which credentials.
package cliconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/planewright/planewright/generator/internal/address"
)

// Config is the sum of all configuration files.
type Config struct {
	// Services takes the place of a host's discovery document.
	Services map[svchost.Hostname]map[string]any

	system System
	// methods is nil without a provider_installation block.
	methods []Method
	tokens  map[svchost.Hostname]string
	helper  *helper
}

// Kind is the name of an installation method's block.
type Kind string

// The kinds of Method.
const (
	Direct           Kind = "direct"
	FilesystemMirror Kind = "filesystem_mirror"
	NetworkMirror    Kind = "network_mirror"
	OCIMirror        Kind = "oci_mirror"
)

// Method is one place to look for providers.
type Method struct {
	Kind Kind
	// Location is a mirror's folder or URL.
	Location         string
	include, exclude []address.Pattern
}

func (m Method) serves(source address.Source) bool {
	matches := func(p address.Pattern) bool { return p.Matches(source) }
	return !slices.ContainsFunc(m.exclude, matches) && (len(m.include) == 0 || slices.ContainsFunc(m.include, matches))
}

// Load reads the files that OpenTofu would.
func Load(system System) (*Config, error) {
	c := &Config{system: system, Services: map[svchost.Hostname]map[string]any{}, tokens: map[svchost.Hostname]string{}}
	files, named := system.configFiles()
	for _, file := range files {
		data, err := os.ReadFile(file)
		// Going on without a file that was asked for could bypass a mirror.
		if errors.Is(err, fs.ErrNotExist) && !named {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("reading the CLI configuration: %w", err)
		}
		if err := c.add(data); err != nil {
			return nil, fmt.Errorf("the CLI configuration %s: %w", file, err)
		}
	}
	return c, nil
}

// Methods returns the places to look for a provider, in order.
func (c *Config) Methods(source address.Source) []Method {
	if c.methods != nil {
		return slices.DeleteFunc(slices.Clone(c.methods), func(m Method) bool { return !m.serves(source) })
	}
	// A provider that is in one of the usual folders is never looked for in its registry.
	var implied []Method
	for _, dir := range c.system.pluginDirs() {
		if entries, _ := os.ReadDir(filepath.Join(dir, source.String())); len(entries) > 0 {
			implied = append(implied, Method{Kind: FilesystemMirror, Location: dir})
		}
	}
	if implied == nil {
		return []Method{{Kind: Direct}}
	}
	return implied
}
