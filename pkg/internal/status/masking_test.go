package status_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
)

func marked(text string) string { return strings.ReplaceAll(text, mask.Placeholder, "#") }

func TestOnlyOurOwnWordsAreSpared(t *testing.T) {
	answer := plugin.Diagnostics{{Summary: "bad replace", Path: cty.GetAttrPath("password")}}
	for want, err := range map[string]error{
		`to replace "#", set planewright.io/allow-replace: "true"`:   status.NeedsPerson(`to replace %q, set %s: "true"`, "replace", "planewright.io/allow-replace"),
		`replace 12 of ["#" "b"] in 12s, see PendingChange`:          mask.Errorf("replace %d of %q in %s, see %s", 12, []string{"replace", "b"}, 12*time.Second, status.PendingChange),
		"cannot replace: spec.forProvider.xpasswordSecretRef: bad #": fmt.Errorf("cannot replace: %w", answer),
		`replace "#" as #: not replace`:                              fmt.Errorf("replace %q as %s: %w", "replace", secret, mask.Errorf("not replace")),
		"replace: a hook's #: #":                                     mask.Errorf("replace: %w", fmt.Errorf("a hook's replace: %w", errors.New("password"))),
		"their #\nour replace":                                       errors.Join(errors.New("their replace"), mask.Errorf("our replace")),
		"# # is #":                                                   errors.New("password 12 is replace"),
	} {
		r := withFields()
		r.Hide("replace", "password", "true", "12", "Change", "sensitive", secret)
		r.Note(status.Because(status.CannotUpdate, err))
		equal(t, "the problem", marked(r.Problems[0].Error()), want)

		later := status.Report{Secrets: r.Secrets}
		later.Note(r.Problems[0])
		later.Warn(status.CannotUpdate, later.Problems[0].Error())
		equal(t, "its event in a later pass", marked(later.Events[0].Message), want)
	}
}

func TestSprintfMasksOnlyTheArguments(t *testing.T) {
	r := status.Report{Secrets: []string{"external"}}
	r.Tell(status.Adopted, r.Sprintf("Adopted the external resource %q.", "external"))
	equal(t, "the event", marked(r.Events[0].Message), `Adopted the external resource "#".`)
	equal(t, "what is said after it", marked(r.Text("external resource")), "# resource")
}

func TestWhatTheResourceShowsIsNotMasked(t *testing.T) {
	object := &unstructured.Unstructured{}
	testbed.Must(t, yaml.Unmarshal([]byte(`
metadata: {name: shop, namespace: team}
spec:
  forProvider: {size: 3, title: production-db, tags: {owner: me}, passwordSecretRef: {name: login, key: letmein}, module: "https://me:hunter2@host"}
  initProvider: {zones: [north]}
status: {atProvider: {account: "4711"}}`), &object.Object))
	r := status.Report{Object: object}
	r.Hide("shop", "team", "3", "production", "owner", "letmein", "hunter2", "north", "4711")
	for text, want := range map[string]string{
		"team/shop has 3 in north of 4711":   "team/shop has 3 in north of 4711",
		"production-db refuses production":   "production-db refuses #",
		"tags[owner] is not owner":           "tags[owner] is not #",
		"letmein at https://me:hunter2@host": "# at https://me:#@host",
	} {
		equal(t, "the text", marked(r.Text(text)), want)
	}
}

func TestTheSameErrorsInAnyOrderGiveOneMessage(t *testing.T) {
	answer := plugin.Diagnostics{{Summary: "b"}, {Summary: "bad", Path: cty.GetAttrPath("rule")}, {Summary: "b"}, {Summary: "a"}}
	for range 2 {
		slices.Reverse(answer)
		equal(t, "the message", withFields().Explain(fmt.Errorf("invalid: %w", answer)).Error(), "invalid: a; b; spec.forProvider.xrule: bad")
	}
}
