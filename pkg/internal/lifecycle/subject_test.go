package lifecycle_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
)

// One type of each SDK, with the same core arguments.
var named = []string{"sandbox_bucket", "sandbox_topic"}

// subject is a resource type under test.
type subject struct {
	lifecycle.Resource
	t       *testing.T
	account cloud.Account
}

func each(t *testing.T, test func(*testing.T, subject), resourceTypes ...string) {
	t.Helper()
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		test(t, subject{lifecycle.Resource{Provider: in.Provider, Type: in.Type, Schema: in.Types.Resources[in.Type]}, t, in.Account})
	}, resourceTypes...)
}

func (s subject) value(text string) cty.Value {
	s.t.Helper()
	return schematest.Value(s.t, s.Schema.Body, text)
}

func (s subject) plan(prior lifecycle.State, config string, want lifecycle.Action) *lifecycle.Plan {
	s.t.Helper()
	return s.planFor(prior, lifecycle.Desired{Config: s.value(config)}, want)
}

func (s subject) planFor(prior lifecycle.State, d lifecycle.Desired, want lifecycle.Action) *lifecycle.Plan {
	s.t.Helper()
	testbed.Must(s.t, s.Validate(s.t.Context(), d.Config))
	plan, err := s.Plan(s.t.Context(), prior, d)
	testbed.Must(s.t, err)
	if plan.Action != want {
		s.t.Fatalf("the plan is %s, want %s\nprior:   %#v\nplanned: %#v", plan.Action, want, prior.Value, plan.Planned)
	}
	return plan
}

// apply applies a plan, and returns the state as the next process would find it.
func (s subject) apply(plan *lifecycle.Plan) lifecycle.State {
	s.t.Helper()
	applied, err := s.Apply(s.t.Context(), plan)
	testbed.Must(s.t, err)
	return s.restart(applied)
}

func (s subject) create(config string) lifecycle.State {
	s.t.Helper()
	return s.apply(s.plan(lifecycle.State{}, config, lifecycle.Create))
}

func (s subject) restart(st lifecycle.State) lifecycle.State {
	s.t.Helper()
	var stored *lifecycle.Stored
	testbed.Must(s.t, json.Unmarshal([]byte(s.stored(st)), &stored))
	loaded, err := s.Load(s.t.Context(), stored)
	testbed.Must(s.t, err)
	fresh, err := s.Refresh(s.t.Context(), loaded)
	testbed.Must(s.t, err)
	return fresh
}

func (s subject) stored(st lifecycle.State) string {
	s.t.Helper()
	stored, err := lifecycle.Store(s.Schema, st)
	testbed.Must(s.t, err)
	text, err := json.Marshal(stored)
	testbed.Must(s.t, err)
	return string(text)
}

// remote returns the fields of the only object in the cloud.
func (s subject) remote() cloud.Fields {
	s.t.Helper()
	objects := s.account.Objects(s.Type)
	if len(objects) != 1 {
		s.t.Fatalf("the cloud holds %v, want one object", objects)
	}
	return objects[0].Fields
}

func wantText(t *testing.T, object cty.Value, name, want string) {
	t.Helper()
	if got := values.Text(object, name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}
