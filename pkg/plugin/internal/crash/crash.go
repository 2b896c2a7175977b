// Package crash says why and where a provider panicked, without repeating
// anything that the provider chose to print: that may be a secret.
package crash

import (
	"regexp"
	"strings"
)

var (
	// These messages are the Go runtime's own, and hold no values but numbers.
	runtimeFault = regexp.MustCompile(`^(panic: (runtime error: |interface conversion: |assignment to entry in nil map)|fatal error: (concurrent map|stack overflow|out of memory|runtime: out of memory|all goroutines))`)
	goroutine    = regexp.MustCompile(`^goroutine \d+ .*\]:$`)
	frame        = regexp.MustCompile(`^([\w./%*()\[\]-]+)\([^()]*\)$`)
)

// Trace reads the output of a Go program. The zero value is ready to use.
type Trace struct {
	cause, function string
	inStack         bool
}

// Add reads whole lines.
func (t *Trace) Add(text string) {
	for line := range strings.Lines(text) {
		t.addLine(strings.TrimRight(line, "\r\n"))
	}
}

func (t *Trace) addLine(line string) {
	switch {
	case t.cause == "" && !strings.HasPrefix(line, "panic: ") && !strings.HasPrefix(line, "fatal error: "):
	case t.cause == "" && runtimeFault.MatchString(line):
		t.cause = line
	case t.cause == "":
		t.cause = "panic (its message is withheld, as it may hold a secret)"
	case !t.inStack:
		t.inStack = goroutine.MatchString(line)
	case line == "":
		// The other goroutines follow.
		t.inStack = false
	default:
		t.addFrame(line)
	}
}

func (t *Trace) addFrame(line string) {
	match := frame.FindStringSubmatch(line)
	switch {
	case match == nil:
	case match[1] == "panic":
		// The frames so far belong to whatever recovered.
		t.function = ""
	case t.function == "" && !strings.HasPrefix(match[1], "runtime") && !strings.HasPrefix(match[1], "internal/"):
		t.function = match[1]
	}
}

// String is empty if there was no panic.
func (t *Trace) String() string {
	if t.function == "" {
		return t.cause
	}
	return t.cause + " in " + t.function
}
