// Package docs takes descriptions, examples and references from a Terraform
// provider's documentation. What it takes is kept in the repo, so that later runs
// need only that.
package docs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

// format is the version of the stored form.
const format = 1

// Provider is what the documentation says, by Terraform type.
type Provider struct {
	Format      int              `json:"format"`
	Resources   map[string]*Page `json:"resources,omitempty"`
	DataSources map[string]*Page `json:"dataSources,omitempty"`
}

// Page is what it says of one type. Its keys are whole field paths.
type Page struct {
	Description string            `json:"description,omitempty"`
	Fields      map[string]string `json:"fields,omitempty"`
	Example     Example           `json:"example,omitempty"`
	References  map[string]Target `json:"references,omitempty"`
	Import      Import            `json:"import,omitzero"`
}

// Example is a resource's arguments in Terraform's JSON syntax, where a string
// with ${ in it is an expression.
type Example map[string]any

// Target is what an example gives as an argument's value.
type Target struct {
	Resource  string `json:"resource"`
	Attribute string `json:"attribute"`
}

// Warning is about a page that could not be used, or not whole.
type Warning struct{ Page, Text string }

// Load reads the stored form. A missing file says nothing.
func Load(file string) (*Provider, error) {
	p := &Provider{}
	text, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the provider's documentation: %w", err)
	}
	defer text.Close()
	decoder := json.NewDecoder(decoded(text))
	decoder.UseNumber()
	if err := decoder.Decode(p); err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file, or remove it and run again with --docs", file, err)
	}
	if p.Format > format {
		return nil, fmt.Errorf("%s has format %d, and this generator reads up to %d; use a later Planewright", file, p.Format, format)
	}
	return p, nil
}

// Append appends the stored form.
func (p *Provider) Append(dst []byte) ([]byte, error) {
	text, err := json.MarshalIndent(p, "", " ")
	return append(append(append(dst, '{'), text[len("{\n"):]...), '\n'), err
}

func (p *Provider) page(rule *config.Rule) *Page {
	if rule.DataSource {
		return p.DataSources[rule.Type]
	}
	return p.Resources[rule.Type]
}

// Example returns a kind's example, or nil.
func (p *Provider) Example(rule *config.Rule) Example {
	if page := p.page(rule); page != nil {
		return page.Example
	}
	return nil
}

// Page returns what is said of a kind, which may be nothing.
func (p *Provider) Page(rule *config.Rule) *Page { return cmp.Or(p.page(rule), &Page{}) }

// Describe fills in the descriptions that the schema lacks.
func (p *Provider) Describe(rules *config.Rules) {
	for _, rule := range slices.Concat(rules.Resources, rules.DataSources) {
		page := p.page(rule)
		if page == nil {
			continue
		}
		// The schema itself is stored in the repo, and stays as the provider gave it.
		described := *rule.Schema
		if described.Body = describe(described.Body, "", page.Fields); described.Description == "" {
			described.Description = page.Description
		}
		rule.Schema = &described
	}
}

// Refer suggests the references that the examples show.
func (p *Provider) Refer(rules *config.Rules) {
	for _, rule := range slices.Concat(rules.Resources, rules.DataSources) {
		page := p.page(rule)
		if page == nil || rule.Inherited != nil {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(page.References)) {
			target := page.References[path]
			rules.Suggest(rule, strings.Split(path, "."), config.Reference{Resource: target.Resource, Attribute: target.Attribute})
		}
	}
}

func describe(shape *schema.Shape, prefix string, descriptions map[string]string) *schema.Shape {
	switch {
	case shape.Innermost().Kind != schema.Object:
		return shape
	case shape.Kind != schema.Object:
		return &schema.Shape{Kind: shape.Kind, Elem: describe(shape.Elem, prefix, descriptions)}
	}
	fields := make([]*schema.Field, len(shape.Fields))
	for i, f := range shape.Fields {
		described := *f
		if described.Shape = describe(f.Shape, prefix+f.Name+".", descriptions); f.Description == "" {
			described.Description = descriptions[prefix+f.Name]
		}
		fields[i] = &described
	}
	return &schema.Shape{Kind: schema.Object, Fields: fields}
}
