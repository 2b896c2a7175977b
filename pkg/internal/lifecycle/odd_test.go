package lifecycle_test

import (
	"context"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// odd is a server that gives replies which neither SDK lets a provider give.
type odd struct {
	tfprotov6.ProviderServer
	reply    *tfprotov6.DynamicValue
	legacy   bool
	deferred *tfprotov6.Deferred
	meta     *tfprotov6.DynamicValue
}

func (o *odd) PlanResourceChange(_ context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: r.ProposedNewState, Deferred: o.deferred}, nil
}

func (o *odd) ApplyResourceChange(context.Context, *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: o.reply, UnsafeToUseLegacyTypeSystem: o.legacy}, nil
}

func (o *odd) ReadResource(_ context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	o.meta = r.ProviderMeta
	return &tfprotov6.ReadResourceResponse{NewState: o.reply, Deferred: o.deferred}, nil
}

func (o *odd) UpgradeResourceState(_ context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: r.RawState.JSON}}, nil
}

func (o *odd) UpgradeResourceIdentity(context.Context, *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: &tfprotov6.ResourceIdentityData{IdentityData: o.reply}}, nil
}

var oddBody = schema.NewObject(schematest.Attribute("a", cty.String), schematest.Attribute("hidden", cty.String, schematest.WriteOnly))

func (o *odd) subject(t *testing.T) subject {
	p, err := plugin.Protocol6(func() tfprotov6.ProviderServer { return o })(t.Context())
	testbed.Must(t, err)
	t.Cleanup(p.Close)
	s := &schema.Resource{Body: oddBody, Identity: &schema.Identity{Version: 1, Body: oddBody}}
	return subject{Resource: lifecycle.Resource{Provider: p, Type: "odd", Schema: s, Meta: oddBody}, t: t}
}

func inJSON(text string) *tfprotov6.DynamicValue { return &tfprotov6.DynamicValue{JSON: []byte(text)} }

func TestWhatAnApplyReturnsIsKeptEvenIfItBreaksTheRules(t *testing.T) {
	unknown, err := msgpack.Marshal(cty.ObjectVal(map[string]cty.Value{"a": cty.UnknownVal(cty.String), "hidden": cty.NullVal(cty.String)}), oddBody.Type())
	testbed.Must(t, err)
	for name, c := range map[string]struct {
		server       odd
		value, fault string
	}{
		"another value":              {odd{reply: inJSON(`{"a": "2"}`)}, "2", "not the one that it planned"},
		"another value, by SDKv2":    {odd{reply: inJSON(`{"a": "2"}`), legacy: true}, "2", ""},
		"an unknown, even by SDKv2":  {odd{reply: &tfprotov6.DynamicValue{MsgPack: unknown}, legacy: true}, "", "left a value unknown"},
		"a write-only value, nulled": {odd{reply: inJSON(`{"a": "1", "hidden": "secret"}`)}, "1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := c.server.subject(t)
			plan, err := s.Plan(t.Context(), lifecycle.State{}, lifecycle.Desired{Config: s.value(`{'a': '1'}`)})
			testbed.Must(t, err)
			st, err := s.Apply(t.Context(), plan)
			if c.fault == "" {
				testbed.Must(t, err)
			} else {
				wantError(t, err, c.fault)
			}
			if !st.Exists() || !st.Value.IsWhollyKnown() {
				t.Fatalf("the state is %#v", st.Value)
			}
			wantText(t, st.Value, "a", c.value)
			wantText(t, st.Value, "hidden", "")
		})
	}
}

func TestADeleteThatReturnsAnObjectHasFailed(t *testing.T) {
	s := (&odd{reply: inJSON(`{"a": "2"}`)}).subject(t)
	left, err := s.Delete(t.Context(), lifecycle.State{Value: s.value(`{'a': '1'}`)})
	wantError(t, err, "it returned an object")
	wantText(t, left.Value, "a", "2")
}

func TestAReplyThatCannotBeUsedIsNotAbsence(t *testing.T) {
	for fault, server := range map[string]*odd{
		"deferred":                {deferred: &tfprotov6.Deferred{}},
		"does not fit the schema": {reply: inJSON(`{"b": "1"}`)},
	} {
		s := server.subject(t)
		kept, err := s.Refresh(t.Context(), lifecycle.State{Value: s.value(`{'a': '1'}`)})
		wantError(t, err, fault)
		wantText(t, kept.Value, "a", "1")
		if server.meta == nil {
			t.Error("no provider_meta was sent")
		}
	}
}

func TestIdentityVersions(t *testing.T) {
	load := func(server *odd, version int64) (lifecycle.State, error) {
		return server.subject(t).Load(t.Context(), &lifecycle.Stored{Value: []byte(`{}`), Identity: []byte(`{"a": "stored"}`), IdentityVersion: version})
	}
	for version, want := range []string{"upgraded", "stored"} {
		st, err := load(&odd{reply: inJSON(`{"a": "upgraded"}`)}, int64(version))
		testbed.Must(t, err)
		wantText(t, st.Identity, "a", want)
	}
	if _, err := load(&odd{}, 2); !errors.Is(err, lifecycle.ErrNewerSchema) {
		t.Errorf("a newer identity gave %v", err)
	}
	_, err := load(&odd{}, 0)
	wantError(t, err, "it returned no identity")
}
