package reconciler

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/status"
)

func start(verb Verb, run func(*Job) error) step {
	return func(p *Pass) error {
		err := p.Reserve()
		if err == nil {
			p.Start(Operation{Verb: verb, Run: run, Store: storeNothing})
		}
		return err
	}
}

func storeNothing(context.Context, *Job) error { return nil }

func TestAnOperationOutlivesItsPassAndWakesTheResource(t *testing.T) {
	for verb, want := range map[Verb]xpv2.ConditionReason{Create: xpv2.ReasonCreating, Update: xpv2.ReasonAvailable} {
		t.Run(verb.Name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c := newCall(t)
				r.pass(ready)
				for _, wait := range []time.Duration{longOperation, poll} {
					equal(t, "the wait", r.pass(c.attempt(verb, "a")), wait)
					equal(t, "Ready", r.stored().GetCondition(xpv2.TypeReady).Reason, want)
					equal(t, "Synced", r.synced(), "True")
					time.Sleep(time.Hour)
				}
				equal(t, "operations", c.started, 1)
				equal(t, "wakes while it runs", r.wakes.take(), nil)
				c.end(nil)
				equal(t, "wakes", r.wakes.take(), []string{"team/b"})
				p, _ := r.run(nothing)
				equal(t, "the next pass is busy", p.Busy(), false)
			})
		})
	}
}

func TestAResultIsStoredUntilThatWorks(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		var tries []int64
		began := time.Now()
		store := func(ctx context.Context, _ *Job) error {
			switch tries = append(tries, time.Since(began).Milliseconds()); len(tries) {
			case 8:
				<-ctx.Done()
				return ctx.Err()
			case 9:
				return ctx.Err()
			default:
				return errRefused
			}
		}
		r.pass(func(p *Pass) error {
			must(t, p.Reserve())
			p.Start(Operation{Verb: Create, Run: func(*Job) error { return errRefused }, Store: store})
			return nil
		})
		time.Sleep(WriteTimeout)
		p, _ := r.run(nothing)
		equal(t, "a pass is busy until then", p.Busy(), true)
		equal(t, "its event does not wait", r.events.take(), []string{"first Warning CannotCreateExternalResource: refused"})

		time.Sleep(time.Hour)
		synctest.Wait()
		equal(t, "wakes", r.wakes.take(), []string{"team/b"})
		equal(t, "the tries", tries, []int64{0, 50, 150, 350, 750, 1550, 3150, 5150, 7150 + WriteTimeout.Milliseconds()})
	})
}

func TestAFailureBacksOffOnlyForTheSameInputs(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		fail := func(inputs string) time.Duration {
			before := c.started
			r.pass(c.attempt(Update, inputs))
			if c.started == before {
				t.Fatalf("no operation was started for %s", inputs)
			}
			c.end(errRefused)
			wait := r.pass(c.attempt(Update, inputs))
			equal(t, "Synced", r.synced(), "False: refused")
			equal(t, "events", r.events.take(), []string{"first Warning CannotUpdateExternalResource: refused"})
			return wait
		}
		for _, want := range []time.Duration{1, 2, 4, 8, 16, 32, 60} {
			wait := fail("a")
			equal(t, "seconds to wait", wait/time.Second, want)
			time.Sleep(wait)
		}
		equal(t, "the longest wait", fail("a"), time.Minute)
		equal(t, "the wait for other inputs, which are tried at once", fail("b"), time.Second)
	})
}

func TestARunningRetryStillShowsTheLastFailure(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.pass(c.attempt(Create, "a"))
		c.end(errRefused)
		time.Sleep(time.Second)
		for range 2 {
			r.pass(c.attempt(Create, "a"))
			equal(t, "Synced", r.synced(), "False: refused")
		}
		equal(t, "operations", c.started, 2)
		equal(t, "events", r.events.take(), []string{"first Warning CannotCreateExternalResource: refused"})

		c.end(nil)
		r.pass(c.attempt(Create, "a"))
		equal(t, "Synced in the operation after a success", r.synced(), "True")
		c.end(errRefused)
		equal(t, "the wait begins again", r.pass(c.attempt(Create, "a")), time.Second)
	})
}

func TestOperationsAreCountedUntilTheyAreForgotten(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		for _, result := range []error{nil, nil, errRefused} {
			r.pass(c.attempt(Update, "a"))
			c.end(result)
		}
		r.pass(func(p *Pass) error {
			equal(t, "the change", p.Memory.Successes.Key, "change of a")
			equal(t, "successes and failures", []int{p.Memory.Successes.Count, p.Memory.Failures.Count}, []int{2, 1})
			p.Memory.Forget()
			equal(t, "successes once forgotten", p.Memory.Successes.Count, 0)
			return c.attempt(Update, "a")(p)
		})
		equal(t, "operations", c.started, 4)
		equal(t, "Synced", r.synced(), "True")
	})
}

func TestFinishTakesTheOutcomeOfAQuickOperation(t *testing.T) {
	for name, tc := range map[string]struct {
		takes time.Duration
		err   error
		// stored has the stored Synced at the start of each pass, and at the end.
		stored        []string
		wait          time.Duration
		events, wakes int
	}{
		"a success": {time.Millisecond, nil, []string{"Unknown", "Unknown", "True"}, poll, 0, 0},
		"a failure": {time.Millisecond, errRefused, []string{"Unknown", "False: refused"}, status.Soon, 1, 0},
		"too slow":  {time.Minute, errRefused, []string{"Unknown", "True"}, longOperation, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				var stored []string
				wait := r.pass(func(p *Pass) error {
					if stored = append(stored, r.synced()); len(stored) == 1 {
						must(t, start(Create, func(*Job) error { time.Sleep(tc.takes); return tc.err })(p))
						p.Finish(time.Second)
					}
					return nil
				})
				equal(t, "the wait is about right", wait >= tc.wait*9/10 && wait <= tc.wait*11/10, true)
				equal(t, "Synced", append(stored, r.synced()), tc.stored)
				equal(t, "Ready", r.stored().GetCondition(xpv2.TypeReady).Reason, xpv2.ReasonCreating)
				time.Sleep(time.Hour)
				equal(t, "events", len(r.events.take()), tc.events)
				equal(t, "wakes", len(r.wakes.take()), tc.wakes)
			})
		})
	}
}

func TestTheOperationOfASecondPassWakesTheResource(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		passes := 0
		r.pass(func(p *Pass) error {
			// The rig has one place, which the first operation has yet to free.
			synctest.Wait()
			passes++
			must(t, start(Create, func(*Job) error { time.Sleep(time.Millisecond); return nil })(p))
			p.Finish(time.Second)
			return nil
		})
		equal(t, "passes", passes, 2)
		time.Sleep(time.Hour)
		equal(t, "wakes", r.wakes.take(), []string{"team/b"})
	})
}

func TestAnOperationWaitsForAPlaceAndAnUnusedOneIsFreed(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		release := r.host.Operations.Reserve(waiter{r.Kind, client.ObjectKey{Name: "other"}}, "")
		equal(t, "the wait", r.pass(c.attempt(Create, "a")), time.Minute)
		equal(t, "Synced", r.synced(), "True")
		equal(t, "operations with no place", c.started, 0)
		release()
		equal(t, "wakes", r.wakes.take(), []string{"team/b"})

		r.pass((*Pass).Reserve)
		func() {
			defer func() { equal(t, "the panic", recover(), any("after reserving")) }()
			r.pass(func(p *Pass) error {
				must(t, p.Reserve())
				panic("after reserving")
			})
		}()
		r.pass(c.attempt(Create, "a"))
		equal(t, "operations", c.started, 1)
		r.pass(func(p *Pass) error {
			equal(t, "the running operation has the place", p.Reserve() != nil, true)
			return nil
		})
	})
}

type changeLog struct{ journal }

func (l *changeLog) Log(_ context.Context, mg resource.Managed, op changelogs.OperationType, err error, _ managed.AdditionalDetails) error {
	l.add(fmt.Sprintf("%s %s: %v", mg.GetName(), op, err))
	return nil
}

func TestAFailureIsMaskedWhereverItGoes(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		log, c := &changeLog{}, newCall(t)
		r.host.Options.ChangeLogOptions = &controller.ChangeLogOptions{ChangeLogger: log}
		r.pass(func(p *Pass) error {
			p.Report.Hide("hunter2")
			return c.attempt(Delete, "a")(p)
		})
		c.end(errors.New("bad password hunter2"))
		r.pass(c.attempt(Delete, "a"))

		masked := (&status.Report{Secrets: []string{"hunter2"}}).Text("bad password hunter2")
		equal(t, "Synced", r.synced(), "False: "+masked)
		equal(t, "events", r.events.take(), []string{"first Warning CannotDeleteExternalResource: " + masked})
		equal(t, "the change log", log.take(), []string{"b OPERATION_TYPE_DELETE: " + masked})
	})
}
