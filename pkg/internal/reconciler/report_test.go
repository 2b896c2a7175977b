package reconciler

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/status"
)

var errRefused = errors.New("refused")

func ready(p *Pass) error {
	p.Report.Set(xpv2.Available())
	return nil
}

func TestAProblemIsShownHasOneEventAndBacksOff(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for range 2 {
			for _, want := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
				equal(t, "the wait", r.pass(failWith(errRefused)), want)
				equal(t, "Synced", r.synced(), "False: refused")
			}
			equal(t, "events", r.events.take(), []string{"first Warning CannotObserveExternalResource: refused"})
			equal(t, "the wait once it is solved", r.pass(nothing), poll)
			equal(t, "Synced once it is solved", r.synced(), "True")
		}
	})
}

func TestOfSeveralProblemsOnlyTheNewOneHasAnEvent(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(failWith(errRefused))
		r.events.take()
		r.pass(func(p *Pass) error {
			p.Report.Hide("hunter2")
			p.Report.Note(errRefused)
			return status.Because(status.CannotConnect, errors.New("no login as hunter2"))
		})
		masked := (&status.Report{Secrets: []string{"hunter2"}}).Text("no login as hunter2")
		equal(t, "Synced", r.synced(), "False: refused; "+masked)
		equal(t, "events", r.events.take(), []string{"first Warning CannotConnectToProvider: " + masked})
	})
}

func TestAWaitIsNoProblemAndNeverDelaysAPoll(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		equal(t, "a short wait", r.pass(failWith(status.Wait(5*time.Second))), 5*time.Second)
		equal(t, "a long wait", r.pass(failWith(status.Wait(time.Hour))), poll)
		equal(t, "Synced", r.synced(), "True")
		equal(t, "events", r.events.take(), nil)
	})
}

func TestAProblemForAPersonIsLookedAtWithEachPoll(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		// While it deletes, Crossplane's reconciler asks for no interval of its own.
		r.delete()
		ask := failWith(status.NeedsPerson("is it gone?"))
		equal(t, "the wait", r.pass(ask), poll)
		equal(t, "Synced", r.synced(), "False: is it gone?")
		for own, want := range map[string]time.Duration{"1h": time.Hour, "1ms": time.Second} {
			r.edit(func(b *bucket) { b.Annotations = map[string]string{meta.AnnotationKeyPollInterval: own} })
			equal(t, "the wait with an interval of "+own, r.pass(ask), want)
		}
	})
}

func TestAConflictIsRetriedInSilence(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		p, result := r.run(func(p *Pass) error {
			r.edit(func(b *bucket) { b.Generation++ })
			p.Object.SetLabels(map[string]string{"a": "b"})
			return p.Save(kube.WithVisit(t.Context(), &p.Visit))
		})
		equal(t, "it is retried", !result.IsZero() && result.RequeueAfter == 0, true)
		equal(t, "Shown", p.Shown, false)
		equal(t, "Synced", r.synced(), "Unknown")
		equal(t, "events", r.events.take(), nil)
	})
}

func TestOnlyAPassWithNothingToDoIsIdle(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, tc := range []struct {
			name        string
			step        step
			shown, idle bool
		}{
			{"nothing to do", nothing, true, true},
			{"a problem", failWith(errRefused), true, false},
			{"a wait", failWith(status.Wait(time.Second)), true, false},
			{"a status that is not stored", func(*Pass) error { r.edit(func(b *bucket) { b.Generation++ }); return errRefused }, false, false},
			{"an operation", newCall(t).attempt(Update, "a"), false, false},
		} {
			p, _ := r.run(tc.step)
			equal(t, "Shown and Idle after "+tc.name, []bool{p.Shown, p.Idle}, []bool{tc.shown, tc.idle})
		}
	})
}

func TestAWarningComesOnceForEachGeneration(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		warn := func(p *Pass) error {
			p.Report.WarnOnce(status.ProviderWarning, "old")
			p.Report.Warn(status.HookFailed, "always")
			return nil
		}
		const once, always = "first Warning ProviderWarning: old", "first Warning HookFailed: always"
		for range 2 {
			r.pass(warn)
			r.pass(warn)
			equal(t, "events", r.events.take(), []string{once, always, always})
			r.edit(func(b *bucket) { b.Generation++ })
		}
	})
}

func TestWarningsThatAllDifferAreBounded(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(func(p *Pass) error {
			for i := range 2 * maxWarnings {
				p.Report.WarnOnce(status.ProviderWarning, fmt.Sprint("request ", i))
			}
			return nil
		})
		equal(t, "events", len(r.events.take()), maxWarnings)
	})
}

func TestPendingChangeAppearsWithAChangeAndHasAnEventForEach(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		show := func(change string) string {
			r.pass(func(p *Pass) error {
				if p.Report.NothingPending(); change != "" {
					p.Report.Pending(status.PlanOnly, change)
				}
				return nil
			})
			return string(r.stored().GetCondition(status.PendingChange).Status)
		}
		equal(t, "the condition", []string{show(""), show("a"), show("a"), show("b"), show("")}, []string{"Unknown", "True", "True", "True", "False"})
		equal(t, "events", r.events.take(), []string{"first Normal PendingChange: a", "first Normal PendingChange: b"})
	})
}

func TestReadyFollowsTheReportUntilTheResourceIsDeleted(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(ready)
		equal(t, "the reason", r.stored().GetCondition(xpv2.TypeReady).Reason, xpv2.ReasonAvailable)
		equal(t, "the generation", r.stored().GetCondition(xpv2.TypeReady).ObservedGeneration, 1)
		r.delete()
		r.pass(ready)
		equal(t, "the reason once deleted", r.stored().GetCondition(xpv2.TypeReady).Reason, xpv2.ReasonDeleting)
	})
}

func TestReadinessIsMeasuredInThePassThatFindsIt(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		create := newCall(t)
		r.pass(create.attempt(Create, "a"))
		time.Sleep(16 * time.Second)
		create.end(nil)
		for range 2 {
			time.Sleep(r.pass(ready))
		}

		registry := prometheus.NewRegistry()
		must(t, registry.Register(r.host.Options.MetricOptions.MRMetrics))
		families, err := registry.Gather()
		must(t, err)
		seconds := map[string]float64{}
		for _, family := range families {
			seconds[family.GetName()] = family.GetMetric()[0].GetHistogram().GetSampleSum()
		}
		equal(t, "seconds", seconds["crossplane_managed_resource_first_time_to_readiness_seconds"], 16)
	})
}

func TestARequestForAnOperationIsNoEvent(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.observation.ResourceUpToDate = false
		r.pass(nothing)
		r.observation.ResourceExists = false
		r.pass(nothing)
		equal(t, "Crossplane has asked for a create", meta.GetExternalCreateSucceeded(r.stored()).IsZero(), false)
		r.observation.ResourceExists = true
		r.delete()
		r.pass(nothing)
		equal(t, "events", r.events.take(), nil)

		r.allow(xpv2.ManagementActionCreate)
		r.pass(nothing)
		equal(t, "Crossplane's other events", len(r.events.take()), 1)
	})
}

func TestANewProblemHasAnEventEvenIfTheLastOneContainedItsText(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.pass(failWith(status.Because(status.CannotConnect, errors.New("configuring: refused"))))
		r.events.take()
		r.pass(failWith(errRefused))
		equal(t, "events", r.events.take(), []string{"first Warning CannotObserveExternalResource: refused"})
	})
}
