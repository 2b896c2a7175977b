package codec

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// maxPut keeps a resource from outgrowing what the API server stores.
const maxPut = 64 << 10

// Encoder writes one view of an object. It leaves out secrets and nulls.
type Encoder struct {
	View kinds.View
	// Secrets are left out where the provider repeats them in a field that it does
	// not mark, such as a URL with a password in it.
	Secrets mask.Secrets
	// KeepUnknown writes an unknown value as Unknown.
	KeepUnknown bool
	// Refer, if set, returns what to write in the place of a secret.
	Refer func(*kinds.Field, cty.Value) any

	// describe writes placeholders for secrets.
	describe bool
}

// Encode returns an object as JSON.
func (e Encoder) Encode(fields kinds.Fields, object cty.Value) map[string]any {
	out := map[string]any{}
	for _, f := range fields {
		if f.Views&e.View == 0 && (!e.describe || !f.Secret) {
			continue
		}
		if encoded := e.field(f, values.Attr(object, f.Schema.Name)); encoded != nil {
			out[f.JSON] = encoded
		}
	}
	return out
}

func (e Encoder) field(f *kinds.Field, v cty.Value) any {
	switch {
	case f.Secret && e.Refer != nil && !v.IsNull():
		return e.Refer(f, v)
	case v.IsNull() || (f.Secret && !e.describe):
		return nil
	case f.Secret:
		return mask.Placeholder
	case f.Single && v.IsKnown():
		if v.LengthInt() == 0 {
			return nil
		}
		return e.value(f.Schema.Shape.Elem, f.Fields, v.AsValueSlice()[0])
	default:
		return e.value(f.Schema.Shape, f.Fields, v)
	}
}

// value leaves null members out of collections too, because a CRD has no place for them.
func (e Encoder) value(shape *schema.Shape, fields kinds.Fields, v cty.Value) any {
	if !values.Present(v) {
		return e.plain(v)
	}
	switch shape.Kind {
	case schema.Object:
		return e.Encode(fields, v)
	case schema.Map:
		out := map[string]any{}
		for key, entry := range values.Entries(v) {
			if encoded := e.value(shape.Elem, fields, entry); encoded != nil {
				out[key] = encoded
			}
		}
		return out
	case schema.List, schema.Set:
		out, seen := []any{}, map[any]bool{}
		for _, item := range values.Items(v) {
			encoded := e.value(shape.Elem, fields, item)
			// Numbers can differ beyond float64, and the API server refuses a set with twins.
			if shape.Kind == schema.Set && shape.Elem.Kind == schema.Number {
				if seen[encoded] {
					continue
				}
				seen[encoded] = true
			}
			if encoded != nil {
				out = append(out, encoded)
			}
		}
		return out
	default:
		return e.plain(v)
	}
}

// Plain returns any value as JSON with Terraform's names, secrets included.
func Plain(v cty.Value) any { return Encoder{}.plain(v) }

func (e Encoder) plain(v cty.Value) any {
	switch ty := v.Type(); {
	case !v.IsKnown() && e.KeepUnknown:
		return Unknown{}
	case !values.Present(v):
		return nil
	case ty == cty.String && e.Secrets.Within(v.AsString()):
		return nil
	case ty == cty.String:
		return v.AsString()
	case ty == cty.Bool:
		return v.True()
	case ty == cty.Number:
		return number(v.AsBigFloat())
	case ty.IsMapType() || ty.IsObjectType():
		out := map[string]any{}
		for key, entry := range values.Entries(v) {
			out[key] = e.plain(entry)
		}
		return out
	default:
		out := []any{}
		for _, item := range values.Items(v) {
			out = append(out, e.plain(item))
		}
		return out
	}
}

// number returns n as the API server would keep it, or nil if it cannot.
func number(n *big.Float) any {
	if i, accuracy := n.Int64(); accuracy == big.Exact {
		return json.Number(strconv.FormatInt(i, 10))
	}
	f, _ := n.Float64()
	if math.IsInf(f, 0) {
		return nil
	}
	text, _ := json.Marshal(f) //nolint:errchkjson // Only infinities and NaN fail.
	return json.Number(text)
}

func primitiveText(v cty.Value) string {
	switch v.Type() {
	case cty.String:
		return v.AsString()
	case cty.Bool:
		return strconv.FormatBool(v.True())
	default:
		return v.AsBigFloat().Text('f', -1)
	}
}

// Put writes v into an encoded object, at a path that leads through objects only.
// It reports false for any other path, and for a value that is large or that the view cannot hold whole.
func (e Encoder) Put(fields kinds.Fields, object map[string]any, path cty.Path, v cty.Value) bool {
	attr, _ := path[0].(cty.GetAttrStep)
	f := fields.Named(attr.Name)
	if f == nil || f.Secret || f.Views&e.View == 0 {
		return false
	}
	rest := path[1:]
	if len(rest) == 0 {
		encoded := e.field(f, v)
		if encoded == nil || len(jsonBytes(v)) > maxPut || slices.ContainsFunc(Leaves(v), e.Secrets.Within) || len(SecretsIn(kinds.Fields{f}, cty.ObjectVal(map[string]cty.Value{attr.Name: v}))) > 0 {
			return false
		}
		object[f.JSON] = encoded
		return true
	}
	if f.Single {
		rest = rest[1:]
	} else if f.Schema.Shape.Kind != schema.Object {
		return false
	}
	inner, isObject := object[f.JSON].(map[string]any)
	return isObject && len(rest) > 0 && e.Put(f.Fields, inner, rest, v)
}
