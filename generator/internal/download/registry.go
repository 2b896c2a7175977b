package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
)

// registry speaks the provider registry protocol with the host in a provider's address.
type registry struct {
	web    *web
	source address.Source
	log    io.Writer
	// base is where the host's discovery document says that its providers are.
	base *url.URL
}

func (r *registry) String() string { return "the registry " + r.source.Hostname.ForDisplay() }

func (r *registry) get(ctx context.Context, into any, elem ...string) (at *url.URL, err error) {
	if r.base == nil {
		if r.base, err = r.web.discover(ctx, r.source.Hostname); err != nil {
			return nil, err
		}
	}
	return r.web.getJSON(ctx, r.base.JoinPath(r.source.Namespace, r.source.Type).JoinPath(elem...), r.source.Hostname, into)
}

func (r *registry) versions(ctx context.Context) (versions []string, err error) {
	var reply struct {
		Versions []struct{ Version string }
		Warnings []string
	}
	if _, err := r.get(ctx, &reply, "versions"); err != nil {
		return nil, err
	}
	for _, warning := range reply.Warnings {
		fmt.Fprintf(r.log, "Warning: %s says %q.\n", r, warning)
	}
	for _, v := range reply.Versions {
		versions = append(versions, v.Version)
	}
	return versions, nil
}

func (r *registry) find(ctx context.Context, version string, platform address.Platform) (*offer, error) {
	var reply struct {
		OS, Arch, Filename, Shasum string
		DownloadURL                string `json:"download_url"`
		SumsURL                    string `json:"shasums_url"`
		SignatureURL               string `json:"shasums_signature_url"`
		SigningKeys                struct {
			Keys []publicKey `json:"gpg_public_keys"`
		} `json:"signing_keys"`
	}
	at, err := r.get(ctx, &reply, version, "download", platform.Path())
	if err != nil {
		return nil, err
	}
	if got := reply.OS + "/" + reply.Arch; got != platform.Path() {
		return nil, fmt.Errorf("it answers with an archive for %q, and not for %s", got, platform.Path())
	}
	sum := lock.Hash(lock.OfArchive + strings.ToLower(reply.Shasum))
	if sum.Scheme() == "" {
		return nil, errors.New("its answer has no SHA-256 checksum")
	}
	archive, err := resolve(at, reply.DownloadURL)
	if err != nil {
		return nil, fmt.Errorf("its download_url %w", err)
	}
	signed := &signedSums{at: at, sumsURL: reply.SumsURL, signatureURL: reply.SignatureURL, filename: reply.Filename, keys: reply.SigningKeys.Keys}
	return &offer{url: archive, claimed: lock.Hashes{sum}, signed: signed}, nil
}
