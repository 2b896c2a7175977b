package plugin

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// encoder builds the values of one request, and keeps the first error.
type encoder struct{ err error }

func (e *encoder) value(v cty.Value, ty cty.Type) *tfprotov6.DynamicValue {
	if v.IsNull() {
		v = cty.NullVal(ty)
	}
	packed, err := msgpack.Marshal(v, ty)
	if err != nil && e.err == nil {
		e.err = notSent(fmt.Errorf("a value does not fit the schema: %w", err))
	}
	return &tfprotov6.DynamicValue{MsgPack: packed}
}

func (e *encoder) body(t Type, v cty.Value) *tfprotov6.DynamicValue {
	return e.value(v, t.Schema.Body.Type())
}

func (e *encoder) identity(t Type, v cty.Value) *tfprotov6.ResourceIdentityData {
	if t.Schema.Identity == nil || v.IsNull() {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: e.value(v, t.Schema.Identity.Body.Type())}
}

func (e *encoder) meta(t Type) *tfprotov6.DynamicValue {
	if t.Meta == nil {
		return nil
	}
	return e.value(cty.NilVal, t.Meta.Type())
}

func decode(raw *tfprotov6.DynamicValue, ty cty.Type) (v cty.Value, err error) {
	defer func() {
		// cty panics on what it cannot hold, such as a list of mixed types.
		if recover() != nil {
			err = errors.New("it is malformed")
		}
		if err != nil {
			v, err = cty.NilVal, fmt.Errorf("the provider returned a value that does not fit the schema this program was generated from: %w", err)
		}
	}()
	switch {
	case raw != nil && len(raw.MsgPack) > 0:
		return msgpack.Unmarshal(raw.MsgPack, ty)
	case raw != nil && len(raw.JSON) > 0:
		return ctyjson.Unmarshal(raw.JSON, ty)
	default:
		return cty.NullVal(ty), nil
	}
}

func decodeIdentity(t Type, raw *tfprotov6.ResourceIdentityData) (cty.Value, error) {
	if t.Schema.Identity == nil || raw == nil {
		return cty.NilVal, nil
	}
	return decode(raw.IdentityData, t.Schema.Identity.Body.Type())
}

// reply is an object as it comes back from the provider.
type reply struct {
	value    *tfprotov6.DynamicValue
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

func (r reply) decode(t Type) (Result, error) {
	value, err := decode(r.value, t.Schema.Body.Type())
	if err != nil {
		return Result{}, err
	}
	return r.withValue(t, value)
}

// decodeUnlessSame saves an idle poll its decoding: most replies are byte for
// byte the state that was sent.
func (r reply) decodeUnlessSame(t Type, sent *tfprotov6.DynamicValue, sentValue cty.Value) (Result, error) {
	if r.value == nil || sentValue.IsNull() || !bytes.Equal(r.value.MsgPack, sent.MsgPack) ||
		!sentValue.Type().Equals(t.Schema.Body.Type()) {
		return r.decode(t)
	}
	result, err := r.withValue(t, sentValue)
	result.Unchanged = true
	return result, err
}

func (r reply) withValue(t Type, value cty.Value) (Result, error) {
	identity, err := decodeIdentity(t, r.identity)
	return Result{Object: Object{Value: value, Private: r.private, Identity: identity}}, err
}
