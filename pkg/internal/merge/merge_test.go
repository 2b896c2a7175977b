package merge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

var (
	pair = []*schema.Field{
		st.Attribute("a", cty.Number), st.Attribute("b", cty.Number), st.Attribute("set", cty.Set(cty.String)),
		st.Attribute("serial", cty.Number, st.ComputedOnly),
	}
	body = schema.NewObject(
		st.Attribute("string", cty.String), st.Attribute("number", cty.Number), st.Attribute("bool", cty.Bool),
		st.Attribute("dynamic", cty.DynamicPseudoType), st.Attribute("tuple", cty.Tuple([]cty.Type{cty.Number, cty.Number})),
		st.Attribute("list", cty.List(cty.String)), st.Attribute("maps", cty.List(cty.Map(cty.String))),
		st.Attribute("set", cty.Set(cty.String)), st.Attribute("tags", cty.Map(cty.String)),
		st.Attribute("object", cty.Object(map[string]cty.Type{"a": cty.Number, "b": cty.Number})),
		st.Attribute("password", cty.String, st.WriteOnly),
		st.Block("single", schema.Object, 0, pair...), st.Block("one", schema.List, 1, pair...), st.Block("items", schema.List, 0, pair...),
		st.Block("set_of_one", schema.Set, 1, pair...), st.Block("rules", schema.Set, 0, pair...), st.Block("named", schema.Map, 0, pair...),
		st.Block("login", schema.List, 0, append(pair, st.Attribute("key", cty.String, st.WriteOnly))...),
	)
)

func value(t *testing.T, members string) cty.Value {
	t.Helper()
	return st.Value(t, body, "{"+members+"}")
}

func pathsText(paths []cty.Path) string {
	var texts []string
	for _, path := range paths {
		var text strings.Builder
		for _, step := range PatternOf(path) {
			switch {
			case step.Key != nil:
				fmt.Fprintf(&text, "[%s]", *step.Key)
			case step.Index != nil:
				fmt.Fprintf(&text, "[%d]", *step.Index)
			default:
				text.WriteString("." + step.Name)
			}
		}
		texts = append(texts, text.String()[1:])
	}
	return strings.Join(texts, " ")
}

func same(t st.Fataler, what string, got, want cty.Value) {
	t.Helper()
	if !got.RawEquals(want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ enforced, seed, want, seeded, hidden string }{
		"a set is forProvider's, whole": {enforced: "'set':['a']", seed: "'set':['a','b']", want: "'set':['a']", hidden: "set"},
		"an empty set wins":             {enforced: "'set':[]", seed: "'set':['a']", want: "'set':[]", hidden: "set"},
		"the same set hides nothing":    {enforced: "'set':['a','b']", seed: "'set':['b','a']", want: "'set':['a','b']"},
		"a set seeds whole":             {seed: "'set':['a','b']", want: "'set':['a','b']", seeded: "set"},
		"a set of blocks is whole":      {enforced: "'rules':[{'a':1}]", seed: "'rules':[{'a':1,'b':2},{'a':3}]", want: "'rules':[{'a':1}]", hidden: "rules"},
		"a set of one block is whole":   {enforced: "'set_of_one':[{'a':1}]", seed: "'set_of_one':[{'b':2}]", want: "'set_of_one':[{'a':1}]", hidden: "set_of_one"},
		"a nested set is whole": {
			enforced: "'items':[{'set':['a']}]", seed: "'items':[{'set':['b'],'a':1}]", want: "'items':[{'set':['a'],'a':1}]",
			seeded: "items[0].a", hidden: "items[0].set",
		},
		"zeros win": {
			enforced: "'string':'','number':0,'bool':false,'list':[]", seed: "'string':'a','number':1,'bool':true,'list':['a']",
			want: "'string':'','number':0,'bool':false,'list':[]", hidden: "bool list number string",
		},
		"zeros seed": {
			seed: "'string':'','number':0,'bool':false,'list':[]", want: "'string':'','number':0,'bool':false,'list':[]", seeded: "bool list number string",
		},
		"a list without objects is whole": {enforced: "'maps':[{'a':'1'}]", seed: "'maps':[{'b':'2'},{}]", want: "'maps':[{'a':'1'}]", hidden: "maps"},
		"a tuple is whole":                {enforced: "'tuple':[1,null]", seed: "'tuple':[1,2]", want: "'tuple':[1,null]", hidden: "tuple"},
		"a dynamic value is whole": {
			enforced: "'dynamic':{'type':['map','bool'],'value':{'a':true}}", seed: "'dynamic':{'type':['map','bool'],'value':{'b':true}}",
			want: "'dynamic':{'type':['map','bool'],'value':{'a':true}}", hidden: "dynamic",
		},
		"objects go field by field": {
			enforced: "'object':{'a':1},'single':{'a':1},'one':[{'a':1}]", seed: "'object':{'b':2},'single':{'a':9,'b':2},'one':[{'b':2}]",
			want: "'object':{'a':1,'b':2},'single':{'a':1,'b':2},'one':[{'a':1,'b':2}]", seeded: "object.b one[0].b single.b", hidden: "single.a",
		},
		"objects and collections seed whole": {
			seed: "'single':{'a':1},'tags':{'a':'1'},'items':[{'a':1}]", want: "'single':{'a':1},'tags':{'a':'1'},'items':[{'a':1}]", seeded: "items single tags",
		},
		"a map goes key by key":   {enforced: "'tags':{'a':'1'}", seed: "'tags':{'a':'9','b':'2'}", want: "'tags':{'a':'1','b':'2'}", seeded: "tags[b]", hidden: "tags[a]"},
		"an empty map takes keys": {enforced: "'tags':{}", seed: "'tags':{'b':'2'}", want: "'tags':{'b':'2'}", seeded: "tags[b]"},
		"a map of blocks goes deeper": {
			enforced: "'named':{'x':{'a':1}}", seed: "'named':{'x':{'b':2},'y':{}}", want: "'named':{'x':{'a':1,'b':2},'y':{}}", seeded: "named[x].b named[y]",
		},
		"forProvider decides a list's length": {
			enforced: "'items':[{'a':1}]", seed: "'items':[{'b':2},{'b':3}]", want: "'items':[{'a':1,'b':2}]", seeded: "items[0].b", hidden: "items",
		},
		"a longer list keeps its tail": {enforced: "'items':[{},{'a':1}]", seed: "'items':[{'b':2}]", want: "'items':[{'b':2},{'a':1}]", seeded: "items[0].b"},
		"an empty list of blocks wins": {enforced: "'items':[]", seed: "'items':[{'b':2}]", want: "'items':[]", hidden: "items"},
	} {
		t.Run(name, func(t *testing.T) {
			r := Merge(body, value(t, c.enforced), value(t, c.seed))
			same(t, "configuration", r.Config, value(t, c.want))
			if seeded, hidden := pathsText(r.Seeded), pathsText(r.Hidden); seeded != c.seeded || hidden != c.hidden {
				t.Errorf("seeded %q and hidden %q, want %q and %q", seeded, hidden, c.seeded, c.hidden)
			}
		})
	}
}

func TestAfterCreationSeedsFollowWhatIsObserved(t *testing.T) {
	for name, c := range map[string]struct{ enforced, seed, observed, want string }{
		"a member added to an enforced set goes": {enforced: "'set':['a']", seed: "'set':['a','b']", observed: "'set':['a','b']", want: "'set':['a']"},
		"a seeded set follows":                   {seed: "'set':['a','b']", observed: "'set':['c']", want: "'set':['c']"},
		"a seeded value follows":                 {enforced: "'bool':false", seed: "'number':1", observed: "'bool':true,'number':2", want: "'bool':false,'number':2"},
		"a seeded value may vanish":              {seed: "'number':1"},
		"a key in neither goes":                  {enforced: "'tags':{'a':'1'}", seed: "'tags':{'b':'2'}", observed: "'tags':{'a':'8','b':'9','c':'3'}", want: "'tags':{'a':'1','b':'9'}"},
		"a removed key stays removed":            {enforced: "'tags':{'a':'1'}", seed: "'tags':{'b':'2'}", observed: "'tags':{'a':'1'}", want: "'tags':{'a':'1'}"},
		"a map emptied to null stays null":       {enforced: "'tags':{}", seed: "'tags':{'b':'2'}"},
		"a map emptied stays empty":              {enforced: "'tags':{}", seed: "'tags':{'b':'2'}", observed: "'tags':{}", want: "'tags':{}"},
		"an item with no counterpart is seeded": {
			enforced: "'items':[{'a':1},{'a':2}]", seed: "'items':[{'b':1},{'b':2}]", observed: "'items':[{'a':7,'b':7}]", want: "'items':[{'a':1,'b':7},{'a':2,'b':2}]",
		},
		"a block with no counterpart is seeded": {enforced: "'single':{'a':1}", seed: "'single':{'b':2}", want: "'single':{'a':1,'b':2}"},
	} {
		t.Run(name, func(t *testing.T) {
			r := Merge(body, value(t, c.enforced), value(t, c.seed))
			same(t, "desired", NewPaths(r.Seeded).Copy(r.Config, value(t, c.observed)), value(t, c.want))
		})
	}
}

func TestASeededWriteOnlyValueIsSentOnce(t *testing.T) {
	r := Merge(body, value(t, ""), value(t, "'password':'p','number':1,'login':[{'a':1,'key':'k'}]"))
	same(t, "at creation", r.Config, value(t, "'password':'p','number':1,'login':[{'a':1,'key':'k'}]"))
	// The result is validated, and a provider refuses a value for what only it sets.
	same(t, "afterwards", r.AfterCreate(body, value(t, "'number':2,'login':[{'a':2,'serial':7}]")), value(t, "'number':1,'login':[{'a':2}]"))

	enforced := value(t, "'password':'p'")
	same(t, "in forProvider", Merge(body, enforced, value(t, "'password':'q'")).AfterCreate(body, value(t, "")), enforced)
}

func TestUnavailableValues(t *testing.T) {
	unknown := func(name string) cty.Value {
		return values.WithAttr(value(t, ""), name, cty.UnknownVal(body.Field(name).Type()))
	}
	r := Merge(body, unknown("string"), value(t, "'string':'a'"))
	same(t, "an unresolved reference counts as set", r.Config, unknown("string"))
	if len(r.Seeded)+len(r.Hidden) > 0 {
		t.Errorf("seeded %v and hidden %v", r.Seeded, r.Hidden)
	}
	same(t, "a hidden seed is not needed", Merge(body, value(t, "'string':'a'"), unknown("string")).Config, value(t, "'string':'a'"))

	r = Merge(body, value(t, ""), unknown("string"))
	same(t, "a seed is needed to create", r.Config, unknown("string"))
	same(t, "and not afterwards", r.AfterCreate(body, value(t, "'string':'b'")), value(t, "'string':'b'"))

	r = Merge(body, value(t, "'tags':{'a':'1'}"), unknown("tags"))
	same(t, "a map of seeds is needed to create", r.Config, unknown("tags"))
	same(t, "and afterwards, to know which keys it seeded", r.AfterCreate(body, value(t, "'tags':{'a':'9','b':'2'}")), unknown("tags"))

	// With a dynamic value inside, a map of blocks travels as an object.
	loose := schema.NewObject(st.Block("named", schema.Map, 0, st.Attribute("any", cty.DynamicPseudoType)))
	named := func(v cty.Value) cty.Value {
		for _, name := range []string{"any", "x", "named"} {
			v = cty.ObjectVal(map[string]cty.Value{name: v})
		}
		return v
	}
	r = Merge(loose, named(cty.NullVal(cty.DynamicPseudoType)), named(cty.DynamicVal))
	same(t, "a seed in a map of blocks", r.AfterCreate(loose, named(cty.True)), named(cty.True))
}

func TestLeftAlone(t *testing.T) {
	tags, items := Step{Name: "tags"}, Step{Name: "items"}
	for name, c := range map[string]struct {
		pattern                  Pattern
		enforced, observed, want string
	}{
		"an argument":            {Pattern{{Name: "number"}}, "", "'number':2,'bool':true", "'number':2"},
		"forProvider still wins": {Pattern{{Name: "number"}}, "'number':0", "'number':2", "'number':0"},
		"a set is still whole":   {Pattern{{Name: "set"}}, "'set':['a']", "'set':['a','b']", "'set':['a']"},
		"a whole map":            {Pattern{tags}, "'tags':{'a':'1'}", "'tags':{'a':'9','b':'2'}", "'tags':{'a':'1','b':'2'}"},
		"one key":                {Pattern{tags, {Key: new("k")}}, "", "'tags':{'k':'1','k2':'2'}", "'tags':{'k':'1'}"},
		"a key prefix": {
			Pattern{tags, {Key: new("k/"), Prefix: true}}, "'tags':{'k/a':'1'}", "'tags':{'k/a':'9','k/b':'2','c':'3'}", "'tags':{'k/a':'1','k/b':'2'}",
		},
		"no such key":           {Pattern{tags, {Key: new("k")}}, "", "'tags':{'c':'3'}", ""},
		"a field of each item":  {Pattern{items, {Name: "b"}}, "'items':[{},{'b':1}]", "'items':[{'a':9,'b':8},{'b':7},{'b':6}]", "'items':[{'b':8},{'b':1}]"},
		"a field of one item":   {Pattern{items, {Index: new(1)}, {Name: "b"}}, "'items':[{},{}]", "'items':[{'b':8},{'b':7}]", "'items':[{},{'b':7}]"},
		"a field of each entry": {Pattern{{Name: "named"}, {Name: "b"}}, "'named':{'x':{}}", "'named':{'x':{'b':8},'y':{'b':7}}", "'named':{'x':{'b':8}}"},
		"never inside a set":    {Pattern{{Name: "rules"}, {Name: "b"}}, "'rules':[{}]", "'rules':[{'b':8}]", "'rules':[{}]"},
		"a field that is gone":  {Pattern{{Name: "removed"}, {Name: "b"}}, "", "'number':2", ""},
	} {
		t.Run(name, func(t *testing.T) {
			enforced, observed := value(t, c.enforced), value(t, c.observed)
			paths := LeftAlone(body, []Pattern{c.pattern}, enforced, observed)
			same(t, "desired", NewPaths(paths).Copy(enforced, observed), value(t, c.want))
		})
	}
}
