package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"

	"github.com/planewright/planewright/generator/internal/lock"
)

type publicKey struct {
	Armor string `json:"ascii_armor"`
}

// signedSums is a registry's proof that the publisher released an archive.
type signedSums struct {
	// The URLs are relative to at.
	at                    *url.URL
	sumsURL, signatureURL string
	filename              string
	keys                  []publicKey
}

type signer struct {
	fingerprint string
	expired     bool
}

var errNoKey = errors.New("the registry has no key of the publisher, so there is no signature to verify; --allow-unsigned accepts that")

// verify checks that one of the keys has signed a list in which the archive has the claimed checksum.
func (s *signedSums) verify(ctx context.Context, w *web, claimed lock.Hashes) (signer, error) {
	sums, err := s.read(ctx, w, s.sumsURL)
	if err != nil {
		return signer{}, fmt.Errorf("the list of checksums: %w", err)
	}
	if !slices.Contains(claimed, listedHash(sums, s.filename)) {
		return signer{}, fmt.Errorf("the publisher's list of checksums does not have %q with %s", s.filename, claimed)
	}
	if len(s.keys) == 0 {
		return signer{}, errNoKey
	}
	signature, err := s.read(ctx, w, s.signatureURL)
	if err != nil {
		return signer{}, fmt.Errorf("the signature: %w", err)
	}
	return checkSignature(sums, signature, s.keys)
}

func (s *signedSums) read(ctx context.Context, w *web, reference string) ([]byte, error) {
	target, err := resolve(s.at, reference)
	if err != nil {
		return nil, fmt.Errorf("its URL %w", err)
	}
	found, err := w.get(ctx, target, "")
	return found.body, err
}

// listedHash looks a file up in the output of sha256sum.
func listedHash(sums []byte, filename string) lock.Hash {
	for line := range strings.Lines(string(sums)) {
		if fields := strings.Fields(line); len(fields) == 2 && strings.TrimPrefix(fields[1], "*") == filename {
			return lock.Hash(lock.OfArchive + strings.ToLower(fields[0]))
		}
	}
	return ""
}

// checkSignature accepts an expired key, as OpenTofu does: a release outlives the key that signed it.
func checkSignature(sums, signature []byte, keys []publicKey) (found signer, err error) {
	failure := errors.New("it was made by another key than the registry lists")
	for _, key := range keys {
		ring, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor))
		if err != nil {
			failure = fmt.Errorf("a key of the registry's cannot be read: %w", err)
			continue
		}
		entity, err := openpgp.CheckDetachedSignature(ring, bytes.NewReader(sums), bytes.NewReader(signature), nil)
		switch expired := errors.Is(err, pgperrors.ErrKeyExpired) || errors.Is(err, pgperrors.ErrSignatureExpired); {
		case errors.Is(err, pgperrors.ErrUnknownIssuer):
		case err != nil && !expired:
			return signer{}, fmt.Errorf("the publisher's signature is not valid: %w", err)
		case found.fingerprint == "" || !expired:
			found = signer{fmt.Sprintf("%X", entity.PrimaryKey.Fingerprint), expired}
		}
	}
	if found.fingerprint == "" {
		return signer{}, fmt.Errorf("the publisher's signature is not valid: %w", failure)
	}
	return found, nil
}
