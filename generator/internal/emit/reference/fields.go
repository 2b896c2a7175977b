package reference

import (
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func fields(dst []byte, summaries []model.Summary) []byte {
	if len(summaries) > 0 {
		dst = append(dst, "\n| Field | Type | Description |\n|---|---|---|\n"...)
	}
	for _, f := range summaries {
		dst = text(append(dst, "| "...), f.JSON)
		dst = append(typeName(append(dst, " | "...), f.Field), " |"...)
		if f.Required {
			dst = append(dst, " **Required.**"...)
		}
		if f.Schema.Deprecated {
			dst = append(dst, " **Deprecated.**"...)
		}
		if f.Doc != "" {
			dst = text(append(dst, ' '), f.Doc)
		}
		for _, r := range f.References {
			dst = text(append(dst, ' '), "Can come from the kind "+r.Kind+", through "+r.Ref+" or "+r.Selector+".")
		}
		dst = append(dst, " |\n"...)
	}
	return dst
}

var (
	secretNames = []string{kinds.SecretKey: "key of a Secret", kinds.SecretKeys: "list of keys of Secrets", kinds.WholeSecret: "whole Secret"}
	kindNames   = []string{
		schema.String: "string", schema.Number: "number", schema.Bool: "boolean", schema.Dynamic: "any", schema.Tuple: "tuple",
		schema.Object: "object", schema.List: "list of ", schema.Set: "set of ", schema.Map: "map of ",
	}
)

func typeName(dst []byte, f *kinds.Field) []byte {
	if f.Secret {
		return append(dst, secretNames[f.SecretForm()]...)
	}
	shape := f.Schema.Shape
	if f.Single {
		shape = shape.Elem
	}
	for ; shape != nil; shape = shape.Elem {
		dst = append(dst, kindNames[shape.Kind]...)
	}
	return dst
}
