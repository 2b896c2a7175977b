package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func parsed(t *testing.T, text string) *Provider {
	t.Helper()
	p, err := Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Provider{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

const sampleYAML = `# A comment with größe.
name: acme
maxConcurrentCalls: 4
resources:
  a: &common
    group: ""
    stateOnly: no
    leaveAlone:
      - tags[a/*]
    fields:
      x: {references: []}
  b:
    <<: *common
    group: other
    lookup:
      arguments:
        all: {big: 9007199254740993, account: 012345678901, day: 2001-02-03, on: true, none: null, list: [1.50, "2"]}
dataSources:
  c:
`

func TestParse(t *testing.T) {
	a := Resource{Group: new(""), Fields: map[string]Field{"x": {References: []Reference{}}}}
	a.StateOnly, a.LeaveAlone = new(false), []string{"tags[a/*]"}
	b := a
	b.Group, b.Lookup = new("other"), &Lookup{Arguments: map[string]json.RawMessage{
		"all": []byte(`{"account":"012345678901","big":9007199254740993,"day":"2001-02-03","list":[1.50,"2"],"none":null,"on":true}`),
	}}
	want := &Provider{Name: "acme", MaxConcurrentCalls: 4, Resources: map[string]Resource{"a": a, "b": b}, DataSources: map[string]Resource{"c": {}}}

	windows := strings.ReplaceAll(sampleYAML, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": sampleYAML, "CRLF": windows, "byte-order mark": "\ufeff" + sampleYAML, "UTF-16": utf16, "separators": "---\n" + sampleYAML + "---\n",
	} {
		p := parsed(t, text)
		expect(t, name, p, want)
		if name != "separators" {
			expect(t, name, p.Where("resources", "b", "group"), "p.yaml:14: resources.b.group")
		}
	}
	for _, text := range []string{"", "# nothing\n", "---\n", "{}"} {
		expect(t, "an empty file", parsed(t, text), &Provider{})
	}
}

func TestParseReportsEveryFaultInOrder(t *testing.T) {
	_, err := Parse("p.yaml", []byte(`root_group: a.b
include: aws_
maxConcurrentCalls: 1.5
resources:
  a:
    version: 1
    stateOnly: maybe
    externalName:
      template: {{ .external_name }}
    feilds: {}
    leaveAlone: [~]
  b: [x]
  a: {}
---
name: again
`))
	expect(t, "faults", strings.Split(fmt.Sprint(err), "\n"), []string{
		`p.yaml:1: there is no key "root_group"; the nearest is "rootGroup"`,
		`p.yaml:2: include: must be a list, not "aws_"; put [ and ] around it`,
		`p.yaml:3: maxConcurrentCalls: must be a whole number, not "1.5"`,
		`p.yaml:6: resources.a.version: must be text, not 1; put quotes around it`,
		`p.yaml:7: resources.a.stateOnly: must be true or false, not "maybe"`,
		`p.yaml:9: resources.a.externalName.template: must be text, not a mapping; put quotes around a template`,
		`p.yaml:10: resources.a: there is no key "feilds"; the nearest is "fields"`,
		`p.yaml:11: resources.a.leaveAlone.0: this item is empty`,
		`p.yaml:12: resources.b: must be a mapping, not a list`,
		`p.yaml:13: resources: the key "a" is already on line 5`,
		`p.yaml:15: a second YAML document starts here; the configuration is one document`,
	})
}

func TestParseNamesTheCause(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("resources: {a: {lookup: {arguments: {x0: &x0 [a]")
	for i := range 30 {
		fmt.Fprintf(&bomb, ", x%d: &x%d [*x%d, *x%[3]d, *x%[3]d]", i+1, i+1, i)
	}
	for name, c := range map[string]struct{ text, want string }{
		"tab":             {"resources:\n\ta: {}\n", "on line 2, indent with spaces"},
		"no-break space":  {"name:\u00a0a\nmodule: b\n", "on line 1, replace the no-break space"},
		"fence":           {"```yaml\nname: a\n```\n", "on line 1, remove the Markdown fence"},
		"star":            {"resources:\n  *_policy:\n    kind: A\n", "on line 2, put quotes around a pattern"},
		"two stars":       {"providerFields:\n  **.key: {omit: true}\n", "on line 2, put quotes around a pattern"},
		"template":        {"resources:\n  a:\n    externalName:\n      template: {{ .a }}/b\n", "on line 4, put quotes around a template"},
		"brackets":        {"resources:\n  a:\n    leaveAlone: [tags[a]]\n", "on line 3, put quotes around a path"},
		"not a mapping":   {"- a\n", "p.yaml:1: must be a mapping, not a list"},
		"merged text":     {"<<: a\n", "must be a mapping"},
		"merges itself":   {"&a {<<: *a}", "past the limit"},
		"contains itself": {"resources: {a: {lookup: {arguments: {x: &x [*x]}}}}", "past the limit"},
		"alias bomb":      {bomb.String() + "}}}}", "past the limit"},
		"too large":       {strings.Repeat(" ", MaxFileSize+1), "limit of 16 MiB"},
	} {
		if _, err := Parse("p.yaml", []byte(c.text)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "provider.yaml")
	if _, err := Load(path); !strings.Contains(fmt.Sprint(err), path) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, []byte("\nname: acme"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "name", p.Name, "acme")
	expect(t, "place", p.Where("name"), path+":2: name")
}
