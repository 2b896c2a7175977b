package annotation_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
)

type annotations = map[string]string

func object(all annotations) *metav1.ObjectMeta { return &metav1.ObjectMeta{Annotations: all} }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestYesNo(t *testing.T) {
	for _, c := range []struct {
		values []string
		yes    bool
		err    string
	}{
		{[]string{"true", "True", "TRUE", "t", "T", "1"}, true, "<nil>"},
		{[]string{"false", "False", "FALSE", "f", "F", "0"}, false, "<nil>"},
		{[]string{"", "yes", "no", "y", "on", "off", "2", "tRUE", " true", "true\n", `"true"`}, false, `the annotation planewright.io/plan-only must be "true" or "false"`},
	} {
		for _, value := range c.values {
			o := object(annotations{annotation.PlanOnly: value})
			for _, ifUnset := range []bool{false, true} {
				yes, err := annotation.YesNo(o, annotation.PlanOnly, ifUnset)
				equal(t, value, []any{yes, fmt.Sprint(err)}, []any{c.yes, c.err})
			}
			equal(t, "Yes of "+value, annotation.Yes(o, annotation.PlanOnly), c.yes)
		}
	}
}

func TestAnUnsetAnnotationHasItsDefault(t *testing.T) {
	for _, ifUnset := range []bool{false, true} {
		yes, err := annotation.YesNo(object(nil), annotation.PlanOnly, ifUnset)
		equal(t, "the value", []any{yes, err}, []any{ifUnset, nil})
	}
	equal(t, "Yes", annotation.Yes(object(nil), annotation.PlanOnly), false)
}
