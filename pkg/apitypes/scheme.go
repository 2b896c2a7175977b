package apitypes

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Register adds kinds and their lists to a scheme, with the options that a client sends for them.
func Register(scheme *runtime.Scheme, version schema.GroupVersion, objects ...runtime.Object) {
	scheme.AddKnownTypes(version, objects...)
	metav1.AddToGroupVersion(scheme, version)
}
