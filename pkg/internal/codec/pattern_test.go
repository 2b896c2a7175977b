package codec

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planewright/planewright/config"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

func TestParsePatterns(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                            "[]",
		"size,\r\n spec.forProvider.xon": "[[{'name':'size'}],[{'name':'on'}]]",
		"tags[kubernetes.io/*]":          "[[{'name':'tags'},{'key':'kubernetes.io/','prefix':true}]]",
		`xtags["a, b"] ports`:            "[[{'name':'tags'},{'key':'a, b'}],[{'name':'ports'}]]",
		"users[1].xname":                 "[[{'name':'users'},{'index':1},{'name':'name'}]]",
		"owner.name":                     "[[{'name':'owner'},{'name':'name'}]]",
		"roles[a].name":                  "[[{'name':'roles'},{'key':'a'},{'name':'name'}]]",
	} {
		patterns, err := ParsePatterns(fields, text)
		if got := strings.ReplaceAll(asJSON(t, patterns), `"`, "'"); err != nil || got != want {
			t.Errorf("%q: got %s and %v, want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"size, sise":  `sise: there is no argument "sise"`,
		"id":          `there is no argument "id"`,
		"guests.name": "a set is one value",
		"ports[0]":    "a set is one value",
		"tags.a":      "goes in brackets",
		"tags[a":      "a ] is missing",
		"zones[0]":    "a list of objects",
		"users[-1]":   "a list of objects",
	} {
		if _, err := ParsePatterns(fields, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// The configuration checks an author's paths at build time, and this package reads them at run time.
func TestTheConfigurationAcceptsOnlyPathsThatCanBeRead(t *testing.T) {
	provider := &schema.Provider{Config: schema.NewObject(), Resources: map[string]*schema.Resource{"acme_x": {Body: body}}}
	starts := []string{"size", "id", "tags", "zones", "ports", "owner", "users", "guests", "roles", "secrets", "gone"}
	steps := []string{".name", ".gone", ".", "[0]", "[-1]", "[a]", "[a b*]", "[", "]"}
	st.Check(t, func(t *rapid.T) {
		for _, start := range starts {
			path := start + strings.Join(rapid.SliceOfN(rapid.SampledFrom(steps), 0, 2).Draw(t, "steps"), "")
			rule := config.Resource{Behaviour: config.Behaviour{LeaveAlone: []string{path}}}
			_, buildErr := config.Resolve(&config.Provider{Resources: map[string]config.Resource{"acme_x": rule}}, provider)
			if _, runErr := ParsePatterns(fields, path); (buildErr == nil) != (runErr == nil) {
				t.Fatalf("%s: at build time %v, at run time %v", path, buildErr, runErr)
			}
		}
	})
}
