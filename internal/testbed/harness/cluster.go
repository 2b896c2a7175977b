package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/apiserver"
)

// Cluster is an API server with an administrator's client.
type Cluster struct {
	*apiserver.Server
	Client client.Client

	id         string
	dir        string
	kubeconfig string
}

// SharedCluster returns the cluster that tests use by default.
func SharedCluster(t testing.TB) *Cluster {
	t.Helper()
	return once(t, "cluster", func() (*Cluster, error) { return startCluster(atExit) })
}

// NewCluster starts a cluster for a test that must decide which CRDs there are.
func NewCluster(t testing.TB) *Cluster {
	t.Helper()
	c, err := startCluster(untilEndOf(t))
	testbed.Must(t, err)
	return c
}

func untilEndOf(t testing.TB) func(stop func(failed bool)) {
	return func(stop func(failed bool)) { t.Cleanup(func() { stop(t.Failed()) }) }
}

func startCluster(later func(stop func(failed bool))) (*Cluster, error) {
	server, err := apiserver.Start()
	if err != nil {
		return nil, err
	}
	c := &Cluster{Server: server, id: uniqueName("cluster")}
	later(func(bool) {
		if err := server.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stop the API server:", err)
		}
		_ = os.RemoveAll(c.dir)
	})
	if c.dir, err = os.MkdirTemp("", "cluster"); err != nil {
		return nil, err
	}
	c.kubeconfig = filepath.Join(c.dir, "kubeconfig")
	if err := os.WriteFile(c.kubeconfig, server.Kubeconfig, 0o600); err != nil {
		return nil, err
	}
	c.Client, err = client.New(server.Config, client.Options{})
	return c, err
}

// Install creates CRDs and waits until they are served.
func (c *Cluster) Install(crds ...*extv1.CustomResourceDefinition) error {
	options := envtest.CRDInstallOptions{MaxTime: Patience, PollInterval: 3 * tick}
	for _, crd := range crds {
		options.CRDs = append(options.CRDs, crd.DeepCopy())
	}
	_, err := envtest.InstallCRDs(c.Config, options)
	return err
}

// Kubectl runs the real kubectl as an administrator, and returns what it printed.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	cmd := exec.Command(testbed.Tool(t, "kubectl"), append([]string{"--kubeconfig", c.kubeconfig, "--cache-dir", t.TempDir()}, args...)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// CollectGarbage runs Kubernetes' garbage collector and namespace controller until the test ends. Without
// them, ProviderConfigUsages and connection Secrets outlive their owners, and a deleted namespace is not emptied.
func (c *Cluster) CollectGarbage(t testing.TB) {
	t.Helper()
	p, err := testbed.Start(exec.Command(testbed.Tool(t, "kube-controller-manager"),
		"--kubeconfig", c.kubeconfig, "--controllers=garbagecollector,namespace", "--leader-elect=false", "--secure-port=0"))
	testbed.Must(t, err)
	t.Cleanup(p.Kill)
}

func (c *Cluster) createNamespace(name string) error {
	return c.Client.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
}

// Kubeconfig is the path of an administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.kubeconfig }
