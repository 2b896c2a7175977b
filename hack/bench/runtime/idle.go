package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// pollsEach is one whole cycle: we plan in one poll of six.
const pollsEach = 6

// pollInterval gives the same polls a second at every size.
func (b *bench) pollInterval(size int) time.Duration {
	return max(time.Second, time.Duration(size)*time.Second/time.Duration(b.Rate))
}

// roundLength has one poll of each resource. In a large run it is the longest that Go goes
// without collecting garbage, since a median of shorter rounds would leave that cost out.
func roundLength(interval time.Duration) time.Duration {
	const stateMetric, collection = 5 * time.Second, 2 * time.Minute
	return min(max(interval, stateMetric), collection)
}

// startPolling starts the provider on resources that exist. It would read them all at once, and so again
// after each interval, if the cloud did not spread its first answers over one.
func (r *run) startPolling(size int, interval time.Duration, flags ...string) {
	// Ours polls ten at a time, which saves wake-ups. The peer is to have that too.
	r.cloud.pace(size, 10, interval)
	r.start(slices.Concat(unthrottled, flags, []string{"--poll=" + interval.String()})...)
}

// awaitSteady waits until the provider has been through each resource once, and for the last of those passes to end.
func (r *run) awaitSteady(size int) {
	r.await("a first read of each resource", patienceFor(size), func() bool { return !r.cloud.isPacing() })
	r.sleep(2 * time.Second)
}

func (r *run) awaitPolls(polls int) {
	want := r.cloud.count(cloud.Read) + polls
	r.await("polls", patienceFor(polls), func() bool { return r.cloud.count(cloud.Read) >= want })
}

// idleRound is what one subject took for idle polls.
type idleRound struct {
	// cpu is for one poll, and childCPU is the part of it that the Terraform provider's processes took.
	cpu, childCPU  time.Duration
	pollsPerSecond float64
	residentMiB    float64
	load           load
}

// idling is all the idle rounds of a subject.
type idling struct {
	rounds []idleRound
	// each is for one poll.
	each tally
}

// mark is where a run stands at the border of two rounds.
type mark struct {
	at      time.Time
	polls   int
	used    tree
	machine machineTime
}

func (r *run) mark() mark {
	return mark{time.Now(), r.cloud.count(cloud.Read), r.usage(), r.machine()}
}

func (m mark) since(before mark) (idleRound, error) {
	polls := time.Duration(m.polls - before.polls)
	if polls == 0 {
		return idleRound{}, errors.New("a round had no poll")
	}
	return idleRound{
		cpu: (m.used.total().cpu - before.used.total().cpu) / polls, childCPU: (m.used.children.cpu - before.used.children.cpu) / polls,
		pollsPerSecond: float64(polls) / m.at.Sub(before.at).Seconds(), residentMiB: m.used.total().residentMiB, load: m.machine.since(before.machine),
	}, nil
}

// idleSideBySide has all runs poll at the same time, so that whatever slows the machine slows each of them. They
// cannot take turns: the timers of a stopped process run on, and it would wake to a burst of polls.
func idleSideBySide(runs []*run, size, rounds int, interval time.Duration) ([]idling, error) {
	for _, r := range runs {
		r.fail(r.cluster.thaw())
		r.startPolling(size, interval)
	}
	for _, r := range runs {
		r.awaitSteady(size)
	}
	all, counted, first, last := make([]idling, len(runs)), make([]tally, len(runs)), make([]mark, len(runs)), make([]mark, len(runs))
	for i, r := range runs {
		counted[i] = r.metrics().tally()
		first[i] = r.mark()
	}
	copy(last, first)
	for round := range rounds {
		runs[0].sleep(roundLength(interval))
		for i, r := range runs {
			now := r.mark()
			got, err := now.since(last[i])
			if r.fail(err); r.err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, r.err)
			}
			all[i].rounds, last[i] = append(all[i].rounds, got), now
			progress("idle round %d, %s: %.2f ms a poll, %.0f polls a second", round+1, r.name, milliseconds(got.cpu), got.pollsPerSecond)
		}
	}
	for i, r := range runs {
		all[i].each = r.metrics().tally().per(r.cloud.count(cloud.Read)-first[i].polls, counted[i])
		if r.expectCreates(size); r.err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, r.err)
		}
	}
	return all, nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
