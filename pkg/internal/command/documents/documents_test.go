package documents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/planewright/planewright/pkg/internal/command/documents"
)

func describe(found []documents.Document, faults []documents.Fault) (lines []string) {
	for _, d := range found {
		lines = append(lines, fmt.Sprintf("%s at %d", d.GetName(), d.At("metadata.name").Line))
	}
	for _, f := range faults {
		lines = append(lines, fmt.Sprintf("%d: %s", f.Line, f.Message))
	}
	return lines
}

func object(name string) string { return "apiVersion: v1\nkind: A\nmetadata:\n  name: " + name + "\n" }

func TestParse(t *testing.T) {
	inJSON := func(name string) string {
		return `{"apiVersion": "v1", "kind": "A", "metadata": {"name": "` + name + `"}}`
	}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"helm's output":                 {"---\n# Source: a\n" + object("a") + "--- # next\n\n---\n" + object("b"), []string{"a at 6", "b at 13"}},
		"Windows line ends":             {strings.ReplaceAll(object("a")+"---\n"+object("b"), "\n", "\r\n"), []string{"a at 4", "b at 9"}},
		"only carriage returns":         {strings.ReplaceAll(object("a")+"---\n"+object("b"), "\n", "\r"), []string{"a at 4", "b at 9"}},
		"the end of a document":         {object("a") + "...\n" + object("b"), []string{"a at 4", "b at 9"}},
		"dashes inside a text":          {object("a") + "text: |\n  ---\n  b\n", []string{"a at 4"}},
		"lists in a list":               {"apiVersion: v1\nkind: List\nitems:\n- " + inJSON("a") + "\n- {apiVersion: v1, kind: AList, items: [\n  " + inJSON("b") + "]}", []string{"a at 4", "b at 6"}},
		"an empty list":                 {"apiVersion: v1\nkind: List\n", nil},
		"a kind that ends in List":      {strings.Replace(object("a"), "kind: A", "kind: PrefixList", 1), []string{"a at 4"}},
		"a stream of JSON":              {inJSON("a") + "\n" + inJSON(`b\/c`) + "\n---\n" + object("d"), []string{"a at 1", "b/c at 2", "d at 7"}},
		"a fault between sound objects": {object("a") + "---\nx: 1\n\ty: 2\n---\n" + object("b"), []string{"a at 4", "b at 12", "7: not valid YAML: found a tab character that violates indentation"}},
		"a password with a star":        {object("a") + "stringData: {pw: *hunter2}\n", []string{"1: not valid YAML: unknown anchor"}},
		"a password in braces":          {object("a") + "stringData: {pw: {{hunter2}}}\n", []string{"1: not valid YAML: invalid map key"}},
		"no object":                     {"# values\nreplicas: 1\n", []string{"2: this is no Kubernetes object: it needs an apiVersion and a kind"}},
	} {
		if diff := cmp.Diff(c.want, describe(documents.Parse("f", []byte(c.text)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAtFindsTheNearestLine(t *testing.T) {
	found, _ := documents.Parse("f", []byte("# first\n---\n"+object("a")+"spec:\n  tags:\n    a.b: c\n  rule:\n    - port: 1\n    - size: 1\n      port: 2\n"))
	for path, want := range map[string]int{"": 3, "spec.tags[a.b]": 9, "spec.tags.a.b": 9, "spec.rule[1].port": 13, "spec.rule.port": 10, "spec.absent": 7, "spec.rule[7]": 10} {
		if got := found[0].At(path).Line; got != want {
			t.Errorf("%q is at line %d, want %d", path, got, want)
		}
	}
}

func TestARepeatedKeyIsFound(t *testing.T) {
	found, _ := documents.Parse("f", []byte(object("a")+"---\n"+object("b")+"spec:\n  size: 1\n  size: 2\n---\n"+object("c")+"x: &x {a: 1}\nz: {<<: *x, a: 2}\n"))
	var got []string
	for _, d := range found {
		if fault, isRepeated := d.RepeatedKey(); isRepeated {
			got = append(got, fault.String()+" "+fault.Message)
		}
	}
	if diff := cmp.Diff([]string{`f:12 key "size" already set in map`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadTakesFoldersAndAnyUnicode(t *testing.T) {
	dir := t.TempDir()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object("wide"))
	for name, text := range map[string]string{"a.YAML": "\ufeff" + object("a"), "b/c.yml": wide, ".git/d.yaml": object("d"), "._a.yaml": "\x00", "README.md": "# no"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	missing := filepath.Join(dir, "missing.yaml")
	got := describe(documents.Read([]string{dir, "-", filepath.Join(dir, "a.YAML"), missing}, strings.NewReader(object("piped"))))
	if diff := cmp.Diff([]string{"a at 4", "wide at 4", "piped at 4", "0: open " + missing + ": no such file or directory"}, got); diff != "" {
		t.Error(diff)
	}
	if _, err := documents.Text("-", strings.NewReader(strings.Repeat("a", 1<<20+1)), 1<<20); err == nil || err.Error() != "it is larger than 1 MiB" {
		t.Errorf("past the limit: %v", err)
	}
}
