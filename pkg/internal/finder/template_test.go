package finder_test

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/values"
)

func TestATemplateMayUseAnArgumentThatIsOmitted(t *testing.T) {
	const given = `{'name': 'n', 'description': 'd', 'tags': {'k': 'v'}, 'volume_ids': ['i'], 'interface': [{'label': 'l'}]}`
	const omitted = `{'name': 'n', 'interface': [{}]}`
	for text, prefix := range map[string]struct{ given, omitted string }{
		`{{ .parameters.description }}/`:                             {"d/", "/"},
		`{{ with .parameters.description }}{{ . }}/{{ end }}`:        {"d/", ""},
		`{{ if eq .parameters.description "d" }}y{{ else }}n{{end}}`: {"y", "n"},
		`{{ or .parameters.description "default" }}`:                 {"d", "default"},
		`{{ printf "%s/" .parameters.description }}`:                 {"d/", "/"},
		`{{ .parameters.description | urlquery }}`:                   {"d", ""},
		`{{ $d := .parameters.description }}{{ $d }}`:                {"d", ""},
		`{{ .parameters.tags.k }}`:                                   {"v", ""},
		`{{ index .parameters.tags "k" }}`:                           {"v", ""},
		`{{ index .parameters.volume_ids 0 }}`:                       {"i", ""},
		`{{ len .parameters.volume_ids }}`:                           {"1", "0"},
		`{{ range .parameters.volume_ids }}{{ . }}{{ end }}`:         {"i", ""},
		`{{ range .parameters.interface }}{{ .label }}{{ end }}`:     {"l", ""},
		`{{ .setup.configuration.endpoint }}`:                        {"", ""},
	} {
		t.Run(text, func(t *testing.T) {
			f := kind(t, "server", fmt.Sprintf("{externalName: {template: %q}}", text+"{{ .external_name }}"))
			account := connect(t, &f)
			for arguments, id := range map[string]string{given: prefix.given + "a", omitted: prefix.omitted + "a"} {
				account.Put("sandbox_server", id, cloud.Fields{"name": "n"})
				found, err := f.Import(t.Context(), "a", value(t, f, arguments), ownership.Object{})
				testbed.Must(t, err)
				if got := values.Text(found.Value, "id"); got != id {
					t.Errorf("with %s: found %q, want %q", arguments, got, id)
				}
			}
		})
	}
}

func TestALookupMayUseAnArgumentThatIsOmitted(t *testing.T) {
	const byName, byOwner = "match: [name]", "ownerTag: tags"
	for reason, c := range map[string]struct {
		name, pick string
		finds      bool
	}{
		"an argument with no text is left out": {"{{ with .parameters.cidr }}{{ . }}{{ end }}", byName, true},
		"another takes its place":              {"{{ or .parameters.cidr .parameters.name }}", byName, true},
		"an empty literal is passed on":        {"", byName, true},
		"a gap leaves no lookup":               {"x-{{ .parameters.cidr }}", byName, false},
		"but for one by the ownership tag":     {"x-{{ .parameters.cidr }}", byOwner, true},
	} {
		t.Run(reason, func(t *testing.T) {
			f := kind(t, "network", fmt.Sprintf("{lookup: {dataSource: sandbox_networks, result: ids, arguments: {name: %q}, %s}}", c.name, c.pick))
			made := connect(t, &f).Put("sandbox_network", "", cloud.Fields{"name": "a", "tags": map[string]string{"planewright-owner": "me"}})
			s := searchFor(t, f, `{'name': 'a'}`)
			if (s != nil) != c.finds {
				t.Fatalf("got the search %v", s)
			} else if s == nil {
				return
			}
			found, err := s.Look(t.Context())
			testbed.Must(t, err)
			if got := values.Text(found.Value, "id"); got != made.ID {
				t.Errorf("found %q, want %q", got, made.ID)
			}
		})
	}
}
