package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var sandboxBuilds = map[int]func() (string, error){
	5: sync.OnceValues(func() (string, error) { return buildSandbox(5) }),
	6: sync.OnceValues(func() (string, error) { return buildSandbox(6) }),
}

// BuildSandbox returns the sandbox provider as a binary that serves protocol 5 or 6.
func BuildSandbox(protocol int) (string, error) { return sandboxBuilds[protocol]() }

// SandboxPlugin is BuildSandbox for a test.
func SandboxPlugin(t testing.TB, protocol int) string {
	t.Helper()
	path, err := BuildSandbox(protocol)
	Must(t, err)
	return path
}

// SandboxSchema is the file with the sandbox provider's schema.
func SandboxSchema() string { return filepath.Join(Root(), "testdata", "sandbox.json") }

// SandboxConfig is the file with the configuration of the provider made from it.
func SandboxConfig() string { return filepath.Join(Root(), "internal", "sandbox", "provider.yaml") }

func buildSandbox(protocol int) (string, error) {
	binary := Work("sandbox", fmt.Sprint("protocol", protocol), "terraform-provider-sandbox")
	unlock, err := Lock(filepath.Dir(binary))
	if err != nil {
		return "", err
	}
	defer unlock()
	return binary, Build(Root(), "./internal/sandbox/cmd/terraform-provider-sandbox", binary, fmt.Sprint("-X=main.protocol=", protocol))
}

// Build links a main package, without the debug information that takes most of
// the time. The go command leaves a binary alone that is up to date.
func Build(dir, pkg, binary string, linkFlags ...string) error {
	return Go(dir, "build", "-buildvcs=false", "-ldflags=-s -w "+strings.Join(linkFlags, " "), "-o", binary, pkg)
}

// Go runs the go command in dir.
func Go(dir string, args ...string) error {
	cmd := exec.Command("go", args...)
	// Also under the race detector, so that there is one build of each dependency.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %s in %s: %w\n%s", strings.Join(args, " "), dir, err, out)
	}
	return nil
}

// Lock keeps other test binaries out of a folder that they share, until unlock.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return func() { f.Close() }, nil
}
