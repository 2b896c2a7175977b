package docs

import (
	"reflect"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/generator/internal/modeltest"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

func TestWhatAnImportSectionSays(t *testing.T) {
	body := schema.NewObject(st.Attribute("name", cty.String, modeltest.Required), st.Attribute("team", cty.String, modeltest.Required),
		st.Attribute("project", cty.String), st.Attribute("id", cty.String), st.Attribute("arn", cty.String, st.ComputedOnly))
	const name, team = "{{ .parameters.name }}", "{{ .parameters.team }}"
	for _, c := range []struct {
		prose string
		ids   []string
		want  Import
	}{
		{"", []string{"projects/{{project}}/{{name}}", "{{team}}/{{name}}", "{{name}}"}, Import{Template: team + "/" + name}},
		{"", []string{`"<team> <name>"`}, Import{Template: team + " " + name}},
		{"Import a thing using the `name`. For example:", []string{"web"}, Import{Template: name}},
		{"Things can be imported using `team` and `name` separated by `:`.", []string{"ops:web"}, Import{Template: team + ":" + name}},
		{"Import it using the `team` and `name`.", []string{"ops/arn:a:b"}, Import{By: []string{"team", "name"}}},
		{"Import it using the `team` and its `id`.", []string{"ops/t-1"}, Import{Assigned: true}},
		{"Import it using the `arn`.", []string{"arn:a"}, Import{Assigned: true}},
		{"Import it using its number.", []string{"12"}, Import{}},
		{"", []string{"{{name}}/{{ call .x }}"}, Import{}},
	} {
		page := "# Thing\n\n## Import\n\n" + c.prose + "\n\n```\n"
		for _, id := range c.ids {
			page += "$ terraform import acme_thing.example " + id + "\n"
		}
		for _, ending := range []string{"\n", "\r\n"} {
			if got := readImport(body, "acme_thing", strings.ReplaceAll(page+"```\n", "\n", ending)); !reflect.DeepEqual(got, c.want) {
				t.Errorf("%q %q: got %+v, want %+v", c.prose, c.ids, got, c.want)
			}
		}
	}
}
