package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/generator/internal/apidiff"
	"github.com/planewright/planewright/generator/internal/layout"
)

// Outcome is what the new repo's generator made.
type Outcome struct {
	// These are keys of its report.
	Kinds      []struct{ References []json.RawMessage } `json:"kinds"`
	Warnings   []string                                 `json:"warnings"`
	NotCarried []string                                 `json:"notCarried"`

	Changes []apidiff.Change `json:"-"`
}

// Finish generates and builds the new repo, and names each step to progress. What the
// compiler objects to goes into Blocking. The outcome is nil unless the CRDs were written.
func (m *Migration) Finish(ctx context.Context, progress io.Writer) (_ *Outcome, err error) {
	dir, err := os.MkdirTemp("", "planewright-migrate")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	report := filepath.Join(dir, "report.json")
	generate := []string{"run", "./cmd/generator", "--out", ".", "--report", report}
	for _, name := range slices.Sorted(maps.Keys(m.Inputs)) {
		generate = append(generate, "--"+strings.ToLower(name)+"="+m.Inputs[name])
	}
	step := func(what string, args ...string) error {
		fmt.Fprintln(progress, strings.ToUpper(what[:1])+what[1:])
		return m.runGo(ctx, what, args)
	}
	if err := step("getting the modules", "mod", "tidy"); err != nil {
		return nil, err
	}
	if err := step("generating", generate...); err != nil {
		return nil, err
	}
	outcome := &Outcome{}
	text, err := os.ReadFile(report)
	if err == nil {
		err = json.Unmarshal(text, outcome)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the generator's report: %w", err)
	}
	if outcome.Changes, err = apidiff.Compare(filepath.Join(m.Old, layout.CRDs), filepath.Join(m.Out, layout.CRDs)); err != nil {
		return nil, err
	}
	if err := m.runGo(ctx, "getting the modules", []string{"mod", "tidy"}); err != nil {
		return outcome, err
	}
	return outcome, step("building", "build", "./...")
}

var compileError = regexp.MustCompile(`(?m)^(?:\./)?([\w/.-]+\.go):(\d+):\d+: (.+?)\r?$`)

func (m *Migration) runGo(ctx context.Context, what string, args []string) error {
	command := exec.CommandContext(ctx, "go", args...)
	// As in the repo's Makefile, there is no cgo. The old repo may be part of a workspace.
	command.Dir, command.Env = m.Out, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	printed, err := command.CombinedOutput()
	if err == nil {
		return nil
	}
	faults := compileError.FindAllStringSubmatch(string(printed), -1)
	for _, fault := range faults {
		line, _ := strconv.Atoi(fault[2]) // It is digits.
		m.Blocking = append(m.Blocking, Edit{fault[1], line, fault[3]})
	}
	if len(faults) > 0 {
		return fmt.Errorf("%s: the repo does not compile", what)
	}
	return fmt.Errorf("%s: go %s: %w%s", what, strings.Join(args[:2], " "), err, withoutNoise(string(printed)))
}

// withoutNoise returns what the go command printed, on lines of its own, but for its progress and what it repeats.
func withoutNoise(printed string) (kept string) {
	for line := range strings.Lines(printed) {
		line = "\n" + strings.TrimSpace(line)
		if !strings.HasPrefix(line, "\ngo: downloading") && !strings.HasPrefix(line, "\ngo: finding") && !strings.Contains(kept+"\n", line+"\n") {
			kept += line
		}
	}
	return kept
}
