// Package apiserver runs a real kube-apiserver and etcd on loopback. There is no
// controller manager: nothing collects garbage or finishes deleting a namespace.
package apiserver

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/planewright/planewright/internal/testbed"
)

// Server is a running API server.
type Server struct {
	// Config is an administrator's, with no client-side rate limit.
	Config *rest.Config
	// Kubeconfig is the same, as the content of a file.
	Kubeconfig []byte

	env     *envtest.Environment
	authors sync.Mutex // the certificate authority counts serial numbers without a lock
}

// Start starts an empty API server, which takes about five seconds.
func Start() (*Server, error) {
	apiServer, err := testbed.FindTool("kube-apiserver")
	if err != nil {
		return nil, err
	}
	etcd, err := testbed.FindTool("etcd")
	if err != nil {
		return nil, err
	}
	env := &envtest.Environment{
		// Whatever USE_EXISTING_CLUSTER says, tests never touch a real cluster.
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
		ControlPlane: envtest.ControlPlane{
			APIServer: &envtest.APIServer{Path: apiServer},
			Etcd:      &envtest.Etcd{Path: etcd},
		},
	}
	env.ControlPlane.APIServer.Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false").
		Set("shutdown-watch-termination-grace-period", "1s")
	config, err := env.Start()
	if err != nil {
		return nil, fmt.Errorf("start the API server: %w", errors.Join(err, env.Stop()))
	}
	config.QPS = -1
	return &Server{Config: config, Kubeconfig: env.KubeConfig, env: env}, nil
}

// New starts an API server that stops with the test. Share it between subtests.
func New(t testing.TB) *Server {
	t.Helper()
	s, err := Start()
	testbed.Must(t, err)
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Errorf("stop the API server: %v", err)
		}
	})
	return s
}

// Stop ends the API server and deletes its data.
func (s *Server) Stop() error { return s.env.Stop() }

// EtcdURL is where the API server's etcd listens, on loopback.
func (s *Server) EtcdURL() string { return s.env.ControlPlane.Etcd.URL.String() }

// InstallCRDs creates or updates the CRDs in the given files and folders, and
// waits until they are served.
func (s *Server) InstallCRDs(paths ...string) error {
	_, err := envtest.InstallCRDs(s.Config, envtest.CRDInstallOptions{
		Paths: paths, ErrorIfPathMissing: true, MaxTime: 3 * time.Minute, PollInterval: 250 * time.Millisecond,
	})
	return err
}

// User returns the credentials of a user who has no rights until a role is bound
// to that name.
func (s *Server) User(name string) (*rest.Config, error) {
	s.authors.Lock()
	defer s.authors.Unlock()
	user, err := s.env.AddUser(envtest.User{Name: name}, &rest.Config{QPS: -1})
	if err != nil {
		return nil, fmt.Errorf("add user %s: %w", name, err)
	}
	return user.Config(), nil
}
