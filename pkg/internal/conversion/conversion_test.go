package conversion

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/pkg/kinds"
)

type layouts = map[string]*kinds.Layout

var text = &kinds.Layout{Type: "string"}

func objectOf(fields layouts) *kinds.Layout    { return &kinds.Layout{Type: "object", Fields: fields} }
func arrayOf(elem *kinds.Layout) *kinds.Layout { return &kinds.Layout{Type: "array", Elem: elem} }

func version(name string, view *kinds.Layout, renamed map[string]string) kinds.APIVersion {
	return kinds.APIVersion{Name: name, Views: layouts{"forProvider": view, "initProvider": view, "atProvider": view}, Renamed: renamed}
}

// converted also passes the object through JSON, as the API server does.
func converted(t *testing.T, history []kinds.APIVersion, o object, to string) object {
	t.Helper()
	o = parse(encode(o)).(object)
	if err := Convert(history, o, "g/"+to); err != nil {
		t.Fatal(err)
	}
	return parse(encode(o)).(object)
}

func manifest(version string, arguments any) object {
	return object{"apiVersion": "g/" + version, "metadata": object{"name": "x"}, "spec": object{"forProvider": arguments, "deletionPolicy": "Orphan"}}
}

var edited = []kinds.APIVersion{
	version("v1", objectOf(layouts{
		"disk": arrayOf(objectOf(layouts{"gb": text, "index": {Type: "string", Default: "0"}})), "rule": arrayOf(objectOf(layouts{"port": text})), "old": text,
	}), map[string]string{"disk.gb": "size"}),
	version("v2", objectOf(layouts{"disk": objectOf(layouts{"size": {Type: "integer"}}), "rule": arrayOf(objectOf(layouts{"port": text, "note": text}))}), nil),
}

func TestAnEditInAnotherVersionKeepsWhatThatLacks(t *testing.T) {
	for name, c := range map[string]struct{ from, written, other, shown, edit, want string }{
		"a list becomes an object": {
			"v1", `{"disk":[{"gb":"1","index":"a"},{"gb":"2","index":"b"}],"old":"x"}`, "v2", `{"disk":{"size":1}}`,
			`{"disk":{"size":3}}`, `{"disk":[{"gb":"3","index":"a"},{"gb":"2","index":"b"}],"old":"x"}`,
		},
		"an object becomes a list with a key":   {"v2", `{"disk":{"size":1}}`, "v1", `{"disk":[{"gb":"1","index":"0"}]}`, `{}`, `{}`},
		"a value that does not fit is replaced": {"v1", `{"disk":[{"gb":"big","index":"0"}]}`, "v2", `{"disk":{}}`, `{"disk":{"size":4}}`, `{"disk":[{"gb":"4","index":"0"}]}`},
		"items move, and one goes": {
			"v2", `{"rule":[{"note":"a","port":"1"},{"note":"b","port":"2"},{"note":"c","port":"3"}]}`, "v1", `{"rule":[{"port":"1"},{"port":"2"},{"port":"3"}]}`,
			`{"rule":[{"port":"3"},{"port":"2"}]}`, `{"rule":[{"note":"c","port":"3"},{"note":"b","port":"2"}]}`,
		},
	} {
		o := converted(t, edited, manifest(c.from, parse([]byte(c.written))), c.other)
		spec := o["spec"].(object)
		shown := string(encode(spec["forProvider"]))
		spec["forProvider"] = parse([]byte(c.edit))
		if got := string(encode(converted(t, edited, o, c.from)["spec"].(object)["forProvider"])); shown != c.shown || got != c.want {
			t.Errorf("%s: shown as %s, and came back as %s", name, shown, got)
		}
	}
}

func TestTheAnnotationIsReadAsStoredAndCannotBreakAnObject(t *testing.T) {
	for annotation, want := range map[string]string{
		`{"v1":{"forProvider":{"fields":{"old":{"value":"kept"}}}}}`:                            `{"old":"kept","rule":[{"port":"1"}]}`,
		`{"v1":{"forProvider":{"fields":{"old":{"value":{}},"x":{},"rule":{"items":[null]}}}}}`: `{"rule":[{"port":"1"}]}`,
		`{"v1":null}`: `{"rule":[{"port":"1"}]}`, `damaged`: `{"rule":[{"port":"1"}]}`,
	} {
		o := manifest("v2", parse([]byte(`{"rule":[{"port":"1"}]}`)))
		o["metadata"].(object)["annotations"] = object{keptAnnotation: annotation}
		if got := string(encode(converted(t, edited, o, "v1")["spec"].(object)["forProvider"])); got != want {
			t.Errorf("%s gives %s", annotation, got)
		}
	}
	err := Convert(edited, manifest("v1", object{"old": strings.Repeat("x", maxKept)}), "g/v2")
	if !strings.Contains(fmt.Sprint(err), "use the version that it was written in") {
		t.Errorf("too much to keep gives %v", err)
	}
}

func TestEveryRoundTripLosesNothing(t *testing.T) {
	lossy := 0
	for seed := range uint64(500) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		var history []kinds.APIVersion
		for view := g.object(3); len(history) < 3; {
			renamed := map[string]string{}
			history = append(history, version(fmt.Sprint("v", len(history)), view, renamed))
			view = g.change(view, "", renamed)
		}
		for _, from := range history {
			o := manifest(from.Name, g.value(from.Views["forProvider"]))
			o["status"] = object{"atProvider": g.value(from.Views["atProvider"])}
			for _, to := range history {
				there := converted(t, history, o, to.Name)
				if arguments := there["spec"].(object)["forProvider"]; !conforms(arguments, to.Views["forProvider"]) {
					t.Fatalf("seed %d: %s does not fit %s", seed, encode(arguments), encode(to))
				}
				if there["metadata"].(object)["annotations"] != nil {
					lossy++
				}
				if diff := cmp.Diff(o, converted(t, history, there, from.Name)); diff != "" {
					t.Fatalf("seed %d, %s to %s and back (-want +got):\n%s", seed, from.Name, to.Name, diff)
				}
			}
		}
	}
	if lossy < 500 {
		t.Errorf("only %d conversions had anything to keep", lossy)
	}
}

func conforms(v any, l *kinds.Layout) bool {
	if l == nil || l.Type == "" {
		return l != nil
	}
	switch v := v.(type) {
	case object:
		return l.Type == "object" && !slices.ContainsFunc(slices.Collect(maps.Keys(v)), func(name string) bool { return !conforms(v[name], inside(l, name)) })
	case []any:
		return l.Type == "array" && !slices.ContainsFunc(v, func(item any) bool { return !conforms(item, l.Elem) })
	case json.Number:
		return l.Type == "number" || (l.Type == "integer" && !strings.Contains(v.String(), "."))
	case bool:
		return l.Type == "boolean"
	default:
		return l.Type == "string" && v != nil
	}
}

type generator struct{ *rand.Rand }

func (g generator) object(depth int) *kinds.Layout {
	fields := layouts{}
	for range 1 + g.IntN(4) {
		fields[string(rune('a'+g.IntN(6)))] = g.layout(depth - 1)
	}
	return objectOf(fields)
}

func (g generator) layout(depth int) *kinds.Layout {
	switch n := g.IntN(9); {
	case depth <= 0 || n < 5:
		return &kinds.Layout{Type: []string{"string", "number", "integer", "boolean", ""}[n%5]}
	case n == 5:
		return &kinds.Layout{Type: "object", Elem: g.layout(depth - 1)}
	case n == 6:
		return g.object(depth)
	default:
		return arrayOf(g.object(depth))
	}
}

// change returns the layout as a later release might have it.
func (g generator) change(l *kinds.Layout, path string, renamed map[string]string) *kinds.Layout {
	if l.Elem != nil {
		return &kinds.Layout{Type: l.Type, Elem: g.change(l.Elem, path, renamed)}
	} else if l.Fields == nil {
		return l
	}
	fields := layouts{string(rune('a' + g.IntN(9))): g.layout(1)}
	for _, name := range slices.Sorted(maps.Keys(l.Fields)) {
		field := g.change(l.Fields[name], path+name+".", renamed)
		switch g.IntN(8) {
		case 0:
		case 1:
			renamed[path+name], fields[name+"x"] = name+"x", field
		case 2:
			fields[name] = g.layout(1)
		case 3, 4:
			if fields[name] = arrayOf(field); field.Type == "array" {
				fields[name] = field.Elem
			}
		default:
			fields[name] = field
		}
	}
	return objectOf(fields)
}

func (g generator) value(l *kinds.Layout) any {
	switch l.Type {
	case "":
		return g.value([]*kinds.Layout{text, arrayOf(text), objectOf(layouts{"a": text})}[g.IntN(3)])
	case "array":
		items := make([]any, g.IntN(4))
		for i := range items {
			items[i] = g.value(l.Elem)
		}
		return items
	case "object":
		members := object{}
		for _, name := range slices.Sorted(maps.Keys(l.Fields)) {
			if g.IntN(4) > 0 {
				members[name] = g.value(l.Fields[name])
			}
		}
		if l.Elem != nil {
			members[string(rune('a'+g.IntN(3)))] = g.value(l.Elem)
		}
		return members
	case "boolean":
		return g.IntN(2) == 0
	case "string":
		return []string{"", "text", "true", "7", "007", "1.5"}[g.IntN(6)]
	case "number":
		return []json.Number{"0", "1.5", "-2"}[g.IntN(3)]
	default:
		return []json.Number{"0", "9007199254740993"}[g.IntN(2)]
	}
}
