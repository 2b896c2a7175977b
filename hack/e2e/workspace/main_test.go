// Package workspace tests provider-workspace with the real CLIs, real providers from a
// mirror on disk, a real API server, and a git server on loopback.
package workspace

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var recipe = harness.Recipe{Name: "workspace", Main: "cmd/provider-workspace"}

// bed is a test's namespace, with a provider that runs one of the CLIs.
type bed struct {
	*harness.Scope
	cli string
}

// on runs a test with one CLI, and with the tag full with both.
func on(t *testing.T, cli string, o harness.Options, test func(bed)) {
	t.Parallel()
	for _, name := range []string{"tofu", "terraform"} {
		if name != cli && !full {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := o
			testbed.Tool(t, name)
			testbed.Must(t, prepare())
			o.Flags = append([]string{"--cli=" + inBed(name), "--settling-period=12s", "--poll=3s"}, o.Flags...)
			o.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TF_CLI_CONFIG_FILE=" + inBed("cli.tfrc"), "GIT_CONFIG_NOSYSTEM=1"}, o.Env...)
			b := bed{harness.Run(t, recipe, o).NewScope(t), name}
			b.Configure(nil)
			test(b)
		})
	}
}

func inBed(elem ...string) string { return testbed.Work("workspace", filepath.Join(elem...)) }

// prepare writes a mirror of archives, which the CLI must unpack as it would a
// download, and for each CLI a script that notes its calls beside the Workspace's folder.
var prepare = sync.OnceValue(func() error {
	files := map[string]string{"cli.tfrc": fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", inBed("mirror"))}
	for _, name := range []string{"tofu", "terraform"} {
		program, err := testbed.FindTool(name)
		if err != nil {
			return err
		}
		files[name] = fmt.Sprintf("#!/bin/sh\necho \"$(pwd) $*\" >>\"$HOME/calls\"\nexec '%s' \"$@\"\n", program)
	}
	err := errors.Join(harness.WriteFiles(inBed(), files), os.Chmod(inBed("tofu"), 0o755), os.Chmod(inBed("terraform"), 0o755))
	for _, name := range []string{"local", "random", "time", "sandbox"} {
		binary, missing := testbed.FindPlugin(name)
		if name == "sandbox" {
			binary, missing = testbed.BuildSandbox(5)
		}
		if missing != nil {
			return missing
		}
		err = errors.Join(err, mirror(name, binary))
	}
	return err
})

func mirror(name, binary string) error {
	content, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	archive, files := zipOf(map[string]string{"terraform-provider-" + name: string(content)}), map[string]string{}
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		files[fmt.Sprintf("%s/hashicorp/%s/terraform-provider-%[2]s_1.0.0_%s_%s.zip", registry, name, runtime.GOOS, runtime.GOARCH)] = archive
	}
	return harness.WriteFiles(inBed("mirror"), files)
}

func zipOf(files map[string]string) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, content := range files {
		header := &zip.FileHeader{Name: name}
		header.SetMode(0o755)
		file, _ := w.CreateHeader(header) // A Builder does not fail.
		_, _ = io.WriteString(file, content)
	}
	_ = w.Close()
	return archive.String()
}

// inline applies a Workspace. more is further fields of forProvider, in YAML's flow style.
func (b bed) inline(name, module string, more ...string) *harness.Object {
	b.T.Helper()
	return b.apply(name, "Inline", module, more)
}

func (b bed) remote(name, address string, more ...string) *harness.Object {
	b.T.Helper()
	return b.apply(name, "Remote", address, more)
}

func (b bed) apply(name, source, module string, more []string) *harness.Object {
	b.T.Helper()
	return b.Apply(fmt.Sprintf("{kind: Workspace, metadata: {name: %s}, spec: {writeConnectionSecretToRef: {name: %[1]s-out}, forProvider: {source: %s, module: %q, %s}}}",
		name, source, module, strings.Join(more, ", ")))
}

func (b bed) configure(format string, args ...any) {
	b.T.Helper()
	b.Apply("{kind: ProviderConfig, metadata: {name: $NS}, spec: {" + fmt.Sprintf(format, args...) + "}}")
}

// backend is a kubernetes backend as a user would write it.
func (b bed) backend(suffix string) string {
	return fmt.Sprintf("terraform {\n  backend \"kubernetes\" {\n    secret_suffix = %q\n    namespace = %q\n    config_path = %q\n  }\n}\n", suffix, b.Namespace, b.Provider.Cluster.Kubeconfig())
}

// calls lists the command lines that the newest process has run for a Workspace.
func (b bed) calls(w *harness.Object, command string) []string {
	return b.callsOf(string(w.Get().GetUID()), command)
}

func (b bed) callsOf(uid, command string) (found []string) {
	log, _ := os.ReadFile(filepath.Join(b.Provider.Pod().Disk, "calls"))
	for line := range strings.Lines(string(log)) {
		if dir, args, _ := strings.Cut(line, " "); strings.Contains(dir, uid) && strings.HasPrefix(args, command) {
			found = append(found, args)
		}
	}
	return found
}

func (b bed) waitPlans(w *harness.Object, n int) {
	b.T.Helper()
	for done := len(b.calls(w, "plan")); n > 0; n, done = n-1, done+1 {
		w.WaitFor("a plan", func() bool { return len(b.calls(w, "plan")) > done })
	}
}

func (b bed) dir(w *harness.Object, elem ...string) string {
	return filepath.Join(b.Provider.Pod().Disk, "workspaces", string(w.Get().GetUID()), filepath.Join(elem...))
}

// byHand runs the CLI as a person would, in a folder of their own.
func (b bed) byHand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(testbed.Tool(b.T, b.cli), args...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + inBed("cli.tfrc")}
	return cmd
}

func run(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func waitOutput(w *harness.Object, name, want string) {
	w.WaitField("status.atProvider.outputs."+name, want)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
