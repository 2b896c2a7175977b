package engine

import (
	"cmp"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/status"
)

// Policies is what a resource's management policies, and its deletion policy, allow.
type Policies struct{ Create, Update, Delete, LateInitialize bool }

// PoliciesOf takes Crossplane's reading of a resource's policies.
func PoliciesOf(checker interface {
	ShouldCreate() bool
	ShouldUpdate() bool
	ShouldDelete() bool
	ShouldLateInitialize() bool
},
) Policies {
	return Policies{checker.ShouldCreate(), checker.ShouldUpdate(), checker.ShouldDelete(), checker.ShouldLateInitialize()}
}

// manage reports whether the resource may change or delete an object. Otherwise it only observes.
func (p Policies) manage() bool { return p.Update || p.Delete }

// consent is all that people have said of what may be done.
type consent struct {
	Policies
	planOnly, allowReplace bool
	order                  config.ReplaceOrder
}

// readConsent refuses an unclear value: a mistyped plan-only must not apply anything.
func (s *subject) readConsent() (consent, error) {
	planOnly, badPlanOnly := annotation.YesNo(s.object, annotation.PlanOnly, false)
	allowReplace, badAllowReplace := annotation.YesNo(s.object, annotation.AllowReplace, false)
	_, badOnCreateError := s.onCreateError()
	order, badOrder := either(s.object, annotation.ReplaceOrder, config.DeleteFirst, config.CreateFirst, s.kind.Behaviour.ReplaceOrder)
	return consent{s.request.Policies, planOnly, allowReplace, order}, cmp.Or(badPlanOnly, badAllowReplace, badOnCreateError, badOrder)
}

func (s *subject) onCreateError() (config.CreateErrorPolicy, error) {
	return either(s.object, annotation.OnCreateError, config.Retry, config.Hold, s.kind.Behaviour.OnCreateError)
}

// either reads an annotation that takes one of two values.
func either[T ~string](object metav1.Object, name string, one, other, ifUnset T) (T, error) {
	text, isSet := object.GetAnnotations()[name]
	if value := T(text); value == one || value == other {
		return value, nil
	} else if isSet {
		return "", status.NeedsPerson("the annotation %s must be %q or %q", name, one, other)
	}
	return ifUnset, nil
}

// verdict says whether the change of an existing object is applied, or else why not.
func (c consent) verdict(change lifecycle.Action) xpv2.ConditionReason {
	switch {
	case c.planOnly:
		return status.PlanOnly
	case change == lifecycle.Replace && c.allowReplace && c.Create && c.Delete:
		return status.Applying
	case !c.Update:
		return status.NotAllowed
	case change == lifecycle.Replace:
		return status.ReplacementRefused
	default:
		return status.Applying
	}
}
