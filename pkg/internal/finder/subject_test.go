package finder_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

var sandboxSchema = sync.OnceValues(func() (*schema.Provider, error) {
	return plugin.ReadSchema(context.Background(), plugin.Protocol6(sandbox.Protocol6))
})

// sandboxRules is the sandbox's own configuration.
func sandboxRules(t *testing.T) *config.Provider {
	t.Helper()
	text, err := os.ReadFile(testbed.SandboxConfig())
	testbed.Must(t, err)
	c, err := config.Parse("provider.yaml", text)
	testbed.Must(t, err)
	return c
}

// finderOf returns a finder in the region north, with no provider to call.
func finderOf(t *testing.T, def *kinds.Definition) finder.Finder {
	t.Helper()
	s, err := sandboxSchema()
	testbed.Must(t, err)
	return finder.Finder{
		Kind: def, Provider: &kinds.Settings{Config: s.Config, Fields: st.Fields(s.Config)},
		Settings: st.Value(t, s.Config, `{'region': 'north', 'token': 'the-token'}`),
		Public:   func() []string { return nil }, Warn: func(err error) { t.Errorf("warned: %v", err) },
	}
}

// kind is the finder of a sandbox resource. rule is YAML, and takes the place of the sandbox's own unless it is empty.
func kind(t *testing.T, name, rule string) finder.Finder {
	t.Helper()
	s, err := sandboxSchema()
	testbed.Must(t, err)
	name, c := "sandbox_"+name, sandboxRules(t)
	if rule != "" {
		c, err = config.Parse("provider.yaml", []byte("resources: {"+name+": "+rule+"}"))
		testbed.Must(t, err)
	}
	rules, err := config.Resolve(c, s)
	testbed.Must(t, err)
	for _, r := range rules.Resources {
		if r.Type == name {
			return finderOf(t, &kinds.Definition{
				TerraformType: name, Schema: r.Schema, Fields: st.Fields(r.Schema.Body), Behaviour: r.Behaviour, LookupSchema: r.LookupSchema,
			})
		}
	}
	t.Fatalf("the sandbox has no %s", name)
	return finder.Finder{}
}

// identified is the finder of a kind that has no id, and an identity of which the given parts are required.
func identified(t *testing.T, required ...string) finder.Finder {
	t.Helper()
	parts := func() *schema.Shape {
		return schema.NewObject(st.Attribute("name", cty.String), st.Attribute("region", cty.String), st.Attribute("zone", cty.String))
	}
	r := &schema.Resource{Body: parts(), Identity: &schema.Identity{Body: parts()}}
	for _, name := range required {
		f := r.Identity.Body.Field(name)
		f.Required, f.Optional = true, false
	}
	return finderOf(t, &kinds.Definition{TerraformType: "acme_thing", Schema: r, Fields: st.Fields(r.Body)})
}

// connect gives a finder a provider in this process, with a cloud of its own.
func connect(t *testing.T, f *finder.Finder) cloud.Account {
	t.Helper()
	for _, form := range forms.All {
		if form.Name == "protocol 6 in process" {
			in := form.Start(t)
			f.Resource = lifecycle.Resource{Provider: in.Provider, Type: f.Kind.TerraformType, Schema: f.Kind.Schema}
			return in.Account
		}
	}
	t.Fatal("the sandbox has no such form")
	return cloud.Account{}
}

func value(t *testing.T, f finder.Finder, text string) cty.Value {
	t.Helper()
	return st.Value(t, f.Kind.Schema.Body, text)
}

func withHooks(f finder.Finder, hooks config.Hooks) finder.Finder {
	f.Hooks = hooks
	return f
}

// plansID has a PlannedID hook that gives a prefix and the argument name, or nothing without that.
func plansID(prefix string) config.Hooks {
	return config.Hooks{PlannedID: func(_ context.Context, r config.Request) (string, error) {
		if name := r.Arguments.String("name"); name != "" {
			return prefix + name, nil
		}
		return "", nil
	}}
}

// wantError takes the empty string for no error.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || (err != nil && !strings.Contains(err.Error(), text)) {
		t.Fatalf("got the error %v, want %q", err, text)
	}
}
