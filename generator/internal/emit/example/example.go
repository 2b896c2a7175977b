// Package example writes a manifest of a kind that the API server accepts: what
// the provider's own example has, and stand-ins for the other required arguments.
// In edition 2, a Composer chooses them so that a provider's examples work together.
package example

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/generator/internal/model"
)

// Write appends the first edition's manifest of o to dst, as one YAML document with no header.
// api is nil for a ProviderConfig kind. A usage has no example, since nobody writes one.
func Write(dst []byte, api *model.API, o *model.Object, sample docs.Example) []byte {
	if api == nil {
		// A resource that names no config uses this one.
		return manifest(dst, o, "default", nil)
	}
	return manifest(dst, o, placeholder, toManifest(api.Definition.Fields, sample))
}

// placeholder is the text for what nothing is known about.
const placeholder = "example"

func manifest(dst []byte, o *model.Object, name string, arguments map[string]any) []byte {
	dst = yamltext.Entry(dst, 0, "apiVersion", o.Package.APIGroup+"/"+o.Package.Version)
	dst = yamltext.Entry(dst, 0, "kind", o.Kind)
	dst = yamltext.Line(dst, 0, "metadata:")
	dst = yamltext.Entry(dst, 1, "name", name)
	if o.Namespaced {
		dst = yamltext.Line(dst, 1, "namespace: default")
	}
	w := writer{out: dst, namespaced: o.Namespaced}
	var given map[string]any
	if arguments != nil {
		given = map[string]any{"spec": map[string]any{"forProvider": arguments}}
	}
	w.fields(0, o.Root, false, given)
	return w.out
}

type writer struct {
	out        []byte
	namespaced bool
}

// pointer names another resource, a Secret, or a key of one.
type pointer struct{ name, key string }

// document is JSON of several lines, in printable ASCII.
type document string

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

// shown returns the fields that an example of s has.
func shown(s *model.Struct, given map[string]any) []*model.Field {
	var fields []*model.Field
	for i := range s.Fields {
		f := &s.Fields[i]
		if given[f.JSON] != nil {
			fields = append(fields, f)
			continue
		}
		if !f.InExample {
			continue
		}
		// An argument's reference follows it, and teaches more than a stand-in does.
		if i+1 < len(s.Fields) && s.Fields[i+1].Type.Known == model.Reference {
			f = &s.Fields[i+1]
		}
		if given[f.JSON] == nil {
			fields = append(fields, f)
		}
	}
	return fields
}

func (w *writer) fields(level int, s *model.Struct, inItem bool, given map[string]any) {
	for _, f := range shown(s, given) {
		w.key(level, inItem, f.JSON)
		w.value(level+1, f.Type, false, given[f.JSON])
		inItem = false
	}
}

// value goes on from a key's colon, or from an item's dash.
func (w *writer) value(level int, t model.Type, inItem bool, given any) {
	if text, ok := given.(document); ok {
		w.end(" |-")
		w.out = yamltext.Lines(w.out, level, string(text)+"\n")
		return
	}
	if scalar, ok := scalarOf(t, given); ok {
		w.end(" " + scalar)
		return
	}
	if !inItem {
		w.end("")
	}
	items, _ := given.([]any)
	entries, _ := given.(map[string]any)
	switch {
	case t.Collections == "" && t.Struct != nil:
		w.fields(level, t.Struct, inItem, entries)
	case t.Collections == "":
		target, _ := given.(pointer)
		w.pointer(level, t.Known, inItem, target)
	case t.Collections[0] == model.Array:
		if t.Collections = t.Collections[1:]; len(items) == 0 {
			items = []any{nil}
		}
		for _, item := range items {
			w.open(level, inItem)
			w.out, inItem = append(w.out, '-'), false
			w.value(level+1, t, true, item)
		}
	default:
		if t.Collections = t.Collections[1:]; len(entries) == 0 {
			entries = map[string]any{"key": nil}
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			w.key(level, inItem, key)
			w.value(level+1, t, false, entries[key])
			inItem = false
		}
	}
}

var scalars = map[*model.Known]string{
	model.String: placeholder, model.AnyValue: placeholder, model.Number: "1", model.Integer: "1", model.Bool: "true", model.FreeForm: "{}",
}

func scalarOf(t model.Type, given any) (string, bool) {
	entries, _ := given.(map[string]any)
	scalar, ok := scalars[t.Known]
	switch text, isText := given.(string); {
	case t.Collections != "":
		return "", false
	case t.Struct != nil:
		return "{}", len(shown(t.Struct, entries)) == 0
	case !ok || given == nil || t.Known == model.FreeForm:
		return scalar, ok
	case isText:
		return string(yamltext.Inline(nil, text)), true
	default:
		literal, err := json.Marshal(given)
		return string(literal), err == nil
	}
}

func (w *writer) pointer(level int, to *model.Known, inItem bool, target pointer) {
	w.open(level, inItem)
	w.out = yamltext.Entry(w.out, 0, "name", cmp.Or(target.name, placeholder))
	if to != model.Reference && !w.namespaced {
		w.out = yamltext.Line(w.out, level, "namespace: default")
	}
	if to == model.SecretKey {
		w.out = yamltext.Entry(w.out, level, "key", cmp.Or(target.key, "value"))
	}
}
