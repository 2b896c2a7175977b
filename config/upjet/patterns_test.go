package upjet_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	upjetresource "github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/config/upjet"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// withSibling refers to networks by one extractor, from an argument and from an added field.
func withSibling(r *upjetconfig.Resource) {
	r.TerraformResource.Schema["other_acl"] = &sdk.Schema{Type: sdk.TypeString, Optional: true}
	for _, field := range []string{"acl", "other_acl"} {
		r.References[field] = upjetconfig.Reference{TerraformName: "sandbox_network", Extractor: "example.org/p/config/common.Label()"}
	}
}

func generate(t *testing.T, repo string, c *config.Provider) (*generator.Report, error) {
	t.Helper()
	return generator.Generate(t.Context(), generator.Options{Out: repo, Schema: testbed.SandboxSchema(), Config: c})
}

func TestAnExtractorIsMappedOnceOrFailsTheRun(t *testing.T) {
	const byRule = "{references: [{resource: sandbox_network, attribute: cidr}]}"
	for rules, want := range map[string]string{
		"": `extractors["common.Label"]: is not mapped, which loses 2 of upjet's references, such as sandbox_bucket.acl`,
		"extractors: {common.Label: {attribute: name}}":                                         "[acl=name network_id= other_acl=name] []",
		"extractors: {Label(): {attribute: name}}":                                              "[acl=name network_id= other_acl=name] []",
		"extractors: {Label: {acceptLoss: true}}":                                               "[network_id=] [sandbox_bucket: acl: aclRef cannot be resolved, since the loss of the extractor common.Label is accepted",
		"extractors: {Label: {attribute: nothing}}":                                             "extractors.Label: loses 2 of upjet's references: sandbox_network.nothing cannot supply sandbox_bucket.acl",
		"extractors: {Label: {}}":                                                               "provider.yaml:1: extractors.Label: needs either attribute or acceptLoss",
		"extractors: {other.Label: {attribute: name}}":                                          "is not mapped",
		"extractors: {Label: {attribute: name}, Typo: {attribute: id}}":                         "extractors.Typo: no reference uses this extractor",
		"resources: {sandbox_bucket: {fields: {acl: " + byRule + "}}}":                          "loses 1 of upjet's references, such as sandbox_bucket.other_acl",
		"resources: {sandbox_bucket: {fields: {'*acl': " + byRule + "}}}":                       "[acl=cidr network_id= other_acl=cidr] []",
		"resources: {sandbox_bucket: {fields: {acl: " + byRule + ", other_acl: {omit: true}}}}": "[acl=cidr network_id=] []",
	} {
		report, err := generate(t, t.TempDir(), convert(t, rules, withSibling))
		got := fmt.Sprint(err)
		if err == nil {
			var references []string
			for _, ref := range report.Kinds[0].References {
				references = append(references, ref.Field+"="+ref.Attribute)
			}
			got = fmt.Sprint(references, report.NotCarried, report.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q, got %s", rules, want, got)
		}
	}
}

func TestALinkedExtractorGetsTheTarget(t *testing.T) {
	c, err := upjet.Convert(upjet.Options{Cluster: sandboxconfig.Provider("example.org/p", false), SDK: sandbox.SDKv2, Extractors: map[string]reference.ExtractValueFn{
		"Name": reference.ExternalName(), "ID": upjetresource.ExtractResourceID(), "Path": upjetresource.ExtractParamPath("id", true),
		"Ready": func(target resource.Managed) string { return string(target.GetCondition("Ready").Status) },
	}}, nil)
	testbed.Must(t, err)
	var target map[string]any
	testbed.Must(t, json.Unmarshal([]byte(`{"metadata": {"annotations": {"crossplane.io/external-name": "n"}},
		"status": {"atProvider": {"id": "i"}, "conditions": [{"type": "Ready", "status": "True"}]}}`), &target))
	for name, want := range map[string]string{"a.Name": "n <nil>", "a.ID": "i <nil>", "a.Ready": "True <nil>", "a.Path": " it asks for values", "a.Gone": " it is not in"} {
		if value, err := c.Inherited.Extract(name, target); !strings.HasPrefix(fmt.Sprintf("%s %v", value, err), want) {
			t.Errorf("%s: got %q and %v, want %q", name, value, err, want)
		}
	}
}

func TestAnIDFunctionGetsUpjetsTypesAndNoInventedName(t *testing.T) {
	// Nothing tells an ID that is made of arguments from one that was looked up, or that lacks a part.
	for _, id := range []string{"a:web", "", "4f1c-a9", "vpc-stub", "/a", "a:::x"} {
		var calls []string
		c := convert(t, "", func(r *upjetconfig.Resource) {
			r.ExternalName = upjetconfig.IdentifierFromProvider
			r.ExternalName.GetIDFn = func(_ context.Context, name string, arguments, setup map[string]any) (string, error) {
				login := setup["configuration"].(terraform.ProviderConfiguration)
				calls = append(calls, fmt.Sprintf("%q %v %d %v", name, arguments["realm"], login["timeout"].(int), setup["requirement"].(map[string]string)))
				return id, nil
			}
		})
		equal(t, bucketRule(t, c).Behaviour.FindsExisting, true)
		hooks := c.HooksOf("sandbox_bucket")
		request := config.Request{Arguments: config.Values{"zone": "a"}, Added: config.Values{"realm": "main"}, Provider: config.Values{"timeout": json.Number("15")}}
		equal(t, fmt.Sprint(hooks.PlannedID(t.Context(), request)), "<nil>")
		equal(t, fmt.Sprint(hooks.ImportID(t.Context(), request)), id+"<nil>")
		equal(t, calls, []string{`"" main 15 map[source: version:]`})
	}
}

func TestWhichKindsFindWhatExists(t *testing.T) {
	lookUp := func(r *upjetconfig.Resource) {
		r.ExternalName = upjetconfig.IdentifierFromProvider
		r.ExternalName.GetIDFn = func(context.Context, string, map[string]any, map[string]any) (string, error) { return "stub", nil }
	}
	equal(t, bucketRule(t, convert(t, "resources: {sandbox_bucket: {lookup: {adopt: true}}}", lookUp)).Behaviour.FindsExisting, true)
	rule := bucketRule(t, convert(t, "", func(r *upjetconfig.Resource) {
		lookUp(r)
		r.ExternalName.IsNotFoundDiagnosticFn = func([]*tfprotov6.Diagnostic) bool { return true }
	}))
	equal(t, rule.Behaviour.FindsExisting, false)
	equal(t, strings.Contains(fmt.Sprint(rule.Inherited.Dropped), "a lookup rule to adopt by"), true)
}

func TestAPanicWhileConvertingIsListed(t *testing.T) {
	rule := bucketRule(t, convert(t, "", func(r *upjetconfig.Resource) {
		r.ExternalName.SetIdentifierArgumentFn = func(arguments map[string]any, name string) { arguments["name"] = arguments["zone"].(string) + name }
	}))
	equal(t, strings.Contains(fmt.Sprint(rule.Inherited.Dropped), "SetIdentifierArgumentFn panicked"), true)
}

func TestEditsAreLookedForInTheConfigurationThatRan(t *testing.T) {
	c, err := upjet.Convert(upjet.Options{Cluster: sandboxconfig.Provider("example.org/p", false), SDK: sandbox.SDKv2, Running: func() (*upjetconfig.Provider, error) {
		p := sandboxconfig.Provider("example.org/p", false)
		p.Resources["sandbox_bucket"].TerraformResource.ReadContext = func(context.Context, *sdk.ResourceData, any) diag.Diagnostics { return nil }
		return p, nil
	}}, nil)
	testbed.Must(t, err)
	equal(t, strings.HasPrefix(fmt.Sprint(bucketRule(t, c).Inherited.Dropped), "[the edit of the create, read, update or delete function is not"), true)
}

func TestNamespacedKindsAreWrittenOnlyWithAProviderConfig(t *testing.T) {
	const handWritten = "handWrittenProviderConfigs: true"
	for _, c := range []struct {
		rules, marker string
		namespaced    int
	}{
		{"", "", 4}, {handWritten, "sandbox.example.org", 0}, {handWritten, "sandbox.m.example.org", 4},
	} {
		repo := t.TempDir()
		testbed.Must(t, harness.WriteFiles(repo, map[string]string{"apis/v1/doc.go": "// +groupName=" + c.marker + "\npackage v1\n"}))
		_, err := generate(t, repo, convert(t, c.rules, func(*upjetconfig.Resource) {}))
		testbed.Must(t, err)
		crds, err := filepath.Glob(filepath.Join(repo, "package", "crds", "cloud.sandbox.m.*"))
		testbed.Must(t, err)
		equal(t, len(crds), c.namespaced)
		table, err := os.ReadFile(filepath.Join(repo, "internal", "base", "zz_table.go"))
		testbed.Must(t, err)
		equal(t, strings.Contains(string(table), "ClusterOnly"), c.namespaced == 0)
		equal(t, strings.Contains(strings.Join(strings.Fields(string(table)), ""), "Format:3,"), true)
	}
}

func TestNamespacedKindsDoNotGoInSilence(t *testing.T) {
	for configs, want := range map[string]int{"sandbox.m.example.org": 4, "sandbox.example.org": 0} {
		repo := t.TempDir()
		_, err := generate(t, repo, convert(t, "", func(*upjetconfig.Resource) {}))
		testbed.Must(t, err)
		crds := filepath.Join(repo, "package", "crds")
		testbed.Must(t, os.Remove(filepath.Join(crds, "sandbox.m.example.org_providerconfigs.yaml")))
		testbed.Must(t, os.WriteFile(filepath.Join(crds, configs+"_providerconfigs.yaml"), []byte("# By hand.\n"), 0o600))
		report, err := generate(t, repo, convert(t, "handWrittenProviderConfigs: true", func(*upjetconfig.Resource) {}))
		testbed.Must(t, err)
		left, err := filepath.Glob(filepath.Join(crds, "cloud.sandbox.m.*"))
		testbed.Must(t, err)
		equal(t, len(left), want)
		equal(t, strings.Contains(fmt.Sprint(report.Warnings), "the namespaced kinds are removed"), want == 0)
	}
}

func TestTheRootGroupIsUpjetsUnlessItIsChosen(t *testing.T) {
	repo := t.TempDir()
	testbed.Must(t, generator.Init(repo, config.Provider{Name: "sandbox"}, ""))
	started, err := os.ReadFile(filepath.Join(repo, "config", "provider.yaml"))
	testbed.Must(t, err)
	for rules, want := range map[string]string{
		string(started):                     "sandbox.example.org []",
		"rootGroup: sandbox.planewright.io": "rootGroup: moves every kind from upjet's sandbox.example.org to sandbox.planewright.io",
	} {
		report, err := generate(t, t.TempDir(), convert(t, rules, func(*upjetconfig.Resource) {}))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(report.RootGroup, " ", report.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
}
