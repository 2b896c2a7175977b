package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"
	"github.com/hashicorp/terraform-svchost/disco"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// discover returns the base of a host's provider registry.
func (w *web) discover(ctx context.Context, host svchost.Hostname) (*url.URL, error) {
	// The library writes its debugging lines to the standard logger.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)

	token, err := w.token(host)
	if err != nil {
		return nil, err
	}
	services := disco.New()
	if token != "" {
		services.SetCredentialsSource(auth.StaticCredentialsSource(map[svchost.Hostname]map[string]any{host: {"token": token}}))
	}
	if forced, ok := w.config.Services[host]; ok {
		services.ForceHostServices(host, forced)
	}
	var base *url.URL
	err = w.retry(ctx, func(ctx context.Context, _ func()) (err error) {
		// The library takes no context, and its errors do not say whether to try again.
		var failure error
		services.Transport = roundTripper(func(r *http.Request) (response *http.Response, _ error) {
			if response, failure = w.roundTrip(r.WithContext(ctx)); failure != nil {
				return nil, failure
			}
			if isFailure := response.StatusCode >= http.StatusBadRequest; isFailure && response.StatusCode != http.StatusNotFound {
				failure = statusError(response, host, token)
			}
			return response, nil
		})
		if base, err = services.DiscoverServiceURL(host, "providers.v1"); failure != nil {
			return failure
		}
		return err
	})
	if _, ok := errors.AsType[*disco.ErrServiceNotProvided](err); ok {
		return nil, errors.New("that host has no provider registry")
	} else if err != nil {
		return nil, fmt.Errorf("discovering its services: %w", err)
	}
	return base, nil
}
