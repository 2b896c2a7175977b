// Package shared has the parts of the Workspace API that both scopes have. The
// names are those of provider-terraform and provider-opentofu.
package shared

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// RootGroup is the API group of the cluster scope.
const RootGroup = "tf.planewright.io"

// Workspace is a Workspace of either scope.
type Workspace interface {
	resource.Managed
	Parameters() *Parameters
	Observation() *Observation
}

// Source says what a Workspace's module field holds.
// +kubebuilder:validation:Enum=Remote;Inline;Flux
type Source string

// The sources.
const (
	Remote Source = "Remote"
	Inline Source = "Inline"
)

// Format is the syntax of a file.
// +kubebuilder:validation:Enum=HCL;JSON
type Format string

// Suffix is what the name of a file of this format ends in, after .tf or .tfvars.
func (f Format) Suffix() string {
	if f == "JSON" {
		return ".json"
	}
	return ""
}

// PullPolicy says when a remote module is fetched.
// +kubebuilder:validation:Enum=Always;IfNotPresent
type PullPolicy string

// IfNotPresent leaves the remote alone while there is a copy.
const IfNotPresent PullPolicy = "IfNotPresent"

// Parameters say which module to apply, and how.
type Parameters struct {
	// Module is the address of a module, or with the source Inline its text.
	Module string `json:"module"`

	// Source is Remote or Inline. Flux is refused.
	Source Source `json:"source"`

	// InlineFormat is the syntax of an inline module. The default is HCL.
	// +optional
	InlineFormat Format `json:"inlineFormat,omitempty"`

	// Entrypoint is the folder in the module where the CLI runs.
	// +optional
	Entrypoint string `json:"entrypoint,omitempty"`

	// RemotePullPolicy is Always to check the remote at each poll, or IfNotPresent.
	// +kubebuilder:default=Always
	// +optional
	RemotePullPolicy PullPolicy `json:"remotePullPolicy,omitempty"`

	// Env adds to the environment of the CLI and of git.
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// Vars are variables, each written as for the option -var.
	// +optional
	Vars []Var `json:"vars,omitempty"`

	// VarFiles are files of variables. They win over vars.
	// +optional
	VarFiles []VarFile `json:"varFiles,omitempty"`

	// VarMap has variables of any type. It wins over vars and varFiles.
	// +optional
	VarMap *runtime.RawExtension `json:"varmap,omitempty"`

	// InitArgs go to init.
	// +optional
	InitArgs []string `json:"initArgs,omitempty"`

	// PlanArgs go to the plan, which is the one that is applied.
	// +optional
	PlanArgs []string `json:"planArgs,omitempty"`

	// ApplyArgs go to the apply, and the planning options among them to its plan.
	// +optional
	ApplyArgs []string `json:"applyArgs,omitempty"`

	// DestroyArgs take the place of planArgs and applyArgs when the Workspace is deleted.
	// +optional
	DestroyArgs []string `json:"destroyArgs,omitempty"`

	// EnableTerraformCLILogging logs what plans and applies print, with secrets masked.
	// +optional
	EnableTerraformCLILogging bool `json:"enableTerraformCLILogging,omitempty"`

	// EnableTofuCLILogging is another name for enableTerraformCLILogging.
	// +optional
	EnableTofuCLILogging bool `json:"enableTofuCLILogging,omitempty"`
}

// Var is one variable.
type Var struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// EnvVar is an environment variable. A value wins over a ConfigMap, and that over a Secret.
type EnvVar struct {
	Name string `json:"name"`
	// +optional
	Value string `json:"value,omitempty"`
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
}

// VarFile is a file of variables in a ConfigMap or a Secret.
type VarFile struct {
	// +kubebuilder:validation:Enum=ConfigMapKey;SecretKey
	Source string `json:"source"`
	// +kubebuilder:default=HCL
	// +optional
	Format Format `json:"format,omitempty"`
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
}

// KeyReference names an entry of a ConfigMap or a Secret.
type KeyReference struct {
	// Namespace is needed at cluster scope. An object in a namespace reads only its own.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Key       string `json:"key"`
}

// Observation is what is known of the module and its state.
type Observation struct {
	// RemoteSource is the address in use, without its credentials.
	// +optional
	RemoteSource string `json:"remoteSource,omitempty"`

	// Revision is the git commit in use, or for another remote source the checksum.
	// +optional
	Revision string `json:"revision,omitempty"`

	// Checksum is a digest of the module's files.
	// +optional
	Checksum string `json:"checksum,omitempty"`

	// StateSecret holds the state of a module that has no backend of its own, as namespace/name.
	// +optional
	StateSecret string `json:"stateSecret,omitempty"`

	// Plan counts the changes of the latest plan that have not been applied.
	// +optional
	Plan *PlanSummary `json:"plan,omitempty"`

	// Outputs are those that are not sensitive.
	// +optional
	Outputs map[string]extv1.JSON `json:"outputs,omitempty"`
}

// PlanSummary counts resources as the CLI does: a replacement is one to add and one to destroy.
type PlanSummary struct {
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
}

// WorkspaceStatus is the status of a Workspace.
type WorkspaceStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	// +optional
	AtProvider Observation `json:"atProvider,omitzero"`
}

// Observed gives a Workspace its status.
type Observed struct {
	// +optional
	Status WorkspaceStatus `json:"status,omitzero"`
}

func (o *Observed) Observation() *Observation                        { return &o.Status.AtProvider }
func (o *Observed) GetCondition(t xpv2.ConditionType) xpv2.Condition { return o.Status.GetCondition(t) }
func (o *Observed) SetConditions(c ...xpv2.Condition)                { o.Status.SetConditions(c...) }
func (o *Observed) GetLastHandledReconcileAt() string                { return o.Status.LastHandledReconcileAt }
func (o *Observed) SetLastHandledReconcileAt(token string)           { o.Status.LastHandledReconcileAt = token }
