package controller

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
)

// lastingFailure is how long a resource fails before the instance of the Terraform provider is suspected.
const lastingFailure = 10 * time.Second

// renewIfFailing asks for a fresh instance for a retry, as Terraform has for each run.
func (e *external) renewIfFailing() {
	synced := e.pass.Visit.Stored.GetCondition(xpv2.TypeSynced)
	if synced.Status == corev1.ConditionFalse && synced.Reason == xpv2.ReasonReconcileError && time.Since(synced.LastTransitionTime.Time) >= lastingFailure {
		e.Pool.Renew(e.settings.Key)
	}
}
