package download

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
)

// Fetch returns the path of the locked binary for a platform. One that is in the cache needs no network.
func (c *Client) Fetch(ctx context.Context, l *lock.Lock, platform address.Platform) (string, error) {
	locked := l.Platforms[platform]
	if locked == nil {
		return "", fmt.Errorf("%s has no checksum for %s, only for %s; if %s is published for it, `make upgrade VERSION=%s` adds it",
			lock.File, platform, list(l.SortedPlatforms()), l, l.Version)
	}
	if found, ok := c.cacheOf(l).find(ctx, locked); ok {
		return executable(found.dir, l.Source)
	}
	places, err := c.places(l.Source)
	if err != nil {
		return "", err
	}
	o, err := firstOffer(ctx, places, l.Version, platform)
	if errors.Is(err, errNotFound) {
		return "", fmt.Errorf("%s for %s is not in %s", l, platform, list(places))
	} else if err != nil {
		return "", err
	}
	found, err := c.install(ctx, target{l, platform}, o, locked, lock.File)
	if err != nil {
		return "", err
	}
	return executable(found.dir, l.Source)
}

// target is a release on one platform.
type target struct {
	release  *lock.Lock
	platform address.Platform
}

func (t target) String() string { return fmt.Sprintf("%s for %s", t.release, t.platform) }

// installed is a folder with a release's files.
type installed struct {
	dir string
	// files is their own checksum, and hashes has all that they are known to have.
	files  lock.Hash
	hashes lock.Hashes
}

// install makes an offer's files available if they have one of the wanted checksums,
// which come from authority. With none wanted, it takes them as they are.
func (c *Client) install(ctx context.Context, t target, o *offer, want lock.Hashes, authority string) (found installed, err error) {
	verify := func(got lock.Hashes) error {
		if len(want) == 0 || want.Agrees(got) {
			return nil
		}
		return mismatch(t, got, want, authority)
	}
	if o.folder != "" {
		if found, err = inspect(ctx, o.folder); err == nil {
			err = verify(found.hashes)
		}
	} else {
		found, err = c.installArchive(ctx, t, o, want, verify)
	}
	if err != nil {
		return installed{}, fmt.Errorf("%s, from %s: %w", t, o.from, err)
	}
	return found, nil
}

func mismatch(t target, got, want lock.Hashes, authority string) error {
	if !got.Has(lock.OfArchive) && !want.Has(lock.OfFiles) {
		return fmt.Errorf("its files are unpacked, and %s has only the checksum of their archive; where the archive can be had, run `make upgrade VERSION=%s PLATFORMS=%s`",
			authority, t.release.Version, t.platform.Path())
	}
	return fmt.Errorf("it has the checksum %s, but %s says %s, so it was damaged or replaced and is not used", got, authority, want)
}

func (c *Client) installArchive(ctx context.Context, t target, o *offer, want lock.Hashes, verify func(lock.Hashes) error) (installed, error) {
	store := c.cacheOf(t.release)
	scratch, err := store.scratch()
	if err != nil {
		return installed{}, err
	}
	defer os.RemoveAll(scratch)
	archive := o.archive
	if o.url != "" {
		archive = filepath.Join(scratch, "archive.zip")
		fmt.Fprintf(c.Log, "Downloading %s\n", t)
		if err := c.web.save(ctx, o.url, archive, c.limits.archive, c.Progress); err != nil {
			return installed{}, err
		}
	}
	sum, err := hashArchive(ctx, archive)
	if err != nil {
		return installed{}, err
	}
	// Where only the archive can prove itself, a wrong one is not even opened.
	if err := verify(lock.Hashes{sum}); err != nil && !want.Has(lock.OfFiles) {
		return installed{}, err
	}
	if found, ok := store.find(ctx, lock.Hashes{sum}); ok && verify(found.hashes) == nil {
		return found, nil
	}
	dir := filepath.Join(scratch, "files")
	files, others, err := unpack(ctx, archive, dir, c.limits)
	if err != nil {
		return installed{}, fmt.Errorf("unpacking it: %w", err)
	}
	hashes := others.With(lock.Hashes{sum, files})
	if err := verify(hashes); err != nil {
		return installed{}, err
	}
	dir, err = store.keep(ctx, dir, files, hashes)
	return installed{dir, files, hashes}, err
}

const executablePrefix = "terraform-provider-"

// executable finds the provider among a release's files.
func executable(dir string, source address.Source) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("looking for the provider's binary: %w", err)
	}
	want := executablePrefix + source.Type
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), want); ok && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Abs(filepath.Join(dir, entry.Name()))
		}
	}
	return "", fmt.Errorf("the release of %s has no file named %s; see %s", source, want, dir)
}
