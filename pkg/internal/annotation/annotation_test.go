package annotation_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/record"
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

func saying(value string) *metav1.ObjectMeta {
	return object(annotations{annotation.RetryCreate: value, annotation.ConfirmAbsent: value, annotation.AcceptPlan: value})
}

func TestEachQuestionHasItsOwnAnswers(t *testing.T) {
	for question, c := range map[record.Question]struct {
		answers []string
		// aboutLeaks is set if confirm-absent is not the question's answer.
		aboutLeaks bool
	}{
		record.NoQuestion:            {nil, true},
		record.DidCreateMakeAnObject: {[]string{annotation.RetryCreate}, true},
		record.IsObjectGone:          {[]string{annotation.ConfirmAbsent, annotation.RetryCreate}, false},
		record.MayValuesBeLost:       {[]string{annotation.RetryCreate}, true},
		record.MayTakeoverProceed:    {[]string{annotation.AcceptPlan}, true},
		record.IsStateGone:           {[]string{annotation.ConfirmAbsent}, false},
	} {
		t.Run(string(question), func(t *testing.T) {
			equal(t, "the answers", annotation.Answers(saying("true"), question), c.answers)
			equal(t, "about the leaks", annotation.ConfirmsNoLeaks(saying("true"), question), c.aboutLeaks)
			for _, value := range []string{"false", "0", "no", "yes", ""} {
				equal(t, "the answers of "+value, annotation.Answers(saying(value), question), nil)
				equal(t, "about the leaks, "+value, annotation.ConfirmsNoLeaks(saying(value), question), false)
			}
		})
	}
}

func TestAnUnclearAnswerIsNamed(t *testing.T) {
	for _, name := range []string{annotation.RetryCreate, annotation.ConfirmAbsent, annotation.AcceptPlan} {
		o := saying("false")
		o.Annotations[annotation.AllowReplace] = "not an answer"
		testbed.Must(t, annotation.UnclearAnswer(o, record.MayTakeoverProceed))
		o.Annotations[name] = "no"
		equal(t, "the error", fmt.Sprint(annotation.UnclearAnswer(o, record.MayTakeoverProceed)), "the annotation "+name+` must be "true" or "false"`)
		equal(t, name+" is refused with no question", annotation.UnclearAnswer(o, record.NoQuestion) != nil, name != annotation.AcceptPlan)
	}
}
