package reconciler

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var bucketKind = schema.GroupVersionKind{Group: "example.org", Version: "v1", Kind: "Bucket"}

// bucket is a namespaced managed resource with no fields of its own.
type bucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              xpv2.ManagedResourceSpec   `json:"spec"`
	Status            xpv2.ManagedResourceStatus `json:"status"`
}

func (b *bucket) DeepCopyObject() runtime.Object {
	return &bucket{b.TypeMeta, *b.DeepCopy(), *b.Spec.DeepCopy(), *b.Status.DeepCopy()}
}

func (b *bucket) GetCondition(t xpv2.ConditionType) xpv2.Condition { return b.Status.GetCondition(t) }
func (b *bucket) SetConditions(c ...xpv2.Condition)                { b.Status.SetConditions(c...) }
func (b *bucket) GetManagementPolicies() xpv2.ManagementPolicies   { return b.Spec.ManagementPolicies }
func (b *bucket) SetManagementPolicies(p xpv2.ManagementPolicies)  { b.Spec.ManagementPolicies = p }

func (b *bucket) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return b.Spec.ProviderConfigReference
}

func (b *bucket) SetProviderConfigReference(r *xpv2.ProviderConfigReference) {
	b.Spec.ProviderConfigReference = r
}

func (b *bucket) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return b.Spec.WriteConnectionSecretToReference
}

func (b *bucket) SetWriteConnectionSecretToReference(r *xpv2.LocalSecretReference) {
	b.Spec.WriteConnectionSecretToReference = r
}
