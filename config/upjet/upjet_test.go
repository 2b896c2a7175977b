package upjet_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/config/conversion"
	"github.com/google/go-cmp/cmp"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/config/upjet"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// convert changes the bucket's configuration in the cluster scope.
func convert(t *testing.T, rules string, change func(*upjetconfig.Resource)) *config.Provider {
	t.Helper()
	theirs := sandboxconfig.Provider("example.org/p", false)
	change(theirs.Resources["sandbox_bucket"])
	c, err := config.Parse("provider.yaml", []byte(rules))
	testbed.Must(t, err)
	c, err = upjet.Convert(upjet.Options{Cluster: theirs, SDK: sandbox.SDKv2}, c)
	testbed.Must(t, err)
	return c
}

func bucketRule(t *testing.T, c *config.Provider) *config.Rule {
	t.Helper()
	file, err := os.Open(testbed.SandboxSchema())
	testbed.Must(t, err)
	defer file.Close()
	s, err := schema.ReadJSON(file, "")
	testbed.Must(t, err)
	rules, err := config.Resolve(c, s)
	testbed.Must(t, err)
	equal(t, len(rules.Resources), 4)
	return rules.Resources[0]
}

func TestWhatCannotBeCarriedOverIsListed(t *testing.T) {
	equal(t, bucketRule(t, convert(t, "", func(*upjetconfig.Resource) {})).Inherited.Dropped, nil)
	for want, change := range map[string]func(*upjetconfig.Resource){
		"TerraformCustomDiff is not carried over; the nearest is a SuppressDiff hook": func(r *upjetconfig.Resource) {
			r.TerraformCustomDiff = func(d *terraform.InstanceDiff, _ *terraform.InstanceState, _ *terraform.ResourceConfig) (*terraform.InstanceDiff, error) {
				return d, nil
			}
		},
		"a custom version converter": func(r *upjetconfig.Resource) {
			r.Conversions = append(r.Conversions, conversion.NewCustomConverter("v1alpha1", "v1beta1", func(_, _ resource.Managed) error { return nil }))
		},
		"the move of a.b to c": func(r *upjetconfig.Resource) {
			r.PreviousVersions = []string{"v1alpha1"}
			r.Conversions = append(r.Conversions, conversion.NewFieldRenameConversion("v1alpha1", "spec.forProvider.a.b", "v1beta1", "spec.forProvider.c"))
		},
		"the edit of DiffSuppressFunc at rule.port": func(r *upjetconfig.Resource) {
			upjetconfig.GetSchema(r.TerraformResource, "rule.port").DiffSuppressFunc = func(_, _, _ string, _ *sdk.ResourceData) bool { return true }
		},
		"the edit of Required at name": func(r *upjetconfig.Resource) { r.TerraformResource.Schema["name"].Required = false },
		"the edit of the validation at retention.keep_days": func(r *upjetconfig.Resource) {
			upjetconfig.GetSchema(r.TerraformResource, "retention.keep_days").ValidateDiagFunc = nil
		},
		"the edit of Computed at tags": func(r *upjetconfig.Resource) { r.TerraformResource.Schema["tags"].Computed = true },
		"AddToObservation at acl":      func(r *upjetconfig.Resource) { r.SchemaElementOptions.SetAddToObservation("acl") },
	} {
		if dropped := bucketRule(t, convert(t, "", change)).Inherited.Dropped; len(dropped) != 1 || !strings.Contains(dropped[0], want) {
			t.Errorf("want %q, got %q", want, dropped)
		}
	}
}

func TestVersionsTimeoutsAndReferences(t *testing.T) {
	rule := bucketRule(t, convert(t, "resources: {sandbox_bucket: {plural: pails, timeouts: {create: 2m}}}", func(r *upjetconfig.Resource) {
		r.Path, r.PreviousVersions, r.OperationTimeouts.Delete = "bins", []string{"v1alpha2", "v1alpha1"}, time.Hour
		r.SetCRDStorageVersion("v1alpha2")
		testbed.Must(t, r.SetServedVersions([]string{"v1beta1", "v1alpha2"}))
		r.Conversions = append(r.Conversions,
			conversion.NewFieldRenameConversion("v1alpha2", "spec.forProvider.retention[0].days", "v1beta1", "spec.forProvider.retention.keepDays"),
			conversion.NewFieldRenameConversion("v1beta1", "spec.forProvider.retention.keepDays", "v1alpha2", "spec.forProvider.retention[0].days"))
		r.References["acl"] = upjetconfig.Reference{Type: "Server", Extractor: `x/resource.ExtractParamPath("volume_ids[0]", true)`}
	}))
	equal(t, rule.EarlierVersions, []config.EarlierVersion{
		{Version: "v1alpha1", Scope: "cluster", Unserved: true},
		{Version: "v1alpha2", Scope: "cluster", Storage: true, Renamed: map[string]string{"retention.days": "keepDays"}},
	})
	equal(t, rule.Plural, "pails")
	equal(t, rule.Behaviour.Timeouts, map[string]string{"create": "2m", "delete": "1h0m0s"})
	equal(t, rule.Fields.Child("acl").Rule().References, []config.Reference{{Resource: "sandbox_server", Attribute: "volume_ids.0"}})
	equal(t, rule.Inherited.Dropped, nil)
}

func TestExternalNameRules(t *testing.T) {
	serverAssigned := upjetconfig.TemplatedStringAsIdentifier("", "{{ .parameters.zone }}/{{ .external_name }}")
	serverAssigned.DisableNameInitializer = true
	for name, c := range map[string]struct {
		rule upjetconfig.ExternalName
		// want is the name argument, the planned ID, the ID to import by, and the external name of the ID a/n.
		want string
	}{
		"the name":            {upjetconfig.NameAsIdentifier, "n n n a/n"},
		"from the provider":   {upjetconfig.IdentifierFromProvider, "  n a/n"},
		"a template":          {upjetconfig.TemplatedStringAsIdentifier("name", "{{ .setup.configuration.region }}/{{ .external_name }}"), "n north/n north/n n"},
		"arguments alone":     {upjetconfig.TemplatedStringAsIdentifier("", "{{ .parameters.zone }}-{{ .parameters.size }}"), " a-5 a-5 a/n"},
		"a missing argument":  {upjetconfig.TemplatedStringAsIdentifier("", "{{ .parameters.name }}"), "  <no value> a/n"},
		"a part is assigned":  {serverAssigned, "  a/n n"},
		"a computed stand-in": {upjetconfig.FrameworkResourceWithComputedIdentifier("name", "none"), "  n "},
	} {
		hooks := convert(t, "", func(r *upjetconfig.Resource) { r.ExternalName = c.rule }).HooksOf("sandbox_bucket")
		request := config.Request{ExternalName: "n", Arguments: config.Values{"name": nil, "zone": "a", "size": json.Number("5")}, Provider: config.Values{"region": "north"}}
		if hooks.Arguments != nil {
			testbed.Must(t, hooks.Arguments(request))
		}
		planned, err := hooks.PlannedID(t.Context(), request)
		testbed.Must(t, err)
		id, err := hooks.ImportID(t.Context(), request)
		testbed.Must(t, err)
		external, _ := hooks.ExternalName(config.Values{"id": "a/n"}) // Without its attribute it has none.
		if got := fmt.Sprint(request.Arguments.String("name"), " ", planned, " ", id, " ", external); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAConversionGivesOrdinaryRules(t *testing.T) {
	c := convert(t, "", func(*upjetconfig.Resource) {})
	c.Resources = map[string]config.Resource{"sandbox_bucket": {Behaviour: config.Behaviour{NoLateInit: []string{"acl"}}}}
	equal(t, bucketRule(t, c).Behaviour, config.Behaviour{
		Timeouts: map[string]string{"create": "45s"}, Lookup: &config.Lookup{Adopt: true},
		NamedByMetadata: true, ReadByID: true, KnownID: true, NoLateInit: []string{"acl", "readers"}, IgnoreUnknownFields: true,
	})
}

func TestInitializersBecomeAHook(t *testing.T) {
	var ran []string
	initializer := func(name string, err error) upjetconfig.NewInitializerFn {
		return func(client.Client) managed.Initializer {
			return managed.InitializerFn(func(context.Context, resource.Managed) error {
				ran = append(ran, name)
				return err
			})
		}
	}
	cluster, namespaced := sandboxconfig.Provider("example.org/p", false), sandboxconfig.Provider("example.org/p", true)
	cluster.Resources["sandbox_bucket"].InitializerFns = []upjetconfig.NewInitializerFn{initializer("first", nil), initializer("second", nil)}
	namespaced.Resources["sandbox_bucket"].InitializerFns = []upjetconfig.NewInitializerFn{initializer("namespaced", errors.New("no")), initializer("late", nil)}
	c, err := upjet.Convert(upjet.Options{Cluster: cluster, Namespaced: namespaced, SDK: sandbox.SDKv2}, nil)
	testbed.Must(t, err)
	initialize := func(namespace string) string {
		ran = nil
		mg := &fake.Managed{}
		mg.SetNamespace(namespace)
		err := c.HooksOf("sandbox_bucket").Initialize(t.Context(), mg, struct{ client.Client }{})
		return fmt.Sprint(ran, err)
	}
	equal(t, initialize(""), "[first second] <nil>")
	equal(t, initialize("team"), "[namespaced] no")
	equal(t, c.HooksOf("sandbox_queue").Initialize == nil, true)

	c.Hooks = map[string]config.Hooks{"*": {Initialize: func(context.Context, any, any) error { return errors.New("the author's") }}}
	equal(t, initialize(""), "[] the author's")
}

func TestOptionsThatCannotWork(t *testing.T) {
	cluster := sandboxconfig.Provider("example.org/p", false)
	for cause, o := range map[string]upjet.Options{
		"Cluster is nil": {}, "SDK is needed": {Cluster: cluster}, "can only be sandbox.m.example.org": {Cluster: cluster, Namespaced: cluster},
	} {
		if _, err := upjet.Convert(o, nil); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
