package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/disco"
)

// discover returns the base of a host's provider registry.
func (w *web) discover(ctx context.Context, host svchost.Hostname) (*url.URL, error) {
	// The library writes its debugging lines to the standard logger.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)

	services := disco.New()
	if forced, ok := w.config.Services[host]; ok {
		services.ForceHostServices(host, forced)
	}
	// Its own request would have no context and no retries, and its errors quote URLs in full.
	var failure error
	services.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		var found document
		if found, failure = w.get(ctx, r.URL.String(), host); failure != nil {
			return nil, failure
		}
		return &http.Response{
			StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
			Body: io.NopCloser(bytes.NewReader(found.body)), Request: &http.Request{URL: found.at},
		}, nil
	})
	base, err := services.DiscoverServiceURL(host, "providers.v1")
	if failure != nil {
		err = failure
	}
	if _, lacks := errors.AsType[*disco.ErrServiceNotProvided](err); lacks || errors.Is(err, errNotFound) {
		return nil, errors.New("that host has no provider registry")
	} else if err != nil {
		return nil, fmt.Errorf("discovering its services: %w", err)
	}
	return base, nil
}
