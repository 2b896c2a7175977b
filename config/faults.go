package config

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// place is the keys that lead to a setting. A list's item is known by its text
// if it is a string, because flags add to some lists, and else by its index.
type place []string

func (p place) in(keys ...string) place { return append(slices.Clip(p), keys...) }

func (p place) id() string { return strings.Join(p, "\x00") }

func (p place) String() string {
	var text strings.Builder
	for i, key := range p {
		switch {
		case key == "" || strings.ContainsAny(key, ". \t\r\n[]()^$|:"):
			fmt.Fprintf(&text, "[%q]", key)
		case i > 0:
			text.WriteString("." + key)
		default:
			text.WriteString(key)
		}
	}
	return text.String()
}

// source remembers where a file had each setting.
type source struct {
	filename string
	lines    map[string]int
}

func (s *source) line(at place) int {
	if s == nil {
		return 0
	}
	return s.lines[at.id()]
}

func (s *source) describe(line int, at place) string {
	var parts []string
	if line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", s.filename, line))
	}
	if len(at) > 0 {
		parts = append(parts, at.String())
	}
	return strings.Join(parts, ": ")
}

// Where names a setting for an error message, with its file and line if it has
// them: Where("resources", "aws_vpc", "kind").
func (p *Provider) Where(keys ...string) string {
	return p.source.describe(p.source.line(keys), keys)
}

// faults collects what is wrong, to report it all at once in the file's order.
type faults struct {
	source *source
	found  map[fault]bool
}

type fault struct {
	line int
	text string
}

// fail records err, if there is one, and reports whether there was.
func (f *faults) fail(at place, err error) bool {
	if err != nil {
		f.failOnLine(f.source.line(at), at, err)
	}
	return err != nil
}

func (f *faults) failOnLine(line int, at place, err error) {
	if f.found == nil {
		f.found = map[fault]bool{}
	}
	f.found[fault{line, f.source.describe(line, at) + ": " + err.Error()}] = true
}

func (f *faults) err() error {
	sorted := make([]fault, 0, len(f.found))
	for one := range f.found {
		sorted = append(sorted, one)
	}
	slices.SortFunc(sorted, func(a, b fault) int { return cmp.Or(a.line-b.line, strings.Compare(a.text, b.text)) })
	errs := make([]error, len(sorted))
	for i, one := range sorted {
		errs[i] = errors.New(one.text)
	}
	return errors.Join(errs...)
}

// missingError is a name that matches nothing. The nearest match is looked for
// only when the error is shown, which most errors of a pattern never are.
type missingError struct {
	problem    string
	name       string
	candidates iter.Seq[string]
}

func missing(noun, name string, candidates iter.Seq[string]) error {
	return &missingError{fmt.Sprintf("there is no %s %q", noun, name), name, candidates}
}

func (e *missingError) Error() string {
	if nearest, _ := e.nearest(); nearest != "" {
		return fmt.Sprintf("%s; the nearest is %q", e.problem, nearest)
	}
	return e.problem
}

// looseName makes snake case and camel case, and patterns and names, comparable.
var looseName = strings.NewReplacer("_", "", "-", "", ".*", "", "*", "", "^", "", "$", "")

func (e *missingError) nearest() (nearest string, distance int) {
	const longest = 200
	wanted := looseName.Replace(strings.ToLower(e.name[:min(len(e.name), longest)]))
	isPrefix := strings.HasSuffix(e.name, "*")
	distance = math.MaxInt
	for candidate := range e.candidates {
		loose := looseName.Replace(strings.ToLower(candidate))
		if isPrefix {
			loose = loose[:min(len(loose), len(wanted))]
		}
		if d := levenshtein.Distance(wanted, loose, nil); d < distance || (d == distance && candidate < nearest) {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}

// mostTelling picks, of the reasons why a setting fits nowhere, the one that came closest.
func mostTelling(reasons []error) error {
	best, bestDistance := reasons[0], math.MaxInt
	for _, reason := range reasons {
		absent, ok := errors.AsType[*missingError](reason)
		if !ok {
			return reason
		}
		if _, distance := absent.nearest(); distance < bestDistance {
			best, bestDistance = reason, distance
		}
	}
	return best
}
