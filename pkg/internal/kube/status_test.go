package kube_test

import (
	"errors"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// report is a reconcile that sets the conditions in turn.
func (c *cluster) report(conditions ...xpv2.Condition) {
	c.t.Helper()
	ctx, _, mg := c.visit()
	setSize(c.t, manifest.AtProvider, mg, 1<<53+1)
	for _, condition := range conditions {
		mg.SetConditions(condition)
	}
	must(c.t, c.Status().Update(ctx, mg))
}

func TestAnUnchangedStatusIsNotWritten(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		// The API server stores whole seconds.
		time.Sleep(time.Second / 3)
		c.report(xpv2.Available())
		time.Sleep(time.Minute)
		c.report(xpv2.Available())
		c.report(xpv2.Creating(), xpv2.Available())
		equal(t, "writes", c.writes, []string{"status"})
		equal(t, "the stored size", c.stored().Status.AtProvider.Size, 1<<53+1)
	})
}

func TestTheStatusFollowsTheGeneration(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		c.report(xpv2.Available())
		equal(t, "the first generation", c.stored().Status.ObservedGeneration, 7)
		c.edit(func(o *typed) { o.Generation++ })
		c.report(xpv2.Available())
		equal(t, "the next generation", c.stored().Status.ObservedGeneration, 8)
	})
}

func TestOnlyANewStatusOrReasonIsATransition(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		age := func(of xpv2.ConditionType) time.Duration {
			return time.Since(c.stored().GetCondition(of).LastTransitionTime.Time)
		}
		c.report(xpv2.Creating(), xpv2.ReconcileError(errors.New("one")))
		time.Sleep(time.Minute)

		c.report(xpv2.Unavailable(), xpv2.ReconcileSuccess(), xpv2.ReconcileError(errors.New("two")))
		equal(t, "the message", c.stored().GetCondition(xpv2.TypeSynced).Message, "two")
		equal(t, "the age after a new message", age(xpv2.TypeSynced), time.Minute)
		equal(t, "the age after a new reason", age(xpv2.TypeReady), 0)
		time.Sleep(time.Minute)

		c.report(xpv2.Condition{Type: xpv2.TypeReady, Status: "True", Reason: xpv2.ReasonUnavailable, LastTransitionTime: xpv2.Available().LastTransitionTime})
		equal(t, "the age after a new status", age(xpv2.TypeReady), 0)
	})
}

func TestBeforeStatusHasTheLastWord(t *testing.T) {
	inBothForms(t, func(t *testing.T, c *cluster) {
		for range 2 {
			ctx, v, mg := c.visit()
			v.BeforeStatus = func() { mg.SetConditions(xpv2.ReconcileError(errors.New("the truth"))) }
			mg.SetConditions(xpv2.ReconcileSuccess())
			must(t, c.Status().Update(ctx, mg))
			time.Sleep(time.Minute)
		}
		equal(t, "the message", c.stored().GetCondition(xpv2.TypeSynced).Message, "the truth")
		equal(t, "writes", c.writes, []string{"status"})
	})
}
