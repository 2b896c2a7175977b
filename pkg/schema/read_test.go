package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

const sample = `{"format_version":"1.0","provider_schemas":{"registry.terraform.io/example/acme":{
"provider":{"version":0,"block":{"attributes":{"token":{"type":"string","optional":true,"sensitive":true}}}},
"resource_schemas":{"acme_db":{"version":2,"block":{"description":"Größe 🙂","description_kind":"plain","deprecated":true,
 "attributes":{
  "id":{"type":"string","computed":true},
  "key":{"type":"string","optional":true,"write_only":true},
  "origin":{"type":["object",{"host":"string","pair":["tuple",["bool","dynamic"]]},["host"]],"computed":true},
  "users":{"nested_type":{"nesting_mode":"map","attributes":{"age":{"type":"number","required":true}}},"optional":true}},
 "block_types":{
  "disk":{"nesting_mode":"set","min_items":1,"max_items":2,"block":{"description":"A disk."}},
  "limits":{"nesting_mode":"group","block":{}}}}}},
"data_source_schemas":{"acme_dbs":{"version":0,"block":{"attributes":{"ids":{"type":["list","string"],"computed":true}}}}},
"resource_identity_schemas":{"acme_db":{"version":1,"attributes":{
 "name":{"type":"string","required_for_import":true},"zone":{"type":"string","optional_for_import":true}}}},
"list_resource_schemas":{"acme_db":{"version":0,"block":{"attributes":{"zone":{"type":"string","optional":true}}}}},
"functions":{"f":{"return_type":"string"}}}}}`

func read(t *testing.T, text, provider string) *schema.Provider {
	t.Helper()
	p, err := schema.ReadJSON(strings.NewReader(text), provider)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReadsEveryPart(t *testing.T) {
	object, text := schema.NewObject, &schema.Shape{Kind: schema.String}
	origin := cty.Object(map[string]cty.Type{"host": cty.String, "pair": cty.Tuple([]cty.Type{cty.Bool, cty.DynamicPseudoType})})
	user := object(&schema.Field{Name: "age", Shape: &schema.Shape{Kind: schema.Number}, Required: true})
	zone := &schema.Field{Name: "zone", Shape: text, Optional: true}
	want := &schema.Provider{
		Address: "registry.terraform.io/example/acme",
		Config:  object(&schema.Field{Name: "token", Shape: text, Optional: true, Sensitive: true}),
		Resources: map[string]*schema.Resource{"acme_db": {
			Version: 2, Description: "Größe 🙂", Deprecated: true,
			Body: object(
				&schema.Field{Name: "id", Shape: text, Computed: true},
				&schema.Field{Name: "key", Shape: text, Optional: true, WriteOnly: true},
				&schema.Field{Name: "origin", Shape: schema.ShapeOf(origin, false), Computed: true},
				&schema.Field{Name: "users", Shape: &schema.Shape{Kind: schema.Map, Elem: user}, Form: schema.NestedAttribute, Optional: true},
				&schema.Field{Name: "disk", Description: "A disk.", Shape: &schema.Shape{Kind: schema.Set, Elem: object()}, Form: schema.Block, Required: true, MinItems: 1, MaxItems: 2},
				&schema.Field{Name: "limits", Shape: object(), Form: schema.GroupBlock, Optional: true},
			),
			Identity: &schema.Identity{Version: 1, Body: object(&schema.Field{Name: "name", Shape: text, Required: true}, zone)},
		}},
		DataSources: map[string]*schema.Resource{"acme_dbs": {
			Body: object(&schema.Field{Name: "ids", Shape: &schema.Shape{Kind: schema.List, Elem: text}, Computed: true}),
		}},
		Lists: map[string]*schema.Shape{"acme_db": object(zone)},
	}
	if diff := schematest.Diff(want, read(t, sample, "")); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(sample), "", "\t"); err != nil {
		t.Fatal(err)
	}
	windows := strings.ReplaceAll(indented.String(), "\n", "\r\n") + "\r\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"indented": indented.String(), "CRLF": windows, "byte-order mark": "\ufeff" + sample,
		"UTF-16 LE": utf16(unicode.LittleEndian), "UTF-16 BE": utf16(unicode.BigEndian),
		"format 0.2": strings.Replace(sample, `"1.0"`, `"0.2"`, 1), "format 1.7": strings.Replace(sample, `"1.0"`, `"1.7"`, 1),
	} {
		if diff := schematest.Diff(read(t, sample, ""), read(t, text, "")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

const several = `{"format_version":"1.0","provider_schemas":{
"registry.opentofu.org/hashicorp/aws":{},"registry.opentofu.org/hashicorp/tls":{},"example.org/fork/tls":{},"example.org/fork/notaws":{}}}`

func TestChoosesAProvider(t *testing.T) {
	for wanted, address := range map[string]string{
		"aws": "registry.opentofu.org/hashicorp/aws", "HashiCorp/tls": "registry.opentofu.org/hashicorp/tls", "example.org/fork/tls": "example.org/fork/tls",
	} {
		if p := read(t, several, wanted); p.Address != address || p.Config == nil {
			t.Errorf("%s: got %+v, want %s", wanted, p, address)
		}
	}
}

func withBlock(block string) string {
	return `{"format_version":"1.0","provider_schemas":{"acme":{"resource_schemas":{"acme_x":{"block":` + block + `}}}}}`
}

func nestedBlocks(levels int) string {
	return withBlock(strings.Repeat(`{"block_types":{"b":{"nesting_mode":"list","block":`, levels) + "{}" + strings.Repeat("}}}", levels))
}

func nestedTypes(levels int) string {
	return withBlock(`{"attributes":{"a":{"type":` + strings.Repeat(`["list",`, levels) + `"string"` + strings.Repeat("]", levels) + "}}}")
}

func TestNamesWhatIsWrong(t *testing.T) {
	for name, c := range map[string]struct{ text, provider, want string }{
		"empty":             {text: "", want: "is empty"},
		"only a mark":       {text: "\xff\xfe\r\x00\n\x00", want: "is empty"},
		"plan":              {text: `{"format_version":"1.2","terraform_version":"1.9.0","planned_values":{}}`, want: "a Terraform plan"},
		"saved plan":        {text: "PK\x03\x04\x14\x00", want: "saved Terraform plan"},
		"state":             {text: `{"version":4,"terraform_version":"1.9.0","resources":[]}`, want: "a Terraform state"},
		"shown state":       {text: `{"format_version":"1.0","terraform_version":"1.9.0","values":{}}`, want: "a Terraform state"},
		"other JSON":        {text: `[1]`, want: "no format_version"},
		"HCL":               {text: `provider "aws" {}`, want: `not JSON: line 1, column 1, at "provider`},
		"text after":        {text: sample + "\n::debug::done", want: `line 17, column 1, at "::debug::done"`},
		"later format":      {text: `{"format_version":"2.0","provider_schemas":[]}`, want: `format_version "2.0"`},
		"no provider":       {text: `{"format_version":"1.0"}`, want: "lists no provider"},
		"several":           {text: several, want: "--provider: example.org/fork/notaws, example.org/fork/tls, registry"},
		"ambiguous":         {text: several, provider: "tls", want: "--provider: example.org/fork/tls, registry.opentofu.org/hashicorp/tls"},
		"absent":            {text: several, provider: "google", want: `no provider "google"; it has example.org`},
		"wrong JSON type":   {text: withBlock(`{"attributes":{"a":{"required":"yes"}}}`), want: "required cannot be a JSON string"},
		"no type":           {text: withBlock(`{"attributes":{"a":{},"b":null}}`), want: "acme_x: a: needs either type or nested_type\nresource acme_x: b: needs"},
		"unknown type":      {text: withBlock(`{"attributes":{"a":{"type":["list","text"]}}}`), want: `a: unknown type "text"`},
		"malformed type":    {text: withBlock(`{"attributes":{"a":{"type":["object",[]]}}}`), want: `malformed type "object"`},
		"unknown nesting":   {text: withBlock(`{"block_types":{"a":{"nesting_mode":"bag"}}}`), want: `a: unknown nesting_mode "bag"`},
		"null block":        {text: withBlock(`{"block_types":{"a":null}}`), want: "a: is null"},
		"impossible count":  {text: withBlock(`{"block_types":{"a":{"nesting_mode":"list","min_items":2,"max_items":1}}}`), want: "no count fits"},
		"one name twice":    {text: withBlock(`{"attributes":{"a":{"type":"bool"}},"block_types":{"a":{}}}`), want: "both an attribute and a block"},
		"deep blocks":       {text: nestedBlocks(schema.MaxDepth + 1), want: "b.b...: nested deeper than the limit of 100"},
		"deep types":        {text: nestedTypes(schema.MaxDepth + 1), want: "a: nested deeper than the limit of 100"},
		"too deep to parse": {text: nestedTypes(100_000), want: "nested deeper than the limit of 100"},
	} {
		if _, err := schema.ReadJSON(strings.NewReader(c.text), c.provider); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	read(t, nestedBlocks(schema.MaxDepth), "")
	read(t, nestedTypes(schema.MaxDepth), "")
}

func TestEveryTruncationIsCalledThat(t *testing.T) {
	for end := 1; end < len(sample); end++ {
		for _, tail := range []string{"", "\r\n"} {
			if _, err := schema.ReadJSON(strings.NewReader(sample[:end]+tail), ""); !strings.Contains(fmt.Sprint(err), "truncated") {
				t.Fatalf("cut after %q: %v", sample[:end], err)
			}
		}
	}
}

func TestRefusesAHugeFileUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.json"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if err := file.Truncate(schema.MaxFileSize + 1); err != nil {
		t.Fatal(err)
	}
	_, err = schema.ReadJSON(file, "")
	if offset, _ := file.Seek(0, 1); offset != 0 || !strings.Contains(fmt.Sprint(err), "limit of 512 MiB") {
		t.Errorf("read %d bytes and got %v", offset, err)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	schematest.Check(t, func(t *rapid.T) {
		p := schematest.Provider().Draw(t, "provider")
		var first, second bytes.Buffer
		if err := schema.WriteJSON(&first, p); err != nil {
			t.Fatal(err)
		}
		got, err := schema.ReadJSON(bytes.NewReader(first.Bytes()), "acme")
		if err != nil {
			t.Fatal(err)
		}
		if diff := schematest.Diff(p, got); diff != "" {
			t.Fatal(diff)
		}
		if err := schema.WriteJSON(&second, got); err != nil || first.String() != second.String() {
			t.Fatalf("the second writing differs: %v", err)
		}
	})
}

func TestASchemaWithoutAnAddressIsNamedAfterItsTypes(t *testing.T) {
	p := read(t, sample, "")
	p.Address = ""
	var out strings.Builder
	if err := schema.WriteJSON(&out, p); err != nil {
		t.Fatal(err)
	}
	if got := read(t, out.String(), "").Address; got != "acme" {
		t.Errorf("got the address %q", got)
	}
}
