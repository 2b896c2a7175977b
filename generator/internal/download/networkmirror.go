package download

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/lock"
)

// networkMirror speaks the provider network mirror protocol.
type networkMirror struct {
	web    *web
	base   string
	source address.Source
}

func (m networkMirror) String() string { return "the mirror " + shown(m.base) }

func (m networkMirror) get(ctx context.Context, file string, into any) (*url.URL, error) {
	base, err := url.Parse(m.base)
	if err != nil {
		return nil, errNoWebURL
	}
	host, err := svchost.ForComparison(svchost.ForDisplay(base.Host))
	if err != nil {
		// No credentials can be configured for such a host, as for an IPv6 address.
		host = ""
	}
	return m.web.getJSON(ctx, base.JoinPath(m.source.Hostname.String(), m.source.Namespace, m.source.Type, file), host, into)
}

func (m networkMirror) versions(ctx context.Context) ([]string, error) {
	var index struct{ Versions map[string]struct{} }
	_, err := m.get(ctx, "index.json", &index)
	return slices.Sorted(maps.Keys(index.Versions)), err
}

func (m networkMirror) find(ctx context.Context, version string, platform address.Platform) (*offer, error) {
	var index struct {
		Archives map[string]struct {
			URL    string
			Hashes lock.Hashes
		}
	}
	at, err := m.get(ctx, version+".json", &index)
	if err != nil {
		return nil, err
	}
	archive, ok := index.Archives[string(platform)]
	if !ok {
		return nil, errNotFound
	}
	o := &offer{claimed: slices.DeleteFunc(slices.Clone(archive.Hashes), func(h lock.Hash) bool { return h.Scheme() == "" })}
	if len(archive.Hashes) > 0 && len(o.claimed) == 0 {
		return nil, fmt.Errorf("none of its checksums for %s is a well-formed %s or %s", platform, lock.OfFiles, lock.OfArchive)
	}
	if o.url, err = resolve(at, archive.URL); err != nil {
		return nil, fmt.Errorf("its url for %s %w", platform, err)
	}
	return o, nil
}
