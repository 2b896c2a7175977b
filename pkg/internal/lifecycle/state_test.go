package lifecycle_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

func TestOlderStateIsUpgradedByTheProvider(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st, err := s.Load(t.Context(), &lifecycle.Stored{Value: []byte(`{"id": "north/q", "name": "q", "delay_minutes": 2}`), Private: []byte("{}")})
		testbed.Must(t, err)
		s.plan(st, `{'name': 'q', 'delay_seconds': 120}`, lifecycle.NoOp)
		if stored := s.stored(st); !strings.Contains(stored, `"schemaVersion":1`) || string(st.Private) != "{}" {
			t.Errorf("it is stored as %s", stored)
		}
	}, "sandbox_queue")
}

func TestStateFromANewerProviderIsRefused(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		value, identity := []byte(`{"id": "a", "name": "a"}`), []byte(`{"name": "a"}`)
		for _, stored := range []*lifecycle.Stored{{Value: value, SchemaVersion: 1}, {Value: value, Identity: identity, IdentityVersion: 1}} {
			if _, err := s.Load(t.Context(), stored); !errors.Is(err, lifecycle.ErrNewerSchema) {
				t.Errorf("got %v", err)
			}
		}
	}, named...)
}

func TestAttributesThatTheSchemaLostAreDropped(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st, err := s.Load(t.Context(), &lifecycle.Stored{
			Value:    []byte(`{"id": "a", "gone": 1, "tags": {"gone": "kept"}, "rule": [{"port": 1, "gone": 1}]}`),
			Identity: []byte(`{"name": "a", "gone": 1}`),
		})
		testbed.Must(t, err)
		if stored := s.stored(st); strings.Count(stored, "gone") != 1 || !strings.Contains(stored, `"gone":"kept"`) || !strings.Contains(stored, `"port":1`) {
			t.Errorf("it is stored as %s", stored)
		}
	}, named...)
}

func TestDamagedStateIsAnErrorAndNotAbsence(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		for _, value := range []string{``, `null`, `[]`, `{"id": `, `{"id": "a", "rule": 3}`} {
			if st, err := s.Load(t.Context(), &lifecycle.Stored{Value: []byte(value)}); err == nil {
				t.Errorf("%q loaded as %s", value, s.stored(st))
			}
		}
	}, named...)
}

func TestAnIdlePollStoresTheSameBytes(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st := s.create(`{'name': 'a', 'readers': ['c', 'b', 'a'], 'tags': {'b': '1', 'a': '2'}, 'rule': [{'port': 2}, {'port': 1}]}`)
		if before, after := s.stored(st), s.stored(s.restart(st)); before != after {
			t.Errorf("%s became %s", before, after)
		}
	}, named...)
}

func TestAPackedStateComesBackAsItWas(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st := s.create(`{'name': 'a', 'size': 7, 'readers': [], 'tags': {'a': ''}, 'rule': [{'port': 2}, {'port': 1}]}`)
		st.Private = []byte("private")
		packed, err := lifecycle.Pack(s.Schema, st)
		testbed.Must(t, err)
		back, err := packed.Unpack(s.Schema)
		if testbed.Must(t, err); !back.Same(st) || st.Identity.IsNull() {
			t.Errorf("%s became %s", s.stored(st), s.stored(back))
		}
	}, named...)
}
