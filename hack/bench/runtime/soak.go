package main

import (
	"context"
	"os"
)

// soak shows whether memory grows with the count of polls.
func (b *bench) soak(ctx context.Context) error {
	s, err := b.firstOfOurs()
	if err != nil {
		return err
	}
	writeHead(os.Stdout, s.name.title()+", "+grouped(b.Size)+" resources", "Resident", "Heap target")
	return withCluster(ctx, s, func(r *run) error {
		ready := r.apply(workload{size: b.Size, configs: 1})
		defer ready.stop()
		r.start(append([]string{"--poll=1s"}, unthrottled...)...)
		r.awaitReady(ready, b.Size, patienceFor(b.Size))
		step := 20 * b.Size
		for polls := step; polls <= 5*step; polls += step {
			r.awaitPolls(step)
			resident, heapTarget := r.usage().total().residentMiB, r.metrics().named("go_memstats_next_gc_bytes").sum()
			if r.err != nil {
				break
			}
			writeRow(os.Stdout, "after "+grouped(polls)+" polls", mebibytes(resident), mebibytes(heapTarget/(1<<20)))
		}
		return nil
	})
}
