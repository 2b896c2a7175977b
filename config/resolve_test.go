package config

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/pkg/schema"
)

func acme(t *testing.T) *schema.Provider {
	t.Helper()
	data, err := os.ReadFile("testdata/acme.json")
	if err != nil {
		t.Fatal(err)
	}
	s, err := schema.ReadJSON(bytes.NewReader(data), "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// resolved returns the rules by type.
func resolved(t *testing.T, text string) map[string]*Rule {
	t.Helper()
	rules, err := Resolve(parsed(t, text), acme(t))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	byType := map[string]*Rule{}
	for _, rule := range append(rules.Resources, rules.DataSources...) {
		byType[rule.Type] = rule
	}
	return byType
}

func TestFilters(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "acme_db_instance acme_net_network acme_net_subnet random_pet",
		"include: [net_, pet$]":                "acme_net_network acme_net_subnet random_pet",
		"{include: [^acme], exclude: [_net_]}": "acme_db_instance",
		"{include: [pet], resources: {acme_db_instance: {kind: Db}}}": "random_pet",
		"{exclude: [.], dataSources: {'acme_*': }}":                   "acme_image acme_net_networks",
	} {
		rules, err := Resolve(parsed(t, text), acme(t))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, rule := range append(rules.Resources, rules.DataSources...) {
			got = append(got, rule.Type)
		}
		expect(t, text, strings.Join(got, " "), want)
	}
}

func TestTheMoreSpecificRuleWins(t *testing.T) {
	rules := resolved(t, `
resources:
  "*":
    version: v1
    group: all
    timeouts: {create: 1h, delete: 2h}
    leaveAlone: ["tags[a]"]
    externalName: {argument: name}
    fields:
      tags_all: {omit: true}
      "**.*_key": {sensitive: true}
      "user.*": {sensitive: false}
      license_key: {sensitive: false}
  acme_net_*:
    group: ""
    lookup: {adopt: true}
  acme_net_network:
    version: v2
    timeouts: {create: 5m}
    leaveAlone: ["tags[b*]", "tags[a]"]
    lookup: {}
    connectionDetails: {zone: dns.zone}
    fields:
      "tags*": {omit: false, statusOnly: true}
`)
	network, subnet, db := rules["acme_net_network"], rules["acme_net_subnet"], rules["acme_db_instance"]
	expect(t, "versions", []string{network.Version, subnet.Version}, []string{"v2", "v1"})
	expect(t, "groups", []string{*network.Group, *db.Group}, []string{"", "all"})
	expect(t, "network", network.Behaviour, Behaviour{
		Timeouts: map[string]string{"create": "5m", "delete": "2h"}, LeaveAlone: []string{"tags[b*]", "tags[a]"},
		Lookup: &Lookup{}, ConnectionDetails: map[string]string{"zone": "dns.0.zone"},
	})
	expect(t, "subnet, which has no name or timeouts", subnet.Behaviour, Behaviour{LeaveAlone: []string{"tags[a]"}, Lookup: &Lookup{Adopt: true}})
	expect(t, "database", db.Behaviour.ExternalName, &ExternalName{Argument: "name"})
	expect(t, "pet", rules["random_pet"].Behaviour, Behaviour{StateOnly: new(true)})
	expect(t, "the resource's pattern counts first", network.Fields.Child("tags_all").Rule(), Field{Omit: new(false), StatusOnly: new(true)})
	expect(t, "broad field rule", subnet.Fields.Child("tags_all").Rule(), Field{Omit: new(true)})
	expect(t, "plain name", db.Fields.Child("license_key").Rule(), Field{Sensitive: new(false)})
	expect(t, "fewer stars", db.Fields.Child("user").Child("api_key").Rule(), Field{Sensitive: new(false)})
	expect(t, "no rule", db.Fields.Child("size").Child("x").Rule(), Field{})
}

func TestFieldPatterns(t *testing.T) {
	s := acme(t)
	for pattern, want := range map[string]string{
		"name": "name", "*.name": "user.name", "**.name": "name user.name", "**.**.name": "name user.name",
		"user.**": "user.api_key user.labels user.name", "pass*": "password password_wo", "*s*s*d": "password",
		"**.*_key": "license_key user.api_key", "name.**": "", "size*e": "",
	} {
		var got []string
		matchFields(s.Resources["acme_db_instance"].Body, strings.Split(pattern, "."), func(path []*schema.Field) {
			got = append(got, (&combiner{rule: &Rule{}}).fieldName(path)[1:])
		})
		expect(t, pattern, strings.Join(got, " "), want)
	}
}

func TestReferencesAndLookupsAreResolved(t *testing.T) {
	rules := resolved(t, `
resources:
  acme_net_subnet:
    lookup: {list: true, match: [network_id]}
    fields: {network_id: {references: [{resource: acme_net_network, attribute: dns.zone}]}}
  acme_net_network:
    lookup:
      dataSource: acme_net_networks
      adopt: true
      arguments: {filter: {name: cidr, values: ["{{ with .parameters.tags }}{{ .any }}{{ end }}"]}}
  acme_db_instance:
    externalName: {argument: name}
    fields: {name: {omit: true}, user.api_key: {sensitive: true}}
    renameConnectionKeys: {attribute.user.0.api_key: a, attribute.secret.x: b}
`)
	expect(t, "reference", rules["acme_net_subnet"].Fields.Child("network_id").Rule().References, []Reference{{Resource: "acme_net_network", Attribute: "dns.0.zone"}})
	expect(t, "list call", rules["acme_net_subnet"].LookupSchema.Fields[0].Name, "network_id")
	expect(t, "data source", rules["acme_net_network"].LookupSchema.Fields[0].Name, "filter")
	expect(t, "renamed keys", len(rules["acme_db_instance"].Behaviour.RenameConnectionKeys), 2)
}

func TestAConfigurationBuiltInGo(t *testing.T) {
	if rules, err := Resolve(nil, acme(t)); err != nil || len(rules.Resources) != 4 {
		t.Errorf("no configuration gives %v, %v", rules, err)
	}
	_, err := Resolve(&Provider{Resources: map[string]Resource{"acme_db_instance": {Fields: map[string]Field{"user.nam": {}}}}}, acme(t))
	expect(t, "fault", fmt.Sprint(err), `resources.acme_db_instance.fields["user.nam"]: acme_db_instance.user has no field "nam"; the nearest is "name"`)
}

func TestRulesThatOnlyGoCanWrite(t *testing.T) {
	p := &Provider{
		Resources: map[string]Resource{
			"acme_*":           {Behaviour: Behaviour{ReadByID: true, NoLateInit: []string{"user.name"}}},
			"acme_db_instance": {Behaviour: Behaviour{NamedByMetadata: true, KnownID: true, IgnoreUnknownFields: true, NoLateInit: []string{"size"}}},
		},
		Hooks: map[string]Hooks{"acme_db_*": {PlannedID: func(context.Context, Request) (string, error) { return "id", nil }}},
	}
	rules, err := Resolve(p, acme(t))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "both rules", rules.Resources[0].Behaviour, Behaviour{
		NamedByMetadata: true, ReadByID: true, KnownID: true, IgnoreUnknownFields: true, NoLateInit: []string{"size", "user.name"},
	})
	expect(t, "what fits of the pattern", rules.Resources[1].Behaviour, Behaviour{ReadByID: true})

	_, err = Resolve(&Provider{
		Resources:   map[string]Resource{"acme_db_instance": {Behaviour: Behaviour{KnownID: true, NoLateInit: []string{"user.nam"}}}},
		DataSources: map[string]Resource{"acme_image": {Behaviour: Behaviour{ReadByID: true, IgnoreUnknownFields: true}}},
	}, acme(t))
	expect(t, "faults", strings.Split(fmt.Sprint(err), "\n"), []string{
		"dataSources.acme_image.ReadByID: does not apply to a data source, which is only read",
		"resources.acme_db_instance.KnownID: needs a PlannedID hook",
		`resources.acme_db_instance.NoLateInit["user.nam"]: acme_db_instance.user has no field "nam"; the nearest is "name"`,
	})
}

func TestResolveReportsEveryFaultWithItsLine(t *testing.T) {
	p := parsed(t, `include:
  - acme
  - randm_pet
resources:
  acme_net_netwrok: {}
  acme_*:
    fields:
      "**.api_kee": {sensitive: true}
    leaveAlone:
      - tags
      - sise
`)
	p.Include = append(p.Include, "(")
	_, err := Resolve(p, acme(t))
	expect(t, "faults", strings.Split(fmt.Sprint(err), "\n"), []string{
		"include[\"(\"]: error parsing regexp: missing closing ): `(`",
		`p.yaml:3: include.randm_pet: this regular expression matches no resource; the nearest is "random_pet"`,
		`p.yaml:5: resources.acme_net_netwrok: there is no resource "acme_net_netwrok"; the nearest is "acme_net_network"`,
		`p.yaml:8: resources.acme_*.fields["**.api_kee"]: fits nothing that its rule matches; for one, acme_db_instance has no field "**.api_kee"; the nearest is "api_key"`,
		`p.yaml:11: resources.acme_*.leaveAlone.sise: fits nothing that its rule matches; for one, acme_db_instance has no field "sise"; the nearest is "size"`,
	})
}

func TestTheManualsExamplesWorkAndShowEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	editions, err := os.ReadFile("../docs/editions.md")
	if err != nil {
		t.Fatal(err)
	}
	manual = append(manual, bytes.ReplaceAll(bytes.ReplaceAll(editions, []byte("edition: 2\n"), nil), []byte("```yaml\n"), []byte("```yaml\nedition: 2\n"))...)
	var examples string
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1) {
		resolved(t, string(example[1]))
		examples += string(example[1])
	}
	for _, value := range []any{Provider{}, Resource{}, Field{}, Reference{}, ExternalName{}, Lookup{}, Inference{}, NameHints{}, ReferenceHints{}, ArgumentHint{}, ExampleHints{}} {
		for _, f := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" && !strings.Contains(examples, key+":") {
				t.Errorf("no example has the key %s", key)
			}
		}
	}
}
