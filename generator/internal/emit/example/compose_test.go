package example_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/emit/crd"
	"github.com/planewright/planewright/generator/internal/emit/example"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/modeltest"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

// composed returns each type's namespaced example, once both scopes' are admitted.
func composed(t schematest.Fataler, c example.Composer, sample docs.Example) map[string]string {
	t.Helper()
	examples := map[string]string{}
	for _, api := range modeltest.APIs(t, c.Provider) {
		e := c.Compose(api, sample)
		for _, o := range api.Objects {
			manifest := e.Write(nil, o)
			parsed, err := crdtest.Parse(crd.Write(nil, o, model.Earlier{}))
			if err == nil {
				err = crdtest.Admit(parsed, manifest)
			}
			if err != nil {
				t.Fatalf("%v in:\n%s", err, manifest)
			}
			examples[o.TerraformType] = string(manifest)
		}
	}
	return examples
}

func hints(t *testing.T, text string) config.ExampleHints {
	t.Helper()
	c, err := config.Parse("provider.yaml", []byte("exampleHints: "+text))
	if err != nil {
		t.Fatal(err)
	}
	return c.ExampleHints
}

func forProvider(t *testing.T, manifest string) map[string]any {
	t.Helper()
	var object struct {
		Spec struct{ ForProvider map[string]any }
	}
	if err := yaml.Unmarshal([]byte(manifest), &object); err != nil {
		t.Fatal(err)
	}
	return object.Spec.ForProvider
}

func resource(fields ...*schema.Field) *schema.Resource {
	return &schema.Resource{Body: schema.NewObject(fields...)}
}

func TestAnExampleNamesItsNeighboursAndBringsItsSecret(t *testing.T) {
	s := modeltest.Schema(
		attribute("name", cty.String, required), attribute("network_id", cty.String, required), attribute("peer_id", cty.String, required),
		attribute("password", cty.String, required, schematest.Sensitive), attribute("policy", cty.String, required),
	)
	s.Resources["acme_network"] = resource(attribute("cidr", cty.String))
	p := modeltest.Provider(t, s, `{edition: 2, resources: {acme_thing: {defaultName: name, fields: {
		network_id: {references: [{resource: acme_network}]}, peer_id: {references: [{resource: acme_thing}]}}}}}`)
	examples := composed(t, example.Composer{Provider: p, Hints: hints(t, "{values: {policy: {allow: all}}}")}, nil)
	want := map[string]string{"acme_network": `apiVersion: acme.m.example.org/v1alpha1
kind: Network
metadata:
  name: example-network
  namespace: default
spec:
  forProvider:
    cidr: "10.0.0.0/16"
`, "acme_thing": `apiVersion: acme.m.example.org/v1alpha1
kind: Thing
metadata:
  name: example-thing
  namespace: default
spec:
  forProvider:
    networkIdRef:
      name: example-network
    passwordSecretRef:
      name: example-thing-input
      key: password
    peerId: example
    policy: |-
      {
        "allow": "all"
      }
---
# These values are public. Put in your own before you apply this.
apiVersion: v1
kind: Secret
metadata:
  name: example-thing-input
  namespace: default
stringData:
  password: Change-me-0123456789
`}
	if diff := cmp.Diff(want, examples); diff != "" {
		t.Error(diff)
	}
}

func TestStandInsFitTheArgument(t *testing.T) {
	for _, c := range []struct {
		name, description string
		ty                cty.Type
		want              string
	}{
		{"owner_email", "", cty.String, "user@example.com"},
		{"hostnames", "", cty.Set(cty.String), "[thing.example.com]"},
		{"action", `What to do. Possible values: ["ACTION_UNSPECIFIED", "ALLOW", "DENY"]`, cty.String, "ALLOW"},
		{"tier", "Valid values are `basic` and `premium`.", cty.String, "basic"},
		{"mode", "Must be one of fast, slow or off.", cty.String, "fast"},
		{"mode", "Must be one of the modes that the account has.", cty.String, "example"},
		{"runtime", `The runtime, e.g. "nodejs20".`, cty.String, "nodejs20"},
		{"admin", `For example, "someone@mail.test".`, cty.String, "someone@example.com"},
		{"access_policy", "", cty.String, "{}"},
		{"failure_policy", "What happens after a failure.", cty.String, "example"},
		{"target_port", "", cty.Number, "443"},
		{"port", "", cty.String, "443"},
		{"nodes", "Must be between 3 and 9.", cty.Number, "3"},
		{"force", "", cty.Bool, "false"},
	} {
		f := attribute(c.name, c.ty, required)
		f.Description = c.description
		manifest := composed(t, example.Composer{Provider: modeltest.Provider(t, modeltest.Schema(f), "")}, nil)["acme_thing"]
		for _, got := range forProvider(t, manifest) {
			if fmt.Sprint(got) != c.want {
				t.Errorf("%s (%s): got %v, want %s", c.name, c.description, got, c.want)
			}
		}
	}
}

func TestTheAuthorWinsOverTheDocumentationAndThatOverThePreset(t *testing.T) {
	c := example.Composer{
		Provider: modeltest.Provider(t, modeltest.Schema(
			attribute("a", cty.String, required), attribute("b", cty.String, required), attribute("c", cty.String, required),
			attribute("d", cty.String, required), attribute("e", cty.String), attribute("f", cty.String), attribute("size", cty.Number),
		), ""),
		Hints:  hints(t, "{arguments: {'acme_*': {a: broad, f: null}, acme_thing: {a: '${author}', size: $auto}}, values: {d: author}}"),
		Preset: hints(t, "{arguments: {acme_thing: {a: preset, b: preset, c: preset, d: preset, e: preset, gone: 1}}, values: {d: preset, size: large}}"),
	}
	got := forProvider(t, composed(t, c, docs.Example{"a": "docs", "b": "docs", "f": "docs"})["acme_thing"])
	if diff := cmp.Diff(map[string]any{"a": "${author}", "b": "docs", "c": "preset", "d": "author", "size": 1.0}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNamesAndRangesDoNotClash(t *testing.T) {
	s := &schema.Provider{Config: schema.NewObject(), Resources: map[string]*schema.Resource{}}
	for i := range 40 {
		s.Resources[fmt.Sprintf("acme_zone%d_with_a_rather_long_subnet", i)] = resource(attribute("name", cty.String, required), attribute("cidr", cty.String))
	}
	seen := map[any]bool{}
	for _, manifest := range composed(t, example.Composer{Provider: modeltest.Provider(t, s, "")}, nil) {
		arguments := forProvider(t, manifest)
		name, cidr := fmt.Sprint(arguments["name"]), fmt.Sprint(arguments["cidr"])
		if seen[name] || seen[cidr] || len(name) > 30 || !strings.HasPrefix(cidr, "10.0.") {
			t.Errorf("%s has %s", name, cidr)
		}
		seen[name], seen[cidr] = true, true
	}
}

func TestAHintStaysText(t *testing.T) {
	const text = "a: b\n---\n# \u0085\"c\""
	p := modeltest.Provider(t, modeltest.Schema(attribute("note", cty.String), attribute("token", cty.String, schematest.Sensitive)), "")
	c := example.Composer{Provider: p, Hints: hints(t, fmt.Sprintf("{arguments: {acme_thing: {note: %q, token: %[1]q}}}", text))}
	manifest, rest, _ := strings.Cut(composed(t, c, nil)["acme_thing"], "\n---\n")
	var secret struct{ StringData map[string]string }
	if err := yaml.Unmarshal([]byte(rest), &secret); err != nil || secret.StringData["token"] != text || forProvider(t, manifest)["note"] != text {
		t.Errorf("%v in:\n%s\n---\n%s", err, manifest, rest)
	}
}

func TestComposedExamplesOfRandomSchemasAreAdmitted(t *testing.T) {
	schematest.Check(t, func(t *rapid.T) {
		composed(t, example.Composer{Provider: randomProvider(t)}, nil)
	})
}
