package codec

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Change is one difference between two values of a resource.
type Change struct {
	// Path never leads into a set or a secret.
	Path cty.Path
	// Field is the last field on the path.
	Field    *kinds.Field
	Old, New cty.Value

	shape *schema.Shape
}

// Changes lists the differences between two objects. A null old object stands
// for one whose fields are all null.
func Changes(fields kinds.Fields, before, after cty.Value) []Change {
	var d differ
	d.object(fields, nil, before, after)
	return d.changes
}

type differ struct{ changes []Change }

func (d *differ) object(fields kinds.Fields, path cty.Path, before, after cty.Value) {
	for _, f := range fields {
		name := f.Schema.Name
		d.value(f, f.Schema.Shape, path.GetAttr(name), values.Attr(before, name), values.Attr(after, name))
	}
}

func (d *differ) value(f *kinds.Field, shape *schema.Shape, path cty.Path, before, after cty.Value) {
	if (before.IsNull() && after.IsNull()) || (!before.IsNull() && !after.IsNull() && before.RawEquals(after)) {
		return
	}
	open := !f.Secret && values.Present(before) && values.Present(after)
	switch {
	case open && shape.Kind == schema.Object:
		d.object(f.Fields, path, before, after)
	case open && shape.Kind == schema.Map:
		old, fresh := values.Entries(before), values.Entries(after)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			d.value(f, shape.Elem, path.IndexString(key), old[key], fresh[key])
		}
	case open && shape.Kind == schema.List && shape.Innermost().Kind == schema.Object && before.LengthInt() == after.LengthInt():
		fresh := values.Items(after)
		for i, old := range values.Items(before) {
			d.value(f, shape.Elem, path.IndexInt(i), old, fresh[i])
		}
	default:
		d.changes = append(d.changes, Change{Path: path, Field: f, Old: before, New: after, shape: shape})
	}
}

// Describe returns the old and the new value as JSON, with placeholders for
// secret and unknown values.
func (c Change) Describe() (before, after string) { return c.describe(c.Old), c.describe(c.New) }

// Encoded is Describe as parsed JSON.
func (c Change) Encoded() (before, after any) { return c.encoded(c.Old), c.encoded(c.New) }

func (c Change) encoded(v cty.Value) any {
	switch e := (Encoder{View: kinds.ForProvider | kinds.AtProvider, KeepUnknown: true, describe: true}); {
	case v.IsNull():
		return nil
	case !v.IsKnown():
		return Unknown{}
	case c.Field.Secret:
		return mask.Placeholder
	case c.shape == c.Field.Schema.Shape:
		return e.field(c.Field, v)
	default:
		return e.value(c.shape, c.Field.Fields, v)
	}
}

func (c Change) describe(v cty.Value) string {
	if c.Field.Secret && values.Present(v) {
		return mask.Placeholder
	}
	return Text(c.encoded(v))
}

// Text writes parsed JSON on one line, for people.
func Text(encoded any) string {
	if _, isUnknown := encoded.(Unknown); isUnknown {
		return UnknownText
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(encoded); err != nil {
		return "(" + err.Error() + ")"
	}
	return strings.TrimSpace(text.String())
}

// FieldPath writes a Terraform path as a path in the manifest. It ends at a secret.
// ok is false if the path does not start at a field.
func FieldPath(fields kinds.Fields, path cty.Path) (text string, ok bool) {
	var f *kinds.Field
	var shape *schema.Shape
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			if f = fields.Named(step.Name); f == nil {
				return text, text != ""
			}
			text, fields, shape = joinPath(text, f.JSON), f.Fields, f.Schema.Shape
			if f.Secret {
				return text, true
			}
		case cty.IndexStep:
			if shape == nil || shape.Elem == nil {
				return text, text != ""
			}
			writtenAsItem := f.Single && shape == f.Schema.Shape
			if shape.Kind != schema.Set && !writtenAsItem && values.Present(step.Key) && step.Key.Type().IsPrimitiveType() {
				text = keyPath(text, primitiveText(step.Key))
			}
			shape = shape.Elem
		}
	}
	return text, text != ""
}
