package crd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/generator/internal/model"
)

// importedSchema is the schema of a type that is not generated, in the parts that
// a field or an embedding struct takes over separately.
type importedSchema struct {
	doc string
	// properties are the entries under that key, and keywords is all else but
	// required. Both are whole lines of YAML.
	properties, keywords string
	required             []string
}

type schemaWriter struct {
	out        []byte
	namespaced bool
}

func (w *schemaWriter) line(level int, line string) { w.out = yamltext.Line(w.out, level, line) }

func (w *schemaWriter) describe(level int, doc string) {
	if doc != "" {
		w.out = yamltext.Entry(w.out, level, "description", doc)
	}
}

// value writes the schema of a type. Without doc, it has the type's own description.
func (w *schemaWriter) value(level int, t model.Type, doc string, merge model.Merge) {
	for _, collection := range t.Collections {
		w.describe(level, doc)
		w.collection(level, collection, merge)
		level, doc, merge = level+1, "", model.Merge{}
	}
	switch t.Known {
	case nil:
		w.describe(level, cmp.Or(doc, t.Struct.Doc))
		w.object(level, t.Struct)
	case model.String:
		w.describe(level, doc)
		w.line(level, "type: string")
	case model.Bool:
		w.describe(level, doc)
		w.line(level, "type: boolean")
	case model.Integer:
		w.describe(level, doc)
		w.line(level, "type: integer")
		w.line(level, "format: int64")
	default:
		s := imported[t.Known.In(w.namespaced)]
		w.describe(level, cmp.Or(doc, s.doc))
		w.out = sequence(yamltext.Lines(w.out, level, s.keywords), level, "required:", s.required)
		if s.properties != "" {
			w.line(level, "properties:")
			w.out = yamltext.Lines(w.out, level+1, s.properties)
		}
	}
}

// collection ends with the key of its members' schema.
func (w *schemaWriter) collection(level int, collection rune, merge model.Merge) {
	kind, merging, members := "type: array", "x-kubernetes-list-type", "items:"
	if collection == model.Mapping {
		kind, merging, members = "type: object", "x-kubernetes-map-type", "additionalProperties:"
	}
	w.line(level, kind)
	if merge.Type != "" {
		w.out = yamltext.Entry(w.out, level, merging, merge.Type)
	}
	if merge.Keys != "" {
		w.out = sequence(w.out, level, "x-kubernetes-list-map-keys:", strings.Split(merge.Keys, ","))
	}
	w.line(level, members)
}

func (w *schemaWriter) object(level int, s *model.Struct) {
	w.line(level, "type: object")
	w.out = sequence(w.out, level, "required:", w.required(s))
	if len(s.Rules) > 0 {
		w.line(level, "x-kubernetes-validations:")
	}
	for _, rule := range s.Rules {
		w.out = yamltext.Entry(w.out, level, "- rule", rule.Rule)
		w.out = yamltext.Entry(w.out, level+1, "message", rule.Message)
	}
	if len(s.Fields) > 0 {
		w.line(level, "properties:")
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		if f.JSON == "" {
			w.out = yamltext.Lines(w.out, level+1, w.embedded(f).properties)
			continue
		}
		w.out = yamltext.Key(w.out, level+1, f.JSON)
		if f.Default != "" {
			w.out = yamltext.Entry(w.out, level+2, "default", f.Default)
		}
		w.value(level+2, f.Type, f.Doc, f.Merge)
	}
}

func (w *schemaWriter) embedded(f *model.Field) *importedSchema {
	return imported[f.Type.Known.In(w.namespaced)]
}

func (w *schemaWriter) required(s *model.Struct) []string {
	var names []string
	for i := range s.Fields {
		if f := &s.Fields[i]; f.JSON == "" {
			names = append(names, w.embedded(f).required...)
		} else if f.Required {
			names = append(names, f.JSON)
		}
	}
	slices.Sort(names)
	return names
}
