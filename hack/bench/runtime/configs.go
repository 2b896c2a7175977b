package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// defaultPoll is the default of the provider's --poll. The table shows the polls in an interval, and so whether that still holds.
const defaultPoll = 10 * time.Minute

// census follows a provider whose children come and go, so that the kernel's peaks do not add up.
type census struct {
	seen      map[int]bool
	processes int
	// proportionalMiB is taken at the peak of residentMiB.
	residentMiB, proportionalMiB float64
}

func (c *census) take(r *run) {
	t := r.usage()
	for _, pid := range t.childPIDs {
		c.seen[pid] = true
	}
	if c.processes = max(c.processes, 1+len(t.childPIDs)); t.total().residentMiB > c.residentMiB {
		c.residentMiB, c.proportionalMiB = t.total().residentMiB, proportionalMiB(append(t.childPIDs, r.providers[0].PID())...)
	}
}

// manyConfigs runs a binary with default flags under more ProviderConfigs than it has instances.
func (b *bench) manyConfigs(ctx context.Context) error {
	subjects, err := b.subjects(binary, compiled, prebuilt)
	for _, s := range subjects {
		if err := withCluster(ctx, s, b.underConfigs); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return err
}

func (b *bench) underConfigs(r *run) error {
	ready := r.apply(workload{size: b.Size, configs: b.Configs})
	defer ready.stop()
	flags, given := []string{}, "default flags"
	if b.ConfigsPoll != 0 {
		flags = append(flags, "--poll="+b.ConfigsPoll.String())
		given = "`" + flags[0] + "`"
	}
	began, c := time.Now(), census{seen: map[int]bool{}}
	r.start(flags...)
	// The default rate limit makes creates slow.
	r.await("all to be Ready", 4*patienceFor(b.Size), func() bool {
		c.take(r)
		count, _, err := ready.state()
		r.fail(err)
		return count == b.Size
	})
	untilReady, startsUntilReady := time.Since(began), len(c.seen)
	progress("%s: Ready after %.0f s and %d plugin starts, at most %.0f MiB", r.name, untilReady.Seconds(), startsUntilReady, c.residentMiB)
	watch := func(d time.Duration) {
		end := time.Now().Add(d)
		r.await("time to pass", d+time.Minute, func() bool { c.take(r); return time.Now().After(end) })
	}
	// The passes that follow readiness are no polls.
	watch(5 * quietTime)
	var starts, logins, polls, cpu rounds
	for range b.ConfigsIntervals {
		seen, loggedIn, before := len(c.seen), r.cloud.count(cloud.Login), r.mark()
		watch(cmp.Or(b.ConfigsPoll, defaultPoll))
		now := r.mark()
		round, err := now.since(before)
		r.fail(err)
		starts, logins = append(starts, float64(len(c.seen)-seen)/float64(b.Configs)), append(logins, float64(r.cloud.count(cloud.Login)-loggedIn)/float64(b.Configs))
		polls, cpu = append(polls, float64(now.polls-before.polls)/float64(b.Size)), append(cpu, milliseconds(round.cpu))
	}
	if r.expectCreates(b.Size); r.err != nil {
		return r.err
	}
	at := fmt.Sprintf("%s resources, %d ProviderConfigs, %s", grouped(b.Size), b.Configs, given)
	writeHead(os.Stdout, at, r.name.title())
	for _, row := range [][]string{
		{"Until Ready", fmt.Sprintf("%.0f s", untilReady.Seconds())},
		{"Plugin starts until then", grouped(startsUntilReady)},
		{"Most processes at once", grouped(c.processes)},
		{"Peak memory", mebibytes(c.residentMiB)},
		{"The same, with shared pages counted once", mebibytes(c.proportionalMiB)},
		{"Plugin starts per config and poll interval", starts.text(2, "")},
		{"Logins per config and poll interval", logins.text(2, "")},
		{"Polls per resource and poll interval", polls.text(2, "")},
		{"CPU per idle poll", cpu.text(1, " ms")},
	} {
		writeRow(os.Stdout, row...)
	}
	writeTargets(os.Stdout, at, configsTargets(r.name, c.residentMiB, starts))
	return nil
}
