// Package annotation has the annotations of a managed resource: what people say
// with them, and what the controller notes in them for when the record is lost.
package annotation

import (
	"cmp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// Annotations that people set.
const (
	PlanOnly      = "planewright.io/plan-only"
	AllowReplace  = "planewright.io/allow-replace"
	LeaveAlone    = "planewright.io/leave-alone"
	OnCreateError = "planewright.io/on-create-error"
	AcceptPlan    = "planewright.io/accept-plan"
	// RetryCreate and ConfirmAbsent answer one question, and are removed when they have.
	RetryCreate   = "planewright.io/retry-create"
	ConfirmAbsent = "planewright.io/confirm-absent"
)

// Crossplane's annotations. Its own package for them links a REST client.
const (
	ExternalName     = "crossplane.io/external-name"
	CreatePending    = "crossplane.io/external-create-pending"
	CreateSucceeded  = "crossplane.io/external-create-succeeded"
	CreateFailed     = "crossplane.io/external-create-failed"
	ReconcileRequest = "crossplane.io/reconcile-requested-at"
)

// answers has the annotations that say yes to each question.
var answers = map[record.Question][]string{
	record.DidCreateMakeAnObject: {RetryCreate},
	record.IsObjectGone:          {ConfirmAbsent, RetryCreate},
	record.MayValuesBeLost:       {RetryCreate},
	record.MayTakeoverProceed:    {AcceptPlan},
	record.IsStateGone:           {ConfirmAbsent},
}

// YesNo reads a yes-or-no annotation. A value that is unclear gives an error, and never a yes.
func YesNo(object metav1.Object, name string, ifUnset bool) (bool, error) {
	text, isSet := object.GetAnnotations()[name]
	if !isSet {
		return ifUnset, nil
	}
	yes, err := strconv.ParseBool(text)
	if err != nil {
		return false, status.NeedsPerson(`the annotation %s must be "true" or "false"`, name)
	}
	return yes, nil
}

// Yes reports whether an annotation clearly says yes.
func Yes(object metav1.Object, name string) bool {
	yes, _ := YesNo(object, name, false)
	return yes
}

// Answers returns the annotations that say yes to a question.
func Answers(object metav1.Object, q record.Question) (given []string) {
	for _, name := range answers[q] {
		if Yes(object, name) {
			given = append(given, name)
		}
	}
	return given
}

// ConfirmsNoLeaks reports whether a person has answered about the possible leaks, and not the open question.
func ConfirmsNoLeaks(object metav1.Object, open record.Question) bool {
	return Yes(object, ConfirmAbsent) && !slices.Contains(answers[open], ConfirmAbsent)
}

// UnclearAnswer returns the error of the first answer that is neither a yes nor a no.
// AcceptPlan stays on a resource once it is used, so it counts only while its question is open.
func UnclearAnswer(object metav1.Object, open record.Question) (first error) {
	for _, name := range slices.Concat(answers[open], []string{RetryCreate, ConfirmAbsent}) {
		_, err := YesNo(object, name, false)
		first = cmp.Or(first, err)
	}
	return first
}
