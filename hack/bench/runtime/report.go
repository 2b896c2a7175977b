package main

import (
	"fmt"
	"io"
	"slices"
)

func (r result) untilReady() rounds {
	return figures(r.creates, func(c createRound) float64 { return c.untilReady.Seconds() })
}

func (r result) writesPerCreate() rounds {
	return figures(r.creates, func(c createRound) float64 { return c.each.writes })
}

func (r result) cpuPerCreate() rounds {
	return figures(r.creates, func(c createRound) float64 { return milliseconds(c.cpu) })
}

func (r result) cpuPerPoll() rounds {
	return figures(r.idle.rounds, func(i idleRound) float64 { return milliseconds(i.cpu) })
}

func (r result) pollRate() rounds {
	return figures(r.idle.rounds, func(i idleRound) float64 { return i.pollsPerSecond })
}

func (r result) idleMemory() rounds {
	return figures(r.idle.rounds, func(i idleRound) float64 { return i.residentMiB })
}

// peakMemory is no less than what the polls need, which another process does.
func (r result) peakMemory() rounds {
	return figures(r.creates, func(c createRound) float64 { return slices.Max(append(r.idleMemory(), c.peakMiB)) })
}

// writeComparison writes the figures at one size, their ratios to the first subject's, and the targets.
func writeComparison(w io.Writer, size int, results []result) {
	at := grouped(size) + " resources"
	writeHead(w, "Creating "+at, "Until Ready", "Writes per create", "Conflicts among them", "CPU per create", "Peak memory")
	for _, r := range results {
		if conflicts := figures(r.creates, func(c createRound) float64 { return c.each.conflicts }); conflicts != nil {
			writeRow(w, r.name.title(), r.untilReady().text(1, " s"), r.writesPerCreate().text(1, ""), conflicts.text(1, ""), r.cpuPerCreate().text(1, " ms"), r.peakMemory().text(0, " MiB"))
		}
	}
	writeHead(w, "Polling "+at, "CPU per idle poll", "The child's part", "Plans per poll", "Requests per poll", "Polls a second", "Resident")
	for _, r := range results {
		var child, plans string
		if times := figures(r.idle.rounds, func(i idleRound) float64 { return milliseconds(i.childCPU) }); slices.Max(times) > 0 {
			child = times.text(2, " ms")
		}
		if r.name != upjet {
			plans = fmt.Sprintf("%.2f", r.idle.each.plans)
		}
		writeRow(w, r.name.title(), r.cpuPerPoll().text(2, " ms"), child, plans, fmt.Sprintf("%.2f", r.idle.each.gets+r.idle.each.writes), r.pollRate().text(0, ""), r.idleMemory().text(0, " MiB"))
	}
	if base := results[0]; len(results) > 1 {
		writeHead(w, fmt.Sprintf("÷ %s, %s", base.name.title(), at), "Until Ready", "Writes per create", "CPU per create", "CPU per idle poll", "Peak memory")
		for _, r := range results[1:] {
			cells := []string{r.name.title()}
			for _, figure := range []func(result) rounds{result.untilReady, result.writesPerCreate, result.cpuPerCreate, result.cpuPerPoll, result.peakMemory} {
				cells = append(cells, figure(r).over(figure(base)).text(2, ""))
			}
			writeRow(w, cells...)
		}
	}
	writeTargets(w, at, comparisonTargets(size, results))
	writeConditions(w, results)
}

// writeLaggards warns of a subject that polled too seldom, since it then spreads its fixed costs over fewer polls.
func writeLaggards(w io.Writer, results []result, rate float64) {
	for _, r := range results {
		if got := r.pollRate().median(); got < 0.9*rate {
			fmt.Fprintf(w, "\n**The idle polls do not compare**: %s made %.0f of %.0f a second. Use a quieter machine, fewer subjects or a lower `--rate`.\n", r.name.title(), got, rate)
		}
	}
}

func writeFrozen(w io.Writer, results []result) {
	for _, r := range results {
		for _, c := range r.creates {
			if c.frozen > 0 {
				fmt.Fprintf(w, "\nIn one round, %s left %d resources to a person, with `cannot determine creation result`. Its time is for the others.\n", r.name.title(), c.frozen)
			}
		}
	}
}

// writeConditions says how quiet the machine was.
func writeConditions(w io.Writer, results []result) {
	var creates int
	var stolen rounds
	for _, r := range results {
		creates, stolen = max(creates, len(r.creates)), append(stolen, figures(r.creates, func(c createRound) float64 { return c.load.stolen })...)
	}
	idle := results[0].idle.rounds
	stolen = append(stolen, figures(idle, func(i idleRound) float64 { return i.load.stolen })...)
	fmt.Fprintf(w, "\nEach figure is the median of its rounds, with their range. Rounds of creates: %d. Rounds of idle polls: %d, with the machine %s busy. Other work on its host took %s of the CPU time.\n",
		creates, len(idle), figures(idle, func(i idleRound) float64 { return i.load.busy }).text(0, "%"), stolen.text(0, "%"))
}
