package download

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	svchost "github.com/hashicorp/terraform-svchost"
)

const tries = 4

// passingError is a failure that another try may not meet.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

// mayPass is false for the failures of a connection that take a person to mend.
func mayPass(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	return !untrusted && (!isLookup || !lookup.IsNotFound)
}

// statusError explains a reply that is no success. The request had the token of host, if there are any.
func statusError(response *http.Response, host svchost.Hostname, token string) error {
	code := response.StatusCode
	// The server's own words could be anything.
	err := fmt.Errorf("the server answers %d %s", code, http.StatusText(code))
	switch refused := code == http.StatusUnauthorized || code == http.StatusForbidden; {
	case code == http.StatusNotFound:
		return errNotFound
	case refused && token != "":
		return fmt.Errorf("%w to the token for %s", err, host.ForDisplay())
	case refused && host != "":
		return fmt.Errorf("%w, and there is no token for %s; run `tofu login`, or give one in the CLI configuration or a TF_TOKEN_ variable", err, host.ForDisplay())
	case code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return passingError{err}
	default:
		return err
	}
}

// retry calls try until it succeeds or fails for good. A try is ended if it does not call alive in time.
func (w *web) retry(ctx context.Context, try func(ctx context.Context, alive func()) error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = w.firstPause, 2
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := w.tryPatiently(ctx, try)
		if _, passing := errors.AsType[passingError](err); err != nil && !passing {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) { fmt.Fprintf(w.log, "Trying again: %v\n", err) }))
	return err
}

func (w *web) tryPatiently(ctx context.Context, try func(ctx context.Context, alive func()) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(w.patience, func() { cancel(passingError{fmt.Errorf("the server sent nothing for %s", w.patience)}) })
	defer silence.Stop()
	err := try(ctx, func() { silence.Reset(w.patience) })
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
