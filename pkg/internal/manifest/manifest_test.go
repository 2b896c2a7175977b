package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// large is the first integer that a float64 cannot hold.
const large = "9007199254740993"

type fields = map[string]any

type arguments struct {
	Name    *string           `json:"name,omitempty"`
	Size    *int64            `json:"size,omitempty"`
	Ratio   *float64          `json:"ratio,omitempty"`
	Enabled *bool             `json:"enabled,omitempty"`
	Tags    map[string]string `json:"tags,omitzero"`
	Ports   []int64           `json:"ports,omitzero"`
}

// typed has no initProvider, like a data source.
type typed struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ForProvider arguments `json:"forProvider,omitzero"`
	} `json:"spec"`
	Status struct {
		xpv2.ManagedResourceStatus `json:",inline"`
		AtProvider                 arguments `json:"atProvider,omitzero"`
	} `json:"status"`
}

// inBothForms runs a test with each way to read an object from the API server's reply.
func inBothForms(t *testing.T, test func(t *testing.T, parse func(string) metav1.Object)) {
	t.Run("typed", func(t *testing.T) {
		test(t, func(text string) metav1.Object {
			o := &typed{}
			must(t, json.Unmarshal([]byte(text), o))
			return o
		})
	})
	t.Run("unstructured", func(t *testing.T) {
		test(t, func(text string) metav1.Object {
			u := &unstructured.Unstructured{}
			must(t, kjson.Unmarshal([]byte(text), &u.Object))
			return u
		})
	})
}

var values = map[string]fields{
	`{}`:                          {},
	`{"size": ` + large + `}`:     {"size": json.Number(large)},
	`{"ports": [-` + large + `]}`: {"ports": []any{json.Number("-" + large)}},
	`{"ratio": 0.1}`:              {"ratio": json.Number("0.1")},
	`{"tags": {"a.b/c": "<&>"}}`:  {"tags": fields{"a.b/c": "<&>"}},
	`{"name": "", "size": 0, "enabled": false, "tags": {}, "ports": []}`: {
		"name": "", "size": json.Number("0"), "enabled": false, "tags": fields{}, "ports": []any{},
	},
}

func TestGetReturnsExactValues(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		for text, want := range values {
			equal(t, text, get(t, manifest.ForProvider, parse(`{"spec": {"forProvider": `+text+`}}`)), want)
			equal(t, text, get(t, manifest.AtProvider, parse(`{"status": {"atProvider": `+text+`}}`)), want)
		}
	})
}

func TestAMissingPartIsAnEmptyMap(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		for _, text := range []string{`{}`, `{"spec": {}, "status": null}`, `{"status": {"atProvider": null}}`} {
			for _, part := range []manifest.Part{manifest.Spec, manifest.ForProvider, manifest.InitProvider, manifest.AtProvider} {
				equal(t, part.String()+" of "+text, get(t, part, parse(text)), fields{})
			}
		}
	})
}

func TestGetReturnsACopy(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		o := parse(`{"spec": {"forProvider": {"tags": {"a": "b"}}}}`)
		clear(get(t, manifest.ForProvider, o)["tags"].(fields))
		equal(t, "forProvider", get(t, manifest.ForProvider, o), fields{"tags": fields{"a": "b"}})
	})
}

// If a value that was set differed from the same value read back, it would be written at every poll.
func TestSetReplacesAPartWithWhatTheAPIServerWouldReturn(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		for text, value := range values {
			o := parse(`{"status": {"observedGeneration": 3, "atProvider": {"name": "old", "tags": {"old": "old"}}}}`)
			must(t, manifest.AtProvider.Set(o, value))
			equal(t, text, get(t, manifest.AtProvider, o), value)
			equal(t, text+" is as stored", manifest.Status.Same(o, parse(`{"status": {"observedGeneration": 3, "atProvider": `+text+`}}`)), true)
		}
	})
}

func TestSetMakesMissingParents(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		o := parse(`{}`)
		must(t, manifest.ForProvider.Set(o, arguments{Name: new("a")}))
		must(t, manifest.ObservedGeneration.Set(o, int64(1<<53+1)))
		equal(t, "spec", get(t, manifest.Spec, o), fields{"forProvider": fields{"name": "a"}})
		equal(t, "status", get(t, manifest.Status, o), fields{"observedGeneration": json.Number(large)})
	})
}

func TestSettingNilEmptiesAPart(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		o := parse(`{"status": {"atProvider": {"name": "old"}}}`)
		must(t, manifest.AtProvider.Set(o, fields(nil)))
		equal(t, "atProvider", get(t, manifest.AtProvider, o), fields{})
	})
}

func TestAValueThatIsNoJSONIsRefusedWithThePartsPath(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		err := manifest.ForProvider.Set(parse(`{}`), fields{"size": json.Number("many")})
		if err == nil || !strings.Contains(err.Error(), "spec.forProvider") {
			t.Errorf("got the error %v", err)
		}
	})
}

func TestSameLooksAtItsPartAlone(t *testing.T) {
	const base = `{"metadata": {"labels": {"a": "b"}}, "spec": {"forProvider": {"size": ` + large + `}}, "status": {"atProvider": {}}}`
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		for _, tc := range []struct{ old, replacement, differs string }{
			{"", "", ""},
			{`"b"`, `"c"`, "metadata"},
			{large, "9007199254740992", "spec"},
			{`{}`, `{"enabled": false}`, "status"},
			{`{}`, `{"ports": []}`, "status"},
		} {
			other := strings.Replace(base, tc.old, tc.replacement, 1)
			for _, part := range []manifest.Part{manifest.Metadata, manifest.Spec, manifest.InitProvider, manifest.Status} {
				equal(t, part.String()+" of "+other, part.Same(parse(base), parse(other)), part.String() != tc.differs)
			}
		}
	})
}

func TestShareTakesOnePartEvenIfItIsMissing(t *testing.T) {
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		o := parse(`{"spec": {"forProvider": {"name": "kept"}}, "status": {"observedGeneration": 1}}`)
		manifest.Status.Share(o, parse(`{"status": {"atProvider": {"size": `+large+`}}}`))
		equal(t, "status", get(t, manifest.Status, o), fields{"atProvider": fields{"size": json.Number(large)}})
		manifest.Status.Share(o, parse(`{}`))
		equal(t, "the status is missing", manifest.Status.Same(o, parse(`{}`)), true)
		equal(t, "forProvider", get(t, manifest.ForProvider, o), fields{"name": "kept"})
	})
}

func TestConditionsAreReadAsACopyAndWrittenAsStored(t *testing.T) {
	const stored = `{"status": {"conditions": [
		{"type": "Ready", "status": "True", "reason": "Available", "observedGeneration": ` + large + `, "lastTransitionTime": "2020-01-02T03:04:05Z"}]}}`
	inBothForms(t, func(t *testing.T, parse func(string) metav1.Object) {
		o, blank := parse(stored), parse(`{}`)
		equal(t, "conditions of a new object", len(manifest.ConditionsOf(blank).Conditions), 0)
		manifest.ConditionsOf(o).Conditions[0].Reason = "Changed"

		ready := manifest.ConditionsOf(o).GetCondition(xpv2.TypeReady)
		equal(t, "the reason", ready.Reason, "Available")
		equal(t, "the generation", ready.ObservedGeneration, 1<<53+1)
		equal(t, "the time", ready.LastTransitionTime.Time, time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC))

		must(t, manifest.Conditions.Set(blank, []xpv2.Condition{ready}))
		equal(t, "they are as stored", manifest.Status.Same(blank, o), true)
	})
}

func get(t *testing.T, part manifest.Part, o metav1.Object) fields {
	t.Helper()
	got, err := part.Get(o)
	must(t, err)
	return got
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestSetLosesNothingInSilence(t *testing.T) {
	empty := &unstructured.Unstructured{}
	must(t, manifest.ForProvider.Set(empty, fields{"name": "logs"}))
	equal(t, "an empty object", get(t, manifest.ForProvider, empty), fields{"name": "logs"})
	if err := manifest.InitProvider.Set(&typed{}, fields{}); err == nil || !strings.Contains(err.Error(), "spec.initProvider") {
		t.Errorf("a part that the type lacks: got %v", err)
	}
}
