package finder_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
)

const byHook = "{lookup: {hook: true, match: [name, description]}}"

func lookup(ids ...string) config.Hooks {
	return config.Hooks{Lookup: func(context.Context, config.Request) ([]string, error) { return ids, nil }}
}

func searchFor(t *testing.T, f finder.Finder, arguments string) *finder.Search {
	t.Helper()
	s, err := f.Search(t.Context(), value(t, f, arguments), "me")
	testbed.Must(t, err)
	return s
}

// Keys are stored in the cluster, so the text that each is the digest of never changes.
func TestSearchTakesTheFirstWayThatServes(t *testing.T) {
	const named, byName, byOwner = `{'name': 'a'}`, "name", "owner"
	for reason, c := range map[string]struct {
		finder                 finder.Finder
		arguments, by, keyText string
	}{
		"the server assigns the ID":    {kind(t, "server", ""), named, "", ""},
		"state alone":                  {withHooks(kind(t, "nonce", ""), plansID("")), `{}`, "", ""},
		"an identity":                  {kind(t, "bucket", ""), named, byName, `["a","sandbox_bucket"]`},
		"an identity's required parts": {identified(t, "name", "zone"), `{'name': 'a', 'zone': 'z', 'region': 'r'}`, byName, `["a","z","acme_thing"]`},
		"half an identity":             {identified(t, "name", "zone"), named, "", ""},
		"the name argument":            {kind(t, "queue", ""), named, byName, `["north/a",null,"sandbox_queue"]`},
		"an id that is given":          {kind(t, "server", ""), `{'id': 'i-1'}`, byName, `["i-1",null,"sandbox_server"]`},
		"a template":                   {kind(t, "server", fromArguments), `{'name': 'a', 'description': 'b'}`, byName, `["a:b",null,"sandbox_server"]`},
		"half a template":              {kind(t, "server", fromArguments), named, "", ""},
		"a template around the name":   {kind(t, "server", aroundName), named, "", ""},
		"the identity before the name": {kind(t, "bucket", "{externalName: {argument: name}}"), named, byName, `["a","sandbox_bucket"]`},
		"the hook before the identity": {withHooks(kind(t, "bucket", ""), plansID("p/")), named, byName, `["p/a","sandbox_bucket"]`},
		"a hook that gives nothing":    {withHooks(kind(t, "server", ""), plansID("p/")), `{'id': 'i-1'}`, byName, `["i-1",null,"sandbox_server"]`},
		"a lookup before the hook":     {withHooks(kind(t, "volume", ""), plansID("p/")), named, "", `[{"name":"a"},"a","sandbox_volume"]`},
		"a lookup's required matches":  {withHooks(kind(t, "server", byHook), lookup()), `{'name': 'a', 'description': 'b'}`, "", `[{},"a","sandbox_server"]`},
		"an ownership tag": {
			kind(t, "network", ""), named, byOwner, `[{"id":null,"ids":null,"name":null,"tags":{"planewright-owner":"me"}},"sandbox_network"]`,
		},
	} {
		s := searchFor(t, c.finder, c.arguments)
		if (s == nil) != (c.keyText == "") {
			t.Errorf("%s: got the search %v", reason, s)
		} else if s != nil && (s.Key != fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.keyText))) || s.ByName != (c.by == byName) || s.ByOwner != (c.by == byOwner)) {
			t.Errorf("%s: got the key %s, by name %t, by owner %t", reason, s.Key, s.ByName, s.ByOwner)
		}
	}
}

func TestASearchThatCannotBePreparedIsAnError(t *testing.T) {
	fails := func(context.Context, config.Request) (string, error) { return "half", errors.New("no") }
	for want, f := range map[string]finder.Finder{
		"the PlannedID hook: no":                           withHooks(kind(t, "bucket", ""), config.Hooks{PlannedID: fails}),
		"the ImportID hook: no":                            withHooks(kind(t, "image", ""), config.Hooks{ImportID: fails}),
		"built without a Lookup hook":                      kind(t, "server", byHook),
		"preparing the lookup: name: filling the template": kind(t, "volume", `{lookup: {list: true, arguments: {name: "{{ slice .parameters.name 9 }}"}, match: [name]}}`),
	} {
		s, err := f.Search(t.Context(), value(t, f, `{'name': 'a'}`), "me")
		if wantError(t, err, want); s != nil {
			t.Errorf("%s: there is a search too", want)
		}
	}
}

func TestSame(t *testing.T) {
	f := identified(t, "name")
	north := searchFor(t, f, `{'name': 'a', 'region': 'north'}`)
	for arguments, want := range map[string]bool{
		`{'name': 'a', 'region': 'north'}`: true, `{'name': 'a', 'region': 'south'}`: false, `{'name': 'b', 'region': 'north'}`: false, `{}`: false,
	} {
		if other := searchFor(t, f, arguments); north.Same(other) != want || other.Same(north) != want {
			t.Errorf("%s: want %t", arguments, want)
		}
	}
}

func TestLook(t *testing.T) {
	type objects = map[string]cloud.Fields
	a, b := cloud.Fields{"name": "a"}, cloud.Fields{"name": "b"}
	owned := func(name, owner string) cloud.Fields {
		return cloud.Fields{"name": name, "tags": map[string]any{"planewright-owner": owner}}
	}
	for reason, c := range map[string]struct {
		finder       finder.Finder
		objects      objects
		failing      cloud.Op
		want         string
		failure      string
		inconclusive bool
	}{
		"by identity":                      {finder: kind(t, "bucket", ""), objects: objects{"a": a, "b": b}, want: "a"},
		"no such identity":                 {finder: kind(t, "bucket", ""), objects: objects{"b": b}},
		"by name":                          {finder: kind(t, "queue", ""), objects: objects{"north/a": a, "south/a": a}, want: "north/a"},
		"by ID, with no importer":          {finder: withHooks(kind(t, "ticket", ""), plansID("p/")), objects: objects{"p/a": a}, want: "p/a"},
		"an error for absence":             {finder: kind(t, "bucket", ""), failing: cloud.Read, failure: "404 Not Found", inconclusive: true},
		"a passing error that looks alike": {finder: kind(t, "bucket", ""), failing: cloud.Read, failure: "no such host"},
		"any other error":                  {finder: kind(t, "bucket", ""), failing: cloud.Read, failure: "denied"},
		"the tag, whatever the rest":       {finder: kind(t, "network", ""), objects: objects{"1": owned("a", "you"), "2": owned("b", "me")}, want: "2"},
		"only another's":                   {finder: kind(t, "network", ""), objects: objects{"1": owned("a", "you"), "2": a}},
		"by the list call":                 {finder: kind(t, "volume", ""), objects: objects{"1": b, "2": a}, want: "2"},
		"two that match":                   {finder: kind(t, "volume", ""), objects: objects{"1": a, "2": a}, failure: "the lookup finds 2 objects"},
		"by a data source":                 {finder: kind(t, "gateway", ""), objects: objects{"1": a}, want: "1"},
		"the error that means none":        {finder: kind(t, "gateway", ""), objects: objects{"1": b}},
		"another error proves nothing":     {finder: kind(t, "gateway", ""), failing: cloud.List, failure: "denied"},
		"a hook's candidates are checked":  {finder: withHooks(kind(t, "server", byHook), lookup("", "gone", "1", "2")), objects: objects{"1": b, "2": a}, want: "2"},
		"a candidate that cannot be read":  {finder: withHooks(kind(t, "server", byHook), lookup("1")), failing: cloud.Read, failure: "denied"},
	} {
		t.Run(reason, func(t *testing.T) {
			account := connect(t, &c.finder)
			for id, fields := range c.objects {
				account.Put(c.finder.Kind.TerraformType, id, fields)
			}
			if c.failing != "" {
				account.Inject(cloud.Match{Op: c.failing}, cloud.Fault{Error: c.failure})
			}
			found, err := searchFor(t, c.finder, `{'name': 'a'}`).Look(t.Context())
			wantError(t, err, c.failure)
			if got := values.Text(found.Value, "id"); got != c.want || errors.Is(err, finder.ErrInconclusive) != c.inconclusive {
				t.Errorf("found %q, want %q (%v)", got, c.want, err)
			}
		})
	}
}

func TestForAnyOwnerGoesByTheOtherArguments(t *testing.T) {
	f := withHooks(kind(t, "server", "{lookup: {hook: true, ownerTag: tags, match: [name]}}"), lookup("1"))
	connect(t, &f).Put("sandbox_server", "1", cloud.Fields{"name": "a"})
	ours := searchFor(t, f, `{'name': 'a'}`)
	for s, want := range map[*finder.Search]bool{ours: false, ours.ForAnyOwner(): true} {
		if found, err := s.Look(t.Context()); err != nil || found.Exists() != want {
			t.Errorf("by owner %t: found is %t (%v)", s.ByOwner, found.Exists(), err)
		}
	}
}

func TestTheOwnershipTag(t *testing.T) {
	pattern := func(key string) []merge.Pattern { return []merge.Pattern{{{Name: "tags"}, {Key: &key}}} }
	for rule, c := range map[string]struct {
		tags    string
		pattern []merge.Pattern
	}{
		"{}":                                     {`{'a': 'b'}`, nil},
		"{lookup: {hook: true, ownerTag: tags}}": {`{'a': 'b', 'planewright-owner': 'me'}`, pattern("planewright-owner")},
		"{lookup: {hook: true, ownerTag: tags, ownerTagKey: mine}}": {`{'a': 'b', 'mine': 'me'}`, pattern("mine")},
	} {
		f := kind(t, "server", rule)
		if got := f.Tagged(value(t, f, `{'tags': {'a': 'b'}}`), "me"); !got.RawEquals(value(t, f, `{'tags': `+c.tags+`}`)) {
			t.Errorf("%s: got %#v", rule, got)
		}
		if diff := cmp.Diff(c.pattern, f.OwnerTag()); diff != "" {
			t.Error(rule, diff)
		}
	}
}
