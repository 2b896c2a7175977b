package lifecycle_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

func realSubject(t *testing.T, resourceType string) subject {
	t.Parallel()
	name, _, _ := strings.Cut(resourceType, "_")
	factory := plugin.Binary(testbed.Plugin(t, name))
	// From another process, since a generated provider never asks its child for the schema.
	types, err := plugin.ReadSchema(t.Context(), factory)
	testbed.Must(t, err)
	p, err := factory(t.Context())
	testbed.Must(t, err)
	t.Cleanup(p.Close)
	_, err = p.Configure(t.Context(), types.Config.Type(), lifecycle.Complete(types.Config, cty.NilVal))
	testbed.Must(t, err)
	return subject{Resource: lifecycle.Resource{Provider: p, Type: resourceType, Schema: types.Resources[resourceType]}, t: t}
}

func TestRealProviders(t *testing.T) {
	for resourceType, c := range map[string]struct {
		config, output, prefix string
		changed                string
		action                 lifecycle.Action
	}{
		"random_pet":      {`{'prefix': 'my', 'keepers': {'a': '1'}}`, "id", "my-", `{'prefix': 'my', 'keepers': {'a': '2'}}`, lifecycle.Replace},
		"random_password": {`{'length': 20}`, "bcrypt_hash", "$2a$", `{'length': 21}`, lifecycle.Replace},
		"random_integer":  {`{'min': 9007199254740993, 'max': 9007199254740993}`, "result", "9007199254740993", `{'min': 1, 'max': 2}`, lifecycle.Replace},
		"tls_private_key": {`{'algorithm': 'ED25519'}`, "public_key_openssh", "ssh-ed25519 ", `{'algorithm': 'ECDSA'}`, lifecycle.Replace},
		"time_offset": {
			`{'base_rfc3339': '2020-01-01T00:00:00Z', 'offset_days': 1}`, "rfc3339", "2020-01-02",
			`{'base_rfc3339': '2020-01-01T00:00:00Z', 'offset_days': 2}`, lifecycle.Update,
		},
	} {
		t.Run(resourceType, func(t *testing.T) {
			s := realSubject(t, resourceType)
			st := s.create(c.config)
			if got := values.Text(st.Value, c.output); !strings.HasPrefix(got, c.prefix) {
				t.Errorf("%s is %q, want it to begin with %q", c.output, got, c.prefix)
			}
			s.plan(st, c.config, lifecycle.NoOp)
			if plan := s.plan(st, c.changed, c.action); c.action == lifecycle.Update {
				st = s.apply(plan)
				s.plan(st, c.changed, lifecycle.NoOp)
			}
			if left, err := s.Delete(t.Context(), st); err != nil || left.Exists() {
				t.Errorf("the delete gave %v", err)
			}
		})
	}
}

func TestARealPasswordsOldStateIsUpgraded(t *testing.T) {
	s := realSubject(t, "random_password")
	st, err := s.Load(t.Context(), &lifecycle.Stored{Value: []byte(`{"id": "none", "length": 4, "number": true, "result": "abcd"}`)})
	testbed.Must(t, err)
	wantText(t, st.Value, "result", "abcd")
	if !st.Value.GetAttr("numeric").True() || values.Text(st.Value, "bcrypt_hash") == "" {
		t.Errorf("it was upgraded to %s", s.stored(st))
	}
}

func TestARealFrameworkTypeWithNoImporterSaysSo(t *testing.T) {
	s := realSubject(t, "tls_private_key")
	if _, err := s.Import(t.Context(), lifecycle.Target{ID: "a"}); !errors.Is(err, lifecycle.ErrNotImportable) {
		t.Error(err)
	}
}

func TestStopEndsARealSleep(t *testing.T) {
	s := realSubject(t, "time_sleep")
	plan := s.plan(lifecycle.State{}, `{'create_duration': '1h'}`, lifecycle.Create)
	done := make(chan error)
	go func() {
		_, err := s.Apply(t.Context(), plan)
		done <- err
	}()
	// A stop reaches only the calls that have begun, and nothing says when this one has.
	for {
		select {
		case err := <-done:
			if !errors.As(err, new(plugin.Diagnostics)) {
				t.Errorf("got %v, want the provider's answer", err)
			}
			return
		case <-time.After(100 * time.Millisecond):
			testbed.Must(t, s.Provider.Stop(t.Context()))
		}
	}
}
