// Package modeltest builds API models for the tests of the emitters.
package modeltest

import (
	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

// Provider names the kinds of a schema as the provider acme. configuration is YAML.
func Provider(t schematest.Fataler, s *schema.Provider, configuration string) *model.Provider {
	t.Helper()
	c, err := config.Parse("provider.yaml", []byte(configuration))
	must(t, err)
	c.Name, c.Module, c.RootGroup = "acme", "example.org/acme", "acme.example.org"
	rules, err := config.Resolve(c, s)
	must(t, err)
	p, err := model.NewProvider(c, s, rules, &model.Pins{}, nil)
	must(t, err)
	return p
}

// APIs builds each of a provider's kinds.
func APIs(t schematest.Fataler, p *model.Provider) []*model.API {
	t.Helper()
	var apis []*model.API
	for _, k := range p.Kinds() {
		api, err := p.Build(k, 0)
		must(t, err)
		apis = append(apis, api)
	}
	return apis
}

// Schema is that of a provider whose one resource, acme_thing, has the given fields.
func Schema(fields ...*schema.Field) *schema.Provider {
	return &schema.Provider{Config: schema.NewObject(), Resources: map[string]*schema.Resource{"acme_thing": {Body: schema.NewObject(fields...)}}}
}

// Thing builds the kind of Schema(fields...). rule is the resource's configuration, in YAML's flow style.
func Thing(t schematest.Fataler, rule string, fields ...*schema.Field) *model.API {
	t.Helper()
	return APIs(t, Provider(t, Schema(fields...), "resources: {acme_thing: "+rule+"}"))[0]
}

// Required is a flag for schematest.Attribute.
func Required(f *schema.Field) { f.Required, f.Optional = true, false }

func must(t schematest.Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
