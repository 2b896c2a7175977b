package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

const (
	// noPolls keeps a provider that is slower to create from also having more polls to do meanwhile.
	noPolls = "--poll=1h"
	// quietTime is how long no write must come for the creates to be over.
	quietTime = 3 * time.Second
)

// createRound is what one subject took to create a workload.
type createRound struct {
	untilReady time.Duration
	// cpu and each are for one resource.
	cpu     time.Duration
	each    tally
	peakMiB float64
	load    load
	frozen  int
}

// apply applies a workload, and starts to watch it.
func (r *run) apply(w workload) *readiness {
	ready := r.watchReady("Bucket", "Server")
	r.fail(r.create(r.ctx, slices.Concat(r.logins(w), r.resources(w, 0, w.size))...))
	r.awaitCRDs()
	return ready
}

// createAll applies a workload, starts the provider, and ends it when it has nothing left to do.
func (r *run) createAll(w workload) (c createRound) {
	ready := r.apply(w)
	defer ready.stop()
	defer r.kill()
	before, began := r.machine(), time.Now()
	r.start(append([]string{noPolls}, unthrottled...)...)
	c.untilReady = r.awaitReady(ready, w.size, patienceFor(w.size)).Sub(began)
	c.load = r.machine().since(before)
	// Events and late initialization follow readiness, and count toward the create.
	c.each = r.awaitQuiet(w.size).per(w.size, tally{})
	used := r.usage().total()
	c.cpu, c.peakMiB = used.cpu/time.Duration(w.size), used.peakMiB
	r.frozen = ready.countFrozen()
	c.frozen = r.frozen
	r.expectCreates(w.size)
	return c
}

func (r *run) expectCreates(want int) {
	if made := r.cloud.count(cloud.Create); made > want || made < want-r.frozen {
		r.fail(fmt.Errorf("the cloud had %d creates for %d resources", made, want))
	}
}

// awaitQuiet waits until the provider's writes stop.
func (r *run) awaitQuiet(size int) tally {
	last := r.metrics().tally()
	r.await("the writes to stop", patienceFor(size), func() bool {
		r.sleep(quietTime)
		before := last
		last = r.metrics().tally()
		return last.writes == before.writes
	})
	return last
}

func (r *run) machine() machineTime {
	m, err := readMachine()
	r.fail(err)
	return m
}
