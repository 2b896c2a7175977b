package reconciler

import (
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/status"
)

// remake replaces the bucket by a namesake, with no pass in between.
func (r *rig) remake() {
	r.t.Helper()
	r.deleteByForce()
	r.create("namesake")
	r.events.take()
}

func TestANamesakeInheritsNoBackoffWarningOrMemory(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		complain := func(p *Pass) error {
			p.Report.WarnOnce(status.ProviderWarning, "old")
			return errRefused
		}
		r.pass(c.attempt(Create, "a"))
		c.end(errRefused)
		r.pass(complain)
		equal(t, "the predecessor's passes", r.Recall(bucketKey), new(2))

		r.remake()
		equal(t, "the wait", r.pass(complain), time.Second)
		equal(t, "events", r.events.take(), []string{"namesake Warning ProviderWarning: old", "namesake Warning CannotObserveExternalResource: refused"})
		equal(t, "the namesake's passes", r.Recall(bucketKey), new(1))
		r.pass(c.attempt(Create, "a"))
		equal(t, "operations", c.started, 2)
		equal(t, "Synced", r.synced(), "True")
	})
}

func TestTheFailureBeforeARunningRetryIsNotANamesakes(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.pass(c.attempt(Create, "a"))
		c.end(errRefused)
		r.pass(c.attempt(Create, "b"))
		equal(t, "the predecessor's Synced", r.synced(), "False: refused")

		r.remake()
		r.pass(c.attempt(Create, "b"))
		equal(t, "the namesake's Synced", r.synced(), "True")
		equal(t, "the namesake's Ready", r.stored().GetCondition(xpv2.TypeReady).Message,
			"Waiting for an earlier resource of this name: the create has been running since 2000-01-01T00:00:00Z.")
		equal(t, "operations", c.started, 2)
	})
}

func TestTheOutcomeOfAPredecessorsOperationIsNotANamesakes(t *testing.T) {
	for name, tc := range map[string]struct {
		result error
		events []string
	}{
		"a failure": {errRefused, []string{"first Warning CannotUpdateExternalResource: refused"}},
		"a success": {nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c := newCall(t)
				r.pass(c.attempt(Update, "a"))
				r.remake()
				c.end(tc.result)
				p, _ := r.run(c.attempt(Update, "a"))
				equal(t, "operations", c.started, 2)
				equal(t, "successes", p.Memory.Successes.Count, 0)
				equal(t, "Synced", r.synced(), "True")
				equal(t, "events", r.events.take(), tc.events)
			})
		})
	}
}

// The moment is too short for a test against a running provider to hit.
func TestANamesakeLeavesTheRecordOfAnOperationThatEndsDuringItsPass(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := newCall(t)
		r.pass(c.attempt(Create, "a"))
		r.remake()
		r.delete()
		r.observation.ResourceExists = false
		r.pass(func(p *Pass) error {
			c.end(nil)
			return c.attempt(Delete, "b")(p)
		})
		equal(t, "operations", c.started, 1)
		equal(t, "the pass let go", slices.Contains(r.calls, "LetGo"), false)

		r.pass(nothing)
		equal(t, "the next pass let go", slices.Contains(r.calls, "LetGo"), true)
	})
}
