package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// subjectName is a subject as --subjects has it.
type subjectName string

const (
	upjet    subjectName = "upjet"
	ours     subjectName = "ours"
	binary   subjectName = "binary"
	planning subjectName = "planning"
	compiled subjectName = "compiled"
	prebuilt subjectName = "prebuilt"
)

func (n subjectName) title() string {
	return map[subjectName]string{
		upjet: "upjet in process", ours: "Planewright in process", binary: "Planewright with a binary",
		planning: "Planewright in process, with a plan in every poll", compiled: "Planewright compiled", prebuilt: "Planewright prebuilt",
	}[n]
}

// subject is a provider to measure.
type subject struct {
	name subjectName
	*harness.Build
	// plugin is empty for a Terraform provider that is linked in.
	plugin string
	env    []string
}

// isPlain reports whether the provider is not made from upjet's configuration, and so has another API.
func (s subject) isPlain() bool { return s.name == compiled || s.name == prebuilt }

// subjects builds those of --subjects that a part can use.
func (b *bench) subjects(usable ...subjectName) (built []subject, err error) {
	for _, name := range b.Subjects {
		if !slices.Contains(usable, subjectName(name)) {
			continue
		}
		s, err := build(subjectName(name))
		if err != nil {
			return nil, fmt.Errorf("building %s: %w", name, err)
		}
		progress("built %s", name)
		built = append(built, s)
	}
	if built == nil {
		return nil, fmt.Errorf("--subjects has none of %v", usable)
	}
	return built, nil
}

// firstOfOurs is for a part that has only one subject.
func (b *bench) firstOfOurs() (subject, error) {
	for _, name := range b.Subjects {
		if subjectName(name) != upjet {
			return build(subjectName(name))
		}
	}
	return subject{}, errors.New("--subjects has none of ours")
}

var (
	buildUpjet    = sync.OnceValues(upjetQuietly)
	buildOurs     = sync.OnceValues(func() (*harness.Build, error) { return peer.Ours().Build() })
	buildPlanning = sync.OnceValues(withoutSkippedPlans)
)

func build(name subjectName) (s subject, err error) {
	switch s.name = name; name {
	case upjet:
		s.Build, err = buildUpjet()
	case ours, binary:
		s.Build, err = buildOurs()
	case planning:
		s.Build, err = buildPlanning()
	case compiled, prebuilt:
		s.Build, err = harness.Recipe{Name: "plain-" + string(name), Flags: harness.SandboxRecipe().Flags, Prebuilt: name == prebuilt}.Build()
	}
	if err == nil && (name == binary || s.isPlain()) {
		s.plugin, err = testbed.BuildSandbox(5)
	}
	return s, err
}

// upjetQuietly keeps what upjet's pipeline prints out of the tables.
func upjetQuietly() (*harness.Build, error) {
	defer func(tables *os.File) { os.Stdout = tables }(os.Stdout)
	os.Stdout = os.Stderr
	return peer.Upjet().Build()
}

var skippedPlans = regexp.MustCompile(`(maxPollsWithoutPlan\s*=) \d+`)

// withoutSkippedPlans builds ours again with one constant changed, since no flag sets it.
func withoutSkippedPlans() (*harness.Build, error) {
	base, err := buildOurs()
	if err != nil {
		return nil, err
	}
	file := filepath.Join(testbed.Root(), "pkg", "internal", "controller", "poll.go")
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if !skippedPlans.Match(source) {
		return nil, fmt.Errorf("%s has nothing that matches %s", file, skippedPlans)
	}
	dir := testbed.Work("providers", "planning")
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{file: filepath.Join(dir, "poll.go.txt")}})
	files := map[string]string{"poll.go.txt": skippedPlans.ReplaceAllString(string(source), "$1 0"), "overlay.json": string(overlay)}
	if err := errors.Join(err, harness.WriteFiles(dir, files)); err != nil {
		return nil, fmt.Errorf("writing the overlay: %w", err)
	}
	changed := *base
	changed.Binaries = []string{filepath.Join(dir, "provider")}
	return &changed, testbed.Go(base.Dir, "build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", filepath.Join(dir, "overlay.json"), "-o", changed.Binaries[0], "./cmd/provider")
}
