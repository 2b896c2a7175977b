package main

import (
	"net/url"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// namespaced finds the CRD of a namespaced kind, or returns nil.
func (s subject) namespaced(is func(*extv1.CustomResourceDefinition) bool) *extv1.CustomResourceDefinition {
	for _, crd := range s.CRDs {
		if crd.Spec.Scope == extv1.NamespaceScoped && is(crd) {
			return crd
		}
	}
	return nil
}

func storedVersion(crd *extv1.CustomResourceDefinition) (apiVersion string) {
	at := slices.IndexFunc(crd.Spec.Versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Storage })
	return crd.Spec.Group + "/" + crd.Spec.Versions[at].Name
}

// addressOf is where the objects of a kind are listed, in all namespaces.
func (r *run) addressOf(crd *extv1.CustomResourceDefinition) (string, error) {
	return url.JoinPath(r.cluster.Config.Host, "apis", storedVersion(crd), crd.Spec.Names.Plural)
}
