// Command demo generates the Crossplane provider for the sandbox, runs it on the prebuilt runtime
// against a local API server and a fake cloud, and shows an example become Ready.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/apiserver"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	account = "demo"
	example = "hack/demo/example.yaml"

	providerConfig = `
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: default, name: sandbox}
---
apiVersion: v1
kind: Secret
metadata: {namespace: default, name: sandbox}
stringData: {endpoint: %q, token: %q}
`
)

func main() {
	stay := flag.Bool("stay", false, "keep everything running until Ctrl-C, to try kubectl yourself")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := demo{out: os.Stdout, dir: testbed.Work("demo"), stay: *stay}.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	out io.Writer
	// dir gets the kubeconfig and the provider's log.
	dir  string
	stay bool
}

func (d demo) step(format string, args ...any) { fmt.Fprintf(d.out, "\n==> "+format+"\n", args...) }

func (d demo) kubeconfig() string { return filepath.Join(d.dir, "kubeconfig") }

func (d demo) run(ctx context.Context) (err error) {
	log.SetLogger(logr.Discard())
	d.step("Building the generator, the runtime and a Terraform provider for a fake cloud (minutes, the first time)")
	plugin, err := testbed.BuildSandbox(6)
	if err != nil {
		return err
	}
	build, err := harness.Recipe{Name: "demo", Flags: []string{"new", "--plugin", plugin, "--config", testbed.SandboxConfig()}, Prebuilt: true}.Build()
	if err != nil {
		return err
	}
	d.step("planewright new --plugin terraform-provider-sandbox --config internal/sandbox/provider.yaml")
	fmt.Fprintf(d.out, "%sThe provider's repo is %s\n", build.Report, build.Dir)

	d.step("Starting an API server with its %d CRDs, a fake cloud and the provider", len(build.CRDs))
	server, err := apiserver.Start()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if _, err := envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{CRDs: build.CRDs, MaxTime: harness.Patience}); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(d.dir, 0o755), os.WriteFile(d.kubeconfig(), server.Kubeconfig, 0o600)); err != nil {
		return err
	}
	fake := cloud.Start()
	defer fake.Close()
	logFile, err := os.Create(filepath.Join(d.dir, "provider.log"))
	if err != nil {
		return err
	}
	defer logFile.Close()
	cmd := exec.Command(build.Binaries[0], "--repo", build.Dir, "--plugin", plugin, "--debug", "--poll=10s", "--record-namespace=default", "--metrics-bind-address=0", "--health-probe-bind-address=0")
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"KUBECONFIG=" + d.kubeconfig()}, logFile, logFile
	provider, err := testbed.Start(cmd)
	if err != nil {
		return err
	}
	defer provider.Kill()

	if err := d.show(ctx, fake); err != nil {
		return fmt.Errorf("%w (the provider's log is %s)", err, logFile.Name())
	}
	if d.stay {
		d.step("Running until Ctrl-C. In another terminal:")
		kubectl, _ := testbed.FindTool("kubectl") // it has just run
		fmt.Fprintf(d.out, "export KUBECONFIG=%q PATH=%q\n", d.kubeconfig(), filepath.Dir(kubectl)+":$PATH")
		<-ctx.Done()
	}
	return nil
}

func (d demo) show(ctx context.Context, fake *cloud.Cloud) error {
	if err := d.kubectl(ctx, fmt.Sprintf(providerConfig, fake.URL, account), "apply", "-f", "-"); err != nil {
		return err
	}
	manifest, err := os.ReadFile(filepath.Join(testbed.Root(), example))
	if err != nil {
		return err
	}
	d.step("Applying %s", example)
	fmt.Fprintf(d.out, "%s\n", manifest)
	for _, args := range [][]string{
		{"apply", "-f", example},
		{"wait", "--for=condition=Ready", "--timeout=2m", "-f", example},
		{"get", "-f", example},
	} {
		fmt.Fprintln(d.out, "$ kubectl", strings.Join(args, " "))
		if err := d.kubectl(ctx, "", args...); err != nil {
			return err
		}
	}
	d.step("What the cloud now holds")
	for _, o := range fake.Account(account).Objects("") {
		fmt.Fprintf(d.out, "%s %s: size %s, readers %s, description %q\n",
			o.Type, o.ID, o.Fields.String("size"), o.Fields.Strings("readers"), o.Fields.String("description"))
	}
	return nil
}

func (d demo) kubectl(ctx context.Context, input string, args ...string) error {
	program, err := testbed.FindTool("kubectl")
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"--kubeconfig", d.kubeconfig(), "--cache-dir="}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = testbed.Root(), strings.NewReader(input), d.out, d.out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("kubectl %s: %w", args[0], err)
	}
	return nil
}
