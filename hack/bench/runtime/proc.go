package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc.
const tick = 10 * time.Millisecond

// usage is what processes have used so far.
type usage struct {
	cpu                  time.Duration
	residentMiB, peakMiB float64
}

func (u usage) plus(o usage) usage {
	return usage{u.cpu + o.cpu, u.residentMiB + o.residentMiB, u.peakMiB + o.peakMiB}
}

// tree is a process and its children. Those that have ended count for their CPU time.
type tree struct {
	own, children usage
	childPIDs     []int
}

func (t tree) total() usage { return t.own.plus(t.children) }

func procFile(pid int, name string) string { return filepath.Join("/proc", strconv.Itoa(pid), name) }

func readTree(pid int) (t tree, err error) {
	if t.own, t.children.cpu, err = readProcess(pid); err != nil {
		return t, fmt.Errorf("measuring the process %d: %w", pid, err)
	}
	program, _ := os.Readlink(procFile(pid, "exe")) // It was there a moment ago.
	for _, child := range children(pid) {
		// Until it runs its own program, a child shows its parent's memory.
		if its, err := os.Readlink(procFile(child, "exe")); err != nil || its == program {
			continue
		}
		// One that cannot be read has just ended.
		if u, _, err := readProcess(child); err == nil {
			t.children, t.childPIDs = t.children.plus(u), append(t.childPIDs, child)
		}
	}
	return t, nil
}

func readProcess(pid int) (u usage, endedChildren time.Duration, err error) {
	stat, err := os.ReadFile(procFile(pid, "stat"))
	if err != nil {
		return u, 0, err
	}
	// After the name come its own user and system time, and that of the children that have ended.
	ticks, err := durations(strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')'):]))[12:16])
	memory, memoryErr := readMiB(procFile(pid, "status"))
	return usage{ticks[0] + ticks[1], memory["VmRSS"], memory["VmHWM"]}, ticks[2] + ticks[3], errors.Join(err, memoryErr)
}

func durations(ticks []string) (all []time.Duration, err error) {
	for _, text := range ticks {
		n, parseErr := strconv.Atoi(text)
		all, err = append(all, time.Duration(n)*tick), errors.Join(err, parseErr)
	}
	return all, err
}

// readMiB reads the lines of a file that are like "VmRSS: 2048 kB".
func readMiB(file string) (map[string]float64, error) {
	text, err := os.ReadFile(file)
	sizes := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) == 3 && words[2] == "kB" {
			n, parseErr := strconv.ParseFloat(words[1], 64)
			sizes[strings.TrimSuffix(words[0], ":")], err = n/1024, errors.Join(err, parseErr)
		}
	}
	return sizes, err
}

// proportionalMiB counts a page that processes share, such as their program, only once.
func proportionalMiB(pids ...int) (sum float64) {
	for _, pid := range pids {
		sizes, _ := readMiB(procFile(pid, "smaps_rollup")) // One that has ended has no memory.
		sum += sizes["Pss"]
	}
	return sum
}

func children(pid int) (pids []int) {
	lists, _ := filepath.Glob(procFile(pid, "task/*/children")) // The pattern is well formed.
	for _, list := range lists {
		text, _ := os.ReadFile(list) // The thread may have ended.
		for word := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(word); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

// nameOf is empty for a process that has ended.
func nameOf(pid int) string {
	name, _ := os.ReadFile(procFile(pid, "comm"))
	return strings.TrimSpace(string(name))
}

// machineTime is the CPU time of all cores. Stolen is what a virtual machine's host gave to others.
type machineTime struct{ all, idle, stolen time.Duration }

func readMachine() (m machineTime, err error) {
	stat, err := os.ReadFile("/proc/stat")
	if err != nil {
		return m, err
	}
	// They are user, nice, system, idle, iowait, irq, softirq and steal.
	times, err := durations(strings.Fields(string(stat))[1:9])
	for _, t := range times {
		m.all += t
	}
	m.idle, m.stolen = times[3]+times[4], times[7]
	return m, err
}

// load is in percent of all CPU time.
type load struct{ busy, stolen float64 }

func (m machineTime) since(before machineTime) load {
	all := float64(m.all - before.all)
	return load{busy: 100 - 100*float64(m.idle-before.idle)/all, stolen: 100 * float64(m.stolen-before.stolen) / all}
}
