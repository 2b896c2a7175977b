package reconciler

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// since is the start of the fake clock.
const since = " has been running since 2000-01-01T00:00:00Z"

func (r *rig) ready() string {
	c := r.stored().GetCondition(xpv2.TypeReady)
	return string(c.Reason) + ": " + c.Message
}

func TestALongOperationShowsItselfWithOneWrite(t *testing.T) {
	for verb, reason := range map[Verb]string{Create: "Creating", Update: "Available", Delete: "Deleting"} {
		t.Run(verb.Name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c := newCall(t)
				if r.pass(ready); verb == Delete {
					r.delete()
				}
				wait := r.pass(c.attempt(verb, "a"))
				equal(t, "Ready at the start", r.ready(), reason+": ")

				time.Sleep(wait)
				wait = r.pass(c.attempt(verb, "a"))
				equal(t, "Ready after a while", r.ready(), reason+": In progress: the "+verb.Name+since+".")

				version := r.stored().ResourceVersion
				time.Sleep(wait)
				r.pass(c.attempt(verb, "a"))
				equal(t, "the version after a poll", r.stored().ResourceVersion, version)

				c.end(errRefused)
				r.pass(failWith(errRefused))
				equal(t, "Ready after a pass that does not set it", r.ready(), reason+": ")
			})
		})
	}
}

func TestWhatWaitsForAnOperationSaysSoAtOnce(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		create := newCall(t).attempt(Create, "a")
		r.pass(create)
		r.delete()
		r.pass(create)
		equal(t, "a deletion", r.ready(), "Deleting: The deletion waits: the create"+since+".")

		r.allow(xpv2.ManagementActionObserve)
		r.pass(create)
		equal(t, "an orphaning", r.synced(), "False: the deletion waits: the create"+since)

		r.edit(func(b *bucket) { b.Finalizers = nil })
		r.create("second")
		r.pass(create)
		equal(t, "a namesake", r.ready(), "Unavailable: Waiting for an earlier resource of this name: the create"+since+".")
	})
}
