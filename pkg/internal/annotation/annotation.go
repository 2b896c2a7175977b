// Package annotation has the annotations of a managed resource: what people say
// with them, and what the controller notes in them for when the record is lost.
package annotation

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/status"
)

// Annotations that people set.
const (
	PlanOnly      = "planewright.io/plan-only"
	AllowReplace  = "planewright.io/allow-replace"
	ReplaceOrder  = "planewright.io/replace-order"
	LeaveAlone    = "planewright.io/leave-alone"
	OnCreateError = "planewright.io/on-create-error"
	AcceptPlan    = "planewright.io/accept-plan"
	OtherAccount  = "planewright.io/other-account"
	// ImportedState names the Secret with the Terraform state that an adoption starts from.
	ImportedState = "planewright.io/imported-state"
	// RetryCreate and ConfirmAbsent answer one question, once.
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
