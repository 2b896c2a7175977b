package example

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/pkg/schema"
)

// auto is the hint that asks for an argument, and leaves its value to the Composer.
const auto = "$auto"

// literal is a hint's text that would pass for an expression of the documentation's.
type literal string

// decodeHint returns nil for what is no JSON.
func decodeHint(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return markLiterals(value)
}

func markLiterals(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = markLiterals(item)
		}
	case map[string]any:
		for key, entry := range value {
			value[key] = markLiterals(entry)
		}
	case string:
		if docs.IsExpression(value) {
			return literal(value)
		}
	}
	return value
}

// fitLeaf is fit for an argument with no fields of its own. It takes objects for a string, as JSON.
func fitLeaf(shape *schema.Shape, value any) any {
	first := value
	if items, _ := value.([]any); len(items) > 0 {
		first = items[0]
	}
	if _, isObject := first.(map[string]any); !isObject || shape.Kind != schema.String || holdsExpression(value) {
		return fit(shape, nil, value)
	}
	text, err := json.MarshalIndent(value, "", "  ")
	switch {
	case err != nil:
		return nil
	case strings.ContainsFunc(string(text), func(r rune) bool { return r > '~' }):
		return string(text)
	default:
		return document(text)
	}
}

// within puts a value in the collections that shape has around it.
func within(shape *schema.Shape, value any) any {
	switch {
	case isSequence(shape):
		return []any{within(shape.Elem, value)}
	case shape.Kind == schema.Map:
		return map[string]any{"key": within(shape.Elem, value)}
	default:
		return value
	}
}
