package controller

import (
	"context"
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/planewright/planewright/pkg/plugin"
)

// lastingFailure is how long a resource fails before the instance of the Terraform provider is suspected.
const lastingFailure = 10 * time.Second

// spareLifetime lets a burst of creates share a spare instance, and then frees its memory.
const spareLifetime = time.Minute

func (e *external) spare(ctx context.Context) (_ plugin.Provider, release func(), _ error) {
	loan, err := e.Pool.Acquire(ctx, e.settings.Key+"/spare", e.settings.Value)
	if err != nil {
		return nil, nil, fmt.Errorf("starting a second instance of the Terraform provider: %w", err)
	}
	time.AfterFunc(spareLifetime, loan.Retire)
	return loan.Provider(), loan.Release, nil
}

// renewIfFailing asks for a fresh instance for a retry, as Terraform has for each run.
func (e *external) renewIfFailing() {
	synced := e.pass.Visit.Stored.GetCondition(xpv2.TypeSynced)
	if synced.Status == corev1.ConditionFalse && synced.Reason == xpv2.ReasonReconcileError && time.Since(synced.LastTransitionTime.Time) >= lastingFailure {
		e.Pool.Renew(e.settings.Key)
	}
}
