// Package namespaced has the Workspace API in the namespaced scope.
//
// +groupName=tf.m.planewright.io
// +versionName=v1beta1
package namespaced

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/apitypes"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
)

// GroupVersion is that of these kinds.
var GroupVersion = schema.GroupVersion{Group: "tf.m.planewright.io", Version: "v1beta1"}

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	apitypes.Register(scheme, GroupVersion, &Workspace{}, &WorkspaceList{}, &ProviderConfig{}, &ProviderConfigList{},
		&ClusterProviderConfig{}, &ClusterProviderConfigList{}, &ProviderConfigUsage{}, &ProviderConfigUsageList{})
	return nil
}

// Workspace is a Terraform module and its state.
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,managed,tf}
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="SYNCED",type="string",JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type="string",JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="PENDING",type="string",JSONPath=".status.conditions[?(@.type=='PendingChange')].reason"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type Workspace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              WorkspaceSpec `json:"spec"`
	shared.Observed   `json:",inline"`
}

// WorkspaceList is a list of them.
type WorkspaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Workspace `json:"items"`
}

// WorkspaceSpec is the spec of a Workspace.
type WorkspaceSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`
	ForProvider              shared.Parameters `json:"forProvider"`
}

// ProviderConfig configures the Workspaces of its namespace.
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider,tf}
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="USERS",type="integer",JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	shared.Configured `json:",inline"`
}

// ProviderConfigList is a list of them.
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ProviderConfig `json:"items"`
}

// ClusterProviderConfig configures the Workspaces of any namespace.
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider,tf}
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="USERS",type="integer",JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type ClusterProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	shared.Configured `json:",inline"`
}

// ClusterProviderConfigList is a list of them.
type ClusterProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ClusterProviderConfig `json:"items"`
}

// ProviderConfigUsage says that a Workspace uses a ProviderConfig.
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider,tf}
// +kubebuilder:printcolumn:name="CONFIG-NAME",type="string",JSONPath=".providerConfigRef.name"
// +kubebuilder:printcolumn:name="RESOURCE-NAME",type="string",JSONPath=".resourceRef.name"
// +kubebuilder:printcolumn:name="AGE",type="date",JSONPath=".metadata.creationTimestamp"
type ProviderConfigUsage struct {
	metav1.TypeMeta               `json:",inline"`
	metav1.ObjectMeta             `json:"metadata,omitzero"`
	xpv2.TypedProviderConfigUsage `json:",inline"`
}

// ProviderConfigUsageList is a list of them.
type ProviderConfigUsageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ProviderConfigUsage `json:"items"`
}
