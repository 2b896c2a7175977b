package status_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestExcessIsTheFewestAndLargest(t *testing.T) {
	for room, want := range map[int][]string{16: nil, 15: {"c"}, 8: {"a", "c"}, 0: {"a", "b", "c", "d"}} {
		equal(t, fmt.Sprint(room), status.Excess(map[string]int{"a": 4, "b": 4, "c": 7, "d": 1}, room), want)
	}
}

func TestFitLeavesOutOnlyWhatTheWholeResourceHasNoRoomFor(t *testing.T) {
	kib := func(n int) string { return strings.Repeat("x", n<<10) }
	manyKeys := map[string]any{}
	for i := range 40_000 {
		manyKeys[fmt.Sprint("key-", i)] = ""
	}
	for name, c := range map[string]struct {
		spec, annotation string
		value            any
		fits             bool
	}{
		"a large value alone":            {"", "", kib(900), true},
		"one that the spec has too":      {kib(800), "", kib(800), false},
		"beside a spec":                  {kib(400), "", kib(400), true},
		"and the last applied manifest":  {kib(400), kib(250), kib(400), false},
		"a small one beside a huge spec": {kib(1200), "", kib(10), true},
		"what JSON escapes":              {"", "", strings.Repeat("<", 200<<10), false},
		"what managedFields repeats":     {"", "", manyKeys, false},
	} {
		object := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"content": c.spec}}}
		object.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": c.annotation})
		var r status.Report
		values := map[string]any{"id": "a", "value": c.value}
		testbed.Must(t, r.Fit(object, "status.atProvider", values))
		want := []string{"False", "", "id", "value"}
		if !c.fits {
			want = []string{"True", "Left out of the status, to keep this resource small enough to store: status.atProvider.value.", "id"}
		}
		equal(t, name, append([]string{string(r.Conditions[0].Status), r.Conditions[0].Message}, slices.Sorted(maps.Keys(values))...), want)
	}
}
