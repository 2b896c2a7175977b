package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// walk visits each field that has a value in a manifest's object, before those inside it. visit may change or remove that field.
func walk(fields kinds.Fields, object map[string]any, visit func(f *kinds.Field, parent map[string]any)) {
	for _, f := range fields {
		if object[f.JSON] == nil {
			continue
		}
		if visit(f, object); !f.Secret {
			eachObject(writtenShape(f), object[f.JSON], func(inner map[string]any) { walk(f.Fields, inner, visit) })
		}
	}
}

// writtenShape is the shape of a field in a manifest.
func writtenShape(f *kinds.Field) *schema.Shape {
	if f.Single {
		return f.Schema.Shape.Elem
	}
	return f.Schema.Shape
}

func eachObject(shape *schema.Shape, value any, visit func(map[string]any)) {
	entries, isObject := value.(map[string]any)
	items, _ := value.([]any)
	if shape.Kind == schema.Object && isObject {
		visit(entries)
	} else if shape.Kind.IsCollection() {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			items = append(items, entries[key])
		}
		for _, item := range items {
			eachObject(shape.Elem, item, visit)
		}
	}
}

// leaves returns the text of each string and number in parsed JSON, unless that is empty.
func leaves(value any) (found []string) {
	switch value := value.(type) {
	case nil, bool:
	case map[string]any:
		for _, member := range value {
			found = append(found, leaves(member)...)
		}
	case []any:
		for _, item := range value {
			found = append(found, leaves(item)...)
		}
	default:
		if text := fmt.Sprint(value); text != "" {
			return []string{text}
		}
	}
	return found
}
