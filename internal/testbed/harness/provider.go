package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Options says how a provider runs. Tests with equal options share a process.
type Options struct {
	// Own gives the test a provider of its own, which it may signal, restart or
	// cut off, and whose requests and metrics are the test's alone.
	Own bool
	// Flags add to or replace --debug, --poll=1s and --leader-election=false.
	Flags []string
	// Env adds to the environment, as NAME=value.
	Env []string
	// Form is how the sandbox provider is attached. Only NewSandbox reads it.
	Form Form
	// Unconfigured keeps NewSandbox from making ProviderConfigs.
	Unconfigured bool
	// RuntimeConfig installs the provider with its install/runtime.yaml, whose flags come before Flags.
	RuntimeConfig bool
	// Unbound, with Own, starts the provider before its role is bound. Bind does that.
	Unbound bool
	// Cluster, which implies Own, is used in place of the shared one. No CRDs are
	// installed in it.
	Cluster *Cluster
	// Webhook has the provider serve conversions, and the CRDs that are installed for it point there.
	Webhook *Webhook
}

// Provider is an installed provider: what a Deployment, its namespace and its
// service account are in a real cluster.
type Provider struct {
	*Build
	Cluster *Cluster
	// Namespace holds its records and leases.
	Namespace string
	// API is its way to the API server.
	API *testbed.Proxy[Request]

	options Options
	dir     string
	account account

	mu   sync.Mutex
	pods []*Pod
}

// Run returns a running provider that is made from the recipe.
func Run(t testing.TB, r Recipe, o Options) *Provider {
	t.Helper()
	build := once(t, "build "+r.Name, r.Build)
	cluster := o.Cluster
	o.Webhook.serve(&o)
	if cluster == nil {
		cluster = SharedCluster(t)
		once(t, "CRDs of "+r.Name, func() (bool, error) { return true, cluster.Install(o.Webhook.Wire(build.CRDs)...) })
	}
	p := &Provider{Build: build, Cluster: cluster, Namespace: uniqueName(r.Name), options: o}
	if o.Own || o.Cluster != nil {
		testbed.Must(t, p.install(untilEndOf(t)))
	} else {
		p = once(t, fmt.Sprintf("provider %s %q %q %v", r.Name, o.Flags, o.Env, o.RuntimeConfig), func() (*Provider, error) { return p, p.install(atExit) })
	}
	t.Cleanup(func() { p.requireWithinRights(t) })
	return p
}

func (p *Provider) install(later func(stop func(failed bool))) error {
	p.dir = testbed.Work("runs", p.Namespace)
	if err := p.Cluster.createNamespace(p.Namespace); err != nil {
		return err
	}
	user, err := p.openAccount()
	if err != nil {
		return err
	}
	if p.API, err = startAPIProxy(user, p.Namespace, p.CRDs); err != nil {
		return err
	}
	later(func(failed bool) {
		for _, pod := range p.Pods() {
			pod.Kill()
			_ = os.RemoveAll(pod.Disk)
		}
		p.API.Close()
		if !failed {
			_ = os.RemoveAll(p.dir)
		}
	})
	err = clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: p.API.URL}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test"}},
		CurrentContext: "test",
	}, p.Kubeconfig())
	if err != nil {
		return err
	}
	if p.options.Unbound {
		if err := p.unbind(); err != nil {
			return err
		}
	}
	for binary := range p.Binaries {
		if _, err := p.startPod(binary, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *Provider) openAccount() (user *rest.Config, err error) {
	name := "revision"
	if p.options.RuntimeConfig {
		var flags []string
		if name, flags, err = p.Cluster.ApplyRuntime(p.Dir, p.Namespace); err != nil {
			return nil, err
		}
		p.options.Flags = slices.Concat(flags, p.options.Flags)
	}
	p.account.user = "system:serviceaccount:" + p.Namespace + ":" + name
	if user, err = p.Cluster.User(p.account.user); err != nil {
		return nil, err
	}
	if p.account.client, err = client.New(user, client.Options{}); err != nil {
		return nil, err
	}
	return user, p.bind()
}

func (p *Provider) requireOwn(t testing.TB) {
	t.Helper()
	if !p.options.Own && p.options.Cluster == nil {
		t.Fatal("other tests share this provider: set Options.Own")
	}
}

// Kubeconfig is the file that has the provider's rights.
func (p *Provider) Kubeconfig() string { return filepath.Join(p.dir, "kubeconfig") }

// Pods lists every process that has been started, oldest first.
func (p *Provider) Pods() []*Pod {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pods
}

// Pod is the newest process.
func (p *Provider) Pod() *Pod {
	pods := p.Pods()
	return pods[len(pods)-1]
}

// Start starts another process, with any further flags, and waits until its
// liveness probe answers. Those that still run go on, as in a rollout.
func (p *Provider) Start(t testing.TB, flags ...string) *Pod {
	t.Helper()
	p.requireOwn(t)
	pod, err := p.startPod(0, flags)
	testbed.Must(t, err)
	return pod
}

// Restart kills the newest process with SIGKILL, and starts another.
func (p *Provider) Restart(t testing.TB, flags ...string) *Pod {
	t.Helper()
	p.Pod().Kill()
	return p.Start(t, flags...)
}

// Replace ends the newest process, installs the CRDs of another build of the same
// kinds, and starts that, as a new revision of a package would.
func (p *Provider) Replace(t testing.TB, r Recipe) {
	t.Helper()
	p.Build = once(t, "build "+r.Name, r.Build)
	p.Unbind(t)
	p.Pod().Terminate(t)
	testbed.Must(t, p.Cluster.Install(p.options.Webhook.Wire(p.CRDs)...))
	p.Bind(t)
	p.Start(t)
}

// Log is all that the provider's processes have printed. A failed run leaves it in .work/runs.
func (p *Provider) Log() string {
	var log string
	for _, pod := range p.Pods() {
		log += pod.Log()
	}
	return log
}

// Writes lists the provider's writes to the API server, but for those of leases.
func (p *Provider) Writes() []Request {
	return p.API.Calls(func(r Request) bool { return r.IsWrite() && r.Resource != "leases" })
}
