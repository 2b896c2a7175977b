package example

import (
	"maps"
	"slices"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Composer makes the examples of edition 2.
type Composer struct {
	Provider *model.Provider
	// Hints are the author's, and win over the documentation. Preset gives way to both.
	Hints, Preset config.ExampleHints
}

// Example is the example of one kind, for both scopes.
type Example struct {
	name      string
	arguments map[string]any
	// secrets has the entries of each Secret that the arguments point at, by its name.
	secrets map[string]map[string]string
}

// Write appends the manifest of o to dst, and after it each Secret that it needs.
func (e *Example) Write(dst []byte, o *model.Object) []byte {
	return e.writeSecrets(manifest(dst, o, e.name, e.arguments))
}

type composition struct {
	Composer
	Example
	kind *model.Kind
	// ranges counts the address ranges that were handed out.
	ranges int
}

// Compose makes a kind's example. sample is the one in the provider's documentation, or nil.
func (c Composer) Compose(api *model.API, sample docs.Example) *Example {
	e := &composition{Composer: c, kind: api.Kind, Example: Example{name: nameOf(api.Kind), secrets: map[string]map[string]string{}}}
	if parameters := member(api.Objects[0].Spec, "forProvider").Type.Struct; parameters != nil {
		e.arguments = e.object(parameters, api.Definition.Fields, e.given(parameters, api.Definition.Fields, sample), 0)
	}
	return &e.Example
}

// member returns the zero Field if s has none of that name.
func member(s *model.Struct, name string) model.Field {
	for i := range s.Fields {
		if s.Fields[i].JSON == name {
			return s.Fields[i]
		}
	}
	return model.Field{}
}

// given merges what is known of the top-level arguments, under their Terraform names.
func (e *composition) given(s *model.Struct, fields kinds.Fields, sample docs.Example) map[string]any {
	given := map[string]any{}
	maps.Copy(given, sample)
	if e.kind.Rule.DataSource {
		return given
	}
	if name := ownRange(e.kind); name != "" && len(sample) == 0 {
		given[name] = auto
	}
	for name, text := range e.Preset.ArgumentsFor(e.kind.Rule.Type) {
		switch f := fields.Named(name); {
		case f == nil:
		case len(sample) > 0 && !isGap(s, f, sample[name]):
			// The preset's optional arguments could conflict with the sample's.
		case len(e.Hints.ValuesFor(name)) > 0:
			given[name] = auto
		default:
			given[name] = decodeHint(text)
		}
	}
	for name, text := range e.Hints.ArgumentsFor(e.kind.Rule.Type) {
		given[name] = decodeHint(text)
	}
	return given
}

// isGap reports whether a sample leaves an argument in need of a stand-in.
func isGap(s *model.Struct, f *kinds.Field, sampled any) bool {
	return (sampled == nil && member(s, f.JSON).InExample) || (docs.IsExpression(sampled) && len(f.References) == 0)
}

// object turns the given arguments into a manifest's, and adds the required ones.
func (e *composition) object(s *model.Struct, fields kinds.Fields, given map[string]any, depth int) map[string]any {
	out := map[string]any{}
	for _, f := range fields {
		if f.Views&kinds.ForProvider == 0 {
			continue
		}
		a := argument{Field: f, given: given[f.Schema.Name], depth: depth}
		if field := member(s, f.JSON); field.InExample || a.given != nil {
			a.inner, a.required = field.Type.Struct, field.InExample
			if name, value := e.entry(a); value != nil {
				out[name] = value
			}
		}
	}
	return out
}

// argument is a field that an example may have.
type argument struct {
	*kinds.Field
	// inner is nil unless the field holds objects that have a schema in the CRD.
	inner    *model.Struct
	given    any
	required bool
	// depth is 0 at the top level.
	depth int
}

// entry returns a nil value to leave the argument to the writer, which omits an optional one.
func (e *composition) entry(a argument) (name string, value any) {
	shape := a.Schema.Shape
	if a.Single {
		shape = shape.Elem
	}
	switch {
	case a.Secret:
		return a.JSON, e.secret(a)
	case a.inner != nil:
		return a.JSON, e.blocks(a, shape, a.given)
	}
	target := e.target(a.Field)
	if a.given != auto && (target == nil || !holdsExpression(a.given)) {
		if value := fitLeaf(shape, a.given); value != nil {
			return a.JSON, value
		}
	}
	switch {
	case target != nil && isSequence(shape):
		return a.References[0].Ref, []any{pointer{name: nameOf(target)}}
	case target != nil:
		return a.References[0].Ref, pointer{name: nameOf(target)}
	case !a.required && a.given != auto:
		return "", nil
	}
	if value = e.standIn(a, shape); value == nil && a.required && len(a.References) > 0 {
		// The writer would refer to an example that is not there.
		value = fitLeaf(shape, within(shape, placeholder))
	}
	return a.JSON, value
}

func isSequence(s *schema.Shape) bool { return s.Kind == schema.List || s.Kind == schema.Set }

// target returns nil also for the kind itself, whose example would wait for itself.
func (e *composition) target(f *kinds.Field) *model.Kind {
	if len(f.References) == 0 {
		return nil
	}
	for _, g := range e.Provider.Groups {
		if g.Name != f.References[0].Group {
			continue
		}
		for _, k := range g.Kinds {
			if k.Name == f.References[0].Kind && k != e.kind {
				return k
			}
		}
	}
	return nil
}

// blocks makes the objects of an argument, inside the collections of shape.
func (e *composition) blocks(a argument, shape *schema.Shape, given any) any {
	items, isList := given.([]any)
	if isList && len(items) > 0 && !isSequence(shape) {
		// Terraform's examples write every block as a list.
		given = items[0]
	}
	entries, isObject := given.(map[string]any)
	switch {
	case !isObject && len(items) == 0 && !a.required && given != auto:
		return nil
	case shape.Kind == schema.Object:
		return e.object(a.inner, a.Fields, named(a, entries), a.depth+1)
	case shape.Kind == schema.Map:
		if len(entries) == 0 {
			entries = map[string]any{"key": auto}
		}
		made := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if block := e.blocks(a, shape.Elem, entries[key]); block != nil && !docs.IsExpression(key) {
				made[key] = block
			}
		}
		return made
	case len(items) == 0:
		items = []any{given}
	}
	var made []any
	for _, item := range items {
		made = appendItem(made, shape, e.blocks(a, shape.Elem, item))
	}
	return made
}

// named asks for the name in a block that would be empty, since that is most often what it is for.
func named(a argument, given map[string]any) map[string]any {
	if len(given) > 0 || slices.ContainsFunc(a.inner.Fields, func(f model.Field) bool { return f.InExample }) {
		return given
	}
	return map[string]any{"name": auto}
}
