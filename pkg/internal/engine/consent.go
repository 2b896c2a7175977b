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

// manage reports whether the resource may change or delete an object. Otherwise it only observes.
func (p Policies) manage() bool { return p.Update || p.Delete }

// consent is all that people have said of what may be done.
type consent struct {
	Policies
	planOnly, allowReplace bool
}

// readConsent refuses an unclear value: a mistyped plan-only must not apply anything.
func readConsent(object metav1.Object, policies Policies) (consent, error) {
	planOnly, badPlanOnly := annotation.YesNo(object, annotation.PlanOnly, false)
	allowReplace, badAllowReplace := annotation.YesNo(object, annotation.AllowReplace, false)
	_, badOnCreateError := onCreateError(object, "")
	return consent{policies, planOnly, allowReplace}, cmp.Or(badPlanOnly, badAllowReplace, badOnCreateError)
}

func onCreateError(object metav1.Object, ifUnset config.CreateErrorPolicy) (config.CreateErrorPolicy, error) {
	text, isSet := object.GetAnnotations()[annotation.OnCreateError]
	if policy := config.CreateErrorPolicy(text); policy == config.Retry || policy == config.Hold {
		return policy, nil
	} else if isSet {
		return "", status.NeedsPerson("the annotation %s must be %q or %q", annotation.OnCreateError, config.Retry, config.Hold)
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
