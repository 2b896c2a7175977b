// Package testbed gives tests the real things: the programs that hack/tools.sh
// installs, real Terraform providers and their schemas, and the AWS emulator.
// It imports only the standard library. The API server is in apiserver, and the
// harness that generates, builds and runs a provider is in harness.
package testbed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// ErrNotInstalled means that hack/tools.sh has not installed something.
var ErrNotInstalled = errors.New("not installed (make tools installs it, with micromamba)")

// Root is the checkout's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Work is a path in the ignored folder for whatever is kept between runs.
func Work(elem ...string) string {
	return filepath.Join(Root(), ".work", filepath.Join(elem...))
}

// FindTool returns the path of a program such as kubectl, tofu or terraform.
func FindTool(name string) (string, error) {
	for _, source := range []string{"conda", "envtest"} {
		path := filepath.Join(Root(), ".tools", source, "bin", name)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is %w", name, ErrNotInstalled)
}

// PluginDir holds the real providers, laid out for `init -plugin-dir`.
func PluginDir() string {
	return filepath.Join(Root(), ".tools", "conda", "plugins")
}

// FindPlugin returns the binary of a real provider: aws, google, kubernetes, local,
// random, time or tls.
func FindPlugin(name string) (string, error) { return findPluginIn(PluginDir(), name) }

// EarlierPlugin returns the binary of an earlier major release of tls.
func EarlierPlugin(t testing.TB) string {
	t.Helper()
	path, err := findPluginIn(filepath.Join(Root(), ".tools", "earlier", "plugins"), "tls")
	Must(t, err)
	return path
}

func findPluginIn(dir, name string) (string, error) {
	found, err := fs.Glob(os.DirFS(dir), "*/hashicorp/"+name+"/*/*/terraform-provider-*")
	if err != nil {
		return "", err
	}
	if len(found) == 0 {
		return "", fmt.Errorf("terraform-provider-%s is %w", name, ErrNotInstalled)
	}
	return filepath.Join(dir, found[0]), nil
}

// Tool is FindTool for a test.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := FindTool(name)
	Must(t, err)
	return path
}

// Plugin is FindPlugin for a test.
func Plugin(t testing.TB, name string) string {
	t.Helper()
	path, err := FindPlugin(name)
	Must(t, err)
	return path
}

// Must ends the test on an error. If the error is ErrNotInstalled the test is
// left out instead, and listed by hack/test.sh; with CI=true that too is a failure.
func Must(t testing.TB, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if !errors.Is(err, ErrNotInstalled) || os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	if list := os.Getenv("PLANEWRIGHT_LEFT_OUT"); list != "" {
		f, openErr := os.OpenFile(list, os.O_APPEND|os.O_WRONLY, 0)
		Must(t, openErr)
		_, writeErr := fmt.Fprintf(f, "%s %s: %v\n", filepath.Base(os.Args[0]), t.Name(), err)
		Must(t, errors.Join(writeErr, f.Close()))
	}
	t.Skip(err)
}
