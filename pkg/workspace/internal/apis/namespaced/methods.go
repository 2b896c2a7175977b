package namespaced

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/pkg/apitypes"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
)

func (w *Workspace) Parameters() *shared.Parameters                  { return &w.Spec.ForProvider }
func (w *Workspace) GetManagementPolicies() xpv2.ManagementPolicies  { return w.Spec.ManagementPolicies }
func (w *Workspace) SetManagementPolicies(v xpv2.ManagementPolicies) { w.Spec.ManagementPolicies = v }
func (w *Workspace) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return w.Spec.ProviderConfigReference
}
func (w *Workspace) SetProviderConfigReference(v *xpv2.ProviderConfigReference) {
	w.Spec.ProviderConfigReference = v
}
func (w *Workspace) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return w.Spec.WriteConnectionSecretToReference
}
func (w *Workspace) SetWriteConnectionSecretToReference(v *xpv2.LocalSecretReference) {
	w.Spec.WriteConnectionSecretToReference = v
}

func (l *WorkspaceList) GetItems() []resource.Managed {
	return apitypes.Pointers[resource.Managed](l.Items)
}

func (u *ProviderConfigUsage) GetProviderConfigReference() xpv2.ProviderConfigReference {
	return u.ProviderConfigReference
}
func (u *ProviderConfigUsage) SetProviderConfigReference(v xpv2.ProviderConfigReference) {
	u.ProviderConfigReference = v
}
func (u *ProviderConfigUsage) GetResourceReference() xpv2.TypedReference  { return u.ResourceReference }
func (u *ProviderConfigUsage) SetResourceReference(v xpv2.TypedReference) { u.ResourceReference = v }

func (l *ProviderConfigUsageList) GetItems() []resource.ProviderConfigUsage {
	return apitypes.Pointers[resource.ProviderConfigUsage](l.Items)
}

func (w *Workspace) DeepCopyObject() runtime.Object                 { return apitypes.CopyObject(w) }
func (l *WorkspaceList) DeepCopyObject() runtime.Object             { return apitypes.CopyObject(l) }
func (c *ProviderConfig) DeepCopyObject() runtime.Object            { return apitypes.CopyObject(c) }
func (l *ProviderConfigList) DeepCopyObject() runtime.Object        { return apitypes.CopyObject(l) }
func (c *ClusterProviderConfig) DeepCopyObject() runtime.Object     { return apitypes.CopyObject(c) }
func (l *ClusterProviderConfigList) DeepCopyObject() runtime.Object { return apitypes.CopyObject(l) }
func (u *ProviderConfigUsage) DeepCopyObject() runtime.Object       { return apitypes.CopyObject(u) }
func (l *ProviderConfigUsageList) DeepCopyObject() runtime.Object   { return apitypes.CopyObject(l) }
