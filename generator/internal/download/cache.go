package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/planewright/planewright/generator/internal/lock"
)

// cache is the folder of one release. It has each platform's files under their checksum, and for
// each other checksum a note that leads there. Entries appear by a rename, so runs can share it.
type cache string

func (c *Client) cacheOf(l *lock.Lock) cache {
	return cache(filepath.Join(c.Cache, l.Source.Type, l.Version))
}

const scratchPrefix = "partial-"

// DefaultCache returns the folder in PLANEWRIGHT_CACHE, or else one in the user's cache.
func DefaultCache() (string, error) {
	if dir := os.Getenv("PLANEWRIGHT_CACHE"); dir != "" {
		return filepath.Abs(filepath.Join(dir, "plugins"))
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for downloads; set PLANEWRIGHT_CACHE: %w", err)
	}
	return filepath.Join(dir, "planewright", "plugins"), nil
}

// entry has a name that suits every file system, which a checksum's own text does not.
func (c cache) entry(h lock.Hash) string {
	digest := sha256.Sum256([]byte(h))
	return filepath.Join(string(c), fmt.Sprintf("%x", digest[:16]))
}

func (c cache) note(h lock.Hash) string { return c.entry(h) + ".txt" }

// find returns the files that have one of the checksums. It reads them all, and drops a damaged entry.
func (c cache) find(ctx context.Context, hashes lock.Hashes) (installed, bool) {
	for _, h := range hashes {
		files := h
		if noted, err := os.ReadFile(c.note(h)); err == nil {
			files = lock.Hash(noted)
		}
		dir := c.entry(files)
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		if got, err := hashFiles(ctx, dir); err == nil && got == files {
			return installed{dir, files, c.known(files, append(lock.Hashes{files}, hashes...))}, true
		} else if ctx.Err() == nil {
			_ = os.RemoveAll(dir) // If it stays, keep says so.
		}
	}
	return installed{}, false
}

// known returns those of the checksums that were seen to be of the files.
func (c cache) known(files lock.Hash, hashes lock.Hashes) (known lock.Hashes) {
	for _, h := range hashes {
		if noted, _ := os.ReadFile(c.note(h)); h == files || lock.Hash(noted) == files {
			known = known.With(lock.Hashes{h})
		}
	}
	return known
}

// scratch makes a folder to work in, and clears those that killed runs have left.
func (c cache) scratch() (dir string, err error) {
	entries, _ := os.ReadDir(string(c)) // There is none before the first download.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(string(c), entry.Name())) // The next run tries again.
		}
	}
	if err = os.MkdirAll(string(c), 0o755); err == nil {
		dir, err = os.MkdirTemp(string(c), scratchPrefix)
	}
	if err != nil {
		return "", fmt.Errorf("writing to the cache, which PLANEWRIGHT_CACHE can move: %w", err)
	}
	return dir, nil
}

// keep moves verified files from a scratch folder into the cache, and returns where they are.
func (c cache) keep(ctx context.Context, dir string, files lock.Hash, hashes lock.Hashes) (string, error) {
	var err error
	// The same files may be here already: from another archive, or from a run beside this one.
	if _, present := c.find(ctx, lock.Hashes{files}); !present {
		if err = os.Rename(dir, c.entry(files)); err != nil {
			if _, present = c.find(ctx, lock.Hashes{files}); present {
				err = nil
			}
		}
	}
	for _, h := range hashes {
		if draft := filepath.Join(filepath.Dir(dir), "note"); h != files && err == nil {
			err = errors.Join(os.WriteFile(draft, []byte(files), 0o644), os.Rename(draft, c.note(h)))
		}
	}
	if err != nil {
		return "", fmt.Errorf("writing to the cache: %w", err)
	}
	return c.entry(files), nil
}
