package main

import (
	"fmt"
	"io"
	"slices"
)

// target is the most that a figure may be, with what was measured.
type target struct {
	title    string
	limit    float64
	measured rounds
	// decimals and unit say how the figures are written.
	decimals int
	unit     string
}

// verdict goes by the median, and says so if some round had the other outcome.
func (t target) verdict() string {
	switch {
	case slices.Max(t.measured) <= t.limit:
		return "met"
	case t.measured.median() <= t.limit:
		return "met, but not in every round"
	case slices.Min(t.measured) <= t.limit:
		return "**missed**, but not in every round"
	default:
		return "**missed**"
	}
}

// memoryTargetSize is the count of resources from which on the target for memory holds.
const memoryTargetSize = 10_000

// comparisonTargets leaves out those whose subjects did not run.
func comparisonTargets(size int, results []result) []target {
	by := map[subjectName]result{}
	for _, r := range results {
		by[r.name] = r
	}
	ratio := func(title string, limit float64, name subjectName, figure func(result) rounds) target {
		return target{title: title + ", ÷ upjet", limit: limit, measured: figure(by[name]).over(figure(by[upjet])), decimals: 2}
	}
	all := []target{
		ratio("CPU per idle poll, in process", 0.33, ours, result.cpuPerPoll),
		ratio("CPU per idle poll, with a binary", 0.6, binary, result.cpuPerPoll),
		ratio("Time until Ready", 0.33, ours, result.untilReady),
		{title: "Writes per create", limit: 6, measured: by[ours].writesPerCreate(), decimals: 2},
		ratio("CPU per create", 0.35, ours, result.cpuPerCreate),
	}
	if size >= memoryTargetSize {
		all = append(all, ratio("Peak memory", 0.4, ours, result.peakMemory))
	}
	return slices.DeleteFunc(all, func(t target) bool { return len(t.measured) == 0 })
}

func secretsTarget(name subjectName, each tally) target {
	// The target is none. The ProviderConfig's own Secret is read twice in an interval, however many resources it has.
	const none = 5.0 / secretsSize
	return target{title: name.title() + ": requests per idle poll", limit: none, measured: rounds{each.gets + each.writes}, decimals: 2}
}

func configsTargets(name subjectName, peakMiB float64, starts rounds) []target {
	// The target is about one. Jitter moves some polls into a neighbouring interval.
	const aboutOne = 1.1
	return []target{
		{title: name.title() + ": peak memory", limit: 600, measured: rounds{peakMiB}, unit: " MiB"},
		{title: name.title() + ": plugin starts per config and poll interval", limit: aboutOne, measured: starts, decimals: 2},
	}
}

func writeTargets(w io.Writer, at string, targets []target) {
	if len(targets) == 0 {
		return
	}
	writeHead(w, "Target for "+at, "At most", "Measured", "Outcome")
	for _, t := range targets {
		writeRow(w, t.title, fmt.Sprintf("%g%s", t.limit, t.unit), t.measured.text(t.decimals, t.unit), t.verdict())
	}
}
