package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
)

// largeSize is the count of resources above which rounds take too long to have many.
const largeSize = 2000

// result is all the rounds of one subject at one size.
type result struct {
	name    subjectName
	creates []createRound
	idle    idling
}

func (b *bench) compare(ctx context.Context) error {
	subjects, err := b.subjects(upjet, ours, binary, planning, compiled, prebuilt)
	if err != nil {
		return err
	}
	for _, size := range b.Sizes {
		results, err := b.compareAt(ctx, subjects, size)
		if err != nil {
			return fmt.Errorf("at %d resources: %w", size, err)
		}
		writeComparison(os.Stdout, size, results)
		writeFrozen(os.Stdout, results)
		writeLaggards(os.Stdout, results, float64(size)/b.pollInterval(size).Seconds())
	}
	return nil
}

func (b *bench) compareAt(ctx context.Context, subjects []subject, size int) (results []result, err error) {
	rounds, idleRounds := cmp.Or(b.Rounds, 3), cmp.Or(b.IdleRounds, 5)
	if size > largeSize {
		rounds, idleRounds = cmp.Or(b.Rounds, 1), cmp.Or(b.IdleRounds, 3)
	}
	// The clusters of the last round are kept for the idle polls.
	results, kept := make([]result, len(subjects)), make([]*run, len(subjects))
	defer func() {
		for _, r := range kept {
			if r != nil {
				err = errors.Join(err, r.close())
			}
		}
	}()
	for round := range rounds {
		isLast := round == rounds-1
		for _, i := range turns(len(subjects), round) {
			s := subjects[i]
			// These create much as ours does, and one turn gives them something to poll.
			if (s.name == planning || s.name == binary) && !isLast {
				continue
			}
			r, err := open(ctx, s)
			if err != nil {
				return nil, err
			}
			c := r.createAll(workload{size: size, configs: 1})
			if isLast {
				kept[i] = r
				r.fail(r.cluster.freeze())
			} else {
				r.fail(r.close())
			}
			if r.err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, r.err)
			}
			if s.name != planning {
				results[i].creates = append(results[i].creates, c)
			}
			progress("create round %d, %s: Ready after %.1f s, %.1f ms and %.1f writes each, %.0f MiB", round+1, s.name, c.untilReady.Seconds(), milliseconds(c.cpu), c.each.writes, c.peakMiB)
		}
	}
	idle, err := idleSideBySide(kept, size, idleRounds, b.pollInterval(size))
	for i := range idle {
		results[i].name, results[i].idle = subjects[i].name, idle[i]
	}
	return results, err
}

// turns is the order of the subjects in a round. Each round starts with the next one.
func turns(subjects, round int) []int {
	order := make([]int, subjects)
	for i := range order {
		order[i] = (i + round) % subjects
	}
	return order
}
