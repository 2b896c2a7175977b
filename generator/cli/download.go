package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/cliconfig"
	"github.com/planewright/planewright/generator/internal/download"
	"github.com/planewright/planewright/generator/internal/lock"
)

// withDownloads gives use a client that has the user's CLI configuration and cache.
func withDownloads(stderr io.Writer, use func(*download.Client) error) error {
	config, configErr := cliconfig.Load(cliconfig.Here())
	cache, cacheErr := download.DefaultCache()
	if err := errors.Join(configErr, cacheErr); err != nil {
		return err
	}
	o := download.Options{Config: config, Cache: cache, Log: stderr}
	if isTerminal(stderr) {
		line := &downloadLine{terminal: stderr}
		defer line.clear()
		o.Log, o.Progress = line, line.progress
	}
	return use(download.New(o))
}

// lockAndRun generates from the release that fits a wish, and locks the repo to it.
func (f *generateCommand) lockAndRun(ctx context.Context, wish download.Wish, linked Options, stdout, stderr io.Writer) error {
	if linked.Plugin != nil {
		return errors.New("a Terraform provider is linked in, so there is no binary to lock; use `make upgrade MODULE=…`")
	}
	// A download can take minutes, so what can be refused without it comes first.
	if _, err := f.config(linked); err != nil {
		return err
	}
	err := withDownloads(stderr, func(c *download.Client) (err error) {
		f.release, f.Plugin, err = c.Lock(ctx, wish)
		return err
	})
	if err == nil {
		err = f.run(ctx, linked, stdout, stderr)
	}
	if err != nil {
		return err
	}
	proof := "with no signature"
	if f.release.SignedBy != "" {
		proof = "signed by the key " + f.release.SignedBy
	}
	fmt.Fprintf(stdout, "Locked %s for %s, %s.\n", f.release, count(len(f.release.Platforms), "platform", "platforms"), proof)
	return nil
}

// fetchLocked returns a binary for each platform.
func fetchLocked(ctx context.Context, l *lock.Lock, platforms []address.Platform, stderr io.Writer) (binaries []string, err error) {
	err = withDownloads(stderr, func(c *download.Client) error {
		for _, platform := range platforms {
			binary, err := c.Fetch(ctx, l, platform)
			if err != nil {
				return err
			}
			binaries = append(binaries, binary)
		}
		return nil
	})
	return binaries, err
}
