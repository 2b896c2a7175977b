// Runtime measures a running provider beside upjet's, and prints Markdown tables.
// docs/performance.md has the method. It reads /proc, so it needs Linux.
package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

type bench struct {
	Parts    []string `default:"compare,soak,configs,aws,plan,import" enum:"compare,soak,configs,aws,plan,import" help:"What to measure."`
	Sizes    []int    `default:"1000,10000" help:"The counts of resources to compare at."`
	Subjects []string `default:"upjet,ours,binary" enum:"upjet,ours,binary,compiled,prebuilt" help:"The providers to compare. The last two are one plain repo, made in both ways."`
	Profiles string   `placeholder:"DIR" help:"Keep profiles of our provider's CPU and heap in idle polls."`
}

// subject is a provider to measure.
type subject struct {
	name, title string
	*harness.Build
	flags, env []string
	// isPlain is set for a provider that is not made from upjet's configuration, and so has another API.
	isPlain bool
}

func (s subject) isOurs() bool { return s.name != "upjet" }

func main() {
	log.SetLogger(logr.Discard())
	var b bench
	command := kong.Parse(&b)
	command.FatalIfErrorf(b.run())
}

func build(name string) (s subject, err error) {
	recipe := peer.Ours()
	switch s.name = name; name {
	case "upjet":
		s.title, recipe = "upjet in process", peer.Upjet()
	case "ours":
		s.title = "Planewright in process"
	default:
		plugin, err := testbed.BuildSandbox(5)
		if err != nil {
			return s, err
		}
		s.title, s.flags = "Planewright with a binary", []string{"--plugin=" + plugin}
	}
	if s.isPlain = name == "compiled" || name == "prebuilt"; s.isPlain {
		s.title, recipe = "Planewright "+name, harness.Recipe{Name: "plain-" + name, Flags: harness.SandboxRecipe().Flags, Prebuilt: name == "prebuilt"}
	}
	s.Build, err = recipe.Build()
	return s, err
}

func (b *bench) run() error {
	if !slices.ContainsFunc(b.Parts, func(part string) bool { return part != "plan" && part != "import" }) {
		// Those have a provider of their own.
		b.Subjects = nil
	}
	subjects := make([]subject, len(b.Subjects))
	for i, name := range b.Subjects {
		var err error
		if subjects[i], err = build(name); err != nil {
			return err
		}
	}
	fmt.Printf("\n%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	parts := map[string]func([]subject) error{"compare": b.compare, "soak": soak, "configs": manyConfigs, "aws": wholeAWS, "plan": planBesideTofu, "import": importAtSizes}
	for _, part := range b.Parts {
		if err := parts[part](subjects); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

const (
	// pollsPerSecond is the same at every size.
	pollsPerSecond = 100
	// pollsEach is one whole cycle: we plan in one poll of six.
	pollsEach = 6
)

func pollEvery(resources int) string {
	return fmt.Sprint("--poll=", time.Duration(resources)*time.Second/pollsPerSecond)
}

func (b *bench) compare(subjects []subject) error {
	fmt.Print("\n| Provider | Resources | Until Ready | Writes per create | Conflicts among them | CPU per create | CPU per idle poll | Writes per idle poll | Peak memory |\n")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, size := range b.Sizes {
		for _, s := range subjects {
			if err := withReady(s, size, 1, []string{pollEvery(size)}, b.measure); err != nil {
				return fmt.Errorf("%s at %d: %w", s.title, size, err)
			}
		}
	}
	return nil
}

func (b *bench) measure(r *run) error {
	ready := r.sample()
	// Events and late initialization follow readiness, and count toward the create.
	rested := r.awaitQuiet()
	if b.Profiles != "" && r.isOurs() {
		defer r.profile(b.Profiles)()
	}
	r.awaitPolls(pollsEach * r.size)
	idle, each := r.sample(), float64(r.size)
	polls := float64(idle.reads - rested.reads)
	// Those of the polls since all were Ready are no part of a create.
	writes := rested.writes - float64(rested.reads-ready.reads)*(idle.writes-rested.writes)/polls
	fmt.Printf("| %s | %d | %.1f s | %.1f | %.1f | %.1f ms | %.2f ms | %.3g | %.0f MiB |\n", r.title, r.size, r.untilReady.Seconds(),
		writes/each, rested.conflicts/each, 1000*ready.cpu/each,
		1000*(idle.cpu-rested.cpu)/polls, (idle.writes-rested.writes)/polls, idle.peakMiB)
	return r.err
}

func soak(subjects []subject) error {
	at := slices.IndexFunc(subjects, subject.isOurs)
	if at < 0 {
		return nil
	}
	fmt.Printf("\n| %s, 1000 resources | Resident | Heap target |\n|---|--:|--:|\n", subjects[at].title)
	return withReady(subjects[at], 1000, 1, []string{"--poll=1s"}, func(r *run) error {
		for polls := 20_000; polls <= 100_000 && r.err == nil; polls += 20_000 {
			r.awaitPolls(20_000)
			now := r.sample()
			fmt.Printf("| after %d polls | %.0f MiB | %.0f MiB |\n", polls, now.residentMiB, now.heapTargetMiB)
		}
		return r.err
	})
}

func manyConfigs(subjects []subject) error {
	fmt.Print("\n| 1000 resources, 100 ProviderConfigs | Processes | Peak memory |\n|---|--:|--:|\n")
	for _, s := range subjects {
		flags := []string{pollEvery(1000)}
		if s.isOurs() {
			flags = append(flags, "--max-instances=100")
		}
		err := withReady(s, 1000, 100, flags, func(r *run) error {
			r.awaitPolls(1000)
			now := r.sample()
			fmt.Printf("| %s | %d | %.0f MiB |\n", s.title, now.processes, now.peakMiB)
			return r.err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", s.title, err)
		}
	}
	return nil
}
