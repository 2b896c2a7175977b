package kube

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Blank returns an empty object that says its kind, which a Go type that serves many kinds has to. It is nil for a kind that the scheme lacks.
func Blank(scheme *runtime.Scheme, kind schema.GroupVersionKind) runtime.Object {
	object, err := scheme.New(kind)
	if err != nil {
		return nil
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}

// ListOf returns the kind of a list. Clients also take an item's kind for it, but go wrong if that ends in List.
func ListOf(kind schema.GroupVersionKind) schema.GroupVersionKind {
	return kind.GroupVersion().WithKind(kind.Kind + "List")
}
