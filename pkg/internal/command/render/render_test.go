package render_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/plan"
	"github.com/planewright/planewright/pkg/internal/command/render"
	"github.com/planewright/planewright/pkg/internal/engine"
)

func change(name string, action forecast.Action, fields ...plan.Field) plan.Change {
	c := plan.Change{APIVersion: "example.org/v1", Action: action, ExternalName: "id-" + name, Cause: plan.Edit, Fields: fields}
	c.Kind.Group, c.Kind.Kind, c.Key.Namespace, c.Key.Name = "example.org", "Bucket", "shop", name
	return c
}

func field(name string, before, after any) plan.Field {
	return plan.Field{FieldChange: engine.FieldChange{Path: "spec.forProvider." + name, Old: before, New: after}, Cause: plan.Edit}
}

func TestText(t *testing.T) {
	zone, stray := field("zone", "a", codec.Unknown{}), field("tags[stray]", "x", nil)
	zone.ForcesReplacement, stray.Cause = true, plan.Drift
	held := change("b", forecast.Replace, zone)
	held.Held = "no consent"
	r := plan.Result{PassedOver: 2, Changes: []plan.Change{
		change("a", forecast.Create, field("passwordSecretRef", nil, "(sensitive)"), field("readers", nil, []any{"ann"})), held,
		change("c", forecast.Update, stray, field("readers", []any{"ann", "bob"}, []any{"ann", "eve"}), field("order", []any{1, 2}, []any{2, 1})),
		change("d", forecast.Orphan), change("e", forecast.None),
	}}
	const want = `  # Bucket shop/a will be created
  + Bucket.example.org shop/a
      + passwordSecretRef: (sensitive)
      + readers: ["ann"]

  # Bucket shop/b would be replaced, but is held: no consent
-/+ Bucket.example.org shop/b "id-b"
      ~ zone: "a" -> (known after apply) # forces replacement

  # Bucket shop/c will be updated in place
  ~ Bucket.example.org shop/c "id-c"
      - tags[stray]: "x" # drift
      ~ readers:
          - "bob"
          + "eve"
          # (1 unchanged)
      ~ order: [1,2] -> [2,1]

  # Bucket shop/d will be orphaned: its external resource stays
 -> Bucket.example.org shop/d "id-d"

Passed over 2 objects that this provider does not manage.
Plan: 1 to create, 1 to update, 1 to orphan, 1 held, 1 unchanged.
`
	if diff := cmp.Diff(want, render.Text(r, false)); diff != "" {
		t.Error(diff)
	}
	if coloured := render.Text(r, true); !strings.Contains(coloured, "\x1b[32m+\x1b[0m readers") {
		t.Errorf("no colour: %q", coloured)
	}
}

const hostile = "\n```\n````\n</code><img src=x> @team [a](b) \x1b[2J\u202e"

func TestOutsideTextStaysText(t *testing.T) {
	c := change("a", forecast.Update, field("tags["+hostile+"]", hostile, map[string]any{hostile: strings.Repeat(hostile, 3)}))
	c.ExternalName, c.Held, c.Notes = hostile, hostile, []string{hostile}
	r := plan.Result{Changes: []plan.Change{c}, Warnings: []string{hostile}, Errors: []plan.Error{{Place: documents.Place{File: hostile}, Resource: hostile, Message: hostile}}}
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(render.Markdown(r, "p")), &page); err != nil {
		t.Fatal(err)
	}
	if got := page.String(); strings.Count(got, "<pre>") != 2 || strings.Contains(got, "<img") || strings.Contains(got, "<a ") || !strings.HasSuffix(got, "</pre>\n") {
		t.Errorf("the text has left its block:\n%s", got)
	}
	if text := render.Text(r, false) + strings.Join(render.Problems(r), ""); strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("a terminal would obey %q", text)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	r := plan.Result{
		Changes: slices.Repeat([]plan.Change{change("a", forecast.Update, slices.Repeat([]plan.Field{field("policy", long, long+"y")}, 10)...)}, 20),
		Errors:  slices.Repeat([]plan.Error{{Message: long}}, 20),
	}
	if got := render.Markdown(r, "p"); len(got) > 65_536 || !strings.Contains(got, "no room here for 17 more resources") || !strings.Contains(got, "20 to update") {
		t.Errorf("%d bytes, ending in %s", len(got), got[len(got)-200:])
	}
}

func TestALoginThatFailsIsSaidOnce(t *testing.T) {
	r := plan.Result{Errors: slices.Repeat([]plan.Error{{Place: documents.Place{File: "f", Line: 1}, Resource: "Bucket a", Message: "no login"}}, 5)}
	if diff := cmp.Diff([]string{"Error: f:1: Bucket a and 4 more: no login"}, render.Problems(r)); diff != "" {
		t.Error(diff)
	}
}

func TestJSON(t *testing.T) {
	var out, got bytes.Buffer
	if err := render.JSON(&out, plan.Result{Changes: []plan.Change{change("a", forecast.Update, field("size", json.Number("1"), codec.Unknown{}))}}); err != nil {
		t.Fatal(err)
	} else if err := json.Compact(&got, out.Bytes()); err != nil {
		t.Fatal(err)
	}
	const want = `{"changes":[{"apiVersion":"example.org/v1","kind":"Bucket","namespace":"shop","name":"a","externalName":"id-a","action":"update","held":null,"cause":"edit",` +
		`"fields":[{"path":"spec.forProvider.size","old":1,"new":"(known after apply)","forcesReplacement":false,"cause":"edit"}]}]}`
	if got.String() != want {
		t.Errorf("got %s", &got)
	}
}
