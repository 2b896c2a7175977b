package config

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// ExampleHints guide the making of examples. Arguments have their Terraform names, and
// in a pattern * stands for any text. An object in the place of a string is written as JSON.
type ExampleHints struct {
	// Arguments gives, by resource type or pattern, top-level arguments that an example has. At any depth, the
	// text $auto asks for an argument's reference, Secret or stand-in. Null takes away an optional argument.
	Arguments map[string]map[string]json.RawMessage `json:"arguments,omitempty"`
	// Values gives, by an argument's name or a pattern, its stand-in in every kind and at any depth.
	Values map[string]json.RawMessage `json:"values,omitempty"`
}

// ArgumentsFor merges the Arguments that match a type. The most specific pattern wins.
func (h ExampleHints) ArgumentsFor(resourceType string) map[string]json.RawMessage {
	merged := map[string]json.RawMessage{}
	for _, arguments := range slices.Backward(hintsMatching(h.Arguments, resourceType)) {
		maps.Copy(merged, arguments)
	}
	return merged
}

// ValuesFor returns the Values that match an argument's name, the most specific first.
func (h ExampleHints) ValuesFor(name string) []json.RawMessage { return hintsMatching(h.Values, name) }

func hintsMatching[V any](hints map[string]V, name string) (sorted []V) {
	matching := map[string]V{}
	for pattern, hint := range hints {
		if glob.Match(pattern, name) {
			matching[pattern] = hint
		}
	}
	for _, pattern := range bySpecificity(matching) {
		sorted = append(sorted, matching[pattern])
	}
	return sorted
}

// check is for an author's hints only, because a preset meets schemas that it does not fit.
func (h ExampleHints) check(r *resolver) {
	at := place{"exampleHints"}
	types := slices.Collect(maps.Keys(r.schema.Resources))
	for pattern, arguments := range h.Arguments {
		var objects []*schema.Shape
		for _, name := range matchingNames(pattern, types) {
			objects = append(objects, r.schema.Resources[name].Body)
		}
		if objects == nil {
			r.fail(at.in("arguments", pattern), missing("resource", pattern, slices.Values(types)))
			continue
		}
		for name, text := range arguments {
			var value any
			r.fail(at.in("arguments", pattern, name), json.Unmarshal(text, &value))
			r.checkExampleValue(at.in("arguments", pattern), objects, map[string]any{name: value})
		}
	}
	for pattern := range h.Values {
		hasIt := func(resource *schema.Resource) bool { return hasArgumentLike(resource.Body, pattern) }
		if !slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Values(r.schema.Resources)), maps.Values(r.schema.DataSources)), hasIt) {
			r.fail(at.in("values", pattern), errors.New("matches no argument"))
		}
	}
}

// checkExampleValue wants each name in a value to be an argument of at least one of the objects.
func (r *resolver) checkExampleValue(at place, objects []*schema.Shape, value any) {
	items, _ := value.([]any)
	for _, item := range items {
		r.checkExampleValue(at, objects, item)
	}
	entries, _ := value.(map[string]any)
	for name, entry := range entries {
		var known []string
		var inner []*schema.Shape
		for _, object := range objects {
			for _, f := range object.Fields {
				if f.Settable() {
					known = append(known, f.Name)
				}
				if f.Name == name && f.Shape.Kind != schema.Map && f.Shape.Innermost().Kind == schema.Object {
					inner = append(inner, f.Shape.Innermost())
				}
			}
		}
		if !slices.Contains(known, name) {
			r.fail(at.in(name), missing("argument", name, slices.Values(known)))
		} else if inner != nil {
			r.checkExampleValue(at.in(name), inner, entry)
		}
	}
}

func hasArgumentLike(object *schema.Shape, pattern string) bool {
	return slices.ContainsFunc(object.Fields, func(f *schema.Field) bool {
		return f.Settable() && (glob.Match(pattern, f.Name) || hasArgumentLike(f.Shape.Innermost(), pattern))
	})
}
