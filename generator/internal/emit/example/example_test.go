package example_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/generator/internal/emit/crd"
	"github.com/planewright/planewright/generator/internal/emit/example"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/modeltest"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

var attribute, required = schematest.Attribute, modeltest.Required

func admitted(t schematest.Fataler, api *model.API, o *model.Object) string {
	t.Helper()
	manifest := example.Write(nil, api, o, nil)
	parsed, err := crdtest.Parse(crd.Write(nil, o, model.Earlier{}))
	if err == nil {
		err = crdtest.Admit(parsed, manifest)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, manifest)
	}
	return string(manifest)
}

func TestAnExampleHasWhatIsRequired(t *testing.T) {
	rule := schematest.Block("rule", schema.List, 0, attribute("port", cty.Number, required), attribute("on", cty.Bool, required), attribute("note", cty.String))
	required(rule)
	api := modeltest.Thing(t, "{externalName: {argument: name}, fields: {peer_ids: {references: [{resource: acme_thing}]}}}", rule,
		attribute("name", cty.String, required), attribute("optional", cty.String), attribute("peer_ids", cty.Set(cty.String), required),
		attribute("grid", cty.Map(cty.List(cty.List(cty.String))), required), attribute("password", cty.String, required, schematest.Sensitive),
	)
	const want = `apiVersion: acme.m.example.org/v1alpha1
kind: Thing
metadata:
  name: example
  namespace: default
spec:
  forProvider:
    grid:
      key:
        - - example
    passwordSecretRef:
      name: example
      key: value
    peerIdsRefs:
      - name: example
    rule:
      - "on": true
        port: 1
`
	if diff := cmp.Diff(want, admitted(t, api, api.Objects[1])); diff != "" {
		t.Error(diff)
	}
	admitted(t, api, api.Objects[0])
}

func requireAll(s *schema.Shape) {
	for _, f := range s.Innermost().Fields {
		if f.Settable() {
			f.Computed = false
			required(f)
			requireAll(f.Shape)
		}
	}
}

func randomProvider(t *rapid.T) *model.Provider {
	body := schematest.Body().Draw(t, "body")
	if rapid.Bool().Draw(t, "all required") {
		requireAll(body)
	}
	s := modeltest.Schema(body.Fields...)
	s.DataSources = s.Resources
	p := modeltest.Provider(t, s, "dataSources: {acme_thing: {}}")
	p.Budget = rapid.OneOf(rapid.Just(model.MaxCRDSize), rapid.IntRange(11_000, 25_000)).Draw(t, "budget")
	return p
}

func TestExamplesOfRandomSchemasAreAdmitted(t *testing.T) {
	schematest.Check(t, func(t *rapid.T) {
		p := randomProvider(t)
		for _, api := range modeltest.APIs(t, p) {
			for _, o := range api.Objects {
				admitted(t, api, o)
			}
		}
	})
}

func TestExamplesOfConfigsAreAdmitted(t *testing.T) {
	for _, o := range modeltest.Provider(t, modeltest.Schema(), "").BuildConfigs(false).Objects {
		if o.Role == model.ConfigRole {
			admitted(t, nil, o)
		}
	}
}
