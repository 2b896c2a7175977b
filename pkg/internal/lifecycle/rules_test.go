package lifecycle

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

var (
	attribute, block                 = schematest.Attribute, schematest.Block
	computed         schematest.Flag = func(f *schema.Field) { f.Computed = true }
)

func as(form schema.Form, f *schema.Field, flags ...schematest.Flag) *schema.Field {
	f.Form = form
	for _, flag := range flags {
		flag(f)
	}
	return f
}

func members() []*schema.Field {
	return []*schema.Field{attribute("a", cty.String), attribute("c", cty.String, computed)}
}

// everyForm has each way to nest, around one plain and one optional and computed attribute.
var everyForm = schema.NewObject(append(members(),
	attribute("hidden", cty.String, schematest.WriteOnly),
	attribute("words", cty.List(cty.String)),
	block("single", schema.Object, 0, members()...),
	block("list", schema.List, 0, members()...),
	block("map", schema.Map, 0, members()...),
	block("set", schema.Set, 0, append(members(), block("inner", schema.Set, 0, members()...))...),
	as(schema.GroupBlock, block("group", schema.Object, 0, block("inner", schema.List, 0, members()...))),
	as(schema.NestedAttribute, block("nested", schema.Object, 0, members()...), computed),
)...)

// read takes the string "?" for an unknown.
func read(t *testing.T, text string) cty.Value {
	t.Helper()
	v, _ := cty.Transform(schematest.Value(t, everyForm, text), func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.RawEquals(cty.StringVal("?")) {
			return cty.UnknownVal(cty.String), nil
		}
		return v, nil
	})
	return v
}

func complete(t *testing.T, text string) cty.Value {
	t.Helper()
	return Complete(everyForm, read(t, text))
}

func wantValue(t *testing.T, what string, got, want cty.Value) {
	t.Helper()
	if !got.RawEquals(want) {
		t.Errorf("%s:\ngot  %#v\nwant %#v", what, got, want)
	}
}

func TestAbsentBlocksAreEmptyAndAbsentAttributesNull(t *testing.T) {
	wantValue(t, "a configuration", complete(t, `{'set': [{}]}`), read(t, `{'list': [], 'map': {}, 'set': [{'inner': []}], 'group': {'inner': []}}`))
	wantValue(t, "a state that was read", normalize(everyForm, read(t, `{'set': [{}]}`)), read(t, `{'list': [], 'set': [{'inner': []}], 'group': {'inner': []}}`))
}

func TestBlocksWithDynamicValuesTravelAsTuplesAndObjects(t *testing.T) {
	anything := attribute("v", cty.DynamicPseudoType)
	body := schema.NewObject(block("list", schema.List, 0, anything), block("map", schema.Map, 0, anything))
	wantValue(t, "absent", Complete(body, cty.NilVal), cty.ObjectVal(map[string]cty.Value{"list": cty.EmptyTupleVal, "map": cty.EmptyObjectVal}))
	item := cty.ObjectVal(map[string]cty.Value{"v": cty.True})
	wantValue(t, "given",
		Complete(body, cty.ObjectVal(map[string]cty.Value{"list": cty.ListVal([]cty.Value{item}), "map": cty.MapVal(map[string]cty.Value{"k": item})})),
		cty.ObjectVal(map[string]cty.Value{"list": cty.TupleVal([]cty.Value{item}), "map": cty.ObjectVal(map[string]cty.Value{"k": item})}))
}

func TestProposals(t *testing.T) {
	for name, c := range map[string]struct{ prior, config, want string }{
		"only a computed attribute keeps its prior":  {`{'a': '1', 'c': '2'}`, `{}`, `{'c': '2'}`},
		"the configuration wins":                     {`{'c': '1'}`, `{'c': '2'}`, `{'c': '2'}`},
		"an unknown stays":                           {`{'c': '1'}`, `{'c': '?'}`, `{'c': '?'}`},
		"a single block that was removed is null":    {`{'single': {'c': '1'}}`, `{}`, `{}`},
		"a single block keeps what was computed":     {`{'single': {'c': '1'}}`, `{'single': {'a': '2'}}`, `{'single': {'a': '2', 'c': '1'}}`},
		"a computed object stays":                    {`{'nested': {'c': '1'}}`, `{}`, `{'nested': {'c': '1'}}`},
		"a computed object that was configured goes": {`{'nested': {'a': '1', 'c': '1'}}`, `{}`, `{}`},
		"lists pair by index":                        {`{'list': [{'a': '1', 'c': '1'}]}`, `{'list': [{'a': '2'}, {'a': '1'}]}`, `{'list': [{'a': '2', 'c': '1'}, {'a': '1'}]}`},
		"maps pair by key":                           {`{'map': {'x': {'c': '1'}, 'y': {'c': '2'}}}`, `{'map': {'y': {}, 'z': {}}}`, `{'map': {'y': {'c': '2'}, 'z': {}}}`},
		"sets pair by what is configured":            {`{'set': [{'a': '1', 'c': '1'}, {'a': '2', 'c': '2'}]}`, `{'set': [{'a': '2'}, {'a': '3'}]}`, `{'set': [{'a': '2', 'c': '2'}, {'a': '3'}]}`},
		"a set in a set must be equal to pair":       {`{'set': [{'c': '1', 'inner': [{'a': '1', 'c': '1'}]}]}`, `{'set': [{'inner': [{'a': '1'}]}]}`, `{'set': [{'inner': [{'a': '1'}]}]}`},
	} {
		wantValue(t, name, propose(everyForm, complete(t, c.prior), complete(t, c.config)), complete(t, c.want))
	}
}

func TestWhatAProviderMayPlan(t *testing.T) {
	for name, c := range map[string]struct {
		prior, config, planned string
		fault                  cty.Path
	}{
		"the prior for a configured value":  {`{'a': 'X'}`, `{'a': 'x'}`, `{'a': 'X'}`, nil},
		"anything for a computed value":     {`{}`, `{'list': [{}]}`, `{'c': '?', 'list': [{'c': '1'}]}`, nil},
		"null for a write-only value":       {`{}`, `{'hidden': 'x'}`, `{}`, nil},
		"a third value":                     {`{'a': '1'}`, `{'a': '2'}`, `{'a': '3'}`, cty.GetAttrPath("a")},
		"the prior for a removed value":     {`{'a': '1'}`, `{}`, `{'a': '1'}`, cty.GetAttrPath("a")},
		"an unknown for a configured value": {`{}`, `{'c': '1'}`, `{'c': '?'}`, cty.GetAttrPath("c")},
		"another number of blocks":          {`{}`, `{'list': [{}]}`, `{'list': [{}, {}]}`, cty.GetAttrPath("list")},
		"other keys":                        {`{}`, `{'map': {'x': {}}}`, `{'map': {'y': {}}}`, cty.GetAttrPath("map").IndexString("x")},
		"a block that was not configured":   {`{}`, `{}`, `{'single': {}}`, cty.GetAttrPath("single")},
	} {
		got := checkPlanned(everyForm, nil, complete(t, c.prior), complete(t, c.config), complete(t, c.planned))
		if (got == nil) != (c.fault == nil) || (got != nil && !got[0].Path.Equals(c.fault)) {
			t.Errorf("%s: got %#v, want a fault at %#v", name, got, c.fault)
		}
	}
}

func TestWhatAProviderMayApply(t *testing.T) {
	for name, c := range map[string]struct {
		planned, applied string
		fault            cty.Path
	}{
		"a value for an unknown": {`{'c': '?', 'words': ['?']}`, `{'c': '1', 'words': ['2']}`, nil},
		"members that merge":     {`{'set': [{'c': '?'}, {'c': '1'}]}`, `{'set': [{'c': '1'}]}`, nil},
		"a set that grows":       {`{'set': [{'c': '?'}]}`, `{'set': [{'c': '1'}, {'c': '2'}]}`, cty.GetAttrPath("set")},
		"another known value":    {`{'c': '?', 'words': ['1']}`, `{'words': ['2']}`, cty.GetAttrPath("words").IndexInt(0)},
		"empty for null":         {`{}`, `{'words': []}`, cty.GetAttrPath("words")},
	} {
		got := checkApplied(nil, complete(t, c.planned), complete(t, c.applied))
		if (got == nil) != (c.fault == nil) || (got != nil && !got[0].Path.Equals(c.fault)) {
			t.Errorf("%s: got %#v, want a fault at %#v", name, got, c.fault)
		}
	}
	if checkApplied(nil, cty.UnknownVal(cty.String).RefineNotNull(), cty.NullVal(cty.String)) == nil {
		t.Error("a null passed for an unknown that was promised not to be null")
	}
}

func TestWhichPathsForceAReplacement(t *testing.T) {
	prior, planned := complete(t, `{'a': '1', 'c': '1'}`), complete(t, `{'a': '1', 'c': '?', 'words': ['x']}`)
	for name, c := range map[string]struct {
		path   cty.Path
		forces bool
	}{
		"unchanged":        {cty.GetAttrPath("a"), false},
		"unknown":          {cty.GetAttrPath("c"), true},
		"on one side only": {cty.GetAttrPath("words").IndexInt(0), true},
		"write-only":       {cty.GetAttrPath("hidden"), true},
	} {
		if paths, err := replacePaths(everyForm, []cty.Path{c.path, c.path}, prior, planned); err != nil || (len(paths) == 1) != c.forces {
			t.Errorf("%s: got %#v, %v", name, paths, err)
		}
	}
	if _, err := replacePaths(everyForm, []cty.Path{cty.GetAttrPath("words").IndexInt(1)}, prior, planned); err == nil {
		t.Error("a path on neither side is no error")
	}
}
