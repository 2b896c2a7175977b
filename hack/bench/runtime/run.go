package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/apiserver"
)

// run is one provider on a new API server and cloud. It keeps its first error, after which no wait lasts.
type run struct {
	subject
	server   *apiserver.Server
	cloud    *cloud.Cloud
	dir      string
	provider *testbed.Process
	log      testbed.Output
	// The addresses of the provider's metrics and profiles.
	metricsAt, profilesAt string

	size, configs int
	untilReady    time.Duration
	err           error
}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func withCluster(s subject, use func(*run) error) (err error) {
	r := &run{subject: s, cloud: cloud.Start()}
	defer r.cloud.Close()
	if r.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(r.dir)
	if r.server, err = apiserver.Start(); err != nil {
		return err
	}
	defer func() {
		if r.provider != nil {
			r.provider.Kill()
		}
		err = errors.Join(err, r.server.Stop())
	}()
	var install envtest.CRDInstallOptions
	for _, crd := range s.CRDs {
		install.CRDs = append(install.CRDs, crd.DeepCopy())
	}
	if _, err := envtest.InstallCRDs(r.server.Config, install); err != nil {
		return err
	}
	return use(r)
}

// withReady applies the manifests, then starts the provider, and waits until all are Ready.
func withReady(s subject, size, configs int, flags []string, use func(*run) error) error {
	return withCluster(s, func(r *run) error {
		r.size, r.configs = size, configs
		if err := r.create(r.manifests()...); err != nil {
			return err
		}
		began := time.Now()
		r.start(flags)
		r.awaitReady(size)
		r.untilReady = time.Since(began)
		if made := r.count(cloud.Create); made != size {
			r.fail(fmt.Errorf("the cloud had %d creates", made))
		}
		if r.err != nil {
			return r.err
		}
		return use(r)
	})
}

func (r *run) awaitReady(want int) {
	r.await("all to be Ready", func() bool {
		time.Sleep(time.Second)
		ready := 0
		for _, count := range r.metrics("crossplane_managed_resource_ready", "") {
			ready += int(count)
		}
		return ready == want
	})
}

func (r *run) create(manifests ...string) error {
	c, err := client.New(r.server.Config, client.Options{})
	if err != nil {
		return err
	}
	var creates errgroup.Group
	creates.SetLimit(8)
	for _, manifest := range manifests {
		creates.Go(func() error {
			var o unstructured.Unstructured
			if err := yaml.Unmarshal([]byte(manifest), &o); err != nil {
				return err
			}
			o.SetNamespace("default")
			return c.Create(context.Background(), &o)
		})
	}
	return creates.Wait()
}

// manifests has half buckets, whose name is their ID, and half servers, whose ID the cloud assigns.
func (r *run) manifests() (all []string) {
	create := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	apiVersion := "cloud.sandbox.m.example.org/v1beta1"
	config := "{apiVersion: sandbox.m.example.org/v1beta1, kind: ProviderConfig, metadata: {name: c%d}, spec: {endpoint: %q, token: {namespace: default, name: c%[1]d}}}"
	if r.isPlain {
		apiVersion = "sandbox.m.planewright.io/v1alpha1"
		config = "{apiVersion: sandbox.m.planewright.io/v1beta1, kind: ProviderConfig, metadata: {name: c%d}, spec: {credentials: {source: Secret, secretRef: {name: c%[1]d}}}}"
	}
	for i := range r.configs {
		create("{apiVersion: v1, kind: Secret, metadata: {name: c%d}, stringData: {token: account%[1]d, endpoint: %q}}", i, r.cloud.URL)
		create(config, i, r.cloud.URL)
	}
	for i := range r.size {
		kind, arguments := "Bucket", "size: 5, readers: [ann, bob], retention: {keepDays: 7}"
		if i%2 == 1 {
			kind, arguments = "Server", fmt.Sprintf("name: r%d, description: a server", i)
		} else if r.isPlain {
			arguments += fmt.Sprint(", name: r", i)
		}
		create("{apiVersion: %s, kind: %s, metadata: {name: r%d}, spec: {providerConfigRef: {kind: ProviderConfig, name: c%d}, forProvider: {%s, tags: {team: web}}}}",
			apiVersion, kind, i, i/2%r.configs, arguments)
	}
	return all
}

func (r *run) start(flags []string) {
	kubeconfig := filepath.Join(r.dir, "kubeconfig")
	r.fail(os.WriteFile(kubeconfig, r.server.Kubeconfig, 0o600))
	var err error
	r.metricsAt, err = testbed.FreeAddress()
	r.fail(err)
	flags = slices.Concat(flags, r.flags, []string{"--max-reconcile-rate=500", "--leader-election=false", "--health-probe-bind-address=0", "--metrics-bind-address=" + r.metricsAt})
	if r.isOurs() {
		r.profilesAt, err = testbed.FreeAddress()
		r.fail(err)
		flags = append(flags, "--pprof-bind-address="+r.profilesAt)
	}
	cmd := exec.Command(r.Binaries[0], flags...)
	cmd.Env = []string{"KUBECONFIG=" + kubeconfig, "POD_NAMESPACE=default", "HOME=" + r.dir, "TMPDIR=" + r.dir, "AWS_EC2_METADATA_DISABLED=true"}
	cmd.Env = slices.Concat(cmd.Env, r.env, r.EnvOf(0))
	cmd.Stdout, cmd.Stderr = &r.log, &r.log
	r.provider, err = testbed.Start(cmd)
	r.fail(err)
}

func (r *run) await(what string, done func() bool) {
	patience := 2*time.Minute + time.Duration(r.size)*time.Second/2
	for deadline := time.After(patience); r.err == nil && !done(); {
		select {
		case <-r.provider.Done():
			r.fail(fmt.Errorf("the provider ended:\n%s", r.log.String()))
		case <-deadline:
			r.fail(fmt.Errorf("waited %v for %s", patience, what))
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (r *run) count(op cloud.Op) (calls int) {
	for i := range r.configs {
		calls += r.cloud.Account(fmt.Sprint("account", i)).Count(op, "")
	}
	return calls
}

func (r *run) awaitPolls(polls int) {
	want := r.count(cloud.Read) + polls
	r.await("polls", func() bool {
		time.Sleep(time.Second)
		return r.count(cloud.Read) >= want
	})
}

// awaitQuiet waits until the writes stop, which upjet's never do.
func (r *run) awaitQuiet() sample {
	last, deadline := r.sample(), time.Now().Add(30*time.Second)
	r.await("the writes to stop", func() bool {
		time.Sleep(5 * time.Second)
		before := last
		last = r.sample()
		return last.writes == before.writes || time.Now().After(deadline)
	})
	return last
}
