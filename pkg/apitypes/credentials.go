// Package apitypes holds the types that every generated API shares.
package apitypes

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Credentials supplies arguments of the Terraform provider under their Terraform names.
type Credentials struct {
	// Source of the arguments. None and InjectedIdentity supply nothing.
	// +kubebuilder:validation:Enum=None;Secret;InjectedIdentity;Environment;Filesystem
	Source xpv2.CredentialsSource `json:"source"`

	// SecretRef is the Secret that holds the arguments.
	// +optional
	SecretRef *CredentialsSecret `json:"secretRef,omitempty"`

	// Env is the environment variable that holds the arguments as a JSON object.
	// +optional
	Env *xpv2.EnvSelector `json:"env,omitempty"`

	// Fs is the file that holds the arguments as a JSON object.
	// +optional
	Fs *xpv2.FsSelector `json:"fs,omitempty"`
}

// CredentialsSecret points at provider arguments in a Secret.
type CredentialsSecret struct {
	// Name of the Secret.
	Name string `json:"name"`

	// Namespace of the Secret. A namespaced ProviderConfig reads only its own.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Key that holds the arguments as a JSON object. With no key, each entry of the Secret is one argument.
	// +optional
	Key string `json:"key,omitempty"`
}

// DeepCopyInto copies c into out.
func (c *Credentials) DeepCopyInto(out *Credentials) {
	*out = *c
	if c.SecretRef != nil {
		out.SecretRef = new(*c.SecretRef)
	}
	out.Env, out.Fs = c.Env.DeepCopy(), c.Fs.DeepCopy()
}
