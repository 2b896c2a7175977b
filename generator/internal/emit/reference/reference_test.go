package reference_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/generator/internal/emit/reference"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/modeltest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

var attribute, required = schematest.Attribute, modeltest.Required

func page(api *model.API) string { return string(reference.Write(nil, api)) }

func contains(t *testing.T, page string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in:\n%s", want, page)
		}
	}
}

func TestFields(t *testing.T) {
	awkward := func(f *schema.Field) {
		f.Description, f.Deprecated = "a | b\n# <img src=x> ![i](u) `c` *e* _e_ vpc_id &amp; \\", true
	}
	got := page(modeltest.Thing(t, "{fields: {peer: {references: [{resource: acme_thing}]}}}",
		attribute("size", cty.Number, required), attribute("note", cty.String, awkward), attribute("peer", cty.String),
		attribute("password", cty.String, schematest.Sensitive), attribute("zones", cty.Map(cty.Set(cty.String)), schematest.ComputedOnly),
		schematest.Block("limits", schema.List, 1), attribute("token", cty.String, schematest.ComputedOnly, schematest.Sensitive),
	))
	var rows []string
	for line := range strings.SplitSeq(got, "\n") {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "| ") {
			rows = append(rows, line)
		}
	}
	want := []string{
		"# Thing", "| Scope | apiVersion |", "| Cluster | `acme.example.org/v1alpha1` |", "| Namespaced | `acme.m.example.org/v1alpha1` |",
		"## External name", "## If a create is interrupted",
		"## Arguments", "| Field | Type | Description |",
		"| limits | object | |",
		"| note | string | **Deprecated.** a \\| b # \\<img src=x> !\\[i\\](u) \\`c\\` \\*e\\* \\_e\\_ vpc_id \\&amp; \\\\ |",
		"| passwordSecretRef | key of a Secret | |",
		"| peer | string | Can come from the kind Thing, through peerRef or peerSelector. |",
		"| size | number | **Required.** |",
		"## Outputs", "| Field | Type | Description |", "| zones | map of set of string | |",
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Error(diff)
	}
}

func TestRecoveryIsExplained(t *testing.T) {
	name := attribute("name", cty.String, required)
	contains(t, page(modeltest.Thing(t, "{}", name)), "**Needs a person.**", "planewright.io/retry-create")
	contains(t, page(modeltest.Thing(t, "{stateOnly: true}", name)), "**Created again.**")
	contains(t, page(modeltest.Thing(t, "{externalName: {argument: name, template: 'a`b/{{ .external_name }}'}}", name)),
		"**Found again automatically.**", "by its external name", "The argument `name`.", "`` a`b/{{ .external_name }} ``")
	contains(t, page(modeltest.Thing(t, "{}", attribute("id", cty.String))), "**Found again automatically.**", "needs `id` in the manifest", "needs a person")

	identified := func(argument *schema.Field, rule string) string {
		s := modeltest.Schema(argument)
		s.Resources["acme_thing"].Identity = &schema.Identity{Body: schema.NewObject(name, attribute("region", cty.String))}
		return page(modeltest.APIs(t, modeltest.Provider(t, s, "resources: {acme_thing: "+rule+"}"))[0])
	}
	const named = "{externalName: {argument: name}}"
	contains(t, identified(name, "{}"), "**Found again automatically.**", "by its resource identity")
	contains(t, identified(name, named), "by its resource identity")
	contains(t, identified(attribute("name", cty.String), "{}"), "by its resource identity", "needs `name` in the manifest")
	contains(t, identified(attribute("name", cty.String), named), "by its external name")
	contains(t, identified(attribute("name", cty.String, schematest.ComputedOnly), "{}"), "**Needs a person.**")
	contains(t, identified(name, "{fields: {name: {sensitive: true}}}"), "**Needs a person.**")

	s := modeltest.Schema(name)
	s.DataSources = s.Resources
	contains(t, page(modeltest.APIs(t, modeltest.Provider(t, s, "dataSources: {acme_thing: {}}"))[1]), "# ThingData", "creates nothing")
}

func TestFreeFormObjectsAreListed(t *testing.T) {
	long := attribute("text", cty.String, func(f *schema.Field) { f.Description = strings.Repeat("x", model.MaxCRDSize) })
	contains(t, page(modeltest.Thing(t, "{}", schematest.Block("big_block", schema.List, 0, long))), "## Free-form objects", "\n- `bigBlock`\n")
	contains(t, page(modeltest.Thing(t, "{}", long)), "checks no argument")
}
