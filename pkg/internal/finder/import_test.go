package finder_test

import (
	"context"
	"errors"
	"path"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/values"
)

func TestImport(t *testing.T) {
	importID := func(err error) config.Hooks {
		return config.Hooks{ImportID: func(_ context.Context, r config.Request) (string, error) {
			return r.Provider.String("region") + "/" + r.ExternalName, err
		}}
	}
	for reason, c := range map[string]struct {
		finder              finder.Finder
		name, want, failure string
	}{
		"the name is the ID":              {finder: kind(t, "server", ""), name: "north/a", want: "north/a"},
		"no such object":                  {finder: kind(t, "server", ""), name: "a"},
		"the template gives the ID":       {finder: kind(t, "queue", ""), name: "a", want: "north/a"},
		"a template without the name":     {finder: kind(t, "server", fromArguments), name: "north/a", want: "north/a"},
		"the hook gives the ID":           {finder: withHooks(kind(t, "server", ""), importID(nil)), name: "a", want: "north/a"},
		"the hook fails":                  {finder: withHooks(kind(t, "server", ""), importID(errors.New("no"))), name: "a", failure: "the ImportID hook: no"},
		"a kind with no importer is read": {finder: kind(t, "ticket", ""), name: "north/a", want: "north/a"},
		"state alone is never read":       {finder: kind(t, "ticket", "{stateOnly: true}"), name: "north/a", failure: "no importer"},
	} {
		t.Run(reason, func(t *testing.T) {
			connect(t, &c.finder).Put(c.finder.Kind.TerraformType, "north/a", cloud.Fields{"name": "a"})
			found, err := c.finder.Import(t.Context(), c.name, value(t, c.finder, `{'name': 'a'}`), ownership.Object{})
			wantError(t, err, c.failure)
			if got := values.Text(found.Value, "id"); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

// The cloud never reports an image's source, so only a read, which starts from the arguments, has it.
func TestReadByIDReadsInsteadOfImporting(t *testing.T) {
	f := kind(t, "image", "")
	connect(t, &f).Put("sandbox_image", "a", cloud.Fields{"name": "a"})
	for readByID, want := range map[bool]string{false: "", true: "disk"} {
		f.Kind.Behaviour.ReadByID = readByID
		found, err := f.Import(t.Context(), "a", value(t, f, `{'name': 'a', 'source': 'disk'}`), ownership.Object{})
		if got := values.Text(found.Value, "source"); err != nil || !found.Exists() || got != want {
			t.Errorf("ReadByID %t: the source is %q, want %q (%v)", readByID, got, want, err)
		}
	}
}

func TestNamed(t *testing.T) {
	queue := kind(t, "queue", "")
	for known, want := range map[string]string{`{'name': 'a'}`: "north/a", `{'id': 'south/a'}`: "south/a"} {
		state, err := queue.Named(t.Context(), "a", value(t, queue, known))
		if got := values.Text(state.Value, "id"); err != nil || got != want {
			t.Errorf("%s: the id is %q, want %q (%v)", known, got, want, err)
		}
	}
	for name, c := range map[string]struct {
		finder finder.Finder
		want   string
	}{
		"a":                       {identified(t, "name"), `{'name': 'a'}`},
		`{"name":"a","zone":"z"}`: {identified(t, "name", "zone"), `{'name': 'a', 'zone': 'z'}`},
	} {
		state, err := c.finder.Named(t.Context(), name, value(t, c.finder, `{}`))
		testbed.Must(t, err)
		if !state.Identity.RawEquals(st.Value(t, c.finder.Kind.Schema.Identity.Body, c.want)) {
			t.Errorf("%s: the identity is %#v", name, state.Identity)
		}
	}
}

func TestImportKeepsToTheScope(t *testing.T) {
	for reason, c := range map[string]struct {
		name, arguments string
		known           ownership.Object
		want            string
	}{
		"the provider's region":             {name: "a", arguments: `{}`, want: "north/a"},
		"the manifest's":                    {name: "a", arguments: `{'region': 'south'}`, want: "south/a"},
		"no namesake from another":          {name: "a", arguments: `{'region': 'west'}`},
		"a name with the default region":    {name: "north-wind", arguments: `{'region': 'south'}`, want: "south/north-wind"},
		"the arguments name another object": {name: "typo", arguments: `{'name': 'a', 'region': 'south'}`},
		"a name that only its identity finds": {
			name: "opaque", arguments: `{'region': 'south'}`, known: ownership.Object{Identity: []byte(`{"name":"a"}`)}, want: "south/a",
		},
		"one that only a read of its ID finds": {name: "opaque", arguments: `{'region': 'south'}`, known: ownership.Object{ID: "a"}, want: "south/a"},
	} {
		t.Run(reason, func(t *testing.T) {
			f := kind(t, "log", "")
			account := connect(t, &f)
			for _, id := range []string{"north/a", "south/a", "north/north-wind", "south/north-wind"} {
				account.Put("sandbox_log", id, nil)
			}
			found, err := f.Import(t.Context(), c.name, value(t, f, c.arguments), c.known)
			testbed.Must(t, err)
			equal(t, "what was found", path.Join(values.Text(found.Value, "region"), values.Text(found.Value, "name")), c.want)
		})
	}
}
