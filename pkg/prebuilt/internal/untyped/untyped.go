// Package untyped stands in for a provider's generated Go types. One type serves all the kinds of a scope.
//
// What Crossplane reads of a resource has its usual fields, and the arguments stay JSON text. The maps of an
// unstructured object would take several times the memory, and a conversion for each condition or policy that is read.
package untyped

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/kinds"
)

// AddToScheme registers a table's kinds, and the ProviderConfigs.
func AddToScheme(table kinds.Table) func(*runtime.Scheme) error {
	return func(scheme *runtime.Scheme) error {
		versions := map[schema.GroupVersion]bool{}
		add := func(kind schema.GroupVersionKind, one, many runtime.Object) {
			scheme.AddKnownTypeWithName(kind, one)
			scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind(kind.Kind+"List"), many)
			versions[kind.GroupVersion()] = true
		}
		legacy := schema.GroupVersion{Group: table.RootGroup, Version: kinds.ProviderConfigVersion}
		modern := schema.GroupVersion{Group: kinds.APIGroup(table.RootGroup, "", true), Version: kinds.ProviderConfigVersion}
		add(legacy.WithKind("ProviderConfig"), &config[legacyConfig]{}, &list[config[legacyConfig]]{})
		add(legacy.WithKind("ProviderConfigUsage"), &legacyUsage{}, &usageList[legacyUsage]{})
		add(modern.WithKind("ProviderConfig"), &config[namespacedConfig]{}, &list[config[namespacedConfig]]{})
		add(modern.WithKind("ClusterProviderConfig"), &config[clusterConfig]{}, &list[config[clusterConfig]]{})
		add(modern.WithKind("ProviderConfigUsage"), &usage{}, &usageList[usage]{})
		for _, group := range table.Groups {
			for _, entry := range group.Kinds {
				add(table.KindOf(group, entry, false), &clusterScoped{}, &resourceList[clusterScoped]{})
				add(table.KindOf(group, entry, true), &namespaced{}, &resourceList[namespaced]{})
			}
		}
		for version := range versions {
			metav1.AddToGroupVersion(scheme, version)
		}
		return nil
	}
}

// FixedKind is a TypeMeta that keeps the first kind that it gets. Kubernetes' codecs take a kind to
// follow from the Go type: they clear it after decoding, and encode the first one of the API group.
type FixedKind struct {
	metav1.TypeMeta `json:",inline"`
}

// GetObjectKind implements runtime.Object.
func (k *FixedKind) GetObjectKind() schema.ObjectKind { return k }

// SetGroupVersionKind does nothing once there is a kind.
func (k *FixedKind) SetGroupVersionKind(kind schema.GroupVersionKind) {
	if k.Kind == "" {
		k.TypeMeta.SetGroupVersionKind(kind)
	}
}

// values is a JSON object in one spelling, so that equal ones compare equal. The empty object is the zero value.
type values string

func (v values) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("{}"), nil
	}
	return []byte(v), nil
}

func (v *values) UnmarshalJSON(data []byte) error {
	parsed, err := codec.Parse(data)
	object, _ := parsed.(map[string]any)
	if *v = ""; err != nil || len(object) == 0 {
		return err
	}
	text, err := json.Marshal(object)
	*v = values(text)
	return err
}
