package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// sample is what a provider and its children have used so far.
type sample struct {
	cpu                                 float64
	peakMiB, residentMiB, heapTargetMiB float64
	writes, conflicts                   float64
	reads, processes                    int
}

// ticksPerSecond is the unit of CPU time in /proc.
const ticksPerSecond = 100

func (r *run) sample() (s sample) {
	if r.err != nil {
		return s
	}
	for line, value := range r.metrics("", "") {
		switch {
		case strings.HasPrefix(line, "rest_client_requests_total") && !strings.Contains(line, `method="GET"`):
			if s.writes += value; strings.Contains(line, `code="409"`) {
				s.conflicts += value
			}
		case line == "go_memstats_next_gc_bytes":
			s.heapTargetMiB = value / (1 << 20)
		}
	}
	ids := []string{strconv.Itoa(r.provider.PID())}
	lists, _ := filepath.Glob("/proc/" + ids[0] + "/task/*/children") // The pattern is well formed.
	for _, list := range lists {
		children, _ := os.ReadFile(list) // The thread may have ended.
		ids = append(ids, strings.Fields(string(children))...)
	}
	for _, id := range ids {
		r.addProcess(&s, id)
	}
	s.reads, s.processes = r.count(cloud.Read), len(ids)
	return s
}

func (r *run) addProcess(s *sample, id string) {
	stat, statErr := os.ReadFile("/proc/" + id + "/stat")
	status, statusErr := os.ReadFile("/proc/" + id + "/status")
	if statErr != nil || statusErr != nil {
		r.fail(fmt.Errorf("the process %s ended while it was measured", id))
		return
	}
	// After the name come its own user and system time, and that of the children that have ended.
	for _, ticks := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')'):]))[12:16] {
		s.cpu += r.number(ticks) / ticksPerSecond
	}
	for line := range strings.Lines(string(status)) {
		if words := strings.Fields(line); words[0] == "VmHWM:" {
			s.peakMiB += r.number(words[1]) / 1024
		} else if words[0] == "VmRSS:" {
			s.residentMiB += r.number(words[1]) / 1024
		}
	}
}

func (r *run) number(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	r.fail(err)
	return n
}

// metrics returns the samples whose name and labels start with one text and hold another. It is empty until they are served.
func (r *run) metrics(prefix, part string) map[string]float64 {
	page, _ := get(r.metricsAt + "/metrics")
	found := map[string]float64{}
	for line := range strings.Lines(string(page)) {
		if at := strings.LastIndexByte(line, ' '); at > 0 && line[0] != '#' && strings.HasPrefix(line, prefix) && strings.Contains(line, part) {
			found[line[:at]] = r.number(strings.TrimSpace(line[at:]))
		}
	}
	return found
}

// profile takes profiles until the function that it returns is called.
func (r *run) profile(dir string) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// It ends just before the polls that are counted do.
		cpu := fmt.Sprint("profile?seconds=", pollsEach*r.size/pollsPerSecond*9/10)
		for _, profile := range []struct{ name, path string }{{"cpu", cpu}, {"heap", "heap"}} {
			data, err := get(r.profilesAt + "/debug/pprof/" + profile.path)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.pprof", r.name, r.size, profile.name)), data, 0o600)
			}
			if err != nil {
				fmt.Fprintln(os.Stderr, "no profile:", err)
			}
		}
	}()
	return func() { <-done }
}

func get(address string) ([]byte, error) {
	reply, err := http.Get("http://" + address)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}
