package download

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/planewright/planewright/generator/internal/cliconfig"
)

// maxDocument bounds all that is not an archive.
const maxDocument = 16 << 20

// web makes the requests.
type web struct {
	transport http.RoundTripper
	config    *cliconfig.Config
	log       io.Writer
	// firstPause is the wait before the first retry, and patience how long a server may send nothing.
	firstPause, patience time.Duration

	// Several platforms share a document, and a credentials helper may ask a person.
	documents map[string]document
	tokens    map[svchost.Hostname]string
}

// document is a reply, and its URL after any redirects.
type document struct {
	body []byte
	at   *url.URL
}

func newWeb(transport http.RoundTripper, config *cliconfig.Config, log io.Writer) *web {
	return &web{
		transport: transport, config: config, log: log, firstPause: time.Second, patience: time.Minute,
		documents: map[string]document{}, tokens: map[svchost.Hostname]string{"": ""},
	}
}

func (w *web) token(host svchost.Hostname) (token string, err error) {
	if token, known := w.tokens[host]; known {
		return token, nil
	}
	if token, err = w.config.Token(host); err != nil {
		return "", err
	} else if strings.ContainsFunc(token, unicode.IsControl) {
		return "", fmt.Errorf("the token for %s has a line break or another control character in it", host.ForDisplay())
	}
	w.tokens[host] = token
	return token, nil
}

// get reads a document, with the credentials of host unless that is empty.
func (w *web) get(ctx context.Context, target string, host svchost.Hostname) (found document, err error) {
	if found, ok := w.documents[target]; ok {
		return found, nil
	}
	err = w.request(ctx, target, host, maxDocument, func(body io.Reader, response *http.Response) error {
		var text bytes.Buffer
		_, err := text.ReadFrom(body)
		found = document{text.Bytes(), response.Request.URL}
		return err
	})
	if err == nil {
		w.documents[target] = found
	}
	return found, err
}

func (w *web) getJSON(ctx context.Context, target *url.URL, host svchost.Hostname, into any) (*url.URL, error) {
	found, err := w.get(ctx, target.String(), host)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(found.body, into); err != nil {
		return nil, fmt.Errorf("%s is not the JSON that the protocol asks for: %w", shown(target.String()), err)
	}
	return found.at, nil
}

// save downloads an archive. It sends no token, since archives are often on another party's server.
func (w *web) save(ctx context.Context, target, file string, limit int64, progress func(done, total int64)) error {
	return w.request(ctx, target, "", limit, func(body io.Reader, response *http.Response) error {
		out, err := os.Create(file)
		if err != nil {
			return err
		}
		var done int64
		_, err = io.Copy(out, watched{body, func(n int, err error) error {
			if done += int64(n); progress != nil && n > 0 {
				progress(done, response.ContentLength)
			}
			return err
		}})
		return errors.Join(err, out.Close())
	})
}

// request gives the body of a successful reply to read, which is called anew for each try.
func (w *web) request(ctx context.Context, target string, host svchost.Hostname, limit int64, read func(io.Reader, *http.Response) error) error {
	token, err := w.token(host)
	if err != nil {
		return err
	}
	client := &http.Client{Transport: roundTripper(w.roundTrip)}
	err = w.retry(ctx, func(ctx context.Context, alive func()) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
		if err != nil {
			return errNoWebURL
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := client.Do(request)
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			return withoutURL(withURL)
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return statusError(response, host, token)
		}
		tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
		if response.ContentLength > limit {
			return tooLarge
		}
		var size int64
		return read(watched{response.Body, func(n int, err error) error {
			alive()
			if size += int64(n); size > limit {
				return tooLarge
			} else if err != nil && !errors.Is(err, io.EOF) {
				return passingError{fmt.Errorf("the download broke off: %w", err)}
			}
			return err
		}}, response)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", shown(target), err)
	}
	return nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// roundTrip keeps a redirect from leaving TLS, and from taking a token to another server.
func (w *web) roundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "Planewright")
	// It would hold the last URL, whose query can be a credential.
	r.Header.Del("Referer")
	for earlier := r; earlier.Response != nil; {
		if earlier = earlier.Response.Request; earlier.URL.Scheme == "https" && r.URL.Scheme != "https" {
			return nil, errors.New("it redirects from https to plain http")
		} else if earlier.URL.Host != r.URL.Host {
			r.Header.Del("Authorization")
		}
	}
	response, err := w.transport.RoundTrip(r)
	if err != nil && mayPass(err) {
		err = passingError{err}
	}
	return response, err
}

// watched lets a function see each read, and replace its error.
type watched struct {
	io.Reader
	see func(n int, err error) error
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	return n, w.see(n, err)
}
