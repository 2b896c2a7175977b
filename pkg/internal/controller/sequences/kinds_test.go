package sequences

import (
	"slices"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/plugin/framework"
	"github.com/planewright/planewright/pkg/plugin/sdkv2"
	tfschema "github.com/planewright/planewright/pkg/schema"
)

const rootGroup = "sandbox.planewright.io"

// kind is one of the sandbox's. A sequence has only one, since resources of two kinds never meet.
type kind struct {
	name, terraformType string
	weight              int
	factory             plugin.Factory
	// A regional kind's ID is its name. The cloud assigns the others' IDs, unless they are stateOnly.
	regional, stateOnly bool
	// A change of the argument note updates an object, and one of fixed replaces it. secret is a key of the connection Secret.
	note, fixed, secret string

	definition *kinds.Definition
	settings   *kinds.Settings
	scheme     *runtime.Scheme
}

func loadKinds(t *testing.T) []*kind {
	sdk, fw := sdkv2.Factory(sandbox.SDKv2), framework.Factory(sandbox.Framework)
	all := []*kind{
		{name: "Log", terraformType: "sandbox_log", weight: 11, factory: sdk, regional: true, note: "description", fixed: "class"},
		{name: "Network", terraformType: "sandbox_network", weight: 4, factory: sdk, note: "log_bucket", fixed: "cidr"},
		{name: "Database", terraformType: "sandbox_database", weight: 3, factory: fw, note: "description", secret: "attribute.master_key"},
		{name: "Nonce", terraformType: "sandbox_nonce", weight: 2, factory: fw, stateOnly: true, secret: "attribute.value"},
	}
	provider, err := plugin.ReadSchema(t.Context(), plugin.Protocol6(sandbox.Protocol6))
	testbed.Must(t, err)
	written, err := config.Load(testbed.SandboxConfig())
	testbed.Must(t, err)
	rules, err := config.Resolve(written, provider)
	testbed.Must(t, err)
	for _, r := range rules.Resources {
		if i := slices.IndexFunc(all, func(k *kind) bool { return k.terraformType == r.Type }); i >= 0 {
			k := all[i]
			k.definition = &kinds.Definition{TerraformType: r.Type, Schema: r.Schema, Fields: fieldsOf(r.Schema.Body), Behaviour: r.Behaviour, LookupSchema: r.LookupSchema}
			k.settings = &kinds.Settings{Config: provider.Config, Fields: kinds.Verbatim(provider.Config)}
			k.register(t)
		}
	}
	return all
}

func fieldsOf(body *tfschema.Shape) kinds.Fields {
	all := kinds.Verbatim(body)
	for _, f := range all {
		if f.Secret = f.Schema.Sensitive || f.Schema.WriteOnly; f.Secret {
			f.Fields, f.Views = nil, f.Views&^kinds.AtProvider
		}
	}
	return all
}

func groupVersion(namespaced bool) schema.GroupVersion {
	return schema.GroupVersion{Group: kinds.APIGroup(rootGroup, "", namespaced), Version: "v1"}
}

func (k *kind) register(t *testing.T) {
	k.scheme = runtime.NewScheme()
	testbed.Must(t, corev1.AddToScheme(k.scheme))
	testbed.Must(t, coordinationv1.AddToScheme(k.scheme))
	for inNamespace, types := range map[bool]map[string]runtime.Object{
		true:  {k.name: &namespaced{}, k.name + "List": &list[namespaced]{}, "ClusterProviderConfig": &providerConfig[namespaced]{}, "ProviderConfigUsage": &usage{}},
		false: {k.name: &clusterScoped{}, k.name + "List": &list[clusterScoped]{}, "ProviderConfig": &providerConfig[clusterScoped]{}, "ProviderConfigUsage": &clusterUsage{}},
	} {
		for name, object := range types {
			k.scheme.AddKnownTypeWithName(groupVersion(inNamespace).WithKind(name), object)
		}
	}
}

func (k *kind) noteIn(f *fields) *string {
	if k.note == "log_bucket" {
		return &f.LogBucket
	}
	return &f.Description
}

func (k *kind) fixedIn(f *fields) *string {
	if k.fixed == "cidr" {
		return &f.CIDR
	}
	return &f.Class
}
