// Package crd writes the CustomResourceDefinition of a kind.
//
// The result is what controller-gen makes of the kind's Go types, without loading
// any Go. The types that come from libraries have their schemas in zz_imported.go,
// which go generate has controller-gen write.
package crd

import (
	"strconv"

	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/kinds"
)

//go:generate go run ./writeimported zz_imported.go

// Write appends the CRD of o to dst, as one YAML document with no header.
func Write(dst []byte, o *model.Object, earlier model.Earlier) []byte {
	dst = append(dst, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n"...)
	if o.TerraformType != "" {
		dst = yamltext.Line(dst, 1, "annotations:")
		dst = yamltext.Entry(dst, 2, model.TerraformTypeAnnotation, o.TerraformType)
	}
	dst = yamltext.Entry(dst, 1, "name", o.Plural+"."+o.Package.APIGroup)
	dst = yamltext.Line(dst, 0, "spec:")
	dst = yamltext.Entry(dst, 1, "group", o.Package.APIGroup)
	dst = names(dst, o)
	if o.Namespaced {
		dst = yamltext.Line(dst, 1, "scope: Namespaced")
	} else {
		dst = yamltext.Line(dst, 1, "scope: Cluster")
	}
	if earlier.Versions != "" {
		dst = yamltext.Lines(dst, 1, conversion)
	}
	return yamltext.Lines(version(yamltext.Line(dst, 1, "versions:"), o, !earlier.Stored), 1, earlier.Versions)
}

// conversion has a stand-in for the service. Crossplane puts in the provider's own, and its certificate.
const conversion = `conversion:
  strategy: Webhook
  webhook:
    conversionReviewVersions: [v1]
    clientConfig:
      service: {name: provider, namespace: crossplane-system, path: ` + kinds.ConversionPath + `}
`

func names(dst []byte, o *model.Object) []byte {
	dst = yamltext.Line(dst, 1, "names:")
	dst = sequence(dst, 2, "categories:", o.Categories)
	dst = yamltext.Entry(dst, 2, "kind", o.Kind)
	dst = yamltext.Entry(dst, 2, "listKind", o.Kind+"List")
	dst = yamltext.Entry(dst, 2, "plural", o.Plural)
	return yamltext.Entry(dst, 2, "singular", o.Singular)
}

func version(dst []byte, o *model.Object, stored bool) []byte {
	dst = yamltext.Entry(dst, 1, "- name", o.Package.Version)
	dst = yamltext.Lines(dst, 2, "served: true\nstorage: "+strconv.FormatBool(stored)+"\n")
	if o.Status != nil {
		dst = yamltext.Lines(dst, 2, "subresources:\n  status: {}\n")
	} else {
		dst = yamltext.Line(dst, 2, "subresources: {}")
	}
	dst = yamltext.Line(dst, 2, "additionalPrinterColumns:")
	for _, column := range o.Columns {
		dst = yamltext.Entry(dst, 2, "- name", column.Name)
		dst = yamltext.Entry(dst, 3, "type", column.Type)
		dst = yamltext.Entry(dst, 3, "jsonPath", column.JSONPath)
	}
	w := schemaWriter{out: yamltext.Lines(dst, 2, "schema:\n  openAPIV3Schema:\n"), namespaced: o.Namespaced}
	w.value(4, model.Type{Struct: o.Root}, "", model.Merge{})
	return w.out
}

func sequence(dst []byte, level int, keyLine string, items []string) []byte {
	if len(items) > 0 {
		dst = yamltext.Line(dst, level, keyLine)
	}
	for _, item := range items {
		dst = yamltext.Item(dst, level, item)
	}
	return dst
}
