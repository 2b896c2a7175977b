package tfstate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/pkg/internal/command/tfstate"
)

const file = `{"version": 4, "resources": [
 {"module": "module.a[\"x.y]\"].module.b[0]", "mode": "managed", "type": "t_a", "name": "n", "provider": "module.a.provider[\"host.example/o/t\"].west", "instances": [
  {"index_key": "k", "status": "tainted", "schema_version": 2, "attributes": {"id": "1"}, "private": "cA==", "dependencies": ["t_b.n"],
   "sensitive_attributes": [[{"type": "get_attr", "value": "l"}, {"type": "index", "value": {"value": 0, "type": "number"}}, {"type": "index", "value": {"value": "key", "type": "string"}}]]},
  {"index_key": 1, "deposed": "ab12", "attributes_flat": {"id": "2"}}]},
 {"mode": "data", "type": "t_b", "name": "n", "provider": "provider[\"host.example/o/t\"]", "instances": [{"attributes": {}}]},
 {"mode": "managed", "type": "t_c", "name": "n", "instances": [{"provider": "provider[\"host.example/o/t\"].by_region[\"eu\"]", "attributes": {}}]},
 {"mode": "managed", "type": "t_d", "name": "n", "provider": "provider.t.old", "instances": [{"attributes": {}}]}]}`

const shown = `{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.a", "child_modules": [{"address": "module.a.module.b[0]", "resources": [
 {"mode": "managed", "type": "t_a", "name": "n", "index": "k", "tainted": true, "deposed_key": "ab12", "schema_version": 2, "values": {"id": "1"}, "depends_on": ["t_b.n"],
  "sensitive_values": {"l": [{"key": true}, {}], "m": {}}}]}]}]}}}`

func TestParse(t *testing.T) {
	for text, want := range map[string][]string{
		file: {
			`module.a["x.y]"].module.b[0].t_a.n["k"] of module.a.module.b.t_a.n, alias "west", tainted true, deposed "", data false: 2 {"id": "1"} "p" [[l 0 key]] [t_b.n]`,
			`module.a["x.y]"].module.b[0].t_a.n[1] of module.a.module.b.t_a.n, alias "west", tainted false, deposed "ab12", data false: 0  "" [] []`,
			`t_b.n of t_b.n, alias "", tainted false, deposed "", data true: 0 {} "" [] []`,
			`t_c.n of t_c.n, alias "by_region.eu", tainted false, deposed "", data false: 0 {} "" [] []`,
			`t_d.n of t_d.n, alias "old", tainted false, deposed "", data false: 0 {} "" [] []`,
		},
		shown:                       {`module.a.module.b[0].t_a.n["k"] of module.a.module.b.t_a.n, alias "", tainted true, deposed "ab12", data false: 2 {"id": "1"} "" [[l 0 key]] [t_b.n]`},
		`{"format_version": "1.0"}`: nil,
	} {
		instances, err := tfstate.Parse([]byte(text))
		var got []string
		for _, in := range instances {
			got = append(got, fmt.Sprintf("%s of %s, alias %q, tainted %v, deposed %q, data %v: %d %s %q %v %v",
				in, in.Block(), in.Alias, in.Tainted, in.Deposed, in.IsData, in.State.SchemaVersion, []byte(in.State.Value), in.State.Private, in.Sensitive, in.Dependencies))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
}

func TestWhatIsNoStateSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                       "it is empty",
		file[:200]:                  "truncated",
		"{\n\"a\": hunter2}":        "not valid JSON, at line 2",
		"PK\x03\x04":                "compressed, encrypted or a plan",
		`{"kind": "Secret"}`:        "neither a state file nor",
		`{"version": 3}`:            "it has version 3",
		`{"version": "4"}`:          "neither a state file nor",
		`{"version": 5}`:            "it has version 5",
		`{"format_version": "2.0"}`: `the format "2.0"`,
		`{"serial": 1, "meta": {}, "encrypted_data": "aGk=", "encryption_version": "v0"}`:                 "encrypted",
		`{"format_version": "1.2", "planned_values": {}}`:                                                 "it is a plan",
		`{"version": 3, "backend": {"type": "s3"}}`:                                                       "where the state is kept",
		`{"version": 4, "resources": "hunter2"}`:                                                          "neither a state file nor",
		`{"version": 4, "resources": [{"type": "t_a", "name": "n\n}\nresource", "instances": [{}]}]}`:     "not the address of a resource",
		`{"version": 4, "resources": [{"module": "a b", "type": "t_a", "name": "n", "instances": [{}]}]}`: "not the address of a resource",
	} {
		if _, err := tfstate.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
