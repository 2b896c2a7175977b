//go:build full

// Package fallback tests the project's own set-up on a machine without micromamba.
package fallback

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestWithoutMicromambaTheAPIServerComesFromEnvtest(t *testing.T) {
	env := append(os.Environ(), "PATH="+pathWithoutMicromamba(t), "ENVTEST_INDEX="+serveIndex(t), "CI=")
	checkout := copyCheckout(t)
	run := func(ci bool, wantSuccess bool, command string, parts ...string) {
		t.Helper()
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = checkout, slices.Concat(env, []string{fmt.Sprint("CI=", ci)})
		output, err := cmd.CombinedOutput()
		if (err == nil) != wantSuccess {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		for _, part := range parts {
			if !bytes.Contains(output, []byte(part)) {
				t.Errorf("%s: no %q in:\n%s", command, part, output)
			}
		}
	}
	run(true, false, "make tools", "With CI=true a suite left out is a failure")
	run(false, true, "make tools", "The suites that need them are left out", "with setup-envtest")
	const suite = "hack/test.sh -v ./hack/e2e -run "
	run(false, true, suite+"'TestRandomValues|TestSandboxLifecycle'",
		"--- PASS: TestSandboxLifecycle", "Left out:", "TestRandomValuesSurviveAKill: terraform-provider-random is not installed")
	run(true, false, suite+"TestRandomValues", "--- FAIL: TestRandomValues")
}

// pathWithoutMicromamba returns a folder of links to all other programs.
func pathWithoutMicromamba(t *testing.T) string {
	dir := t.TempDir()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(folder) // PATH may name folders that are not there.
		for _, program := range programs {
			if program.Name() != "micromamba" {
				_ = os.Symlink(filepath.Join(folder, program.Name()), filepath.Join(dir, program.Name())) // The first of a name wins.
			}
		}
	}
	return dir
}

// copyCheckout always uses the same folder, so that the build cache serves the next run.
func copyCheckout(t *testing.T) string {
	dir := testbed.Work("fallback")
	testbed.Must(t, os.RemoveAll(dir))
	entries, err := os.ReadDir(testbed.Root())
	testbed.Must(t, err)
	testbed.Must(t, os.MkdirAll(dir, 0o755))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			testbed.Must(t, exec.Command("cp", "-R", filepath.Join(testbed.Root(), entry.Name()), dir).Run())
		}
	}
	return dir
}

// serveIndex offers setup-envtest an archive of scripts that run this checkout's API server.
func serveIndex(t *testing.T) string {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for _, name := range []string{"kube-apiserver", "etcd", "kubectl"} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", testbed.Tool(t, name))
		testbed.Must(t, files.WriteHeader(&tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(script))}))
		_, err := files.Write([]byte(script))
		testbed.Must(t, err)
	}
	testbed.Must(t, files.Close())
	testbed.Must(t, zipped.Close())

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archive" {
			_, _ = w.Write(archive.Bytes())
			return
		}
		fmt.Fprintf(w, "releases: {v1.34.1: {envtest-v1.34.1-%s-%s.tar.gz: {hash: '%x', selfLink: 'http://%s/archive'}}}",
			runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive.Bytes()), r.Host)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/index.yaml"
}
