package docs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// metadata is the part of upjet's provider-metadata.yaml that is of use.
type metadata struct {
	Resources map[string]yaml.Node `yaml:"resources"`
}

type metadataPage struct {
	Description string `yaml:"description"`
	Examples    []struct {
		Manifest string `yaml:"manifest"`
	} `yaml:"examples"`
	ArgumentDocs map[string]string `yaml:"argumentDocs"`
}

func (r *reader) readMetadata(file string) error {
	text, err := readText(file, maxMetadata)
	if err != nil {
		return err
	}
	var all metadata
	if err := yaml.Unmarshal(text, &all); err != nil {
		return fmt.Errorf("is no provider-metadata.yaml: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(all.Resources)) {
		var given metadataPage
		if node := all.Resources[name]; r.schema.Resources[name] == nil {
			r.warn(file, "%s is no type that the schema has", name)
		} else if err := node.Decode(&given); err != nil {
			r.warn(file, "%s: %v", name, err)
		} else {
			r.found.Resources[name] = r.metadataPage(file, name, given)
		}
	}
	return nil
}

func (r *reader) metadataPage(file, name string, given metadataPage) *Page {
	page, body := newPage(), r.schema.Resources[name].Body
	page.Description = strings.TrimSpace(given.Description)
	// A key is a whole path, or else starts at some block.
	all := blocksOf(body)
	for _, exact := range []bool{true, false} {
		for _, key := range slices.Sorted(maps.Keys(given.ArgumentDocs)) {
			dot := strings.LastIndex(key, ".")
			owner, field := key[:max(dot, 0)], key[dot+1:]
			owners := slices.DeleteFunc(all.called(owner, exact), func(b block) bool { return !b.has(field) })
			if len(owners) == 1 {
				page.describe(owners[0], map[string]string{field: tidy(given.ArgumentDocs[key])})
			}
		}
	}
	var examples []Example
	for _, written := range given.Examples {
		var example Example
		decoder := json.NewDecoder(strings.NewReader(written.Manifest))
		decoder.UseNumber()
		if err := decoder.Decode(&example); err != nil {
			r.warn(file, "%s: an example cannot be read: %v", name, err)
		} else {
			examples = append(examples, example)
		}
	}
	page.learn(body, examples)
	return page
}
