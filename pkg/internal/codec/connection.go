package codec

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// ConnectionDetails returns the entries of a resource's connection Secret: every
// secret in its state, under upjet's key names, and what the author added.
func ConnectionDetails(def *kinds.Definition, state cty.Value) map[string][]byte {
	details := map[string][]byte{}
	put := func(path []string, v cty.Value) {
		if values.Present(v) {
			details[publishedKey(def, path)] = entryBytes(v)
		}
	}
	walkSecrets(def.Fields, nil, state, func(path []string, f *kinds.Field, v cty.Value) {
		if f.Unpublished {
			return
		}
		switch f.SecretForm() {
		case kinds.SecretKeys:
			for i, item := range values.Items(v) {
				put(append(slices.Clip(path), strconv.Itoa(i)), item)
			}
		case kinds.WholeSecret:
			for key, entry := range values.Entries(v) {
				put(append(singular(path), key), entry)
			}
		case kinds.SecretKey:
			details[publishedKey(def, path)] = EncodeEntry(f.Schema, v)
		}
	})
	for key, path := range def.Behaviour.ConnectionDetails {
		if v := dotted(state, path); values.Present(v) {
			details[key] = entryBytes(v)
		}
	}
	return details
}

// singular cuts one trailing s from the name of a map, as upjet does.
func singular(path []string) []string {
	last := len(path) - 1
	return append(slices.Clone(path[:last]), strings.TrimSuffix(path[last], "s"))
}

func publishedKey(def *kinds.Definition, path []string) string {
	key := defaultKey(path)
	if renamed, ok := def.Behaviour.RenameConnectionKeys[key]; ok {
		return renamed
	}
	return key
}

func defaultKey(path []string) string {
	var key strings.Builder
	key.WriteString("attribute")
	for _, segment := range path {
		if strings.Contains(segment, ".") {
			segment = "..." + segment + "..."
		}
		key.WriteByte('.')
		// A map key can hold anything, and one bad key would block the whole Secret.
		for _, b := range []byte(segment) {
			if b == '-' || b == '.' || b == '_' || (b >= '0' && b <= '9') || (b >= 'a' && b <= 'z') || (b >= 'A' && b <= 'Z') {
				key.WriteByte(b)
			} else {
				fmt.Fprintf(&key, "_%02X", b)
			}
		}
	}
	if key.Len() <= validation.DNS1123SubdomainMaxLength {
		return key.String()
	}
	digest := fmt.Sprintf("-%.8x", sha256.Sum256([]byte(key.String())))
	return key.String()[:validation.DNS1123SubdomainMaxLength-len(digest)] + digest
}

// EncodeEntry is the inverse of DecodeEntry.
func EncodeEntry(f *schema.Field, v cty.Value) []byte {
	if f.Shape.Kind == schema.Dynamic {
		// Only JSON tells the string "1" from the number.
		return jsonBytes(v)
	}
	return entryBytes(v)
}

func entryBytes(v cty.Value) []byte {
	if v.Type().IsPrimitiveType() {
		return []byte(primitiveText(v))
	}
	return jsonBytes(v)
}

func jsonBytes(v cty.Value) []byte {
	data, _ := json.Marshal(Plain(v)) //nolint:errchkjson // Plain returns only what JSON can hold.
	return data
}

// dotted returns the value at a path such as users.0.name, or a null.
func dotted(v cty.Value, path string) cty.Value {
	for segment := range strings.SplitSeq(path, ".") {
		switch ty := v.Type(); {
		case v.IsNull() || ty.IsPrimitiveType():
			return cty.NullVal(cty.DynamicPseudoType)
		case ty.IsObjectType() || ty.IsMapType():
			v = values.Entries(v)[segment]
		default:
			items := values.Items(v)
			i, err := strconv.Atoi(segment)
			if err != nil || i < 0 || i >= len(items) {
				return cty.NullVal(cty.DynamicPseudoType)
			}
			v = items[i]
		}
	}
	return v
}

// Rebuild makes a state out of what the cluster shows of it. status is the decoded
// atProvider, or null if there is none; what it does not show comes from the
// connection Secret, or else from the configuration.
func Rebuild(def *kinds.Definition, status, config cty.Value, connection map[string][]byte) cty.Value {
	return rebuilder{def, connection}.object(def.Fields, nil, status, cty.UnknownAsNull(config))
}

type rebuilder struct {
	def        *kinds.Definition
	connection map[string][]byte
}

func (r rebuilder) object(fields kinds.Fields, path []string, status, config cty.Value) cty.Value {
	members := make(map[string]cty.Value, len(fields))
	for _, f := range fields {
		name := f.Schema.Name
		shown, written, fieldPath := values.Attr(status, name), values.Attr(config, name), append(slices.Clip(path), name)
		var v cty.Value
		switch {
		case f.Schema.WriteOnly:
		case f.Secret:
			v = r.secret(f, fieldPath, written)
		case status.IsNull() || f.Views&kinds.AtProvider == 0:
			v = r.value(f, f.Schema.Shape, fieldPath, written, written)
		default:
			v = r.value(f, f.Schema.Shape, fieldPath, shown, written)
		}
		if v.IsNull() {
			v = cty.NullVal(f.Schema.Type())
		}
		members[name] = v
	}
	return cty.ObjectVal(members)
}

func (r rebuilder) value(f *kinds.Field, shape *schema.Shape, path []string, shown, written cty.Value) cty.Value {
	if shown.IsNull() || !HoldsSecret(f.Fields) {
		return shown
	}
	switch shape.Kind {
	case schema.Object:
		return r.object(f.Fields, path, shown, written)
	case schema.Map, schema.List:
		return values.Transform(shown, func(key, member cty.Value) cty.Value {
			return r.value(f, shape.Elem, append(slices.Clip(path), primitiveText(key)), member, values.At(written, cty.IndexPath(key)))
		})
	default:
		// Nothing says which member of a set a published secret belongs to.
		if written.IsNull() {
			return shown
		}
		return written
	}
}

// secret prefers the published value, which is what was last applied. The keys
// of a published map cannot be read back exactly, so there the manifest comes first.
func (r rebuilder) secret(f *kinds.Field, path []string, written cty.Value) cty.Value {
	switch form := f.SecretForm(); {
	case form == kinds.SecretKey:
		if data, ok := r.connection[publishedKey(r.def, path)]; ok {
			if v, err := DecodeEntry(f.Schema, data); err == nil {
				return v
			}
		}
	case form == kinds.SecretKeys:
		var items []cty.Value
		for {
			data, ok := r.connection[publishedKey(r.def, append(slices.Clip(path), strconv.Itoa(len(items))))]
			if !ok {
				break
			}
			items = append(items, cty.StringVal(string(data)))
		}
		if len(items) > 0 {
			return values.Sequence(f.Schema.Type(), items)
		}
	case written.IsNull():
		entries := map[string]cty.Value{}
		for key, data := range r.connection {
			if name, ok := strings.CutPrefix(key, defaultKey(singular(path))+"."); ok {
				entries[strings.TrimSuffix(strings.TrimPrefix(name, "..."), "...")] = cty.StringVal(string(data))
			}
		}
		if len(entries) > 0 {
			return cty.MapVal(entries)
		}
	}
	return written
}
