package reconciler

import (
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotations that people set on any kind.
const (
	PlanOnlyAnnotation     = "planewright.io/plan-only"
	AllowReplaceAnnotation = "planewright.io/allow-replace"
	// ConfirmAbsentAnnotation answers one question, and is removed when it has.
	ConfirmAbsentAnnotation = "planewright.io/confirm-absent"
)

// Switch reads an annotation, and refuses a value that it does not know: a mistyped plan-only must not apply anything.
func Switch(object metav1.Object, annotation string, ifUnset bool) (bool, error) {
	text, isSet := object.GetAnnotations()[annotation]
	if !isSet {
		return ifUnset, nil
	}
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf(`the annotation %s must be "true" or "false"`, annotation)
	}
	return on, nil
}

// Says reports whether an annotation is set to anything but false.
func Says(object metav1.Object, annotation string) bool {
	text, isSet := object.GetAnnotations()[annotation]
	return isSet && !strings.EqualFold(text, "false")
}
