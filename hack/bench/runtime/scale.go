package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	scaleSteps = 10
	// scaleConfigs keeps each account small, since the cloud searches its objects one by one.
	scaleConfigs = 10
	// spareMiB is the free memory at which the run stops, before the kernel ends some process.
	spareMiB = 1024
	restTime = time.Minute
)

// standing is the cluster and the shards at one moment.
type standing struct {
	at           time.Time
	ready        int
	server, etcd usage
	shards       []usage
	apiMetrics   metrics
	storeMetrics metrics
	leases       int
}

// scale adds resources in steps, and writes a row after each, so that a run that ends early still shows how far it got.
func (b *bench) scale(ctx context.Context) error {
	s, err := b.firstOfOurs()
	if err != nil {
		return err
	}
	return withCluster(ctx, s, func(r *run) error {
		w := workload{size: b.ScaleSize, configs: scaleConfigs, shards: b.Shards}
		ready := r.watchReady("Bucket", "Server")
		defer ready.stop()
		r.fail(r.create(ctx, r.logins(w)...))
		r.awaitCRDs()
		for shard := range w.shards {
			r.start(fmt.Sprint("--shard=shard=s", shard), "--max-reconcile-rate=500")
		}
		if r.err != nil {
			return r.err
		}
		last, stopped, err := r.grow(w, ready, b.ScaleLimit)
		if err != nil {
			return errors.Join(stopped, err)
		}
		if stopped != nil {
			fmt.Printf("\nThe run stopped with %s of %s resources Ready: %v.\n", grouped(last.ready), grouped(w.size), stopped)
		} else {
			r.writeRest(ready, last, min(restTime, b.ScaleLimit))
		}
		// The shards would change etcd while it is read.
		r.kill()
		return r.writeContents(last)
	})
}

// grow returns the last standing, and why it stopped short if it did. That is a finding, and no failure.
func (r *run) grow(w workload, ready *readiness, limit time.Duration) (last standing, stopped, err error) {
	ctx, cancel := context.WithTimeoutCause(r.ctx, limit, fmt.Errorf("its time limit of %v was over", limit))
	defer cancel()
	if last, err = r.standing(ready); err != nil {
		return last, nil, err
	}
	began := last.at
	writeHead(os.Stdout, fmt.Sprintf("Ready, over %d shards", w.shards), "After", "etcd's file (in use)", "etcd's memory", "etcd's CPU", "API server's memory", "API server's CPU",
		"Watches", "Leases", "Each shard's memory", "The shards' CPU")
	for step, applied := 1, 0; step <= scaleSteps && stopped == nil; step++ {
		next := w.size * step / scaleSteps
		r.fail(r.create(ctx, r.resources(w, applied, next)...))
		r.await("a step to be Ready", limit, func() bool {
			count, _, err := ready.state()
			r.fail(cmp.Or(context.Cause(ctx), err, checkMemory()))
			return count >= next
		})
		if applied = next; r.err != nil {
			stopped, r.err = cmp.Or(context.Cause(ctx), r.err), nil
		}
		now, err := r.standing(ready)
		if err != nil {
			return last, stopped, err
		}
		writeRow(os.Stdout, now.row(last, began)...)
		last = now
	}
	return last, stopped, nil
}

func checkMemory() error {
	sizes, err := readMiB("/proc/meminfo")
	if err == nil && sizes["MemAvailable"] < spareMiB {
		return fmt.Errorf("the machine had only %s of memory left", mebibytes(sizes["MemAvailable"]))
	}
	return err
}

func (r *run) standing(ready *readiness) (s standing, err error) {
	ctx, cancel := context.WithTimeout(r.ctx, time.Minute)
	defer cancel()
	errs := make([]error, 5)
	s.at = time.Now()
	s.ready, _, _ = ready.state() // The wait has reported its error.
	s.server, _, errs[0] = readProcess(r.cluster.serverPID)
	s.etcd, _, errs[1] = readProcess(r.cluster.etcdPID)
	s.apiMetrics, errs[2] = scrape(ctx, r.api, r.cluster.Config.Host)
	s.storeMetrics, errs[3] = scrape(ctx, http.DefaultClient, r.cluster.EtcdURL())
	s.leases, errs[4] = r.cluster.countKeys(ctx, "/registry/leases/default")
	for _, p := range r.providers {
		t, _ := readTree(p.PID()) // A shard that has ended shows as nothing.
		s.shards = append(s.shards, t.total())
	}
	return s, errors.Join(errs...)
}

// cores is the CPU that etcd, the API server and all shards have used since an earlier standing.
func (s standing) cores(before standing) (etcd, server, shards string) {
	text := func(cpu time.Duration) string {
		return fmt.Sprintf("%.2f cores", cpu.Seconds()/s.at.Sub(before.at).Seconds())
	}
	var all time.Duration
	for i, shard := range s.shards {
		all += max(0, shard.cpu-before.shards[i].cpu)
	}
	return text(s.etcd.cpu - before.etcd.cpu), text(s.server.cpu - before.server.cpu), text(all)
}

func (s standing) etcdMiB(metric string) float64 {
	return s.storeMetrics.named(metric).sum() / (1 << 20)
}

func (s standing) row(before standing, began time.Time) []string {
	var memory []string
	for _, shard := range s.shards {
		memory = append(memory, fmt.Sprintf("%.0f", shard.residentMiB))
	}
	etcd, server, shards := s.cores(before)
	return []string{
		grouped(s.ready), s.at.Sub(began).Round(time.Second).String(),
		fmt.Sprintf("%s (%.0f)", mebibytes(s.etcdMiB("etcd_mvcc_db_total_size_in_bytes")), s.etcdMiB("etcd_mvcc_db_total_size_in_use_in_bytes")),
		mebibytes(s.etcd.residentMiB), etcd, mebibytes(s.server.residentMiB), server,
		grouped(int(s.apiMetrics.named("apiserver_longrunning_requests").with("verb", "WATCH").sum())), grouped(s.leases),
		strings.Join(memory, ", ") + " MiB", shards,
	}
}

// writeRest says what the cluster takes when the shards only poll, at their default interval.
func (r *run) writeRest(ready *readiness, last standing, rest time.Duration) {
	r.sleep(rest / 4)
	before, beforeErr := r.standing(ready)
	r.sleep(rest)
	now, err := r.standing(ready)
	if r.fail(errors.Join(beforeErr, err)); r.err == nil {
		etcd, server, shards := now.cores(before)
		fmt.Printf("\nAt rest with %s resources, etcd takes %s, the API server %s and the shards %s.\n", grouped(last.ready), etcd, server, shards)
	}
}

func (r *run) writeContents(last standing) error {
	contents, err := r.cluster.contents(r.ctx)
	if err != nil {
		return err
	}
	// Resources that were applied but did not get Ready take room too.
	resources := max(1, contents["buckets"].keys+contents["servers"].keys)
	var rest, all stored
	row := func(title string, s stored) {
		writeRow(os.Stdout, title, grouped(s.keys), grouped(s.bytes/max(1, s.keys)), grouped(s.bytes/resources))
	}
	writeHead(os.Stdout, "In etcd, with "+grouped(resources)+" resources", "Objects", "Bytes each", "Bytes per resource")
	for _, class := range slices.Sorted(maps.Keys(contents)) {
		s := contents[class]
		if all = (stored{all.keys + s.keys, all.bytes + s.bytes}); s.keys*10 >= resources || class == "leases" {
			row(class, s)
		} else {
			rest = stored{rest.keys + s.keys, rest.bytes + s.bytes}
		}
	}
	row("the rest", rest)
	row("all", all)
	sum := func(m metrics, name string) int { return int(m.named(name).sum()) }
	fmt.Printf("\nWith its history, etcd's file has %s bytes per resource, and its quota is %s. etcd has %d watchers, and has granted %s leases of its own. The API server has sent %.1f watch events per resource.\n",
		grouped(sum(last.storeMetrics, "etcd_mvcc_db_total_size_in_bytes")/resources), mebibytes(last.etcdMiB("etcd_server_quota_backend_bytes")),
		sum(last.storeMetrics, "etcd_debugging_mvcc_watcher_total"), grouped(sum(last.storeMetrics, "etcd_debugging_lease_granted_total")),
		last.apiMetrics.named("apiserver_watch_events_total").sum()/float64(resources))
	return nil
}
