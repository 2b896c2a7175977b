package kinds_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// notStored is what the runtime has no use for: prose, and manifest names inside a secret.
var notStored = cmp.Options{
	cmpopts.IgnoreFields(schema.Field{}, "Description", "Deprecated"),
	cmpopts.IgnoreFields(schema.Resource{}, "Description", "Deprecated"),
	cmp.Transformer("withoutInsideOfSecret", func(f *kinds.Field) kinds.Field {
		outside := *f
		if f.Secret {
			outside.Fields = nil
		}
		return outside
	}),
}

func TestWhatIsEncodedDecodes(t *testing.T) {
	st.Check(t, func(t *rapid.T) {
		r := st.Resource().Draw(t, "resource")
		other := rapid.OneOf(rapid.Just[*schema.Shape](nil), rapid.Just(schema.NewObject()), st.Body()).Draw(t, "other")

		definition := &kinds.Definition{TerraformType: "acme_x", Schema: r, Fields: st.Fields(r.Body), LookupSchema: other}
		data, encodeErr := kinds.EncodeDefinition(definition)
		decoded, err := kinds.DecodeDefinition(data)
		if diff := st.Diff(definition, decoded, notStored); encodeErr != nil || err != nil || diff != "" {
			t.Fatal(encodeErr, err, diff)
		}

		settings := &kinds.Settings{Config: r.Body, Fields: definition.Fields, Meta: other, MaxConcurrentCalls: 2}
		data, encodeErr = kinds.EncodeSettings(settings)
		decodedSettings, err := kinds.DecodeSettings(data)
		if diff := st.Diff(settings, decodedSettings, notStored); encodeErr != nil || err != nil || diff != "" {
			t.Fatal(encodeErr, err, diff)
		}
	})
}

// Providers that were generated with format 1 must keep working, so the files in
// testdata/format1 never change. The definition sets every key, whether or not that makes sense.
func TestFormat1StaysReadable(t *testing.T) {
	const all = kinds.ForProvider | kinds.InitProvider | kinds.AtProvider
	zone := schema.NewObject(st.Attribute("zone", cty.String))
	size := &schema.Field{Name: "size", Shape: &schema.Shape{Kind: schema.Number}, Optional: true, Computed: true}
	disk, limits, login := st.Block("disk", schema.List, 1, size), st.Block("limits", schema.Object, 0), st.Block("login", schema.Map, 0, st.Attribute("any", cty.DynamicPseudoType))
	disk.Required, disk.Optional, disk.MinItems = true, false, 1
	limits.Form, login.Form, login.Sensitive, login.WriteOnly = schema.GroupBlock, schema.NestedAttribute, true, true
	id, pair, peers := st.Attribute("id", cty.String, st.ComputedOnly), st.Attribute("pair", cty.Tuple([]cty.Type{cty.Bool})), st.Attribute("peer_ids", cty.Set(cty.Bool))
	want := &kinds.Definition{
		TerraformType: "acme_db_instance", DataSource: true, LookupSchema: zone,
		Schema: &schema.Resource{Version: 2, Body: schema.NewObject(disk, id, limits, login, pair, peers), Identity: &schema.Identity{Version: 1, Body: zone}},
		Fields: kinds.Fields{
			{Schema: disk, JSON: "disk", Views: all, Single: true, Fields: kinds.Fields{{Schema: size, JSON: "size", Views: kinds.ForProvider | kinds.AtProvider}}},
			{Schema: id, JSON: "id", Views: kinds.AtProvider},
			{Schema: limits, JSON: "limits"},
			{Schema: login, JSON: "loginSecretRef", Views: kinds.ForProvider | kinds.InitProvider, Secret: true},
			{Schema: pair, JSON: "pair", Views: all},
			{Schema: peers, JSON: "peerIds", Views: all, References: []kinds.Reference{
				{Ref: "peerIdsRefs", Selector: "peerIdsSelector", Group: "net", Version: "v1", Kind: "Peer", Path: "arn"},
			}},
		},
		Behaviour: config.Behaviour{
			ExternalName:      &config.ExternalName{Argument: "name", Template: "{{ .external_name }}"},
			ConnectionDetails: map[string]string{"host": "id"}, RenameConnectionKeys: map[string]string{"attribute.login": "login"},
			Timeouts: map[string]string{"create": "30m"}, LeaveAlone: []string{"disk.size"}, StateOnly: new(false), OnCreateError: config.Hold,
			Lookup: &config.Lookup{
				DataSource: "acme_dbs", List: true, Arguments: map[string]json.RawMessage{"zone": []byte(`"a"`)}, Result: "ids", NotFound: "none",
				Match: []string{"name"}, OwnerTag: "tags", OwnerTagKey: "owner", Adopt: true,
			},
		},
	}
	got, err := kinds.Group{Files: os.DirFS("testdata/format1")}.Definition(kinds.Entry{Kind: "Instance", File: "instance.json"})
	if diff := st.Diff(want, got, notStored); err != nil || diff != "" {
		t.Error(err, diff)
	}
	data, encodeErr := kinds.EncodeDefinition(want)
	got, err = kinds.DecodeDefinition(data)
	if diff := st.Diff(want, got, notStored); encodeErr != nil || err != nil || diff != "" {
		t.Error("as written today:", encodeErr, err, diff)
	}

	if data, err = os.ReadFile("testdata/format1/settings.json"); err != nil {
		t.Fatal(err)
	}
	settings, err := kinds.DecodeSettings(data)
	token := schema.NewObject(st.Attribute("token", cty.String, st.Sensitive))
	if diff := st.Diff(&kinds.Settings{Config: token, Fields: st.Fields(token), Meta: zone, MaxConcurrentCalls: 4}, settings, notStored); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// The fixtures were written from an upjet configuration, before its settings were part of Behaviour.
func TestAConvertedKindOfFormat1HasItsRules(t *testing.T) {
	for file, want := range map[string]config.Behaviour{
		"converted-bucket.json": {
			Timeouts: map[string]string{"create": "45s"}, Lookup: &config.Lookup{Adopt: true},
			NamedByMetadata: true, ReadByID: true, KnownID: true, NoLateInit: []string{"readers"}, IgnoreUnknownFields: true,
		},
		"converted-network.json": {ReadByID: true, IgnoreUnknownFields: true},
	} {
		written, err := os.ReadFile("testdata/format1/" + file)
		if err != nil {
			t.Fatal(err)
		}
		def, err := kinds.DecodeDefinition(written)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, def.Behaviour); diff != "" {
			t.Error(file, diff)
		}
		old := def.Inherited
		if diff := cmp.Diff(&inherited.Behaviour{NamedByMetadata: want.NamedByMetadata, ReadByID: true, KnownID: want.KnownID, NoLateInit: want.NoLateInit}, old); diff != "" {
			t.Error(file, diff)
		}
		for from, again := range map[string]*kinds.Definition{
			"Behaviour": {Behaviour: want},
			"Inherited": {Behaviour: config.Behaviour{Timeouts: want.Timeouts, Lookup: want.Lookup}, Inherited: old},
		} {
			again.TerraformType, again.Schema, again.Fields = def.TerraformType, def.Schema, def.Fields
			if data, err := kinds.EncodeDefinition(again); err != nil || string(data) != string(written) {
				t.Errorf("%s is written from %s as %s, %v", file, from, data, err)
			}
		}
	}
}

func TestEachRuleWithoutAYAMLFormIsStoredOnItsOwn(t *testing.T) {
	for _, want := range []config.Behaviour{{}, {NamedByMetadata: true}, {ReadByID: true}, {KnownID: true}, {NoLateInit: []string{"a.b"}}, {IgnoreUnknownFields: true}} {
		data, encodeErr := kinds.EncodeDefinition(&kinds.Definition{Schema: &schema.Resource{}, Behaviour: want})
		got, err := kinds.DecodeDefinition(data)
		if encodeErr != nil || err != nil {
			t.Fatal(encodeErr, err)
		}
		if diff := cmp.Diff(want, got.Behaviour); diff != "" {
			t.Errorf("%s: %s", data, diff)
		}
	}
}

func TestAMalformedDefinitionIsAnError(t *testing.T) {
	for field, want := range map[string]string{
		`"type":"text"`: "malformed type", `"type":"list"`: "malformed type", `"type":"bool bool"`: "malformed type",
		`"type":"tuple"`: "malformed type", `"type":""`: "malformed type", `"type":"bool","is":"?"`: "unknown flag", `"type":`: "invalid character",
	} {
		if _, err := kinds.DecodeDefinition([]byte(`{"fields":[{"name":"a",` + field + `}]}`)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", field, err, want)
		}
	}
}

func TestOnlyKnownFormatsAreAccepted(t *testing.T) {
	for format, known := range map[int]bool{0: false, 1: true, kinds.Format + 1: false} {
		if err := (kinds.Table{Format: format}).CheckFormat(); (err == nil) != known {
			t.Errorf("format %d: %v", format, err)
		}
	}
}

func TestAPIGroup(t *testing.T) {
	for want, got := range map[string]string{
		"iam.aws.example.org": kinds.APIGroup("aws.example.org", "iam", false), "iam.aws.m.example.org": kinds.APIGroup("aws.example.org", "iam", true),
		"aws.example.org": kinds.APIGroup("aws.example.org", "", false), "aws.m.example.org": kinds.APIGroup("aws.example.org", "", true),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFormat2StaysReadable(t *testing.T) {
	got, err := kinds.Group{Files: os.DirFS("testdata/format2")}.Definition(kinds.Entry{Kind: "Thing", File: "thing.json"})
	if err != nil {
		t.Fatal(err)
	}
	want := config.Behaviour{DefaultName: new("name"), ReplaceOrder: config.CreateFirst, Lookup: &config.Lookup{
		DataSource: "acme_index", Result: "found.arn", Match: []string{"name"}, OwnerTag: "tags",
		Guess: true, Lagging: true, ImportID: "db/{{ .parameters.name }}", ImportBy: []string{"name"},
	}}
	if diff := st.Diff(want, got.Behaviour); diff != "" {
		t.Error(diff)
	}
}

func TestFormat3StaysReadable(t *testing.T) {
	stored, err := os.ReadFile("testdata/format3/thing.json")
	if err != nil {
		t.Fatal(err)
	}
	got, err := kinds.DecodeDefinition(stored)
	if err != nil {
		t.Fatal(err)
	}
	if !got.Behaviour.FindsExisting || got.Added.Named("other_id").References[0].Extractor != "common.UUID" || !got.Fields.Named("rule").Added.Named("index").MergeKey {
		t.Errorf("got %+v", got)
	}
	if again, err := kinds.EncodeDefinition(got); err != nil || string(again) != strings.TrimSpace(string(stored)) {
		t.Errorf("it is stored again as %s, with %v", again, err)
	}
}
