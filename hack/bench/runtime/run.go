package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/planewright/planewright/internal/testbed"
)

// run is one subject with a cluster and a cloud of its own. It keeps its first error, after which no wait lasts.
type run struct {
	subject
	ctx     context.Context
	cluster *cluster
	api     *http.Client
	cloud   *meteredCloud
	dir     string
	// installed is when the CRDs were.
	installed time.Time
	// providers has one process, or one for each shard.
	providers []*provider
	// frozen counts the resources that the provider has left to a person.
	frozen int
	err    error
}

// provider is a running process of a subject.
type provider struct {
	*testbed.Process
	log       testbed.Output
	metricsAt string
}

// unthrottled keeps the rate limit from being what is measured.
var unthrottled = []string{"--max-reconcile-rate=500", "--leader-election=false"}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// open starts a cluster with the subject's CRDs.
func open(ctx context.Context, s subject) (r *run, err error) {
	r = &run{subject: s, ctx: ctx}
	if r.cluster, err = startCluster(); err != nil {
		return nil, err
	}
	r.cloud = startCloud()
	if err := r.prepare(); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

func (r *run) prepare() (err error) {
	if r.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	if r.api, err = rest.HTTPClientFor(r.cluster.Config); err != nil {
		return fmt.Errorf("connecting to the API server: %w", err)
	}
	install := envtest.CRDInstallOptions{MaxTime: time.Minute}
	for _, crd := range r.CRDs {
		install.CRDs = append(install.CRDs, crd.DeepCopy())
	}
	if _, err := envtest.InstallCRDs(r.cluster.Config, install); err != nil {
		return fmt.Errorf("installing the CRDs: %w", err)
	}
	r.installed = time.Now()
	// The API server fills its cache of a kind at the first request, and a provider that came first would be told to wait.
	for _, crd := range r.CRDs {
		address, err := r.addressOf(crd)
		if err == nil {
			_, err = fetch(r.ctx, r.api, address)
		}
		if err != nil {
			return fmt.Errorf("listing %s: %w", crd.Name, err)
		}
	}
	return os.WriteFile(r.kubeconfig(), r.cluster.Kubeconfig, 0o600)
}

// awaitCRDs waits out the five seconds in which the API server delays each create of a new kind.
func (r *run) awaitCRDs() { r.sleep(time.Until(r.installed.Add(5 * time.Second))) }

func (r *run) kubeconfig() string { return filepath.Join(r.dir, "kubeconfig") }

func (r *run) close() error {
	r.kill()
	r.cloud.close()
	return errors.Join(r.cluster.stop(), os.RemoveAll(r.dir))
}

// withCluster lends a run, and returns the error that it kept too.
func withCluster(ctx context.Context, s subject, use func(*run) error) error {
	r, err := open(ctx, s)
	if err != nil {
		return err
	}
	r.fail(use(r))
	return errors.Join(r.err, r.close())
}

// start starts a process of the provider. Besides the flags, it gets only what keeps it on loopback. It returns nil if the run has failed.
func (r *run) start(flags ...string) *provider {
	p := &provider{}
	var err error
	p.metricsAt, err = testbed.FreeAddress()
	if r.fail(err); r.err != nil {
		return nil
	}
	cmd := exec.Command(r.Binaries[0], slices.Concat(flags, r.pluginFlag(), []string{"--health-probe-bind-address=0", "--metrics-bind-address=" + p.metricsAt})...)
	cmd.Env = []string{"KUBECONFIG=" + r.kubeconfig(), "POD_NAMESPACE=default", "HOME=" + r.dir, "TMPDIR=" + r.dir, "AWS_EC2_METADATA_DISABLED=true"}
	cmd.Env = slices.Concat(cmd.Env, r.env, r.EnvOf(0))
	cmd.Stdout, cmd.Stderr = &p.log, &p.log
	if p.Process, err = testbed.Start(cmd); err != nil {
		r.fail(fmt.Errorf("starting the provider: %w", err))
		return nil
	}
	r.providers = append(r.providers, p)
	return p
}

func (r *run) pluginFlag() []string {
	if r.plugin == "" {
		return nil
	}
	return []string{"--plugin=" + r.plugin}
}

func (r *run) kill() {
	for _, p := range r.providers {
		p.Kill()
	}
	r.providers = nil
}

// await asks done twenty times a second, so that must be cheap.
func (r *run) await(what string, patience time.Duration, done func() bool) {
	for deadline := time.Now().Add(patience); r.err == nil && !done(); time.Sleep(50 * time.Millisecond) {
		for _, p := range r.providers {
			select {
			case <-p.Done():
				log := p.log.String()
				r.fail(fmt.Errorf("the provider ended (%w):\n%s", p.Wait(), log[max(0, len(log)-4000):]))
			default:
			}
		}
		if r.fail(context.Cause(r.ctx)); time.Now().After(deadline) {
			r.fail(fmt.Errorf("waited %v for %s", patience.Round(time.Second), what))
		}
	}
}

// patienceFor is ample for a count of creates or polls.
func patienceFor(count int) time.Duration { return 2*time.Minute + time.Duration(count)*time.Second/2 }

func (r *run) sleep(d time.Duration) {
	end := time.Now().Add(d)
	r.await("time to pass", d+time.Minute, func() bool { return !time.Now().Before(end) })
}

// usage is that of the run's only provider.
func (r *run) usage() tree {
	if r.err != nil {
		return tree{}
	}
	t, err := readTree(r.providers[0].PID())
	r.fail(err)
	return t
}
