// Package origin is where Terraform providers come from, on loopback: one TLS server that
// is both a provider registry and a network mirror, and a publisher who signs releases.
package origin

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

// Namespace is that of every provider.
const Namespace = "hashicorp"

// Server serves the releases that are published to it, under any host's name as a mirror.
// Set its fields before it is used, or between two uses.
type Server struct {
	// Host is the registry's host in an address, and Mirror the base URL of the mirror.
	Host, Mirror string
	// Certificate is a file for SSL_CERT_FILE.
	Certificate string
	// Transport trusts the certificate.
	Transport http.RoundTripper
	// Publisher signs the checksums, and the registry lists its key.
	Publisher *Publisher
	// Token, if set, is needed for all but discovery and files.
	Token string
	// Intercept, if set, answers in the server's place. It may pass a request on.
	Intercept func(w http.ResponseWriter, r *http.Request, server http.Handler)

	mu       sync.Mutex
	releases []*Release
	requests []Request
}

// Request is what the server was asked.
type Request struct{ Path, Authorization string }

// Start starts a server with no releases, which stops with the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{Publisher: NewPublisher(t, false), Certificate: filepath.Join(t.TempDir(), "certificate.pem")}
	routes := s.routes()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, Request{r.URL.Path, r.Header.Get("Authorization")})
		s.mu.Unlock()
		if s.Intercept != nil {
			s.Intercept(w, r, routes)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // clients hang up on purpose
	server.StartTLS()
	t.Cleanup(server.Close)
	s.Host, s.Mirror, s.Transport = strings.TrimPrefix(server.URL, "https://"), server.URL+"/mirror/", server.Client().Transport
	testbed.Must(t, os.WriteFile(s.Certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644))
	return s
}

// Source returns a provider's address in the registry.
func (s *Server) Source(name string) string { return s.Host + "/" + Namespace + "/" + name }

// MirrorConfig is a CLI configuration that takes every provider from the mirror.
func (s *Server) MirrorConfig() string {
	return fmt.Sprintf("provider_installation {\n  network_mirror {\n    url = %q\n  }\n}\n", s.Mirror)
}

// RegistryConfig is a CLI configuration that allows this registry, and no other place.
func (s *Server) RegistryConfig() string {
	return fmt.Sprintf("provider_installation {\n  direct {\n    include = [%q]\n  }\n}\n", s.Host+"/*/*")
}

// Publish adds releases. Each takes the place of one of the same name, version and platform.
func (s *Server) Publish(releases ...*Release) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range releases {
		s.releases = append(slices.DeleteFunc(s.releases, func(old *Release) bool { return old.Filename() == r.Filename() }), r)
	}
}

// Requests returns those since the last call.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.requests
	s.requests = nil
	return all
}

// find returns a provider's releases, of one version unless that is empty.
func (s *Server) find(name, version string) []*Release {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.releases), func(r *Release) bool { return r.Name != name || version != "" && r.Version != version })
}
