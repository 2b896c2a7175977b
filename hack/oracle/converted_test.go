package oracle_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	upjet "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/config"
	convert "github.com/planewright/planewright/config/upjet"
	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/internal/testbed"
)

func TestAConvertedConfigurationGivesUpjetsCRDs(t *testing.T) {
	testbed.Must(t, oracle.UseGoimports())
	theirs := oracle.Upjet{Schema: testbed.Schema(t, "google"), Name: "google", Dir: t.TempDir(), Configure: configureGoogle, Options: []upjet.ProviderOption{
		upjet.WithIncludeList(append(slices.Sorted(maps.Keys(googleRules)), convertedTypes...)), upjet.WithShortName("gcp"),
		// upjet gives each of these the plural of another, and then keeps only one of the two.
		upjet.WithSkipList([]string{"_network_endpoints$", "_access_levels$", "_service_perimeters$", "_scc_big_query_exports$"}),
		upjet.WithSchemaTraversers(&upjet.SingletonListEmbedder{}),
	}}
	testbed.Must(t, generated.WriteModule(theirs.Dir))
	testbed.Must(t, theirs.Run())
	testbed.Must(t, oracle.WriteCRDs(theirs.Dir, generated.CRDDir(theirs.Dir)))
	want := readCRDs(t, generated.CRDDir(theirs.Dir))

	c, err := convert.Convert(convert.Options{Cluster: theirs.Config(false), Namespaced: theirs.Config(true)},
		&config.Provider{Extractors: map[string]config.Extractor{"Bespoke": {AcceptLoss: true}}})
	testbed.Must(t, err)
	c.HandWrittenProviderConfigs = true
	repo := generated.New(t, "oracle-converted", theirs.Schema, c)
	got := readCRDs(t, generated.CRDDir(repo.Dir))
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" || len(want) < 2*len(googleRules) {
		t.Fatalf("%d CRDs (-upjet +ours):\n%s", len(want), diff)
	}
	for name, crd := range want {
		// upjet has no condition for this column to show.
		for i, version := range got[name].Spec.Versions {
			got[name].Spec.Versions[i].AdditionalPrinterColumns = slices.DeleteFunc(version.AdditionalPrinterColumns, func(c extv1.CustomResourceColumnDefinition) bool { return c.Name == "PENDING" })
		}
		if diff := cmp.Diff(withoutProse(crd), withoutProse(got[name])); diff != "" {
			t.Errorf("%s (-upjet +ours):\n%s", name, diff)
		}
	}
	notes := fmt.Sprint(repo.NotCarried)
	if len(repo.NotCarried) != 1 || !strings.Contains(notes, "google_compute_instance: machine_type: machineTypeRef cannot be resolved") {
		t.Errorf("not carried over: %s", notes)
	}
	testbed.Must(t, testbed.Go(repo.Dir, "build", "./apis/..."))
	t.Logf("%d CRDs are the same", len(want))
}

func withoutProse(crd *extv1.CustomResourceDefinition) extv1.CustomResourceDefinitionSpec {
	var strip func(*props)
	strip = func(p *props) {
		p.Description = ""
		for name, field := range p.Properties {
			strip(&field)
			p.Properties[name] = field
		}
		if p.Items != nil {
			strip(p.Items.Schema)
		}
		if p.AdditionalProperties != nil {
			strip(p.AdditionalProperties.Schema)
		}
	}
	for _, version := range crd.Spec.Versions {
		strip(version.Schema.OpenAPIV3Schema)
	}
	return crd.Spec
}

func configureGoogle(p *upjet.Provider, namespaced bool) {
	for pattern, configure := range googleRules {
		p.AddResourceConfigurator(strings.Trim(pattern, "^$"), func(r *upjet.Resource) {
			if configure(r); r.Version == "v1beta2" && namespaced {
				r.Version = "v1beta1"
			}
		})
	}
}

const extractors = "github.com/crossplane/upjet/v2/pkg/resource."

// googleRules use every sort of setting that shapes a CRD.
var googleRules = map[string]upjet.ResourceConfiguratorFn{
	"^google_project$": func(r *upjet.Resource) {
		r.ShortGroup, r.Version, r.ExternalName = "CloudPlatform", "v1beta1", upjet.IdentifierFromProvider
		r.TerraformResource.Schema["billing_account"].Sensitive = true
		r.TerraformResource.Schema["labels"].Sensitive = true
	},
	"^google_compute_network$": func(r *upjet.Resource) {
		// upjet would put it in one package with the two-word types of the same version.
		r.ShortGroup, r.Kind, r.Path, r.Version = "", "VPC", "privateclouds", "v1"
		r.TerraformResource.Schema["mtu"].Type = sdk.TypeInt
		r.TerraformResource.Schema["region"] = &sdk.Schema{Type: sdk.TypeString, Required: true, Description: "Where.\n+upjet:crd:field:TFTag=-"}
		r.TerraformResource.Schema["auto_name"] = &sdk.Schema{Type: sdk.TypeBool, Optional: true}
	},
	"^google_compute_instance$": func(r *upjet.Resource) {
		r.Version = "v1beta2"
		r.ExternalName = upjet.TemplatedStringAsIdentifier("name", "projects/{{ .setup.configuration.project }}/zones/{{ .parameters.zone }}/instances/{{ .external_name }}")
		r.MarkAsRequired("zone", "network_ip")
		r.References["network_interface.network"] = upjet.Reference{TerraformName: "google_compute_network", Extractor: "example.org/provider/config/common.SelfLinkExtractor()"}
		r.References["project"] = upjet.Reference{Type: generated.Module + "/apis/cluster/cloudplatform/v1beta1.Project", Extractor: extractors + `ExtractParamPath("project_id",false)`}
		r.References["resource_policies"] = upjet.Reference{TerraformName: "google_project", RefFieldName: "PolicyIDRefs", SelectorFieldName: "PolicyIDSelector", Extractor: extractors + "ExtractResourceID()"}
		r.References["machine_type"] = upjet.Reference{TerraformName: "google_project", Extractor: "example.org/provider/config/common.Bespoke()"}
		r.ServerSideApplyMergeStrategies["network_interface"] = upjet.MergeStrategy{ListMergeStrategy: upjet.ListMergeStrategy{
			MergeStrategy: upjet.ListTypeMap, ListMapKeys: upjet.ListMapKeys{InjectedKey: upjet.InjectedKey{Key: "index", DefaultValue: `"0"`}},
		}}
		r.ServerSideApplyMergeStrategies["metadata"] = upjet.MergeStrategy{MapMergeStrategy: upjet.MapTypeAtomic}
		r.ServerSideApplyMergeStrategies["tags"] = upjet.MergeStrategy{ListMergeStrategy: upjet.ListMergeStrategy{MergeStrategy: upjet.ListTypeAtomic}}
		r.RemoveSingletonListConversion("scheduling")
		r.LateInitializer.IgnoredFields = []string{"boot_disk.initialize_params"}
		r.OperationTimeouts.Create = time.Hour
		r.InitializerFns = append(r.InitializerFns, upjet.TagInitializer)
		upjet.MoveToStatus(r.TerraformResource, "guest_accelerator", "hostname")
		delete(r.TerraformResource.Schema, "params")
	},
	"^google_sql_user$": func(r *upjet.Resource) {
		r.ExternalName = upjet.ParameterAsIdentifier("name")
		r.ExternalName.IdentifierFields = []string{"instance", "allowed_failed_attempts"}
		r.ExternalName.OmittedFields = append(r.ExternalName.OmittedFields, "password_policy.status")
		upjet.MarkAsRequired(r.TerraformResource, "password", "password_policy.allowed_failed_attempts") //nolint:staticcheck // Configurations still use it.
		r.Sensitive.AdditionalConnectionDetailsFn = func(map[string]any) (map[string][]byte, error) { return nil, nil }
		r.TerraformConfigurationInjector = func(_, _ map[string]any) error { return nil }
	},
	"^google_sql_database_instance$": func(r *upjet.Resource) {
		r.TerraformResource.Schema["root_password"].Sensitive = false
		upjet.GetSchema(r.TerraformResource, "clone.database_names").Sensitive = true
	},
	"^google_storage_transfer_job$": func(r *upjet.Resource) { r.ExternalName = upjet.IdentifierFromProvider },
}
