package crd_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/generator/internal/emit/crd"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/modeltest"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

var attribute, required = schematest.Attribute, modeltest.Required

func parse(t schematest.Fataler, o *model.Object) *extv1.CustomResourceDefinition {
	t.Helper()
	text := crd.Write(nil, o, model.Earlier{})
	parsed, err := crdtest.Parse(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return parsed
}

func valid(t schematest.Fataler, o *model.Object) *extv1.CustomResourceDefinition {
	t.Helper()
	parsed := parse(t, o)
	if err := crdtest.Validate(parsed); err != nil {
		t.Fatalf("%s: %.2000v", parsed.Name, err)
	}
	return parsed
}

func asJSON(t schematest.Fataler, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(text)
}

func root(c *extv1.CustomResourceDefinition) *extv1.JSONSchemaProps {
	return c.Spec.Versions[0].Schema.OpenAPIV3Schema
}

// checkDescriptions holds each field's description in a CRD against the model's.
func checkDescriptions(t schematest.Fataler, s *model.Struct, props *extv1.JSONSchemaProps) {
	for _, f := range s.Fields {
		inner := new(props.Properties[f.JSON])
		if f.Doc != "" && inner.Description != f.Doc {
			t.Fatalf("%s has the description %q, want %q", f.JSON, inner.Description, f.Doc)
		}
		for _, collection := range f.Type.Collections {
			if collection == model.Array {
				inner = inner.Items.Schema
			} else {
				inner = inner.AdditionalProperties.Schema
			}
		}
		if f.Type.Struct != nil {
			checkDescriptions(t, f.Type.Struct, inner)
		}
	}
}

func TestRandomSchemasGiveValidCRDsWithinAnyBudget(t *testing.T) {
	schematest.Check(t, func(t *rapid.T) {
		s, configuration := schematest.Provider().Draw(t, "schema"), ""
		if len(s.DataSources) > 0 {
			configuration = `dataSources: {"*": {}}`
		}
		p := modeltest.Provider(t, s, configuration)
		p.Budget = rapid.OneOf(rapid.Just(model.MaxCRDSize), rapid.IntRange(11_000, 25_000)).Draw(t, "budget")
		objects := p.BuildConfigs(false).Objects
		for _, api := range modeltest.APIs(t, p) {
			objects = append(objects, api.Objects...)
		}
		for _, o := range objects {
			parsed := valid(t, o)
			if size := len(asJSON(t, parsed)); size > p.Budget {
				t.Fatalf("%s has %d bytes, past the budget of %d", parsed.Name, size, p.Budget)
			}
			checkDescriptions(t, o.Root, root(parsed))
		}
	})
}

// Each case repeats one part, so that an estimate that is a little low for it shows.
func TestTheBudgetHoldsAndIsUsed(t *testing.T) {
	const budget = 200_000
	described := func(f *schema.Field) { f.Description = strings.Repeat("<\"é\\\t&>\n", 5) + "end" }
	for name, c := range map[string]struct {
		field *schema.Field
		rule  string
	}{
		"booleans":            {field: attribute("a", cty.Bool, described)},
		"descriptions":        {field: attribute("a", cty.String, described)},
		"dynamic":             {field: attribute("a", cty.DynamicPseudoType, described)},
		"sets":                {field: attribute("a", cty.Set(cty.Bool), described)},
		"maps":                {field: attribute("a", cty.Map(cty.Map(cty.Bool)), described)},
		"secrets":             {field: attribute("a", cty.String, schematest.Sensitive)},
		"secret lists":        {field: attribute("a", cty.List(cty.String), schematest.Sensitive, described)},
		"secret maps":         {field: attribute("a", cty.Map(cty.String), schematest.Sensitive)},
		"required":            {field: attribute("a", cty.String, described), rule: "required: true"},
		"references":          {field: attribute("a", cty.List(cty.String)), rule: "references: [{resource: acme_thing}]"},
		"required references": {field: attribute("a", cty.String), rule: "required: true, references: [{resource: acme_thing}]"},
	} {
		t.Run(name, func(t *testing.T) {
			outer := make([]*schema.Field, 50)
			for i := range outer {
				inner := make([]*schema.Field, 1+i*i/50)
				for j := range inner {
					inner[j] = new(*c.field)
					inner[j].Name = fmt.Sprint("a", j)
				}
				outer[i] = schematest.Block(fmt.Sprint("b", i), schema.Object, 0, inner...)
			}
			p := modeltest.Provider(t, modeltest.Schema(outer...), `resources: {acme_thing: {fields: {"*.*": {`+c.rule+`}}}}`)
			p.Budget = budget
			api := modeltest.APIs(t, p)[0]
			if len(api.Collapsed) == 0 {
				t.Fatal("nothing is collapsed, so the case does not reach the budget")
			}
			for _, o := range api.Objects {
				if size := len(asJSON(t, valid(t, o))); size > budget || size < budget/4 {
					t.Errorf("%s: %d bytes, want between a quarter and all of %d", o.Package.Tree, size, budget)
				}
			}
		})
	}
}

func TestShapes(t *testing.T) {
	api := modeltest.Thing(t, "{}",
		attribute("ports", cty.Set(cty.Number)), attribute("tags", cty.Map(cty.String)), attribute("grid", cty.List(cty.Set(cty.Bool))),
		attribute("extra", cty.DynamicPseudoType), attribute("on", cty.Bool),
		schematest.Block("rule", schema.Set, 0, attribute("vpc_id", cty.String)), schematest.Block("empty", schema.List, 1),
	)
	got := root(valid(t, api.Objects[0])).Properties["spec"].Properties["forProvider"].Properties
	for name, want := range map[string]string{
		"ports": `{"type":"array","items":{"type":"number"},"x-kubernetes-list-type":"atomic"}`,
		"tags":  `{"type":"object","additionalProperties":{"type":"string"},"x-kubernetes-map-type":"granular"}`,
		"grid":  `{"type":"array","items":{"type":"array","items":{"type":"boolean"}}}`,
		"extra": `{"x-kubernetes-preserve-unknown-fields":true}`,
		"on":    `{"type":"boolean"}`,
		"rule":  `{"type":"array","items":{"type":"object","properties":{"vpcId":{"type":"string"}}}}`,
		"empty": `{"type":"object"}`,
	} {
		if got := asJSON(t, got[name]); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestRequiredArgumentsOfAnyNameAndType(t *testing.T) {
	for _, c := range []struct {
		field *schema.Field
		given string
	}{
		{attribute("size", cty.Number, required), "size: 0"},
		{attribute("namespace", cty.String, required), "namespace: a"},
		{attribute("in", cty.Bool, required), "in: false"},
		{attribute("3d", cty.String, required), "3d: a"},
		{attribute("body", cty.DynamicPseudoType, required), "body: [1]"},
		{attribute("if", cty.DynamicPseudoType, required), "if: {a: b}"},
		{attribute("bodies", cty.List(cty.DynamicPseudoType), required), "bodies: []"},
		{attribute("token", cty.String, required, schematest.Sensitive), "tokenSecretRef: {name: a, key: b}"},
	} {
		t.Run(c.field.Name, func(t *testing.T) {
			parsed := valid(t, modeltest.Thing(t, "{}", c.field).Objects[1])
			admit := func(spec string) error {
				return crdtest.Admit(parsed, []byte("{apiVersion: acme.m.example.org/v1alpha1, kind: Thing, spec: {"+spec+"}}"))
			}
			for _, spec := range []string{"forProvider: {" + c.given + "}", "forProvider: {}, initProvider: {" + c.given + "}", "forProvider: {}, managementPolicies: [Observe, Delete]"} {
				if err := admit(spec); err != nil {
					t.Errorf("%s: %v", spec, err)
				}
			}
			name, _, _ := strings.Cut(c.given, ":")
			for _, spec := range []string{"forProvider: {}", "forProvider: {}, initProvider: {}, managementPolicies: [Observe, Update]"} {
				if err := admit(spec); err == nil || !strings.Contains(err.Error(), "spec.forProvider."+name+" is a required parameter") {
					t.Errorf("%s: got %v", spec, err)
				}
			}
		})
	}
}

func TestManyRequiredArgumentsStayWithinTheCostOfCEL(t *testing.T) {
	for _, count := range []int{20, 21, 300} {
		fields := make([]*schema.Field, count)
		for i := range fields {
			fields[i] = attribute(fmt.Sprint("a", i), cty.String, required)
		}
		valid(t, modeltest.Thing(t, "{}", fields...).Objects[0])
	}
}

func TestANestedReferenceIsRequiredWhereCELCanAffordIt(t *testing.T) {
	const rule = `{fields: {"b.*": {required: true, references: [{resource: acme_thing}]}}}`
	many := []*schema.Field{attribute("3d", cty.String)}
	for i := range 20 {
		many = append(many, attribute(fmt.Sprint("a", i), cty.String))
	}
	inList := modeltest.Thing(t, rule, schematest.Block("b", schema.List, 0, many...))
	valid(t, inList.Objects[0])
	if len(inList.Notes) != len(many) || !strings.Contains(inList.Notes[0].Text, "cannot afford") {
		t.Errorf("the notes are %v", inList.Notes)
	}

	parsed := valid(t, modeltest.Thing(t, rule, schematest.Block("b", schema.List, 1, many[0])).Objects[0])
	for inside, want := range map[string]string{"": "3d is a required parameter", "3d: a": "<nil>", "3dRef: {name: a}": "<nil>"} {
		err := crdtest.Admit(parsed, []byte("{apiVersion: acme.example.org/v1alpha1, kind: Thing, spec: {forProvider: {b: {"+inside+"}}}}"))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", inside, err, want)
		}
	}
}
