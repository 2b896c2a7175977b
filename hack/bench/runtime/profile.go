package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
)

// profile is an aid to tuning. Sampling costs CPU, so it is a part of its own, and times nothing.
func (b *bench) profile(ctx context.Context) error {
	subjects, err := b.subjects(ours, binary, compiled, prebuilt)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.Profiles, 0o755); err != nil {
		return err
	}
	for _, s := range subjects {
		if s.plugin != "" {
			s.plugin = testbed.Work("sandbox", "profiled", "terraform-provider-sandbox")
			if err := testbed.Build(testbed.Root(), "./hack/bench/runtime/profiled", s.plugin); err != nil {
				return err
			}
		}
		if err := withCluster(ctx, s, b.profileOne); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	fmt.Printf("\nThe profiles are in %s.\n", b.Profiles)
	return nil
}

func (b *bench) profileOne(r *run) error {
	address, err := testbed.FreeAddress()
	if err != nil {
		return err
	}
	r.env = append(r.env, "PROFILE_ADDRESSES="+r.dir)
	serve, prefix := "--pprof-bind-address="+address, filepath.Join(b.Profiles, fmt.Sprintf("%s-%d", r.name, b.Size))

	ready := r.apply(workload{size: b.Size, configs: 1})
	defer ready.stop()
	before := r.requests()
	r.start(append([]string{noPolls, serve}, unthrottled...)...)
	// By then the child runs, if there is one.
	r.await("a login", patienceFor(0), func() bool { return r.cloud.count(cloud.Login) > 0 })
	r.profileDuring(address, prefix+"-create", func() {
		r.awaitReady(ready, b.Size, patienceFor(b.Size))
		r.awaitQuiet(b.Size)
	})
	if after := r.requests(); r.err == nil {
		writeRequests(r.name, b.Size, before, after)
	}
	r.kill()

	interval := b.pollInterval(b.Size)
	r.startPolling(b.Size, interval, serve)
	r.awaitSteady(b.Size)
	polls := r.cloud.count(cloud.Read)
	r.profileDuring(address, prefix+"-idle", func() { r.sleep(2 * roundLength(interval)) })
	if r.err == nil {
		fmt.Printf("\nIts idle profiles have %s polls.\n", grouped(r.cloud.count(cloud.Read)-polls))
	}
	return nil
}

// profileDuring profiles the provider and its children. It saves the heap before too, as a base for what was allocated meanwhile.
func (r *run) profileDuring(address, prefix string, work func()) {
	addresses := map[string]string{prefix: address}
	for i, pid := range r.usage().childPIDs {
		served, err := os.ReadFile(filepath.Join(r.dir, strconv.Itoa(pid)))
		r.fail(err)
		addresses[fmt.Sprintf("%s-child%d", prefix, i+1)] = string(served)
	}
	for prefix, address := range addresses {
		if r.err != nil {
			return
		}
		r.fail(saveHeapProfile(r.ctx, address, prefix+"-heap-before.pprof"))
		stop, err := startCPUProfile(address)
		if err != nil {
			r.fail(fmt.Errorf("starting the profile %s: %w", prefix, err))
			return
		}
		defer func() {
			err := stop(prefix + "-cpu.pprof")
			if err == nil {
				err = saveHeapProfile(r.ctx, address, prefix+"-heap.pprof")
			}
			// A child is replaced after so many calls. The other profiles are still of use.
			if err != nil {
				progress("no profile %s: %v", prefix, err)
			}
		}()
	}
	work()
}

// requestKind is a row of the table of requests.
type requestKind struct{ resource, verb, code string }

// requests are those that the API server has answered, from any client.
func (r *run) requests() map[requestKind]float64 {
	m, err := scrape(r.ctx, r.api, r.cluster.Config.Host)
	r.fail(err)
	all := map[requestKind]float64{}
	for _, s := range m.named("apiserver_request_total") {
		all[requestKind{strings.TrimSuffix(s.label("resource")+"/"+s.label("subresource"), "/"), s.label("verb"), s.label("code")}] += s.value
	}
	return all
}

func writeRequests(name subjectName, size int, before, after map[requestKind]float64) {
	// What is rarer than this comes from starting up, or from the API server itself.
	const rare = 0.02
	writeHead(os.Stdout, name.title()+": requests", "Verb", "Status", "Per create")
	var rest float64
	for _, kind := range slices.SortedFunc(maps.Keys(after), func(a, b requestKind) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		if each := (after[kind] - before[kind]) / float64(size); each >= rare && kind.resource != "" {
			writeRow(os.Stdout, kind.resource, kind.verb, kind.code, fmt.Sprintf("%.2f", each))
		} else {
			rest += each
		}
	}
	writeRow(os.Stdout, "the rest", "", "", fmt.Sprintf("%.2f", rest))
}
