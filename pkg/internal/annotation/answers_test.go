package annotation_test

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/record"
)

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
			r := &record.Record{Question: question}
			equal(t, "about the leaks", annotation.Listen(saying("true"), r, true), c.aboutLeaks)
			equal(t, "about the leaks, a second time", annotation.Listen(saying("true"), r, true), false)
			equal(t, "the answers", annotation.Answers(saying("true"), r, question), c.answers)
			for _, value := range []string{"false", "0", "no", "yes", ""} {
				equal(t, "about the leaks, "+value, annotation.Listen(saying(value), r, true), false)
				equal(t, "the answers of "+value, annotation.Answers(saying(value), r, question), nil)
			}
			equal(t, "about leaks that nobody has shown", annotation.Listen(saying("true"), r, false), false)
		})
	}
}

func TestAnAnswerCountsOnceAndOnlyForTheQuestionThatWasOpen(t *testing.T) {
	const q = record.DidCreateMakeAnObject
	r := &record.Record{}
	counts := func(value string) bool {
		annotation.Listen(saying(value), r, false)
		return len(annotation.Answers(saying(value), r, q)) > 0
	}
	equal(t, "before the question", counts("true"), false)
	r.Ask(q)
	equal(t, "left from before it", counts("true"), false)
	equal(t, "the reason", fmt.Sprint(annotation.UnusableAnswer(saying("true"), r)),
		"the annotation planewright.io/retry-create was there before this question, so it is no answer: remove it, and set it again")
	equal(t, "taken back, and given again", []bool{counts("false"), counts("true")}, []bool{false, true})
	annotation.Use(r, []string{annotation.RetryCreate})
	r.Ask(q)
	equal(t, "for the next question", counts("true"), false)
}

func TestAnUnclearAnswerIsNamed(t *testing.T) {
	takeover := &record.Record{Question: record.MayTakeoverProceed}
	for _, name := range []string{annotation.RetryCreate, annotation.ConfirmAbsent, annotation.AcceptPlan} {
		o := saying("false")
		o.Annotations[annotation.AllowReplace] = "not an answer"
		testbed.Must(t, annotation.UnusableAnswer(o, takeover))
		o.Annotations[name] = "no"
		equal(t, "the error", fmt.Sprint(annotation.UnusableAnswer(o, takeover)), "the annotation "+name+` must be "true" or "false"`)
		equal(t, name+" is refused with no question", annotation.UnusableAnswer(o, &record.Record{}) != nil, name != annotation.AcceptPlan)
	}
}

func TestAnAnnotationIsAppliedIfAManifestHasIt(t *testing.T) {
	managed := func(operation metav1.ManagedFieldsOperationType, name string) *metav1.ObjectMeta {
		fields := metav1.NewFieldsV1(`{"f:metadata":{"f:annotations":{".":{},"f:` + name + `":{}}}}`)
		return &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{{Operation: operation, FieldsV1: fields}}}
	}
	lastApplied := func(name string) *metav1.ObjectMeta {
		return object(annotations{"kubectl.kubernetes.io/last-applied-configuration": `{"metadata":{"annotations":{"` + name + `":"true"}}}`})
	}
	for reason, c := range map[string]struct {
		object *metav1.ObjectMeta
		want   bool
	}{
		"applied by the server":      {managed(metav1.ManagedFieldsOperationApply, annotation.RetryCreate), true},
		"another is":                 {managed(metav1.ManagedFieldsOperationApply, annotation.PlanOnly), false},
		"set by kubectl annotate":    {managed(metav1.ManagedFieldsOperationUpdate, annotation.RetryCreate), false},
		"applied by kubectl":         {lastApplied(annotation.RetryCreate), true},
		"kubectl has applied others": {lastApplied(annotation.PlanOnly), false},
	} {
		equal(t, reason, annotation.IsApplied(c.object, annotation.RetryCreate), c.want)
	}
}
