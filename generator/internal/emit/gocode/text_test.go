package gocode

import (
	"go/format"
	"testing"

	"pgregory.net/rapid"

	"github.com/planewright/planewright/internal/schematest"
)

func TestTextIsAsGofmtLaysItOut(t *testing.T) {
	name := rapid.StringMatching(`[A-Z][a-z0-9_]{0,12}`)
	field := rapid.Custom(func(t *rapid.T) structField {
		f := structField{goType: name.Draw(t, "type"), json: name.Draw(t, "json")}
		if rapid.Bool().Draw(t, "named") {
			f.name = name.Draw(t, "name")
		}
		f.comment = rapid.SampledFrom([]comment{{}, {}, {}, {doc: "One.\n\n\tTwo."}, {markers: []string{"+required"}}}).Draw(t, "comment")
		return f
	})
	imports := []importLine{{"z", "example.org/a"}, {"", "example.org/b"}}
	schematest.Check(t, func(rt *rapid.T) {
		text := appendHead(nil, "v1", imports[:rapid.IntRange(0, len(imports)).Draw(rt, "imports")])
		text = appendStruct(text, comment{"A is first.", []string{"+marker"}}, "A", rapid.SliceOf(field).Draw(rt, "A"))
		text = appendStruct(text, comment{}, "B", rapid.SliceOf(field).Draw(rt, "B"))
		if formatted, err := format.Source(text); err != nil || string(formatted) != string(text) {
			rt.Fatalf("gofmt changes (%v):\n%s\nto:\n%s", err, text, formatted)
		}
	})
}
