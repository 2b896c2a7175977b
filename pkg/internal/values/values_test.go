package values_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
)

func TestFollow(t *testing.T) {
	a, null := cty.StringVal("a"), cty.NullVal(cty.DynamicPseudoType)
	object := cty.ObjectVal(map[string]cty.Value{
		"list": cty.ListVal([]cty.Value{a}), "blocks": cty.ObjectVal(map[string]cty.Value{"key": a}),
		"unset": cty.NullVal(cty.List(cty.String)), "later": cty.UnknownVal(cty.List(cty.String)), "any": cty.DynamicVal,
	})
	for reason, c := range map[string]struct {
		path   cty.Path
		want   cty.Value
		exists bool
	}{
		"an item":                      {cty.GetAttrPath("list").IndexInt(0), a, true},
		"past the end":                 {cty.GetAttrPath("list").IndexInt(1), null, false},
		"a map that is an object":      {cty.GetAttrPath("blocks").IndexString("key"), a, true},
		"a null":                       {cty.GetAttrPath("unset"), cty.NullVal(cty.List(cty.String)), true},
		"inside a null":                {cty.GetAttrPath("unset").IndexInt(0), null, false},
		"inside an unknown":            {cty.GetAttrPath("later").IndexInt(0), cty.UnknownVal(cty.String), true},
		"inside an unknown of no type": {cty.GetAttrPath("any").GetAttr("x"), cty.DynamicVal, true},
	} {
		if got, exists := values.Follow(object, c.path); !got.RawEquals(c.want) || exists != c.exists {
			t.Errorf("%s: got %#v, %t", reason, got, exists)
		}
	}
}

func TestTransformKeepsTheSortOfCollection(t *testing.T) {
	keyAsValue := func(key, _ cty.Value) cty.Value { return key }
	a, zero := cty.StringVal("a"), cty.NumberIntVal(0)
	for _, c := range [][2]cty.Value{
		{cty.ListVal([]cty.Value{a}), cty.ListVal([]cty.Value{zero})},
		{cty.SetVal([]cty.Value{a}), cty.SetVal([]cty.Value{zero})},
		{cty.TupleVal([]cty.Value{a}), cty.TupleVal([]cty.Value{zero})},
		{cty.MapVal(map[string]cty.Value{"a": zero}), cty.MapVal(map[string]cty.Value{"a": a})},
		{cty.ObjectVal(map[string]cty.Value{"a": zero}), cty.ObjectVal(map[string]cty.Value{"a": a})},
		{cty.ListValEmpty(cty.String), cty.ListValEmpty(cty.String)},
	} {
		if got := values.Transform(c[0], keyAsValue); !got.RawEquals(c[1]) {
			t.Errorf("%#v: got %#v", c[0], got)
		}
	}
}
