// Package codec translates between the JSON of a Kubernetes object and
// Terraform values, by the names and forms in the table of kinds.
//
// Absent, empty and zero stay distinct: whatever a manifest leaves out is null,
// blocks too. Decoding checks the whole schema, because the API server does not
// check a subtree that was collapsed to fit a CRD's size. No error here quotes
// a value.
package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Decoder reads one view of an object.
type Decoder struct {
	View kinds.View
	// Secret returns the entries of a Secret. namespace is empty where the
	// manifest gives none.
	Secret func(namespace, name string) (map[string][]byte, error)
	// Resolve returns the JSON values that a reference or selector stands for.
	Resolve func(Reference) ([]any, error)

	// Lenient accepts what upjet's objects have: fields that mean nothing to
	// Terraform, and a blank reference in the place of a Secret that is not given.
	Lenient bool

	// Unavailable says, after Decode, why each unknown value is unknown.
	Unavailable []error

	// loose accepts what Terraform's own JSON syntax does: a primitive of another
	// type, and one object for a list of them.
	loose bool
}

// Parse reads a JSON document with its numbers exact.
func Parse(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var parsed any
	// The parser's own errors quote the input, which may be secret.
	if decoder.Decode(&parsed) != nil {
		return nil, mask.Errorf("not valid JSON")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, mask.Errorf("not valid JSON: something follows the first value")
	}
	return parsed, nil
}

// Decode returns the value of a JSON object, which is at path in the manifest.
// A Secret or a reference that cannot be read gives an unknown value.
func (d *Decoder) Decode(shape *schema.Shape, fields kinds.Fields, path string, raw map[string]any) (cty.Value, error) {
	members := make(map[string]cty.Value, len(fields))
	var errs []error
	for _, f := range fields {
		member := cty.NullVal(f.Schema.Type())
		if f.Views&d.View != 0 {
			var err error
			if member, err = d.field(f, path, raw); err != nil {
				errs = append(errs, err)
			}
		}
		members[f.Schema.Name] = member
	}
	if !d.Lenient {
		errs = append(errs, d.unknownKeys(fields, path, raw)...)
	}
	if len(errs) > 0 {
		return cty.NullVal(shape.Type()), errors.Join(errs...)
	}
	return cty.ObjectVal(members), nil
}

func (d *Decoder) unknownKeys(fields kinds.Fields, path string, raw map[string]any) (errs []error) {
	rest := maps.Clone(raw)
	for _, f := range fields {
		if f.Views&d.View == 0 {
			continue
		}
		delete(rest, f.JSON)
		if d.View != kinds.AtProvider {
			for _, r := range f.References {
				delete(rest, r.Ref)
				delete(rest, r.Selector)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		errs = append(errs, mask.Errorf("%s: there is no such field", joinPath(path, key)))
	}
	return errs
}

func (d *Decoder) field(f *kinds.Field, parentPath string, parent map[string]any) (cty.Value, error) {
	raw, ty := parent[f.JSON], f.Schema.Type()
	if len(f.References) > 0 && d.View != kinds.AtProvider {
		if v, referred, err := d.referred(f, parentPath, parent); referred || err != nil {
			return v, err
		}
	}
	if ref, _ := raw.(map[string]any); raw == nil || (d.Lenient && f.Secret && ref["name"] == "") {
		return cty.NullVal(ty), nil
	}
	path := joinPath(parentPath, f.JSON)
	switch {
	case f.Secret:
		return d.secret(f, path, raw)
	case f.Single:
		item, err := d.value(f.Schema.Shape.Elem, f.Fields, f.Schema.Shape.Elem.Type(), path, raw)
		return values.Sequence(ty, []cty.Value{item}), err
	default:
		return d.value(f.Schema.Shape, f.Fields, ty, path, raw)
	}
}

// value decodes raw as shape. ty is the type on the wire.
func (d *Decoder) value(shape *schema.Shape, fields kinds.Fields, ty cty.Type, path string, raw any) (cty.Value, error) {
	if raw == nil {
		return cty.NullVal(ty), nil
	} else if _, isUnknown := raw.(Unknown); isUnknown {
		return cty.UnknownVal(ty), nil
	}
	object, isObject := raw.(map[string]any)
	array, isArray := raw.([]any)
	isSequence := shape.Kind == schema.List || shape.Kind == schema.Set
	switch {
	case shape.Kind == schema.Dynamic:
		return impliedValue(raw), nil
	case shape.Kind == schema.Tuple && isArray:
		return d.tuple(shape.TupleType, path, array)
	case shape.Kind == schema.Object && isObject:
		return d.Decode(shape, fields, path, object)
	case shape.Kind == schema.Map && isObject:
		return d.entries(shape, fields, ty, path, object)
	case isSequence && isArray:
		return d.items(shape, fields, ty, path, array)
	case isSequence && isObject && d.loose:
		return d.items(shape, fields, ty, path, []any{raw})
	case shape.Kind.IsPrimitive() && !isObject && !isArray:
		v := impliedValue(raw)
		if v.Type() == ty {
			return v, nil
		}
		if converted, err := convert.Convert(v, ty); err == nil && d.loose && inRange(converted) {
			return converted, nil
		}
	}
	return cty.NullVal(ty), mask.Errorf("%s: must be %s", path, expected[shape.Kind])
}

var expected = map[schema.Kind]string{
	schema.String: "a string", schema.Number: "a number", schema.Bool: "true or false", schema.Tuple: "an array",
	schema.Object: "an object", schema.List: "an array", schema.Set: "an array", schema.Map: "an object",
}

func (d *Decoder) items(shape *schema.Shape, fields kinds.Fields, ty cty.Type, path string, raw []any) (cty.Value, error) {
	items := make([]cty.Value, len(raw))
	errs := make([]error, len(raw))
	for i, item := range raw {
		items[i], errs[i] = d.value(shape.Elem, fields, shape.Elem.Type(), keyPath(path, strconv.Itoa(i)), item)
	}
	return checkUniform(values.Sequence(ty, items), ty, path, errors.Join(errs...))
}

func (d *Decoder) entries(shape *schema.Shape, fields kinds.Fields, ty cty.Type, path string, raw map[string]any) (cty.Value, error) {
	entries := make(map[string]cty.Value, len(raw))
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		entry, err := d.value(shape.Elem, fields, shape.Elem.Type(), keyPath(path, key), raw[key])
		entries[key], errs = entry, append(errs, err)
	}
	return checkUniform(values.Mapping(ty, entries), ty, path, errors.Join(errs...))
}

func checkUniform(v cty.Value, ty cty.Type, path string, err error) (cty.Value, error) {
	if err == nil && ty.IsCollectionType() && !v.Type().IsCollectionType() {
		err = mask.Errorf("%s: all members must have the same type", path)
	}
	if err != nil {
		return cty.NullVal(ty), err
	}
	return v, nil
}

// tuple decodes a tuple, inside which objects have Terraform's own names.
func (d *Decoder) tuple(ty cty.Type, path string, raw []any) (cty.Value, error) {
	types := ty.TupleElementTypes()
	if len(raw) != len(types) {
		return cty.NullVal(ty), mask.Errorf("%s: must have exactly %d items", path, len(types))
	}
	items := make([]cty.Value, len(raw))
	for i, itemType := range types {
		shape := schema.ShapeOf(itemType, true)
		var err error
		if items[i], err = d.value(shape, kinds.Verbatim(shape), itemType, keyPath(path, strconv.Itoa(i)), raw[i]); err != nil {
			return cty.NullVal(ty), err
		}
	}
	return cty.TupleVal(items), nil
}

// impliedValue gives parsed JSON the types that Terraform's jsondecode would.
func impliedValue(raw any) cty.Value {
	switch raw := raw.(type) {
	case string:
		return cty.StringVal(raw)
	case bool:
		return cty.BoolVal(raw)
	case json.Number:
		if n, err := cty.ParseNumberVal(raw.String()); err == nil && inRange(n) {
			return n
		}
		return cty.StringVal(raw.String())
	case []any:
		items := make([]cty.Value, len(raw))
		for i, item := range raw {
			items[i] = impliedValue(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		members := make(map[string]cty.Value, len(raw))
		for key, member := range raw {
			members[key] = impliedValue(member)
		}
		return cty.ObjectVal(members)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// inRange is false for a number far beyond float64, whose digits could take minutes to write out.
func inRange(v cty.Value) bool {
	const maxExponent = 2048
	if v.Type() != cty.Number {
		return true
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return !v.AsBigFloat().IsInf() && -maxExponent <= exponent && exponent <= maxExponent
}

func joinPath(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func keyPath(path, key string) string { return path + "[" + key + "]" }
