package untyped

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/pkg/apitypes"
)

// Resource is a managed resource of any kind. Only its spec differs between the scopes.
type Resource[Spec any] struct {
	FixedKind         `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              Spec `json:"spec"`
	Status            struct {
		xpv2.ManagedResourceStatus `json:",inline"`
		AtProvider                 values `json:"atProvider,omitzero"`
	} `json:"status,omitzero"`
}

func (in *Resource[Spec]) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return in.Status.GetCondition(t)
}
func (in *Resource[Spec]) SetConditions(c ...xpv2.Condition)  { in.Status.SetConditions(c...) }
func (in *Resource[Spec]) GetLastHandledReconcileAt() string  { return in.Status.LastHandledReconcileAt }
func (in *Resource[Spec]) SetLastHandledReconcileAt(v string) { in.Status.LastHandledReconcileAt = v }

// Arguments is the part of a spec that depends on the kind.
type Arguments struct {
	ForProvider  values `json:"forProvider"`
	InitProvider values `json:"initProvider,omitzero"`
}

type namespaced struct {
	Resource[struct {
		xpv2.ManagedResourceSpec `json:",inline"`
		Arguments                `json:",inline"`
	}] `json:",inline"`
}

func (in *namespaced) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *namespaced) GetManagementPolicies() xpv2.ManagementPolicies {
	return in.Spec.ManagementPolicies
}
func (in *namespaced) SetManagementPolicies(v xpv2.ManagementPolicies) {
	in.Spec.ManagementPolicies = v
}
func (in *namespaced) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return in.Spec.ProviderConfigReference
}
func (in *namespaced) SetProviderConfigReference(v *xpv2.ProviderConfigReference) {
	in.Spec.ProviderConfigReference = v
}
func (in *namespaced) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return in.Spec.WriteConnectionSecretToReference
}
func (in *namespaced) SetWriteConnectionSecretToReference(v *xpv2.LocalSecretReference) {
	in.Spec.WriteConnectionSecretToReference = v
}

type clusterScoped struct {
	Resource[struct {
		xpv2.ClusterManagedResourceSpec `json:",inline"`
		Arguments                       `json:",inline"`
	}] `json:",inline"`
}

func (in *clusterScoped) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *clusterScoped) GetManagementPolicies() xpv2.ManagementPolicies {
	return in.Spec.ManagementPolicies
}
func (in *clusterScoped) SetManagementPolicies(v xpv2.ManagementPolicies) {
	in.Spec.ManagementPolicies = v
}
func (in *clusterScoped) GetProviderConfigReference() *xpv2.Reference {
	return in.Spec.ProviderConfigReference
}
func (in *clusterScoped) SetProviderConfigReference(v *xpv2.Reference) {
	in.Spec.ProviderConfigReference = v
}
func (in *clusterScoped) GetWriteConnectionSecretToReference() *xpv2.SecretReference {
	return in.Spec.WriteConnectionSecretToReference
}
func (in *clusterScoped) SetWriteConnectionSecretToReference(v *xpv2.SecretReference) {
	in.Spec.WriteConnectionSecretToReference = v
}
func (in *clusterScoped) GetDeletionPolicy() xpv2.DeletionPolicy  { return in.Spec.DeletionPolicy }
func (in *clusterScoped) SetDeletionPolicy(v xpv2.DeletionPolicy) { in.Spec.DeletionPolicy = v }

type resourceList[T any] struct {
	FixedKind       `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []T `json:"items"`
}

func (in *resourceList[T]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(in) }
func (in *resourceList[T]) GetItems() []resource.Managed {
	return apitypes.Pointers[resource.Managed](in.Items)
}

var (
	_ resource.ModernManaged = &namespaced{}
	_ resource.LegacyManaged = &clusterScoped{}
)
