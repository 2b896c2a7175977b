package finder_test

import (
	"errors"
	"testing"

	"github.com/planewright/planewright/config"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

const (
	aroundName    = `{externalName: {template: "{{ .setup.configuration.region }}/{{ .external_name }}/x"}}`
	fromArguments = `{externalName: {template: "{{ .parameters.name }}:{{ .parameters.description }}"}}`
)

func TestExternalName(t *testing.T) {
	byURL := config.Hooks{ExternalName: func(state config.Values) (string, error) { return state.String("url"), nil }}
	shown := kind(t, "database", "")
	shown.Public = func() []string { return []string{"my-long-secret"} }
	for reason, c := range map[string]struct {
		finder                finder.Finder
		state, identity, want string
	}{
		"the id by default":                 {finder: kind(t, "server", ""), state: `{'id': 'i-1', 'name': 'a'}`, want: "i-1"},
		"the argument":                      {finder: kind(t, "queue", ""), state: `{'id': 'north/a', 'name': 'a'}`, want: "a"},
		"a template read backwards":         {finder: kind(t, "server", aroundName), state: `{'id': 'north/a/x'}`, want: "a"},
		"an id that is not the template's":  {finder: kind(t, "server", aroundName), state: `{'id': 'south/a/x'}`, want: "south/a/x"},
		"a template of arguments":           {finder: kind(t, "server", fromArguments), state: `{'id': 'i-1', 'name': 'a', 'description': 'b'}`, want: "a:b"},
		"a template that lacks an argument": {finder: kind(t, "server", fromArguments), state: `{'id': 'i-1', 'name': 'a'}`, want: "i-1"},
		"the hook before the rule":          {finder: withHooks(kind(t, "queue", ""), byURL), state: `{'name': 'a', 'url': 'u'}`, want: "u"},
		"an identity of one part":           {finder: identified(t, "name"), state: `{}`, identity: `{'name': 'a', 'zone': 'z'}`, want: "a"},
		"an identity of two parts":          {finder: identified(t, "name", "zone"), state: `{}`, identity: `{'name': 'a', 'zone': 'z'}`, want: `{"name":"a","zone":"z"}`},
		"nothing to be called by":           {finder: identified(t, "name"), state: `{}`},
		"an id that holds a secret":         {finder: kind(t, "database", ""), state: `{'id': 'db/long-secret', 'password': 'long-secret'}`},
		"a secret that the manifest shows":  {finder: shown, state: `{'id': 'db/long-secret', 'password': 'long-secret'}`, want: "db/long-secret"},
	} {
		state := lifecycle.State{Value: value(t, c.finder, c.state)}
		if c.identity != "" {
			state.Identity = st.Value(t, c.finder.Kind.Schema.Identity.Body, c.identity)
		}
		if got := c.finder.ExternalName(state); got != c.want {
			t.Errorf("%s: got %q, want %q", reason, got, c.want)
		}
	}
}

func TestAFailedExternalNameHookWarnsWithoutSecretsAndLeavesTheID(t *testing.T) {
	f := withHooks(kind(t, "database", ""), config.Hooks{ExternalName: func(state config.Values) (string, error) {
		return "half", errors.New("cannot use " + state.String("password"))
	}})
	var warning error
	f.Warn = func(err error) { warning = err }
	if got := f.ExternalName(lifecycle.State{Value: value(t, f, `{'id': 'db-1', 'password': 'long-secret'}`)}); got != "db-1" {
		t.Errorf("got %q", got)
	}
	wantError(t, warning, "the ExternalName hook: cannot use (sensitive)")
}

func TestWouldBeCalled(t *testing.T) {
	byMetadata := kind(t, "server", "")
	byMetadata.Kind.Behaviour.NamedByMetadata = true
	for reason, c := range map[string]struct {
		finder finder.Finder
		name   string
		want   bool
	}{
		"its name argument":       {kind(t, "queue", ""), "a", true},
		"another name":            {kind(t, "queue", ""), "b", false},
		"its identity":            {kind(t, "bucket", ""), "a", true},
		"the server assigns it":   {kind(t, "server", ""), "a", false},
		"its template":            {kind(t, "server", fromArguments), "a:d", true},
		"the ID that is planned":  {withHooks(kind(t, "server", ""), plansID("p/")), "p/a", true},
		"another ID is planned":   {withHooks(kind(t, "bucket", ""), plansID("p/")), "a", false},
		"it takes any given name": {byMetadata, "b", true},
	} {
		arguments := `{'name': 'a', 'description': 'd'}`
		if c.finder.Kind.Fields.Named("description") == nil {
			arguments = `{'name': 'a'}`
		}
		if got := c.finder.WouldBeCalled(t.Context(), c.name, value(t, c.finder, arguments)); got != c.want {
			t.Errorf("%s: got %t", reason, got)
		}
	}
}
