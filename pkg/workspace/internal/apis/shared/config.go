package shared

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// Config is a ProviderConfig of any scope.
type Config interface {
	resource.ProviderConfig
	Settings() *ConfigSpec
}

// ConfigSpec has what the Workspaces of one ProviderConfig share.
type ConfigSpec struct {
	// Credentials are files beside the module, for the length of a run.
	// +optional
	Credentials []Credential `json:"credentials,omitempty"`

	// Configuration is HCL that is added to the module, such as provider and backend blocks.
	// +optional
	Configuration string `json:"configuration,omitempty"`

	// BackendFile has further arguments of the backend block.
	// +optional
	BackendFile string `json:"backendFile,omitempty"`

	// PluginCache shares downloaded Terraform providers with other Workspaces.
	// +kubebuilder:default=true
	// +optional
	PluginCache *bool `json:"pluginCache,omitempty"`
}

// Credential is a file whose content is secret.
type Credential struct {
	// Filename is its name. Git reads .git-credentials, and the CLI reads .terraformrc or .tofurc.
	Filename string `json:"filename"`
	// +kubebuilder:validation:Enum=None;Secret;Environment;Filesystem
	Source xpv2.CredentialsSource `json:"source"`
	// +optional
	SecretRef *KeyReference `json:"secretRef,omitempty"`
	// +optional
	Env *xpv2.EnvSelector `json:"env,omitempty"`
	// +optional
	Fs *xpv2.FsSelector `json:"fs,omitempty"`
}

// Configured is the body of a ProviderConfig.
type Configured struct {
	Spec ConfigSpec `json:"spec"`
	// +optional
	Status xpv2.ProviderConfigStatus `json:"status,omitzero"`
}

func (c *Configured) Settings() *ConfigSpec { return &c.Spec }
func (c *Configured) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return c.Status.GetCondition(t)
}
func (c *Configured) SetConditions(all ...xpv2.Condition) { c.Status.SetConditions(all...) }
func (c *Configured) GetUsers() int64                     { return c.Status.Users }
func (c *Configured) SetUsers(n int64)                    { c.Status.Users = n }
