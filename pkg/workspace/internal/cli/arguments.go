package cli

import (
	"iter"
	"slices"
	"strings"
)

// Arguments are the options of an apply or a destroy, sorted for a plan and the apply of that plan.
type Arguments struct {
	Plan, Apply []string
	// Variables are those of Plan that set variables.
	Variables []string
	// Forced would make every plan differ, so they are added only to one that differs anyway.
	Forced []string
}

var (
	variableOptions = []string{"var", "var-file"}
	// The options that take a value, which may be the next argument.
	planningValues = []string{"target", "target-file", "exclude", "exclude-file"}
	forcingValues  = []string{"replace", "invoke"}
	otherValues    = []string{"parallelism", "lock-timeout"}
	// Only the local backend heeds these.
	stateFileValues = []string{"state", "state-out", "backup"}

	planningSwitches = []string{"refresh", "refresh-only", "destroy"}
	// impliedSwitches say what is so anyway.
	impliedSwitches = []string{"auto-approve", "input", "json", "no-color"}
)

// Sort takes arguments that are all for the plan, and then those that were written for an apply.
func Sort(forPlan, forApply []string) (sorted Arguments) {
	for name, option := range options(forPlan) {
		if sorted.Plan = append(sorted.Plan, option...); slices.Contains(variableOptions, name) {
			sorted.Variables = append(sorted.Variables, option...)
		}
	}
	for name, option := range options(forApply) {
		switch {
		case slices.Contains(impliedSwitches, name):
		case slices.Contains(variableOptions, name):
			sorted.Plan, sorted.Variables = append(sorted.Plan, option...), append(sorted.Variables, option...)
		case slices.Contains(planningValues, name) || slices.Contains(planningSwitches, name):
			sorted.Plan = append(sorted.Plan, option...)
		case slices.Contains(forcingValues, name):
			sorted.Forced = append(sorted.Forced, option...)
		case name == "parallelism" || name == "state":
			sorted.Plan, sorted.Apply = append(sorted.Plan, option...), append(sorted.Apply, option...)
		default:
			sorted.Apply = append(sorted.Apply, option...)
		}
	}
	return sorted
}

// WithoutStateFiles drops the options that would have the local backend use another file.
func (a Arguments) WithoutStateFiles() Arguments {
	without := func(args []string) (kept []string) {
		for name, option := range options(args) {
			if !slices.Contains(stateFileValues, name) {
				kept = append(kept, option...)
			}
		}
		return kept
	}
	a.Plan, a.Apply = without(a.Plan), without(a.Apply)
	return a
}

// options yields the name of each option, and its one or two arguments.
func options(args []string) iter.Seq2[string, []string] {
	takeValues := slices.Concat(variableOptions, planningValues, forcingValues, otherValues, stateFileValues)
	return func(yield func(string, []string) bool) {
		for len(args) > 0 {
			name, _, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
			length := 1
			if !hasValue && slices.Contains(takeValues, name) {
				length = min(2, len(args))
			}
			if !yield(name, args[:length]) {
				return
			}
			args = args[length:]
		}
	}
}
