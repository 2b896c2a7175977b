package untyped

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/pkg/apitypes"
)

// config is a ProviderConfig of any of the three kinds. The parameter only gives each a Go type of its own.
type config[Kind any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              values                    `json:"spec"`
	Status            xpv2.ProviderConfigStatus `json:"status,omitzero"`
}

type (
	legacyConfig     struct{}
	namespacedConfig struct{}
	clusterConfig    struct{}
)

func (in *config[Kind]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *config[Kind]) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return in.Status.GetCondition(t)
}
func (in *config[Kind]) SetConditions(c ...xpv2.Condition) { in.Status.SetConditions(c...) }
func (in *config[Kind]) GetUsers() int64                   { return in.Status.Users }
func (in *config[Kind]) SetUsers(v int64)                  { in.Status.Users = v }

type list[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []T `json:"items"`
}

func (in *list[T]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }

type legacyUsage struct {
	metav1.TypeMeta          `json:",inline"`
	metav1.ObjectMeta        `json:"metadata,omitzero"`
	xpv2.ProviderConfigUsage `json:",inline"`
}

func (in *legacyUsage) DeepCopyObject() runtime.Object              { return apitypes.CopyObject(in) }
func (in *legacyUsage) GetProviderConfigReference() xpv2.Reference  { return in.ProviderConfigReference }
func (in *legacyUsage) SetProviderConfigReference(v xpv2.Reference) { in.ProviderConfigReference = v }
func (in *legacyUsage) GetResourceReference() xpv2.TypedReference   { return in.ResourceReference }
func (in *legacyUsage) SetResourceReference(v xpv2.TypedReference)  { in.ResourceReference = v }

type usage struct {
	metav1.TypeMeta               `json:",inline"`
	metav1.ObjectMeta             `json:"metadata,omitzero"`
	xpv2.TypedProviderConfigUsage `json:",inline"`
}

func (in *usage) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *usage) GetProviderConfigReference() xpv2.ProviderConfigReference {
	return in.ProviderConfigReference
}
func (in *usage) SetProviderConfigReference(v xpv2.ProviderConfigReference) {
	in.ProviderConfigReference = v
}
func (in *usage) GetResourceReference() xpv2.TypedReference  { return in.ResourceReference }
func (in *usage) SetResourceReference(v xpv2.TypedReference) { in.ResourceReference = v }

type usageList[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []T `json:"items"`
}

func (in *usageList[T]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *usageList[T]) GetItems() []resource.ProviderConfigUsage {
	return apitypes.Pointers[resource.ProviderConfigUsage](in.Items)
}
