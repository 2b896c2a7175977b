package codec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// secretRef is any of Crossplane's ways to point at a Secret.
type secretRef struct{ namespace, name, key string }

func parseSecretRef(path string, raw any, needsKey bool) (secretRef, error) {
	object, _ := raw.(map[string]any)
	var ref secretRef
	ref.namespace, _ = object["namespace"].(string)
	ref.name, _ = object["name"].(string)
	ref.key, _ = object["key"].(string)
	switch {
	case ref.name == "":
		return ref, mask.Errorf("%s: must be an object with the name of a Secret", path)
	case needsKey && ref.key == "":
		return ref, mask.Errorf("%s: must have a key", path)
	default:
		return ref, nil
	}
}

func (d *Decoder) secret(f *kinds.Field, path string, raw any) (cty.Value, error) {
	ty, form := f.Schema.Type(), f.SecretForm()
	rawRefs := []any{raw}
	if form == kinds.SecretKeys {
		var isArray bool
		if rawRefs, isArray = raw.([]any); !isArray {
			return cty.NullVal(ty), mask.Errorf("%s: must be an array", path)
		}
	}
	parts := make([]cty.Value, len(rawRefs))
	for i, rawRef := range rawRefs {
		ref, err := parseSecretRef(path, rawRef, form != kinds.WholeSecret)
		if err != nil {
			return cty.NullVal(ty), err
		}
		if parts[i], err = d.readSecret(f, ref); errors.Is(err, ErrUnknown) {
			return cty.UnknownVal(ty), nil
		} else if err != nil {
			return d.unavailable(ty, mask.Errorf("%s: %w", path, err)), nil
		}
	}
	if form == kinds.SecretKeys {
		return values.Sequence(ty, parts), nil
	}
	return parts[0], nil
}

func (d *Decoder) unavailable(ty cty.Type, reason error) cty.Value {
	d.Unavailable = append(d.Unavailable, reason)
	return cty.UnknownVal(ty)
}

func (d *Decoder) readSecret(f *kinds.Field, ref secretRef) (cty.Value, error) {
	data, err := d.Secret(ref.namespace, ref.name)
	if err != nil {
		return cty.NilVal, err
	}
	field := f.Schema
	if f.SecretForm() != kinds.SecretKey {
		field = &schema.Field{Shape: f.Schema.Shape.Elem}
	}
	if f.SecretForm() != kinds.WholeSecret {
		return secretEntry(field, ref.name, ref.key, data)
	}
	entries := make(map[string]cty.Value, len(data))
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if entries[key], err = secretEntry(field, ref.name, key, data); err != nil {
			return cty.NilVal, err
		}
	}
	return values.Mapping(f.Schema.Type(), entries), nil
}

func secretEntry(f *schema.Field, name, key string, data map[string][]byte) (cty.Value, error) {
	entry, ok := data[key]
	if !ok {
		return cty.NilVal, mask.Errorf("the Secret %q has no key %q", name, key)
	}
	v, err := DecodeEntry(f, entry)
	if err != nil {
		return cty.NilVal, mask.Errorf("key %q of the Secret %q: %w", key, name, err)
	}
	return v, nil
}

// DecodeEntry reads one entry of a Secret. A string is the bytes themselves; any
// other value is JSON with Terraform's field names.
func DecodeEntry(f *schema.Field, data []byte) (cty.Value, error) {
	if f.Shape.Kind == schema.String {
		if !utf8.Valid(data) {
			return cty.NilVal, mask.Errorf("not UTF-8 text, which Terraform's strings must be")
		}
		return cty.StringVal(string(data)), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return cty.NilVal, mask.Errorf("decoding text: %w", err)
	}
	raw, err := Parse(text)
	if err != nil {
		return cty.NilVal, err
	}
	if raw == nil {
		return cty.NilVal, mask.Errorf("holds null, not a value")
	}
	return DecodeVerbatim(f, "value", raw)
}

// DecodeVerbatim reads parsed JSON that has Terraform's own names and forms.
func DecodeVerbatim(f *schema.Field, root string, raw any) (cty.Value, error) {
	d := Decoder{View: kinds.AtProvider, loose: true}
	return d.value(f.Shape, kinds.Verbatim(f.Shape), f.Type(), root, raw)
}

// HoldsSecret reports whether any of the fields, at any depth, is a secret.
func HoldsSecret(fields kinds.Fields) bool {
	return slices.ContainsFunc(fields, func(f *kinds.Field) bool { return f.Secret || HoldsSecret(f.Fields) })
}

// SecretsIn returns the text of every secret in an object.
func SecretsIn(fields kinds.Fields, object cty.Value) mask.Secrets {
	var found mask.Secrets
	walkSecrets(fields, nil, object, func(_ []string, _ *kinds.Field, v cty.Value) {
		found = append(found, Leaves(v)...)
	})
	return found
}

// Leaves returns the text of every string and number in v.
func Leaves(v cty.Value) mask.Secrets {
	switch {
	case !values.Present(v) || v.Type() == cty.Bool:
		return nil
	case v.Type().IsPrimitiveType():
		return mask.Secrets{primitiveText(v)}
	}
	var found mask.Secrets
	for _, member := range v.Elements() {
		found = append(found, Leaves(member)...)
	}
	return found
}

// walkSecrets visits each secret that has a value, with its Terraform path. The
// members of a set are numbered in cty's order.
func walkSecrets(fields kinds.Fields, path []string, object cty.Value, visit func([]string, *kinds.Field, cty.Value)) {
	for _, f := range fields {
		if !f.Secret && !HoldsSecret(f.Fields) {
			continue
		}
		v, fieldPath := values.Attr(object, f.Schema.Name), append(slices.Clip(path), f.Schema.Name)
		if !f.Secret {
			walkObjects(f.Schema.Shape, fieldPath, v, func(path []string, object cty.Value) {
				walkSecrets(f.Fields, path, object, visit)
			})
		} else if values.Present(v) {
			visit(fieldPath, f, v)
		}
	}
}

// walkObjects visits the objects that are inside v's collections.
func walkObjects(shape *schema.Shape, path []string, v cty.Value, visit func([]string, cty.Value)) {
	switch shape.Kind {
	case schema.Object:
		visit(path, v)
	case schema.Map:
		for key, entry := range values.Entries(v) {
			walkObjects(shape.Elem, append(slices.Clip(path), key), entry, visit)
		}
	default:
		for i, item := range values.Items(v) {
			walkObjects(shape.Elem, append(slices.Clip(path), fmt.Sprint(i)), item, visit)
		}
	}
}
