// Package lock is the file in which a repo keeps the release of its Terraform
// provider, and the checksums of that release on each platform.
package lock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planewright/planewright/generator/internal/address"
)

// File is the lock's path in a repo.
const File = "config/lock.json"

// Format is the latest version of the file. This release reads all earlier ones.
const Format = 1

// Lock is one release of a Terraform provider.
type Lock struct {
	Source  address.Source
	Version string
	// SignedBy is the fingerprint of the key that signed the checksums. A mirror has no signatures.
	SignedBy  string
	Platforms map[address.Platform]Hashes
}

// stored is the form of the file.
type stored struct {
	Comment   string                      `json:"comment"`
	Format    int                         `json:"format"`
	Source    string                      `json:"source"`
	Version   string                      `json:"version"`
	SignedBy  string                      `json:"signedBy,omitempty"`
	Platforms map[address.Platform]Hashes `json:"platforms"`
}

func (l *Lock) String() string { return l.Source.String() + " " + l.Version }

// SortedPlatforms returns the platforms that have checksums.
func (l *Lock) SortedPlatforms() []address.Platform { return slices.Sorted(maps.Keys(l.Platforms)) }

// Read returns a repo's lock, or nil if it has none.
func Read(repo string) (*Lock, error) {
	file := filepath.Join(repo, File)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the lock: %w", err)
	}
	l, err := parse(data)
	if errors.Is(err, errLater) {
		return nil, fmt.Errorf("%s %w", file, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file, or remove it and run `make upgrade VERSION=SOURCE@VERSION`", file, err)
	}
	return l, nil
}

var errLater = errors.New("was written by a later Planewright; upgrade this one")

func parse(data []byte) (*Lock, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// A later format may give the other keys another shape.
	var head struct{ Format int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, err
	} else if head.Format > Format {
		return nil, errLater
	} else if head.Format < 1 {
		return nil, errors.New("it has no format")
	}
	var s stored
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	source, err := address.ParseSource(s.Source)
	if err != nil {
		return nil, err
	}
	l := &Lock{Source: source, Version: s.Version, SignedBy: s.SignedBy, Platforms: s.Platforms}
	return l, l.check()
}

func (l *Lock) check() error {
	if !address.IsVersion(l.Version) {
		return fmt.Errorf("the version %q is not such as 4.3.0", l.Version)
	}
	if len(l.Platforms) == 0 {
		return errors.New("it has no platforms")
	}
	for _, platform := range l.SortedPlatforms() {
		hashes := l.Platforms[platform]
		if len(hashes) == 0 {
			return fmt.Errorf("%s has no checksum", platform)
		}
		if i := slices.IndexFunc(hashes, func(h Hash) bool { return h.Scheme() == "" }); i >= 0 {
			return fmt.Errorf("%s has %q, which is no checksum", platform, hashes[i])
		}
	}
	return nil
}

// Encode returns the file's content.
func (l *Lock) Encode() ([]byte, error) {
	const comment = "The release of the Terraform provider, with its checksums. Commit it, and change it with `make upgrade`."
	text, err := json.MarshalIndent(stored{comment, Format, l.Source.String(), l.Version, l.SignedBy, l.Platforms}, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("making %s: %w", File, err)
	}
	return append(text, '\n'), nil
}
