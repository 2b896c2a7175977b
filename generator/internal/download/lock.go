package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
)

// usualPlatforms are those that a package is built for or on.
var usualPlatforms = []address.Platform{address.LinuxAMD64, address.LinuxARM64, "darwin_amd64", "darwin_arm64", "windows_amd64", "windows_arm64"}

// Wish says what to lock.
type Wish struct {
	address.Request
	// Earlier is the repo's lock, or nil. If it has the same release, its checksums still hold.
	Earlier *lock.Lock
	// Platforms are downloaded too, so that the lock has the checksums of their files.
	Platforms []address.Platform
	// AllowUnsigned accepts a release for which its registry has no key.
	AllowUnsigned bool
}

// Lock chooses the newest release that fits, and returns it with the path of its binary for this machine.
func (c *Client) Lock(ctx context.Context, w Wish) (l *lock.Lock, binary string, err error) {
	version, places, err := c.choose(ctx, w.Request)
	if err != nil {
		return nil, "", err
	}
	l = &lock.Lock{Source: w.Source, Version: version, Platforms: map[address.Platform]lock.Hashes{}}
	if e := w.Earlier; e != nil && e.Source == l.Source && e.Version == l.Version {
		l.SignedBy, l.Platforms = e.SignedBy, maps.Clone(e.Platforms)
	}
	needed := append([]address.Platform{address.Here}, w.Platforms...)
	offers, err := c.offers(ctx, l, places, slices.Concat(needed, usualPlatforms), w.AllowUnsigned)
	if err != nil {
		return nil, "", err
	}
	platforms := slices.Sorted(maps.Keys(offers))
	if i := slices.IndexFunc(needed, func(p address.Platform) bool { return offers[p] == nil }); i >= 0 {
		return nil, "", fmt.Errorf("%s is not in %s, which has it for: %s", target{l, needed[i]}, list(places), cmp.Or(list(platforms), "no usual platform"))
	}
	for _, platform := range platforms {
		dir, err := c.lockPlatform(ctx, target{l, platform}, offers[platform], slices.Contains(needed, platform))
		if err == nil && platform == address.Here {
			binary, err = executable(dir, l.Source)
		}
		if err != nil {
			return nil, "", err
		}
	}
	if e := w.Earlier; e != nil && e.SignedBy != "" && e.SignedBy != l.SignedBy {
		fmt.Fprintf(c.Log, "Warning: %s was signed by the key %s, and %s is not.\n", e, e.SignedBy, l)
	}
	return l, binary, nil
}

// choose returns the version, and the places that have it.
func (c *Client) choose(ctx context.Context, r address.Request) (string, []place, error) {
	places, err := c.places(r.Source)
	if err != nil {
		return "", nil, err
	}
	var all []string
	having := map[string][]place{}
	for _, p := range places {
		versions, err := p.versions(ctx)
		if err != nil && !errors.Is(err, errNotFound) {
			return "", nil, fmt.Errorf("asking %s for %s: %w", p, r.Source, err)
		}
		for _, version := range address.NewestFirst(versions) {
			all, having[version] = append(all, version), append(having[version], p)
		}
	}
	if len(all) == 0 && r.Source.Hostname == address.DefaultHost {
		return "", nil, fmt.Errorf("there is no provider %s in %s. For a mirror that Terraform filled, begin the address with registry.terraform.io/", r.Source, list(places))
	} else if len(all) == 0 {
		return "", nil, fmt.Errorf("there is no provider %s in %s", r.Source, list(places))
	}
	version, ok := r.Versions.Newest(all)
	if !ok {
		const shown = 5
		all = address.NewestFirst(all)
		return "", nil, fmt.Errorf("no version of %s fits %q; the newest are: %s", r.Source, r.Versions, list(all[:min(shown, len(all))]))
	}
	return version, having[version], nil
}

// offers finds the release for each platform that has it, and verifies the signatures.
func (c *Client) offers(ctx context.Context, l *lock.Lock, places []place, platforms []address.Platform, allowUnsigned bool) (map[address.Platform]*offer, error) {
	offers := map[address.Platform]*offer{}
	var warnings []string
	for _, platform := range slices.Compact(slices.Sorted(slices.Values(platforms))) {
		o, err := firstOffer(ctx, places, l.Version, platform)
		if errors.Is(err, errNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if offers[platform] = o; o.signed == nil {
			continue
		}
		signer, err := o.signed.verify(ctx, c.web, o.claimed)
		if errors.Is(err, errNoKey) && allowUnsigned {
			warnings = append(warnings, "is not signed, so it is locked as the registry has it")
		} else if err != nil {
			return nil, fmt.Errorf("%s, from %s: %w", target{l, platform}, o.from, err)
		} else if l.SignedBy = signer.fingerprint; signer.expired {
			warnings = append(warnings, "is signed by the key "+signer.fingerprint+", which has expired")
		}
	}
	for _, warning := range slices.Compact(warnings) {
		fmt.Fprintf(c.Log, "Warning: %s %s.\n", l, warning)
	}
	return offers, nil
}

// lockPlatform records a platform's checksums. It returns the folder of the files if they are needed.
func (c *Client) lockPlatform(ctx context.Context, t target, o *offer, needed bool) (string, error) {
	locked, claimed := t.release.Platforms[t.platform], o.claimed
	if o.archive != "" {
		sum, err := hashArchive(ctx, o.archive)
		if err != nil {
			return "", fmt.Errorf("%s, from %s: %w", t, o.from, err)
		}
		claimed = lock.Hashes{sum}
	}
	if !needed {
		switch isLinux := t.platform == address.LinuxAMD64 || t.platform == address.LinuxARM64; {
		case locked.Contradicts(claimed):
			// Only the download can tell whether it was just packed anew.
		case locked != nil:
			return "", nil
		case len(claimed) > 0:
			t.release.Platforms[t.platform] = claimed.With(nil)
			return "", nil
		case o.url != "" && !isLinux:
			// A mirror need not list checksums, and no package needs this download.
			return "", nil
		}
	}
	found, cached := c.cacheOf(t.release).find(ctx, claimed)
	if !cached {
		var err error
		if found, err = c.install(ctx, t, o, claimed, o.from.String()); err != nil {
			return "", err
		}
	}
	if locked != nil && !locked.Agrees(c.cacheOf(t.release).known(found.files, locked).With(found.hashes)) {
		return "", fmt.Errorf("%s, from %s: %w", t, o.from, mismatch(t, found.hashes, locked, lock.File))
	}
	// The lock must not depend on what the cache knows.
	confirmed := slices.DeleteFunc(slices.Clone(claimed), func(h lock.Hash) bool { return !slices.Contains(found.hashes, h) })
	t.release.Platforms[t.platform] = locked.With(append(confirmed, found.files))
	return found.dir, nil
}
