package codec

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

func decoded(t *testing.T, spec string) cty.Value {
	t.Helper()
	v, err := (&Decoder{View: kinds.ForProvider}).Decode(body, fields, "", manifest(t, spec))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func partsOf(before, after cty.Value) (parts []Part) {
	for _, c := range Changes(fields, before, after) {
		parts = append(parts, c.Parts(fields)...)
	}
	return parts
}

func TestADynamicValueChangesByPath(t *testing.T) {
	check := func(before, after cty.Value, want string) {
		t.Helper()
		var lines []string
		for _, part := range partsOf(before, after) {
			old, fresh := part.Describe()
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", part.Name, old, fresh))
		}
		if got := strings.ReplaceAll(strings.Join(lines, "; "), `"`, "'"); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
	for _, c := range [][3]string{
		{"'xany':{'spec':{'n':1,'same':[1]}}", "'xany':{'spec':{'n':2,'same':[1]}}", "xany.spec.n: 1 -> 2"},
		{"'xany':{'a.io/b':'1','c':null}", "'xany':{'d':{}}", "xany[a.io/b]: '1' -> null; xany.d: null -> {}"},
		{"'xany':[{'a':1}]", "'xany':[{'a':'1'},{'b':true}]", "xany[0].a: 1 -> '1'; xany[1].b: null -> true"},
		{"", "'xany':{'a':{'b':1}}", "xany.a.b: null -> 1"},
		{"'xany':{'a':[1]}", "'xany':{'a':{'b':1}}", "xany.a: [1] -> {'b':1}"},
		{"'xany':{'a':null}", "'xany':{}", "xany: {'a':null} -> {}"},
		{"'xzones':['a']", "'xzones':['b']", "xzones: ['a'] -> ['b']"},
	} {
		check(decoded(t, c[0]), decoded(t, c[1]), c[2])
	}
	with := func(name string, member cty.Value) cty.Value {
		return values.WithAttr(decoded(t, ""), name, cty.ObjectVal(map[string]cty.Value{"key": member}))
	}
	check(with("any", cty.True), with("any", cty.DynamicVal), "xany.key: true -> (known after apply)")
	check(with("blob", cty.StringVal("a")), with("blob", cty.StringVal("b")), "xblobSecretRef: (sensitive) -> (sensitive)")
}

func TestAPartTouchesThePathsAboveAndBelowIt(t *testing.T) {
	part, root := partsOf(decoded(t, "'xany':{'a':[1]}"), decoded(t, "'xany':{'a':[2]}"))[0], cty.GetAttrPath("any")
	for i, c := range []struct {
		path cty.Path
		want bool
	}{
		{root, true}, {root.GetAttr("a"), true}, {root.IndexString("a").IndexInt(0).GetAttr("b"), true},
		{root.GetAttr("b"), false}, {root.GetAttr("a").IndexInt(1), false},
	} {
		if got := part.Touches(c.path); got != c.want {
			t.Errorf("path %d: got %v", i, got)
		}
	}
}
