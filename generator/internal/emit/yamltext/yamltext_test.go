package yamltext_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/internal/schematest"
)

var pieces = append(strings.Fields(`a Word y N yes Off TRUE null Null ~ 1 0x1f 1e3 1_000 .inf .NaN 12:30 2001-01-01 = << - --- ... ? : # & * ! !!str | |- > ' " % @ , [ ] { } \ \n é 🙂`),
	"`", " ", "  ", "\n", "\n", "\n\n", "\t", "\r", "\r\n", "\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\ufffd", "\ufffe", "\U000e0001")

// parsers read YAML 1.1, as Kubernetes does, and YAML 1.2.
var parsers = map[string]func([]byte, any) error{
	"Kubernetes": func(text []byte, into any) error { return yaml.UnmarshalStrict(text, into) },
	"yaml.v3":    yamlv3.Unmarshal,
}

func readsBack(t schematest.Fataler, text string) {
	t.Helper()
	out := yamltext.Entry(nil, 0, "entry", text)
	out = yamltext.Line(out, 0, "items:")
	out = yamltext.Item(out, 0, text)
	out = yamltext.Entry(out, 0, "- first", text)
	out = yamltext.Entry(out, 1, "second", text)
	out = yamltext.Line(out, 0, "deep:")
	out = yamltext.Key(out, 40, "k"+text)
	out = yamltext.Entry(out, 41, "last", text)
	want := map[string]any{
		"entry": text, "items": []any{text, map[string]any{"first": text, "second": text}},
		"deep": map[string]any{"k" + text: map[string]any{"last": text}},
	}
	for name, parse := range parsers {
		var got map[string]any
		if err := parse(out, &got); err != nil || !cmp.Equal(want, got) {
			t.Fatalf("%s reads %q as %q, %v, from:\n%s", name, text, got, err, out)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, a := range pieces {
		readsBack(t, a)
		for _, b := range pieces {
			readsBack(t, "a"+a+b)
			readsBack(t, "a\n"+a+b+"\nb")
		}
	}
	schematest.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(pieces), rapid.StringN(0, 2, -1)), 0, 8), 10, 10).Draw(t, "texts") {
			readsBack(t, strings.Join(parts, ""))
		}
	})
}

func TestStyles(t *testing.T) {
	for text, want := range map[string]string{
		"Plain words, a:b#c.": "key: Plain words, a:b#c.\n",
		"Note: this":          "key: \"Note: this\"\n",
		"two\n\n  lines":      "key: |-\n  two\n\n    lines\n",
		"stray \xff\nbyte":    "key: \"stray \ufffd\\nbyte\"\n",
	} {
		if got := string(yamltext.Entry(nil, 0, "key", text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
