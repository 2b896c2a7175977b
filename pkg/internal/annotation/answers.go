package annotation

import (
	"cmp"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// answers has the annotations that say yes to each question.
var answers = map[record.Question][]string{
	record.DidCreateMakeAnObject: {RetryCreate},
	record.IsObjectGone:          {ConfirmAbsent, RetryCreate},
	record.MayValuesBeLost:       {RetryCreate},
	record.MayTakeoverProceed:    {AcceptPlan},
	record.IsStateGone:           {ConfirmAbsent},
}

// usedOnce leaves out AcceptPlan, which may be given in advance: a resource is taken over only once.
var usedOnce = []string{ConfirmAbsent, RetryCreate}

// Listen comes first in a pass. It spends each yes that has no open question, so that it answers no
// later one. It reports whether a yes is about the possible leaks, which it spends too.
func Listen(object metav1.Object, r *record.Record, leaksShown bool) (noLeaks bool) {
	var spent []string
	for _, name := range usedOnce {
		wasSpent := slices.Contains(r.Spent, name)
		if Yes(object, name) && (wasSpent || !slices.Contains(answers[r.Question], name)) {
			spent, noLeaks = append(spent, name), noLeaks || (name == ConfirmAbsent && leaksShown && !wasSpent)
		}
	}
	r.Spend(spent)
	return noLeaks
}

// Answers returns the annotations that say yes to a question, and were given while it was open.
func Answers(object metav1.Object, r *record.Record, q record.Question) (given []string) {
	for _, name := range answers[q] {
		if Yes(object, name) && (name == AcceptPlan || (r.Question == q && !slices.Contains(r.Spent, name))) {
			given = append(given, name)
		}
	}
	return given
}

// Use spends answers, and closes their question.
func Use(r *record.Record, given []string) {
	r.Spend(slices.Concat(r.Spent, given))
	r.Ask(record.NoQuestion)
}

// UnusableAnswer says why the first answer that does not count, does not.
// AcceptPlan stays on a resource once it is used, so it matters only while its question is open.
func UnusableAnswer(object metav1.Object, r *record.Record) (first error) {
	for _, name := range slices.Concat(answers[r.Question], usedOnce) {
		_, err := YesNo(object, name, false)
		if slices.Contains(r.Spent, name) && slices.Contains(answers[r.Question], name) {
			err = status.NeedsPerson("the annotation %s was there before this question, so it is no answer: remove it, and set it again", name)
		}
		first = cmp.Or(first, err)
	}
	return first
}

// IsApplied reports whether an annotation comes from a manifest, whose applier would put it back if it were removed.
func IsApplied(object metav1.Object, name string) bool {
	var lastApplied metav1.PartialObjectMetadata
	_ = json.Unmarshal([]byte(object.GetAnnotations()["kubectl.kubernetes.io/last-applied-configuration"]), &lastApplied) // Most have none.
	return lastApplied.Annotations[name] != "" || slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		var owned struct {
			Metadata struct {
				Annotations map[string]struct{} `json:"f:annotations"`
			} `json:"f:metadata"`
		}
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			return false
		}
		_, isOwned := owned.Metadata.Annotations["f:"+name]
		return isOwned
	})
}
