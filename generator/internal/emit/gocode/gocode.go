// Package gocode writes the Go of a provider repo: the types of each kind, their
// methods, and the table of kinds. Each function returns a file without its header.
//
// The types carry controller-gen's markers, so that it makes the same CRDs of them
// as package crd writes.
package gocode

import (
	"bytes"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/planewright/planewright/generator/internal/model"
)

const (
	runtimePath  = "k8s.io/apimachinery/pkg/runtime"
	schemaPath   = runtimePath + "/schema"
	resourcePath = "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kindsPath    = "github.com/planewright/planewright/pkg/kinds"
)

// aliases has the imports that do not go by their own name.
var aliases = map[string]string{model.CrossplanePath: "xpv2", model.MetaPath: "metav1", model.ExtensionsPath: "extv1"}

func newFile(path, name string) *jen.File {
	f := jen.NewFilePathName(path, name)
	for importPath, alias := range aliases {
		f.ImportAlias(importPath, alias)
	}
	f.ImportNames(map[string]string{
		model.APITypesPath: "apitypes", runtimePath: "runtime", schemaPath: "schema", resourcePath: "resource", kindsPath: "kinds",
	})
	return f
}

func render(dst []byte, f *jen.File) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	if err := f.Render(out); err != nil {
		return nil, fmt.Errorf("writing Go: %w", err)
	}
	return out.Bytes(), nil
}

// onePerLine is a list whose items each have a line.
func onePerLine(open, closing string, items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: open, Close: closing, Separator: ",", Multi: true}, items...)
}
