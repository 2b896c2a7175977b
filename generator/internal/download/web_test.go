package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/internal/testbed/origin"
)

// on has a handler answer the requests for paths with an ending.
func (u *user) on(ending string, handler http.HandlerFunc) {
	u.server.Intercept = func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.HasSuffix(r.URL.Path, ending) {
			server = handler
		}
		server.ServeHTTP(w, r)
	}
}

func (u *user) timesAsked(ending string) (n int) {
	for _, r := range u.server.Requests() {
		if strings.HasSuffix(r.Path, ending) {
			n++
		}
	}
	return n
}

func TestEveryRequestIsTriedAgain(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter){
		"busy":    func(w http.ResponseWriter) { w.WriteHeader(http.StatusTooManyRequests) },
		"broken":  func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadGateway) },
		"hang up": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"cut off": func(w http.ResponseWriter) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", "100000")
			_, _ = io.WriteString(w, strings.Repeat(" ", 10000))
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			var seen sync.Map
			u.server.Intercept = func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if _, again := seen.LoadOrStore(r.URL.Path, true); again {
					server.ServeHTTP(w, r)
				} else {
					fail(w)
				}
			}
			u.fetch(u.lock("1.0.0"), other)
			contains(t, u.log, "Trying again: ")
		})
	}
}

func TestOnlyWhatMayPassIsTriedAgain(t *testing.T) {
	for status, want := range map[int]int{http.StatusServiceUnavailable: tries, http.StatusForbidden: 1} {
		for _, ending := range []string{".zip", "terraform.json"} {
			u := newUser(t)
			u.on(ending, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
			u.lockFails(http.StatusText(status))
			if got := u.timesAsked(ending); got != want {
				t.Errorf("%d for %s was tried %d times", status, ending, got)
			}
		}
	}
	u := newUser(t)
	u.tune = func(c *Client) { c.web.transport = &http.Transport{} }
	if u.lockFails("certificate"); u.log.Len() > 0 {
		t.Errorf("with an unknown certificate: %s", u.log)
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	u := newUser(t)
	u.tune = func(c *Client) { c.web.patience = 10 * time.Millisecond }
	u.on("", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	u.lockFails("sent nothing for")
	u.elsewhere(u.server.MirrorConfig()).lockFails("sent nothing for")
}

func TestAnInterruptEndsADownload(t *testing.T) {
	u := newUser(t)
	l := u.lock("1.0.0")
	ctx, interrupt := context.WithCancel(t.Context())
	u.on(".zip", func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	if _, err := u.client().Fetch(ctx, l, other); !errors.Is(err, context.Canceled) || strings.Contains(u.log.String(), "again") {
		t.Errorf("got %v after: %s", err, u.log)
	}
}

func TestADownloadIsBounded(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for chunk, err := make([]byte, 1<<16), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	}
	declared := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", fmt.Sprint(1<<30)) }
	for ending, limit := range map[string]string{".zip": "1 MiB", "versions": "16 MiB"} {
		for _, handler := range []http.HandlerFunc{endless, declared} {
			u := newUser(t)
			u.tune = func(c *Client) { c.limits.archive = 1 << 20 }
			u.on(ending, handler)
			u.lockFails("larger than the limit of " + limit)
		}
	}
}

func TestProgressReachesTheTotal(t *testing.T) {
	u := newUser(t)
	var done, total int64
	u.tune = func(c *Client) { c.Progress = func(d, t int64) { done, total = d, t } }
	if u.lock("1.0.0"); done == 0 || done != total {
		t.Errorf("it ends at %d of %d", done, total)
	}
	contains(t, u.log, "Downloading "+u.source+" 1.0.0 for "+string(address.Here))
}

func (u *user) credentials(token string) string {
	return fmt.Sprintf("credentials %q { token = %q }\n", u.server.Host, token)
}

func TestATokenGoesOnlyWhereItBelongs(t *testing.T) {
	u := newUser(t)
	u.server.Token = "hunter2"
	for _, config := range []string{u.server.RegistryConfig(), u.server.MirrorConfig()} {
		u.elsewhere(config).lockFails("401 Unauthorized, and there is no token for " + u.server.Host)
		u.elsewhere(config + u.credentials("wrong")).lockFails("401 Unauthorized to the token for " + u.server.Host)
		u.server.Requests()
		u.elsewhere(config + u.credentials("hunter2")).lock("1.0.0")
		for _, r := range u.server.Requests() {
			if (r.Authorization == "") != strings.HasPrefix(r.Path, "/files/") {
				t.Errorf("it sent %+v", r)
			}
		}
	}

	second := origin.Start(t)
	second.Publish(release(t, "1.0.0", address.Here))
	u.on("", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "https://"+second.Host+r.URL.Path, http.StatusFound)
	})
	for _, config := range []string{u.server.RegistryConfig(), u.server.MirrorConfig()} {
		u.elsewhere(config + u.credentials("hunter2")).lock("1.0.0")
	}
	for _, r := range second.Requests() {
		// A host's services get its token, wherever its discovery document says that they are.
		if r.Authorization != "" && !strings.HasPrefix(r.Path, "/v1/providers/") {
			t.Errorf("the token followed a redirect to %s", r.Path)
		}
	}
}

func TestNoCredentialIsPrinted(t *testing.T) {
	u := newUser(t)
	redirect := func(to string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusFound)
		}
	}
	mirror := strings.Replace(u.server.MirrorConfig(), "https://", "https://me:hunter2@", 1)
	for want, handler := range map[string]http.HandlerFunc{
		"plain http":    redirect("http://" + u.server.Host + "/?key=hunter2"),
		"malformed URL": redirect("https://" + u.server.Host + "/%zz?key=hunter2"),
		"redirects":     redirect("/again?key=hunter2"),
		"500":           func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "hunter2", http.StatusInternalServerError) },
	} {
		u.on("", handler)
		for _, config := range []string{u.server.RegistryConfig(), mirror} {
			each := u.elsewhere(config + u.credentials("hunter2"))
			_, err := each.tryLock("1.0.0", Wish{})
			if contains(t, err, want); strings.Contains(fmt.Sprint(err, each.log), "hunter2") {
				t.Errorf("it printed: %v %s", err, each.log)
			}
		}
	}
	_, err := u.elsewhere(mirror+u.credentials("hunter2\nmore")).tryLock("1.0.0", Wish{})
	if contains(t, err, "token"); strings.Contains(fmt.Sprint(err), "hunter2") {
		t.Errorf("it printed: %v", err)
	}
}

func TestAHostBlockTakesThePlaceOfDiscovery(t *testing.T) {
	u := newUser(t)
	u.config += fmt.Sprintf(`host %q { services = { "providers.v1" = "/v1/providers/" } }`, u.server.Host)
	if u.lock("1.0.0"); u.timesAsked("terraform.json") > 0 {
		t.Error("it asked for the discovery document")
	}
}
