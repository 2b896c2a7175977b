// Package sandboxconfig is an upjet configuration for the SDKv2 half of the sandbox
// provider. A real upjet provider is made from it, and ours by converting it.
package sandboxconfig

import (
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/planewright/planewright/internal/sandbox"
)

// RootGroup is that of the cluster scope.
const RootGroup = "sandbox.example.org"

var configurators = map[string]config.ResourceConfiguratorFn{
	"sandbox_bucket": func(r *config.Resource) {
		r.References["network_id"] = config.Reference{TerraformName: "sandbox_network"}
		r.TerraformResource.Schema["description"].Sensitive = true
		r.Sensitive.AdditionalConnectionDetailsFn = func(state map[string]any) (map[string][]byte, error) {
			return map[string][]byte{"url": fmt.Append(nil, state["url"])}, nil
		}
		r.LateInitializer.IgnoredFields = []string{"readers"}
		r.OperationTimeouts.Create = 45 * time.Second
		r.ServerSideApplyMergeStrategies["rule"] = config.MergeStrategy{ListMergeStrategy: config.ListMergeStrategy{
			MergeStrategy: config.ListTypeMap, ListMapKeys: config.ListMapKeys{InjectedKey: config.InjectedKey{Key: "index", DefaultValue: `"0"`}},
		}}
	},
	"sandbox_network": func(r *config.Resource) {
		r.ExternalName = config.IdentifierFromProvider
		r.InitializerFns = append(r.InitializerFns, config.TagInitializer)
	},
	"sandbox_server": func(r *config.Resource) { r.ExternalName = config.IdentifierFromProvider },
	"sandbox_queue": func(r *config.Resource) {
		r.ExternalName = config.TemplatedStringAsIdentifier("name", "{{ .setup.configuration.region }}/{{ .external_name }}")
		r.TerraformConfigurationInjector = func(manifest, arguments map[string]any) error {
			if _, given := manifest["delaySeconds"]; !given {
				arguments["delay_seconds"] = 30
			}
			return nil
		}
	},
}

// Provider returns the configuration of one scope, for a repo with the given module path.
func Provider(module string, namespaced bool, more ...config.ProviderOption) *config.Provider {
	// With the SDK client, upjet takes only the names from the schema file.
	var types []string
	for name := range configurators {
		types = append(types, fmt.Sprintf(`%q: {"block": {"attributes": {"id": {"type": "string"}}}}`, name))
	}
	schema := `{"format_version": "1.0", "provider_schemas": {"sandbox": {"resource_schemas": {` + strings.Join(types, ",") + `}}}}`
	group := RootGroup
	if namespaced {
		group = strings.Replace(group, ".", ".m.", 1)
	}
	p := config.NewProvider([]byte(schema), "sandbox", module, nil, append([]config.ProviderOption{
		config.WithRootGroup(group), config.WithIncludeList(nil), config.WithTerraformPluginSDKIncludeList([]string{"."}),
		config.WithTerraformProvider(sandbox.SDKv2()), config.WithSchemaTraversers(&config.SingletonListEmbedder{}),
		config.WithBasePackages(config.BasePackages{APIVersion: []string{"v1beta1"}}), config.WithFeaturesPackage("internal/features"),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ShortGroup, r.Version, r.ControllerReconcileVersion = "cloud", "v1beta1", "v1beta1" //nolint:staticcheck // upjet still compares it.
			r.TerraformConversions = append(r.TerraformConversions, config.NewTFSingletonConversion())
		}),
	}, more...)...)
	for name, configure := range configurators {
		p.AddResourceConfigurator(name, configure)
	}
	p.ConfigureResources()
	return p
}
