// Package download gets a Terraform provider's binaries from where OpenTofu would: a
// registry, a network mirror or a filesystem mirror.
//
// Lock chooses a release and records its checksums. That is the one moment at which a
// server is trusted, and a registry must show the publisher's signature. From then on
// Fetch trusts only the lock, whichever place the files come from.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/generator/internal/cliconfig"
	"github.com/planewright/planewright/generator/internal/lock"
)

// Options says where a Client looks, and whom it tells.
type Options struct {
	Config *cliconfig.Config
	// Cache is the folder for what has been downloaded.
	Cache string
	// Log is told of each download, retry and warning.
	Log io.Writer
	// Progress, if set, is called as an archive arrives. total is negative if it is unknown.
	Progress func(done, total int64)
}

// Client is for one goroutine.
type Client struct {
	Options
	web    *web
	limits limits
}

// limits bound what a server can make us store. The aws provider's binary has over 1 GiB.
type limits struct {
	archive, unpacked int64
	files             int
}

// New returns a Client.
func New(o Options) *Client {
	return &Client{Options: o, web: newWeb(http.DefaultTransport, o.Config, o.Log), limits: limits{archive: 2 << 30, unpacked: 4 << 30, files: 10_000}}
}

// place is a registry or a mirror, as far as it concerns one provider.
type place interface {
	fmt.Stringer
	// versions and find return errNotFound for what the place does not have.
	versions(ctx context.Context) ([]string, error)
	find(ctx context.Context, version string, platform address.Platform) (*offer, error)
}

var errNotFound = errors.New("not found")

// offer is where a release is for one platform. It has one of url, archive and folder.
type offer struct {
	from                 place
	url, archive, folder string
	// claimed is what a server says the checksums are.
	claimed lock.Hashes
	// signed is set by a registry.
	signed *signedSums
}

func (c *Client) places(source address.Source) (places []place, err error) {
	for _, m := range c.Config.Methods(source) {
		switch m.Kind {
		case cliconfig.Direct:
			places = append(places, &registry{web: c.web, source: source, log: c.Log})
		case cliconfig.NetworkMirror:
			places = append(places, networkMirror{c.web, m.Location, source})
		case cliconfig.FilesystemMirror:
			places = append(places, folderMirror{m.Location, source})
		case cliconfig.OCIMirror:
			fmt.Fprintf(c.Log, "Warning: the CLI configuration's %s is passed over, since Planewright cannot read one.\n", m.Kind)
		}
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("the CLI configuration's provider_installation leaves no place to get %s from", source)
	}
	return places, nil
}

// firstOffer asks the places in order.
func firstOffer(ctx context.Context, places []place, version string, platform address.Platform) (*offer, error) {
	for _, p := range places {
		if o, err := p.find(ctx, version, platform); err == nil {
			o.from = p
			return o, nil
		} else if !errors.Is(err, errNotFound) {
			return nil, fmt.Errorf("asking %s: %w", p, err)
		}
	}
	return nil, errNotFound
}

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}
