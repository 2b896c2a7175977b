package hook_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

var body = schema.NewObject(
	st.Attribute("name", cty.String), st.Attribute("size", cty.Number), st.Attribute("token", cty.String, st.Sensitive),
	st.Attribute("zones", cty.Set(cty.String)),
	st.Block("rule", schema.List, 0, st.Attribute("text", cty.String)),
	st.Block("user", schema.Map, 0, st.Attribute("role", cty.String)),
)

func TestCallNamesTheHookInItsErrors(t *testing.T) {
	refusal := errors.New("no")
	for want, call := range map[string]func() (int, error){
		"1 <nil>":                           func() (int, error) { return 1, nil },
		"0 the Test hook: no":               func() (int, error) { return 0, refusal },
		"0 the Test hook: it panicked: oh!": func() (int, error) { panic("oh!") },
	} {
		result, err := hook.Call("Test", call)
		if got := fmt.Sprint(result, " ", err); got != want || errors.Is(err, refusal) != strings.HasSuffix(want, "no") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestValuesArePlainJSONWithSecrets(t *testing.T) {
	object := values.WithAttr(st.Value(t, body, `{'size': 3, 'token': 't', 'zones': ['a'], 'rule': [{'text': 'x'}]}`), "name", cty.UnknownVal(cty.String))
	want := config.Values{"name": nil, "size": json.Number("3"), "token": "t", "zones": []any{"a"}, "rule": []any{map[string]any{"text": "x"}}, "user": nil}
	if diff := cmp.Diff(want, hook.Values(object)); diff != "" {
		t.Error(diff)
	}
	for _, nothing := range []cty.Value{cty.NilVal, cty.NullVal(body.Type()), cty.UnknownVal(body.Type())} {
		if got := hook.Values(nothing); got == nil || len(got) > 0 {
			t.Errorf("%#v gives %#v, not an empty map that a hook can write to", nothing, got)
		}
	}
}

func TestEdit(t *testing.T) {
	// Neither survives the way to JSON and back.
	untouched := func(text string) cty.Value {
		object := values.WithAttr(st.Value(t, body, text), "token", cty.UnknownVal(cty.String))
		return values.WithAttr(object, "size", cty.MustParseNumberVal("0.12345678901234567890123"))
	}
	const before = `{'name': 'a', 'rule': [{'text': 'x'}]}`
	for reason, c := range map[string]struct {
		edit          func(config.Values)
		refusal       error
		want, failure string
	}{
		"no change":         {edit: func(config.Values) {}, want: before},
		"a new value":       {edit: func(v config.Values) { v["name"] = "b" }, want: `{'name': 'b', 'rule': [{'text': 'x'}]}`},
		"a deleted value":   {edit: func(v config.Values) { delete(v, "rule") }, want: `{'name': 'a'}`},
		"any Go type":       {edit: func(v config.Values) { v["zones"], v["name"], v["rule"] = []string{"z"}, 7, nil }, want: `{'name': '7', 'zones': ['z']}`},
		"a change in place": {edit: func(v config.Values) { v["rule"].([]any)[0].(map[string]any)["text"] = "y" }, want: `{'name': 'a', 'rule': [{'text': 'y'}]}`},
		"an unknown name":   {edit: func(v config.Values) { v["nmae"] = "b" }, failure: `the Arguments hook: it set "nmae", which is no argument`},
		"the wrong type":    {edit: func(v config.Values) { v["zones"] = "z" }, failure: "the Arguments hook: zones: must be an array"},
		"not JSON":          {edit: func(v config.Values) { v["name"] = make(chan int) }, failure: "the Arguments hook: name: json: unsupported type: chan int"},
		"a refusal":         {edit: func(config.Values) {}, refusal: errors.New("no"), failure: "the Arguments hook: no"},
		"a panic":           {edit: func(config.Values) { panic("oh!") }, failure: "the Arguments hook: it panicked: oh!"},
	} {
		got, err := hook.Edit("Arguments", body, untouched(before), func(v config.Values) error {
			c.edit(v)
			return c.refusal
		})
		if c.failure != "" && fmt.Sprint(err) != c.failure {
			t.Errorf("%s: got the error %v, want %q", reason, err, c.failure)
		} else if c.failure == "" && (err != nil || !got.RawEquals(untouched(c.want))) {
			t.Errorf("%s: got %#v, %v", reason, got, err)
		}
	}
}

func TestSuppressed(t *testing.T) {
	sameButForCase := func(observed, desired any) bool { return strings.EqualFold(fmt.Sprint(observed), fmt.Sprint(desired)) }
	hooks := config.Hooks{SuppressDiff: map[string]func(observed, desired any) bool{
		"name": sameButForCase, "zones": sameButForCase, "rule.text": sameButForCase, "user.role": sameButForCase,
		"size": func(_, _ any) bool { return true }, "of_another_kind": sameButForCase,
	}}
	for reason, c := range map[string]struct {
		observed, desired string
		want              []cty.Path
	}{
		"equal values need no hook":   {`{'name': 'a', 'size': 1}`, `{'name': 'a', 'size': 1}`, nil},
		"the same meaning":            {`{'name': 'a', 'size': 1}`, `{'name': 'A', 'size': 2}`, []cty.Path{cty.GetAttrPath("name"), cty.GetAttrPath("size")}},
		"another meaning":             {`{'name': 'a'}`, `{'name': 'b'}`, nil},
		"a field with no hook":        {`{'token': 'a'}`, `{'token': 'A'}`, nil},
		"setting a value is a change": {`{}`, `{'size': 1}`, nil},
		"so is unsetting one":         {`{'size': 1}`, `{}`, nil},
		"a set is one value":          {`{'zones': ['a']}`, `{'zones': ['A']}`, []cty.Path{cty.GetAttrPath("zones")}},
		"the items that both have": {
			`{'rule': [{'text': 'a'}, {'text': 'b'}]}`, `{'rule': [{'text': 'x'}, {'text': 'B'}, {'text': 'c'}]}`,
			[]cty.Path{cty.GetAttrPath("rule").IndexInt(1).GetAttr("text")},
		},
		"the keys that both have": {
			`{'user': {'ann': {'role': 'a'}, 'bo': {'role': 'b'}}}`, `{'user': {'ann': {'role': 'A'}, 'cy': {'role': 'B'}}}`,
			[]cty.Path{cty.GetAttrPath("user").IndexString("ann").GetAttr("role")},
		},
	} {
		got, err := hook.Suppressed(hooks, body, st.Value(t, body, c.observed), st.Value(t, body, c.desired))
		if diff := cmp.Diff(c.want, got, cmp.Comparer(cty.Path.Equals)); err != nil || diff != "" {
			t.Error(reason, err, diff)
		}
	}

	hooks.SuppressDiff["name"] = func(_, _ any) bool { panic("oh!") }
	paths, err := hook.Suppressed(hooks, body, st.Value(t, body, `{'name': 'a'}`), st.Value(t, body, `{'name': 'b'}`))
	if paths != nil || fmt.Sprint(err) != "the SuppressDiff hook: it panicked: oh!" {
		t.Errorf("a panic gives %v, %v", paths, err)
	}
}
