// Runtime measures a running provider beside upjet's, and prints Markdown tables. Its progress goes to stderr.
// docs/performance.md has the method. It reads /proc, so it needs Linux.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

type bench struct {
	Parts    []string `default:"compare" enum:"compare,secrets,configs,aws,scale,soak,profile,plan,import" help:"What to measure: ${enum}."`
	Subjects []string `default:"upjet,ours,binary,planning" enum:"upjet,ours,binary,planning,compiled,prebuilt" help:"The providers: ${enum}. The first is what the others are divided by. The last two are one plain repo, made in both ways."`
	Rate     int      `default:"50" help:"The idle polls a second of each provider."`
	Size     int      `default:"1000" help:"The count of resources in configs, soak and profile."`

	Sizes      []int `group:"compare" default:"1000" help:"The counts of resources to compare at."`
	Rounds     int   `group:"compare" help:"The rounds of creates. By default 3, or 1 above 2,000 resources."`
	IdleRounds int   `group:"compare" help:"The rounds of idle polls. By default 5, or 3 above 2,000 resources."`

	Configs          int           `group:"configs" default:"100" help:"The count of ProviderConfigs."`
	ConfigsPoll      time.Duration `group:"configs" help:"A poll interval in place of the provider's default, for a quicker look."`
	ConfigsIntervals int           `group:"configs" default:"3" help:"How many poll intervals to watch."`

	AWSSize int `group:"aws" name:"aws-size" default:"300" help:"The count of resources on the emulator."`

	ScaleSize  int           `group:"scale" default:"50000" help:"The count of resources to reach."`
	ScaleLimit time.Duration `group:"scale" default:"45m" help:"When to stop adding resources."`
	Shards     int           `group:"scale" default:"4" help:"The count of shards."`

	Profiles string `group:"profile" default:".work/profiles" placeholder:"DIR" help:"Where the profiles go. The default is ${default}."`
}

// Validate is called by kong.
func (b *bench) Validate() error {
	if slices.Min(append([]int{b.Rate, b.Size, b.Configs, b.ConfigsIntervals, b.AWSSize, b.ScaleSize, b.Shards}, b.Sizes...)) < 1 {
		return errors.New("the rate and all counts must be above zero")
	}
	if b.Rounds < 0 || b.IdleRounds < 0 || b.ConfigsPoll < 0 || b.ScaleLimit < 0 {
		return errors.New("rounds and times must not be negative")
	}
	return nil
}

func main() {
	log.SetLogger(logr.Discard())
	var b bench
	command := kong.Parse(&b)
	command.FatalIfErrorf(b.run())
}

func (b *bench) run() error {
	// An API server outlives this process unless it is stopped.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Printf("\n%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	parts := map[string]func(context.Context) error{
		"compare": b.compare, "secrets": b.withSecrets, "configs": b.manyConfigs, "aws": b.wholeAWS, "scale": b.scale,
		"soak": b.soak, "profile": b.profile, "plan": planBesideTofu, "import": importAtSizes,
	}
	for _, part := range b.Parts {
		if err := parts[part](ctx); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		progress("%s is done", part)
	}
	return nil
}

var launched = time.Now()

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%v] %s\n", time.Since(launched).Round(time.Second), fmt.Sprintf(format, args...))
}
