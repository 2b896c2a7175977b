// Package example writes the smallest manifest of a kind that the API server
// accepts: its required arguments, with stand-ins for their values.
package example

import (
	"slices"

	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/generator/internal/model"
)

// Write appends a manifest of o to dst, as one YAML document with no header. api
// is nil for a ProviderConfig kind. A usage has no example, since nobody writes one.
func Write(dst []byte, api *model.API, o *model.Object) []byte {
	dst = yamltext.Entry(dst, 0, "apiVersion", o.Package.APIGroup+"/"+o.Package.Version)
	dst = yamltext.Entry(dst, 0, "kind", o.Kind)
	dst = yamltext.Line(dst, 0, "metadata:")
	if api == nil {
		// A resource that names no config uses this one.
		dst = yamltext.Line(dst, 1, "name: default")
	} else {
		dst = yamltext.Line(dst, 1, "name: example")
	}
	if o.Namespaced {
		dst = yamltext.Line(dst, 1, "namespace: default")
	}
	w := writer{out: dst, namespaced: o.Namespaced}
	w.fields(0, o.Root, false)
	return w.out
}

type writer struct {
	out        []byte
	namespaced bool
}

// open starts a key or an item: on the line of the item that holds it, or on its own.
func (w *writer) open(level int, inItem bool) {
	if inItem {
		w.out = append(w.out, ' ')
	} else {
		w.out = yamltext.Indent(w.out, level)
	}
}

func (w *writer) key(level int, inItem bool, name string) {
	w.open(level, inItem)
	w.out = append(yamltext.Inline(w.out, name), ':')
}

func (w *writer) end(line string) { w.out = append(append(w.out, line...), '\n') }

func (w *writer) fields(level int, s *model.Struct, inItem bool) {
	for i := range s.Fields {
		f := &s.Fields[i]
		if !f.InExample {
			continue
		}
		// An argument's reference follows it, and teaches more than a stand-in does.
		if i+1 < len(s.Fields) && s.Fields[i+1].Type.Known == model.Reference {
			f = &s.Fields[i+1]
		}
		w.key(level, inItem, f.JSON)
		w.value(level+1, f.Type, false)
		inItem = false
	}
}

// value goes on from a key's colon, or from an item's dash.
func (w *writer) value(level int, t model.Type, inItem bool) {
	if scalar, ok := scalarOf(t); ok {
		w.end(" " + scalar)
		return
	}
	if !inItem {
		w.end("")
	}
	switch {
	case t.Collections == "" && t.Struct != nil:
		w.fields(level, t.Struct, inItem)
	case t.Collections == "":
		w.pointer(level, t.Known, inItem)
	case t.Collections[0] == model.Array:
		w.open(level, inItem)
		w.out, t.Collections = append(w.out, '-'), t.Collections[1:]
		w.value(level+1, t, true)
	default:
		w.key(level, inItem, "key")
		t.Collections = t.Collections[1:]
		w.value(level+1, t, false)
	}
}

var scalars = map[*model.Known]string{
	model.String: "example", model.AnyValue: "example", model.Number: "1", model.Bool: "true", model.FreeForm: "{}",
}

func scalarOf(t model.Type) (string, bool) {
	switch {
	case t.Collections != "":
		return "", false
	case t.Struct != nil:
		return "{}", !slices.ContainsFunc(t.Struct.Fields, func(f model.Field) bool { return f.InExample })
	default:
		scalar, ok := scalars[t.Known]
		return scalar, ok
	}
}

// pointer names another resource, a Secret, or a key of one.
func (w *writer) pointer(level int, to *model.Known, inItem bool) {
	w.open(level, inItem)
	w.end("name: example")
	if to != model.Reference && !w.namespaced {
		w.out = yamltext.Line(w.out, level, "namespace: default")
	}
	if to == model.SecretKey {
		w.out = yamltext.Line(w.out, level, "key: value")
	}
}
