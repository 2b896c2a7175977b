package kube_test

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

var gvk = schema.GroupVersionKind{Group: "example.org", Version: "v1", Kind: "Bucket"}

type arguments struct {
	Size int64 `json:"size,omitempty"`
}

// typed is a managed resource as the generator writes it.
type typed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ForProvider arguments `json:"forProvider"`
	} `json:"spec"`
	Status struct {
		xpv2.ManagedResourceStatus `json:",inline"`
		AtProvider                 arguments `json:"atProvider,omitzero"`
	} `json:"status,omitzero"`
}

func (o *typed) GetCondition(t xpv2.ConditionType) xpv2.Condition { return o.Status.GetCondition(t) }
func (o *typed) SetConditions(c ...xpv2.Condition)                { o.Status.SetConditions(c...) }

func (o *typed) DeepCopyObject() runtime.Object {
	out := *o
	o.DeepCopyInto(&out.ObjectMeta)
	o.Status.DeepCopyInto(&out.Status.ManagedResourceStatus)
	return &out
}

// untyped is a managed resource with no generated Go.
type untyped struct{ unstructured.Unstructured }

func (o *untyped) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return manifest.ConditionsOf(o).GetCondition(t)
}

func (o *untyped) SetConditions(c ...xpv2.Condition) {
	status := manifest.ConditionsOf(o)
	status.SetConditions(c...)
	if err := manifest.Conditions.Set(o, status.Conditions); err != nil {
		panic(err)
	}
}

func (o *untyped) DeepCopyObject() runtime.Object { return &untyped{*o.DeepCopy()} }

// The client has no use for policies.
func (*typed) GetManagementPolicies() xpv2.ManagementPolicies   { return nil }
func (*typed) SetManagementPolicies(xpv2.ManagementPolicies)    {}
func (*untyped) GetManagementPolicies() xpv2.ManagementPolicies { return nil }
func (*untyped) SetManagementPolicies(xpv2.ManagementPolicies)  {}
