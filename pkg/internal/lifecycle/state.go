package lifecycle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// ErrNewerSchema marks state that a later release of the provider wrote.
var ErrNewerSchema = errors.New("the state was written by a newer version of the Terraform provider")

// State is what the provider last said about a remote object. The zero value is absent.
type State plugin.Object

// Exists reports whether there is an object.
func (s State) Exists() bool { return !s.Value.IsNull() }

// Same reports whether two states are equal in every detail. It is false if there is no object.
func (s State) Same(other State) bool {
	return s.Exists() && other.Exists() && s.Value.RawEquals(other.Value) && s.sameBesidesValue(other)
}

func (s State) sameBesidesValue(other State) bool {
	if s.Identity.IsNull() || other.Identity.IsNull() {
		return s.Identity.IsNull() && other.Identity.IsNull() && bytes.Equal(s.Private, other.Private)
	}
	return s.Identity.RawEquals(other.Identity) && bytes.Equal(s.Private, other.Private)
}

// storable nulls what state cannot hold: unknown and write-only values.
func (s State) storable(body *schema.Shape) State {
	s.Value, s.Identity = withoutWriteOnly(body, unknownAsNull(s.Value)), unknownAsNull(s.Identity)
	return s
}

func unknownAsNull(v cty.Value) cty.Value {
	if v.IsWhollyKnown() {
		return v
	}
	return cty.UnknownAsNull(v)
}

// Stored is the durable form of a State.
type Stored struct {
	Value           json.RawMessage `json:"value"`
	SchemaVersion   int64           `json:"schemaVersion,omitempty"`
	Private         []byte          `json:"private,omitempty"`
	Identity        json.RawMessage `json:"identity,omitempty"`
	IdentityVersion int64           `json:"identityVersion,omitempty"`
}

// Store returns the durable form of a state, or nil for an absent one. Equal
// states give equal bytes.
func Store(s *schema.Resource, st State) (*Stored, error) {
	if st = st.storable(s.Body); !st.Exists() {
		return nil, nil //nolint:nilnil // Nothing is stored for an absent state.
	}
	value, err := ctyjson.Marshal(st.Value, s.Body.Type())
	if err != nil {
		return nil, fmt.Errorf("encoding the state: %w", err)
	}
	stored := &Stored{Value: value, SchemaVersion: s.Version}
	if len(st.Private) > 0 {
		stored.Private = st.Private
	}
	if s.Identity != nil && !st.Identity.IsNull() {
		stored.IdentityVersion = s.Identity.Version
		if stored.Identity, err = ctyjson.Marshal(st.Identity, s.Identity.Body.Type()); err != nil {
			return nil, fmt.Errorf("encoding the identity: %w", err)
		}
	}
	return stored, nil
}

// Load has the provider bring stored state to the current schema. Providers
// rely on that call at an equal version too. A nil stored is absent.
func (r Resource) Load(ctx context.Context, stored *Stored) (State, error) {
	if stored == nil {
		return State{}, nil
	}
	if stored.SchemaVersion > r.Schema.Version {
		return State{}, fmt.Errorf("%w: its schema version is %d, and this one knows %d", ErrNewerSchema, stored.SchemaVersion, r.Schema.Version)
	}
	raw := []byte(stored.Value)
	if stored.SchemaVersion == r.Schema.Version {
		var err error
		if raw, err = withoutRemovedFields(r.Schema.Body, raw); err != nil {
			return State{}, fmt.Errorf("reading the stored state: %w", err)
		}
	}
	value, err := r.Provider.UpgradeState(ctx, r.callType(), stored.SchemaVersion, raw)
	if err == nil && !values.Present(value) {
		err = providerFault("a state upgrade", nil, "it returned no state")
	}
	if err != nil {
		return State{}, fmt.Errorf("loading the stored state: %w", err)
	}
	identity, err := r.loadIdentity(ctx, stored)
	if err != nil {
		return State{}, fmt.Errorf("loading the stored identity: %w", err)
	}
	return State{Value: normalize(r.Schema.Body, value), Private: stored.Private, Identity: identity}.storable(r.Schema.Body), nil
}

func (r Resource) loadIdentity(ctx context.Context, stored *Stored) (cty.Value, error) {
	current := r.Schema.Identity
	switch {
	case current == nil || len(stored.Identity) == 0:
		return cty.NilVal, nil
	case stored.IdentityVersion > current.Version:
		return cty.NilVal, fmt.Errorf("%w: its identity version is %d, and this one knows %d", ErrNewerSchema, stored.IdentityVersion, current.Version)
	case stored.IdentityVersion == current.Version:
		raw, err := withoutRemovedFields(current.Body, stored.Identity)
		if err != nil {
			return cty.NilVal, err
		}
		return ctyjson.Unmarshal(raw, current.Body.Type())
	}
	identity, err := r.Provider.UpgradeIdentity(ctx, r.callType(), stored.IdentityVersion, stored.Identity)
	if err == nil && !values.Present(identity) {
		err = providerFault("an identity upgrade", nil, "it returned no identity")
	}
	return identity, err
}

// withoutRemovedFields drops what the schema no longer has. Providers remove
// attributes without raising the schema's version.
func withoutRemovedFields(body *schema.Shape, raw []byte) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var object map[string]any
	if err := decoder.Decode(&object); err != nil {
		return nil, err
	}
	if object == nil {
		return nil, errors.New("it is null")
	}
	dropRemoved(body, object)
	return json.Marshal(object)
}

func dropRemoved(shape *schema.Shape, raw any) {
	switch raw := raw.(type) {
	case []any:
		if shape.Kind.IsCollection() {
			for _, item := range raw {
				dropRemoved(shape.Elem, item)
			}
		}
	case map[string]any:
		for name, member := range raw {
			if shape.Kind == schema.Map {
				dropRemoved(shape.Elem, member)
			} else if shape.Kind != schema.Object {
				return
			} else if f := shape.Field(name); f == nil {
				delete(raw, name)
			} else if f.Type() != cty.DynamicPseudoType {
				dropRemoved(f.Shape, member)
			}
		}
	}
}
