package lock

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
)

// Hash is a checksum of a release for one platform, as .terraform.lock.hcl writes it.
type Hash string

// The schemes of a Hash. Both rest on SHA-256.
const (
	// OfArchive covers the bytes of the zip archive. It is what a publisher signs.
	OfArchive = "zh:"
	// OfFiles covers the names and contents of the files, packed or not.
	OfFiles = "h1:"
)

const digestSize = 32

// ArchiveHash returns the Hash of an archive with that SHA-256 digest.
func ArchiveHash(digest []byte) Hash { return Hash(OfArchive + hex.EncodeToString(digest)) }

// Scheme returns OfArchive or OfFiles, or nothing if the hash is not well formed.
func (h Hash) Scheme() string {
	if text, ok := strings.CutPrefix(string(h), OfArchive); ok {
		if digest, err := hex.DecodeString(text); err == nil && len(digest) == digestSize && ArchiveHash(digest) == h {
			return OfArchive
		}
	} else if text, ok := strings.CutPrefix(string(h), OfFiles); ok {
		if digest, err := base64.StdEncoding.DecodeString(text); err == nil && len(digest) == digestSize {
			return OfFiles
		}
	}
	return ""
}

// Hashes are checksums of one and the same thing.
type Hashes []Hash

// Agrees reports whether two sets are of the same thing. One hash in common shows that,
// since a mirror may have packed the same files anew.
func (hs Hashes) Agrees(other Hashes) bool {
	return slices.ContainsFunc(hs, func(h Hash) bool { return slices.Contains(other, h) })
}

// Contradicts reports whether two sets can be compared, and do not agree.
func (hs Hashes) Contradicts(other Hashes) bool {
	return !hs.Agrees(other) && slices.ContainsFunc(hs, func(h Hash) bool { return other.Has(h.Scheme()) })
}

// Has reports whether a hash is of the scheme.
func (hs Hashes) Has(scheme string) bool {
	return slices.ContainsFunc(hs, func(h Hash) bool { return h.Scheme() == scheme })
}

// With returns the union, sorted.
func (hs Hashes) With(other Hashes) Hashes {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(hs, other))))
}

func (hs Hashes) String() string {
	texts := make([]string, len(hs))
	for i, h := range hs {
		texts[i] = string(h)
	}
	return strings.Join(texts, " and ")
}
