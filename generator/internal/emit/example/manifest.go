package example

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// unfilled is the value of a field that is to be there, with nothing of the sample's in it.
type unfilled struct{}

// toManifest turns a Terraform example's arguments into a manifest's. What does not fit the schema is left out.
func toManifest(fields kinds.Fields, arguments map[string]any) map[string]any {
	manifest := map[string]any{}
	for _, f := range fields {
		given := arguments[f.Schema.Name]
		switch {
		case given == nil || f.Views&kinds.ForProvider == 0:
		case f.Secret:
			manifest[f.JSON] = unfilled{}
		case len(f.References) > 0 && holdsExpression(given):
			manifest[f.References[0].Ref] = unfilled{}
		default:
			value := fit(f.Schema.Shape, f.Fields, given)
			if items, _ := value.([]any); f.Single && len(items) > 0 {
				manifest[f.JSON] = items[0]
			} else if value != nil && !f.Single {
				manifest[f.JSON] = value
			}
		}
	}
	return manifest
}

func holdsExpression(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holdsExpression)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), holdsExpression)
	default:
		return docs.IsExpression(value)
	}
}

// fit returns nil for a value that cannot have the shape.
func fit(shape *schema.Shape, fields kinds.Fields, value any) any {
	items, isList := value.([]any)
	entries, isObject := value.(map[string]any)
	switch {
	case shape.Kind == schema.List || shape.Kind == schema.Set:
		if isObject {
			items = []any{value}
		}
		return fitItems(shape, fields, items)
	case isList && len(items) == 1 && (shape.Kind == schema.Object || shape.Kind == schema.Map):
		// A block is always written as a list.
		return fit(shape, fields, items[0])
	case shape.Kind == schema.Object && isObject:
		return toManifest(fields, entries)
	case shape.Kind == schema.Map && isObject:
		return fitEntries(shape, fields, entries)
	case holdsExpression(value):
		return nil
	case shape.Kind == schema.Dynamic:
		return value
	default:
		return fitScalar(shape.Kind, value)
	}
}

func fitItems(shape *schema.Shape, fields kinds.Fields, items []any) any {
	var fitted []any
	for _, item := range items {
		fitted = appendItem(fitted, shape, fit(shape.Elem, fields, item))
	}
	if len(fitted) == 0 {
		return nil
	}
	return fitted
}

// appendItem leaves out nil, and what a set has already.
func appendItem(items []any, shape *schema.Shape, item any) []any {
	if item == nil || (shape.Kind == schema.Set && slices.ContainsFunc(items, func(earlier any) bool { return reflect.DeepEqual(earlier, item) })) {
		return items
	}
	return append(items, item)
}

func fitEntries(shape *schema.Shape, fields kinds.Fields, entries map[string]any) any {
	fitted := map[string]any{}
	for key, entry := range entries {
		if entry = fit(shape.Elem, fields, entry); entry != nil && !docs.IsExpression(key) {
			fitted[key] = entry
		}
	}
	if len(fitted) == 0 {
		return nil
	}
	return fitted
}

// fitScalar converts as Terraform does.
func fitScalar(kind schema.Kind, value any) any {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case literal:
		text = string(value)
	case json.Number:
		text = value.String()
	case bool:
		text = strconv.FormatBool(value)
	default:
		return nil
	}
	switch _, err := strconv.ParseFloat(text, 64); {
	case kind == schema.String:
		return text
	case kind == schema.Bool && (text == "true" || text == "false"):
		return text == "true"
	case kind == schema.Number && err == nil && json.Valid([]byte(text)):
		return json.Number(text)
	default:
		return nil
	}
}
