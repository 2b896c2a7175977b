package sequences

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpfake "github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/pkg/apitypes"
)

// The types here stand in for generated ones. Those that are embedded are exported, or apitypes.Copy would skip them.

// fields has the arguments and attributes of all the kinds, under their Terraform names.
type fields struct {
	ID          string            `json:"id,omitempty"`
	URL         string            `json:"url,omitempty"`
	Name        string            `json:"name,omitempty"`
	Region      string            `json:"region,omitempty"`
	Description string            `json:"description,omitempty"`
	Class       string            `json:"class,omitempty"`
	CIDR        string            `json:"cidr,omitempty"`
	LogBucket   string            `json:"log_bucket,omitempty"`
	Tags        map[string]string `json:"tags,omitempty"`
}

// managed is a managed resource of either scope.
type managed interface {
	resource.Managed
	forProvider() *fields
	status() *Status
	useConfig(name string)
}

type Status struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	AtProvider                 fields `json:"atProvider,omitzero"`
}

type Observed struct {
	Status Status `json:"status,omitzero"`
}

func (o *Observed) status() *Status                                  { return &o.Status }
func (o *Observed) GetCondition(t xpv2.ConditionType) xpv2.Condition { return o.Status.GetCondition(t) }
func (o *Observed) SetConditions(c ...xpv2.Condition)                { o.Status.SetConditions(c...) }

type namespaced struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Observed          `json:",inline"`
	Spec              struct {
		xpv2.ManagedResourceSpec `json:",inline"`
		ForProvider              fields `json:"forProvider"`
	} `json:"spec"`
}

func (m *namespaced) forProvider() *fields           { return &m.Spec.ForProvider }
func (m *namespaced) DeepCopyObject() runtime.Object { return apitypes.CopyObject(m) }
func (m *namespaced) useConfig(name string) {
	m.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: "ClusterProviderConfig", Name: name})
}
func (m *namespaced) GetManagementPolicies() xpv2.ManagementPolicies {
	return m.Spec.ManagementPolicies
}
func (m *namespaced) SetManagementPolicies(p xpv2.ManagementPolicies) { m.Spec.ManagementPolicies = p }
func (m *namespaced) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return m.Spec.ProviderConfigReference
}
func (m *namespaced) SetProviderConfigReference(r *xpv2.ProviderConfigReference) {
	m.Spec.ProviderConfigReference = r
}
func (m *namespaced) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return m.Spec.WriteConnectionSecretToReference
}
func (m *namespaced) SetWriteConnectionSecretToReference(r *xpv2.LocalSecretReference) {
	m.Spec.WriteConnectionSecretToReference = r
}

type clusterScoped struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Observed          `json:",inline"`
	Spec              struct {
		xpv2.ClusterManagedResourceSpec `json:",inline"`
		ForProvider                     fields `json:"forProvider"`
	} `json:"spec"`
}

func (m *clusterScoped) forProvider() *fields           { return &m.Spec.ForProvider }
func (m *clusterScoped) DeepCopyObject() runtime.Object { return apitypes.CopyObject(m) }
func (m *clusterScoped) useConfig(name string) {
	m.SetProviderConfigReference(&xpv2.Reference{Name: name})
}
func (m *clusterScoped) GetDeletionPolicy() xpv2.DeletionPolicy  { return m.Spec.DeletionPolicy }
func (m *clusterScoped) SetDeletionPolicy(p xpv2.DeletionPolicy) { m.Spec.DeletionPolicy = p }
func (m *clusterScoped) GetManagementPolicies() xpv2.ManagementPolicies {
	return m.Spec.ManagementPolicies
}
func (m *clusterScoped) SetManagementPolicies(p xpv2.ManagementPolicies) {
	m.Spec.ManagementPolicies = p
}
func (m *clusterScoped) GetProviderConfigReference() *xpv2.Reference {
	return m.Spec.ProviderConfigReference
}
func (m *clusterScoped) SetProviderConfigReference(r *xpv2.Reference) {
	m.Spec.ProviderConfigReference = r
}
func (m *clusterScoped) GetWriteConnectionSecretToReference() *xpv2.SecretReference {
	return m.Spec.WriteConnectionSecretToReference
}
func (m *clusterScoped) SetWriteConnectionSecretToReference(r *xpv2.SecretReference) {
	m.Spec.WriteConnectionSecretToReference = r
}

type list[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []T `json:"items"`
}

func (l *list[T]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(l) }
func (l *list[T]) GetItems() []resource.Managed   { return apitypes.Pointers[resource.Managed](l.Items) }

// providerConfig has a type for each scope, since a scheme tells kinds by their types.
type providerConfig[Scope any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Observed          `json:",inline"`
	xpfake.UserCounter
	Spec struct {
		Config map[string]string `json:"config"`
	} `json:"spec"`
}

func (c *providerConfig[Scope]) DeepCopyObject() runtime.Object { return apitypes.CopyObject(c) }

type usage struct {
	metav1.TypeMeta                              `json:",inline"`
	metav1.ObjectMeta                            `json:"metadata"`
	xpfake.RequiredTypedProviderConfigReferencer `json:"config"`
	xpfake.RequiredTypedResourceReferencer       `json:"resource"`
}

func (u *usage) DeepCopyObject() runtime.Object { return apitypes.CopyObject(u) }

type clusterUsage struct {
	metav1.TypeMeta                         `json:",inline"`
	metav1.ObjectMeta                       `json:"metadata"`
	xpfake.RequiredProviderConfigReferencer `json:"config"`
	xpfake.RequiredTypedResourceReferencer  `json:"resource"`
}

func (u *clusterUsage) DeepCopyObject() runtime.Object { return apitypes.CopyObject(u) }
