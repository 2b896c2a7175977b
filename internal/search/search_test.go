package search_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func TestWays(t *testing.T) {
	required := func(f *schema.Field) { f.Required, f.Optional = true, false }
	name, zone := st.Attribute("name", cty.String, required), st.Attribute("zone", cty.String)
	chosenID, assignedID := st.Attribute("id", cty.String, required), st.Attribute("id", cty.String, func(f *schema.Field) { f.Computed = true })
	needs := func(fields ...*schema.Field) []*schema.Field { return fields }
	named := func(argument, template string) config.Behaviour {
		return config.Behaviour{ExternalName: &config.ExternalName{Argument: argument, Template: template}}
	}
	for reason, c := range map[string]struct {
		def      kinds.Definition
		id       *schema.Field
		identity []*schema.Field
		plansID  bool
		want     []search.Way
	}{
		"nothing to look by":            {},
		"a data source creates nothing": {def: kinds.Definition{DataSource: true}, id: chosenID, plansID: true},
		"state alone has no object":     {def: kinds.Definition{Behaviour: config.Behaviour{StateOnly: new(true)}}, identity: needs(name), plansID: true},
		"stateOnly may be false": {
			def: kinds.Definition{Behaviour: config.Behaviour{StateOnly: new(false)}}, plansID: true, want: []search.Way{{By: search.PlannedID}},
		},
		"a lookup replaces every other way": {
			def: kinds.Definition{LookupSchema: schema.NewObject()}, id: chosenID, identity: needs(name), plansID: true, want: []search.Way{{By: search.Lookup}},
		},
		"so does a lookup by hook": {
			def: kinds.Definition{Behaviour: config.Behaviour{Lookup: &config.Lookup{Hook: true}}}, id: chosenID, want: []search.Way{{By: search.Lookup}},
		},
		"adopting alone is no lookup": {def: kinds.Definition{Behaviour: config.Behaviour{Lookup: &config.Lookup{Adopt: true}}}},
		"the hook, the identity, then the name": {
			def: kinds.Definition{Behaviour: named("name", "")}, id: chosenID, identity: needs(name, zone), plansID: true,
			want: []search.Way{{By: search.PlannedID}, {By: search.Identity, Needs: needs(name)}, {By: search.NameArgument}},
		},
		"an identity that requires nothing names nothing": {identity: needs(zone)},
		"an id that the manifest chooses": {
			id: chosenID, identity: needs(chosenID),
			want: []search.Way{{By: search.Identity, Needs: needs(chosenID)}, {By: search.IDArgument, Needs: needs(chosenID)}},
		},
		"an id that the server assigns": {
			id: assignedID, identity: needs(chosenID),
			want: []search.Way{{By: search.Identity, Needs: needs(chosenID), Assigned: true}, {By: search.IDArgument, Needs: needs(assignedID), Assigned: true}},
		},
		"the argument supplies the template's name": {
			def: kinds.Definition{Behaviour: named("name", "a/{{ .external_name }}")}, want: []search.Way{{By: search.NameArgument}},
		},
		"a template needs each of its arguments once": {
			def: kinds.Definition{Behaviour: named("", "{{ .parameters.zone }}/{{.parameters.name}}/{{ $.parameters.zone }}")}, id: chosenID,
			want: []search.Way{{By: search.Template, Needs: needs(zone, name)}},
		},
		"a template around an assigned name": {
			def: kinds.Definition{Behaviour: named("", "a/{{ .external_name }}")}, want: []search.Way{{By: search.Template, Assigned: true}},
		},
	} {
		c.def.Schema = &schema.Resource{Body: schema.NewObject(name, zone)}
		if c.id != nil {
			c.def.Schema.Body = schema.NewObject(c.id, name, zone)
		}
		if c.identity != nil {
			c.def.Schema.Identity = &schema.Identity{Body: schema.NewObject(c.identity...)}
		}
		if diff := cmp.Diff(c.want, search.Ways(&c.def, c.plansID), cmp.Comparer(func(a, b *schema.Field) bool { return a == b })); diff != "" {
			t.Errorf("%s (-want +got):\n%s", reason, diff)
		}
	}
}
