package main

import (
	"maps"
	"testing"
	"time"
)

func TestVerdict(t *testing.T) {
	for _, c := range []struct {
		name     string
		limit    float64
		measured rounds
		want     string
	}{
		{"all under", 0.33, rounds{0.3, 0.2, 0.31}, "met"},
		{"at the limit", 6, rounds{6}, "met"},
		{"an outlier above", 0.33, rounds{0.9, 0.3, 0.31}, "met, but not in every round"},
		{"an outlier below", 0.33, rounds{0.1, 0.34, 0.35}, "**missed**, but not in every round"},
		{"an even count goes by the mean of the middle", 0.33, rounds{0.3, 0.4}, "**missed**, but not in every round"},
		{"no rounding in its favour", 0.33, rounds{0.334}, "**missed**"},
		{"none allowed and none made", 0, rounds{0}, "met"},
		{"none allowed and one made", 0, rounds{0.002}, "**missed**"},
	} {
		if got := (target{limit: c.limit, measured: c.measured}).verdict(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// costing is a subject whose times and memory are all in proportion to a cost.
func costing(name subjectName, cost, writes, idleMiB float64) result {
	d := time.Duration(cost * float64(time.Millisecond))
	return result{
		name:    name,
		creates: []createRound{{untilReady: d, cpu: d, peakMiB: cost, each: tally{writes: writes}}},
		idle:    idling{rounds: []idleRound{{cpu: d, residentMiB: idleMiB}}},
	}
}

func TestTargets(t *testing.T) {
	const (
		poll, child, ready = "CPU per idle poll, in process, ÷ upjet", "CPU per idle poll, with a binary, ÷ upjet", "Time until Ready, ÷ upjet"
		writes, create     = "Writes per create", "CPU per create, ÷ upjet"
		memory             = "Peak memory, ÷ upjet"
		met, missed        = "met", "**missed**"
	)
	base := costing(upjet, 100, 20, 0)
	for _, c := range []struct {
		name    string
		targets []target
		want    map[string]string
	}{
		{
			"each has its own limit", comparisonTargets(1000, []result{base, costing(ours, 34, 6, 0), costing(binary, 59, 6, 0)}),
			map[string]string{poll: missed, child: met, ready: missed, writes: met, create: met},
		},
		{
			"memory counts at 10,000, in any order of subjects", comparisonTargets(10_000, []result{costing(ours, 30, 7, 0), base}),
			map[string]string{poll: met, ready: met, writes: missed, create: met, memory: met},
		},
		{
			"the memory of polls counts too", comparisonTargets(10_000, []result{base, costing(ours, 30, 6, 41)}),
			map[string]string{poll: met, ready: met, writes: met, create: met, memory: missed},
		},
		{"no ratio without upjet", comparisonTargets(1000, []result{costing(ours, 30, 6, 0)}), map[string]string{writes: met}},
		{"none for other subjects", comparisonTargets(1000, []result{base, costing(prebuilt, 30, 6, 0)}), nil},
		{"a GET is a request", []target{secretsTarget(ours, tally{gets: 0.2})}, map[string]string{"Planewright in process: requests per idle poll": missed}},
		{"the login's Secret is not the resource's", []target{secretsTarget(ours, tally{gets: 2.0 / secretsSize})}, map[string]string{"Planewright in process: requests per idle poll": met}},
		{"many configs", configsTargets(binary, 590, rounds{8}), map[string]string{
			"Planewright with a binary: peak memory": met, "Planewright with a binary: plugin starts per config and poll interval": missed,
		}},
	} {
		got := map[string]string{}
		for _, target := range c.targets {
			got[target.title] = target.verdict()
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
