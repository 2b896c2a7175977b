package codec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
)

func described(before, after cty.Value) string {
	var lines []string
	for _, c := range Changes(fields, before, after) {
		path, _ := FieldPath(fields, c.Path)
		old, fresh := c.Describe()
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", path, old, fresh))
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), `"`, "'")
}

func TestChanges(t *testing.T) {
	for _, c := range [][3]string{
		{"'ports':[1,2],'size':1", "'ports':[2,1],'size':1.0", ""},
		{"'name':'<a>'", "'name':'','zones':[]", "xname: '<a>' -> ''; xzones: null -> []"},
		{"'tags':{'a':'1','b':'2'}", "'tags':{'b':'2','c':'3'}", "xtags[a]: '1' -> null; xtags[c]: null -> '3'"},
		{"'owner':[{'name':'a'}]", "'owner':[{'name':'b'}]", "xowner.xname: 'a' -> 'b'"},
		{"'users':[{},{'name':'a'}]", "'users':[{},{'name':'b'}]", "xusers[1].xname: 'a' -> 'b'"},
		{"'password':'a'", "'password':'b'", "xpasswordSecretRef: (sensitive) -> (sensitive)"},
		{"'secrets':{'a':'1'}", "'secrets':{'b':'1'}", "xsecretsSecretRef: (sensitive) -> (sensitive)"},
		{"'owner':[]", "'owner':[{'key':'a'}]", "xowner: null -> {'xkeySecretRef':'(sensitive)'}"},
		{"'roles':{}", "'roles':{'r':{'key':'a'}}", "xroles[r]: null -> {'xkeySecretRef':'(sensitive)'}"},
		{"'guests':[{'name':'a','key':'a'}]", "'guests':[]", "xguests: [{'xkeySecretRef':'(sensitive)','xname':'a'}] -> []"},
	} {
		if got := described(value(t, c[0]), value(t, c[1])); got != c[2] {
			t.Errorf("got %s\nwant %s", got, c[2])
		}
	}
	planned := values.WithAttr(value(t, "'name':'a'"), "id", cty.UnknownVal(cty.String))
	planned = values.WithAttr(planned, "zones", cty.ListVal([]cty.Value{cty.UnknownVal(cty.String)}))
	if got, want := described(cty.NilVal, planned), "xid: null -> (known after apply); xname: null -> 'a'; xzones: null -> ['(known after apply)']"; got != want {
		t.Errorf("a create: got %s\nwant %s", got, want)
	}
}

func TestFieldPathNeverShowsASecretOrAMemberOfASet(t *testing.T) {
	path := cty.GetAttrPath
	guest := value(t, "'guests':[{'key':'secret'}]").GetAttr("guests").AsValueSlice()[0]
	for want, path := range map[string]cty.Path{
		"xsecretsSecretRef": path("secrets").IndexString("key"),
		"xguests.xname":     path("guests").Index(guest).GetAttr("name"),
		"xports":            path("ports").IndexInt(443),
		"xany":              path("any").IndexInt(0).GetAttr("a"),
		"xusers[0]":         path("users").IndexInt(0).GetAttr("gone"),
		"":                  path("gone"),
	} {
		if got, ok := FieldPath(fields, path); got != want || ok != (want != "") {
			t.Errorf("got %q and %v, want %q", got, ok, want)
		}
	}
}
