package codec

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

var (
	user = []*schema.Field{st.Attribute("name", cty.String), st.Attribute("key", cty.String, st.Sensitive)}
	body = schema.NewObject(
		st.Attribute("id", cty.String, st.ComputedOnly), st.Attribute("name", cty.String), st.Attribute("size", cty.Number), st.Attribute("on", cty.Bool),
		st.Attribute("zones", cty.List(cty.String)), st.Attribute("ports", cty.Set(cty.Number)), st.Attribute("tags", cty.Map(cty.String)),
		st.Attribute("any", cty.DynamicPseudoType), st.Attribute("anys", cty.List(cty.DynamicPseudoType)), st.Attribute("pair", cty.Tuple([]cty.Type{cty.String, cty.Number})),
		st.Attribute("password", cty.String, st.Sensitive), st.Attribute("once", cty.String, st.WriteOnly), st.Attribute("pin", cty.Number, st.Sensitive),
		st.Attribute("codes", cty.List(cty.String), st.Sensitive), st.Attribute("secrets", cty.Map(cty.String), st.Sensitive),
		st.Attribute("login", cty.Object(map[string]cty.Type{"user_name": cty.String}), st.Sensitive), st.Attribute("blob", cty.DynamicPseudoType, st.Sensitive),
		st.Block("owner", schema.List, 1, user...), st.Block("users", schema.List, 0, user...),
		st.Block("guests", schema.Set, 0, user...), st.Block("roles", schema.Map, 0, user...),
	)
	fields = st.Fields(body)
)

// value takes Terraform's names, and manifest those of st.Fields. Both take single quotes for double ones.
func value(t *testing.T, members string) cty.Value {
	t.Helper()
	return st.Value(t, body, "{"+members+"}")
}

func manifest(t *testing.T, members string) map[string]any {
	t.Helper()
	return parseObject(t, []byte("{"+strings.ReplaceAll(members, "'", `"`)+"}"))
}

func parseObject(t st.Fataler, data []byte) map[string]any {
	t.Helper()
	parsed, err := Parse(data)
	object, isObject := parsed.(map[string]any)
	if !isObject {
		t.Fatalf("%s: %v", data, err)
	}
	return object
}

func asJSON(t st.Fataler, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data)
}

func same(t st.Fataler, got, want cty.Value) {
	t.Helper()
	if got.RawEquals(want) {
		return
	}
	for name, member := range want.AsValueMap() {
		if !got.GetAttr(name).RawEquals(member) {
			t.Fatalf("%s:\n got %#v\nwant %#v", name, got.GetAttr(name), member)
		}
	}
	t.Fatalf("got %#v\nwant %#v", got, want)
}

func TestAbsentEmptyAndZeroStayDistinct(t *testing.T) {
	for spec, terraform := range map[string]string{
		"":                                     "",
		"'xname':'','xon':false,'xsize':0":     "'name':'','on':false,'size':0",
		"'xports':[],'xtags':{},'xzones':[]":   "'ports':[],'tags':{},'zones':[]",
		"'xtags':{'a_b':''},'xzones':['']":     "'tags':{'a_b':''},'zones':['']",
		"'xguests':[],'xroles':{},'xusers':[]": "'guests':[],'roles':{},'users':[]",
		"'xowner':{},'xusers':[{}]":            "'owner':[{}],'users':[{}]",
		"'xany':{}":                            "'any':{'type':['object',{}],'value':{}}",
		"'xany':[null,0]":                      "'any':{'type':['tuple',['dynamic','number']],'value':[null,0]}",
		"'xpair':[null,0]":                     "'pair':[null,0]",
		"'xsize':9007199254740993":             "'size':9007199254740993",
		"'xsize':-9223372036854775808":         "'size':-9223372036854775808",
		"'xsize':0.1":                          "'size':0.1",
		"'xsize':1.5e+300":                     "'size':1.5e300",
	} {
		t.Run(spec, func(t *testing.T) {
			got, err := (&Decoder{View: kinds.ForProvider}).Decode(body, fields, "", manifest(t, spec))
			if err != nil {
				t.Fatal(err)
			}
			same(t, got, value(t, terraform))
			if back := asJSON(t, Encoder{View: kinds.AtProvider}.Encode(fields, got)); back != asJSON(t, manifest(t, spec)) {
				t.Errorf("encodes as %s", back)
			}
		})
	}
}

func TestEncodeLeavesOutWhatACRDCannotHold(t *testing.T) {
	e := Encoder{View: kinds.AtProvider, Secrets: mask.Secrets{"hunter2hunter2"}}
	for state, want := range map[string]string{
		"'zones':['a',null],'tags':{'a':null}":                "'xzones':['a'],'xtags':{}",
		"'size':1e999":                                        "",
		"'ports':[18446744073709551616,18446744073709551617]": "'xports':[18446744073709552000]",
		"'owner':[]": "",
		"'password':'p','guests':[{'name':'a','key':'k'}]":         "'xguests':[{'xname':'a'}]",
		"'name':'db://me:hunter2hunter2@host','id':'hunter2'":      "'xid':'hunter2'",
		"'tags':{'a':'hunter2hunter2'},'zones':['hunter2hunter2']": "'xtags':{},'xzones':[]",
	} {
		if got := asJSON(t, e.Encode(fields, value(t, state))); got != asJSON(t, manifest(t, want)) {
			t.Errorf("%s: got %s, want %s", state, got, want)
		}
	}
}

func TestDecodeChecksTheWholeSchema(t *testing.T) {
	for spec, want := range map[string]string{
		"'xname':1,'xsize':'1'":               "spec.xname: must be a string\nspec.xsize: must be a number",
		"'xid':'a','name':'a'":                "spec.name: there is no such field\nspec.xid: there is no such field",
		"'xusers':[{},{'xkey':'plain text'}]": "spec.xusers[1].xkey: there is no such field",
		"'xroles':{'a':{'xname':[]}}":         "spec.xroles[a].xname: must be a string",
		"'xowner':[{}]":                       "spec.xowner: must be an object",
		"'xusers':{}":                         "spec.xusers: must be an array",
		"'xpair':['a']":                       "spec.xpair: must have exactly 2 items",
		"'xanys':[1,[1]]":                     "spec.xanys: all members must have the same type",
		"'xsize':1e9999":                      "spec.xsize: must be a number",
		"'xpasswordSecretRef':'plain text'":   "spec.xpasswordSecretRef: must be an object with the name of a Secret",
		"'xpasswordSecretRef':{'name':'s'}":   "spec.xpasswordSecretRef: must have a key",
		"'xcodesSecretRef':{'name':'s'}":      "spec.xcodesSecretRef: must be an array",
	} {
		if _, err := (&Decoder{View: kinds.ForProvider}).Decode(body, fields, "spec", manifest(t, spec)); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

func TestPut(t *testing.T) {
	path := cty.GetAttrPath
	for name, c := range map[string]struct {
		before string
		path   cty.Path
		value  cty.Value
		after  string
	}{
		"an argument":           {"", path("size"), cty.Zero, "'xsize':0"},
		"inside an object":      {"'xowner':{}", path("owner").IndexInt(0).GetAttr("name"), cty.StringVal("a"), "'xowner':{'xname':'a'}"},
		"not without a parent":  {"", path("owner").IndexInt(0).GetAttr("name"), cty.StringVal("a"), ""},
		"not inside a list":     {"'xusers':[{}]", path("users").IndexInt(0).GetAttr("name"), cty.StringVal("a"), "'xusers':[{}]"},
		"not outside the view":  {"", path("id"), cty.StringVal("a"), ""},
		"not a secret":          {"", path("password"), cty.StringVal("a"), ""},
		"not what has a secret": {"", path("users"), value(t, "'users':[{'name':'a','key':'k'}]").GetAttr("users"), ""},
	} {
		spec := manifest(t, c.before)
		put := Encoder{View: kinds.ForProvider}.Put(fields, spec, c.path, c.value)
		if got := asJSON(t, spec); got != asJSON(t, manifest(t, c.after)) || put != (c.before != c.after) {
			t.Errorf("%s: got %v and %s", name, put, got)
		}
	}
}
