package lifecycle

import (
	"bytes"
	"errors"

	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planewright/planewright/pkg/schema"
)

// Packed is a state in a tenth of the memory, which the garbage collector need not look into.
// Unlike a stored one, it comes back exactly as it was, with no call of the provider.
type Packed struct{ value, identity, private []byte }

// Pack takes a state that exists.
func Pack(s *schema.Resource, st State) (Packed, error) {
	value, err := msgpack.Marshal(st.Value, s.Body.Type())
	p := Packed{value: bytes.Clone(value), private: st.Private}
	if s.Identity != nil && !st.Identity.IsNull() && err == nil {
		p.identity, err = msgpack.Marshal(st.Identity, s.Identity.Body.Type())
	}
	return p, err
}

// Unpack returns an absent state beside an error.
func (p Packed) Unpack(s *schema.Resource) (State, error) {
	var valueErr, identityErr error
	st := State{Private: p.private}
	if st.Value, valueErr = msgpack.Unmarshal(p.value, s.Body.Type()); p.identity != nil {
		st.Identity, identityErr = msgpack.Unmarshal(p.identity, s.Identity.Body.Type())
	}
	if err := errors.Join(valueErr, identityErr); err != nil {
		return State{}, err
	}
	return st, nil
}
