// Package author does what the author of a provider does, with the commands of
// docs/authoring.md, in folders outside the checkout.
package author

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// blocks returns the code of one language in a section of the manual.
func blocks(t *testing.T, section, language string) []string {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join(testbed.Root(), "docs", "authoring.md"))
	testbed.Must(t, err)
	_, text, _ := strings.Cut(string(manual), "\n## "+section+"\n")
	text, _, _ = strings.Cut(text, "\n## ")
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("the manual has no %s under %q", language, section)
	}
	return found
}

// terminal runs commands, and keeps its folder between them.
type terminal struct {
	testing.TB
	dir string
	env []string
}

func newTerminal(t testing.TB, env ...string) *terminal {
	t.Helper()
	return &terminal{t, t.TempDir(), append(append(os.Environ(), "MAKEFLAGS=", "PLANEWRIGHT="+testbed.Root()), env...)}
}

func (term *terminal) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = term.dir, slices.Concat(term.env, []string{"PWD=" + term.dir})
	return cmd
}

// try returns what a script printed, and whether it succeeded.
func (term *terminal) try(script string) (string, bool) {
	note := filepath.Join(term.TempDir(), "folder")
	cmd := term.command(script + "\npwd > \"$NOTE\"")
	cmd.Env = append(cmd.Env, "NOTE="+note)
	printed, err := cmd.CombinedOutput()
	if dir, err := os.ReadFile(note); err == nil {
		term.dir = strings.TrimSpace(string(dir))
	}
	return string(printed), err == nil
}

func (term *terminal) expect(success bool, script string, parts []string) string {
	term.Helper()
	printed, succeeded := term.try(script)
	if succeeded != success {
		term.Fatalf("%s\nsucceeded: %v, after:\n%s", script, succeeded, printed)
	}
	for _, part := range parts {
		if !strings.Contains(printed, part) {
			term.Errorf("%s\ndid not print %q, but:\n%s", script, part, printed)
		}
	}
	return printed
}

// run wants a script to succeed, and to print the parts.
func (term *terminal) run(script string, parts ...string) string {
	term.Helper()
	return term.expect(true, script, parts)
}

// fail wants a script to fail, and to print the parts.
func (term *terminal) fail(script string, parts ...string) {
	term.Helper()
	term.expect(false, script, parts)
}

// makeRun leaves `make run` running against a cluster until the test ends.
func (term *terminal) makeRun(t *testing.T, cluster *harness.Cluster, variables, crd string) {
	t.Helper()
	cmd := term.command("exec make run ARGS='--metrics-bind-address=0 --health-probe-bind-address=0' " + variables)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+cluster.Kubeconfig(), "KUBECACHEDIR="+t.TempDir(),
		"PATH="+os.Getenv("PATH")+":"+filepath.Dir(testbed.Tool(t, "kubectl")))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	background(t, cmd)
	cluster.Kubectl(t, "wait", "--for=create", "--timeout=15m", "crd/"+crd)
}

// background runs a process, and all that it starts, until the test ends.
func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var log testbed.Output
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	testbed.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s printed:\n%s", cmd, &log)
		}
	})
}

// applyAndWait applies a manifest once its kinds are served, and waits for one resource.
func applyAndWait(t *testing.T, cluster *harness.Cluster, manifest, resource string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "manifest.yaml")
	testbed.Must(t, os.WriteFile(file, []byte(manifest), 0o644))
	for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); time.Sleep(time.Second) {
		if exec.Command(testbed.Tool(t, "kubectl"), "--kubeconfig", cluster.Kubeconfig(), "--cache-dir", t.TempDir(), "apply", "--dry-run=server", "-f", file).Run() == nil {
			break
		}
	}
	cluster.Kubectl(t, "apply", "-f", file)
	defer func() {
		if t.Failed() {
			t.Log(cluster.Kubectl(t, "get", resource, "-o", "jsonpath={.status.conditions}"))
		}
	}()
	cluster.Kubectl(t, "wait", "--for=condition=Ready", "--timeout="+harness.Patience.String(), resource)
}
