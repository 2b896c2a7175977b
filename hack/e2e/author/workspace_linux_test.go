//go:build full

package author

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestTheWorkspacePackageRunsAsAPod(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	testbed.Must(t, err)
	host := startRegistry(t)
	files := map[string]string{"/usr/bin/git": git, "/etc/passwd": "/etc/passwd"}
	const build = `go -C "$PLANEWRIGHT" run ./cmd/generator package --workspace --out "$PWD" --platform linux/` + runtime.GOARCH + " --base "
	term := newTerminal(t)
	term.fail(build+pushBase(t, files, host+"/bare:v1"), "must have git, and tofu or terraform")
	files["/usr/local/bin/tofu"] = testbed.Tool(t, "tofu")
	// It needs the loader, though no library.
	loaders, _ := filepath.Glob("/lib*/ld-linux-*")
	for _, loader := range loaders {
		files[loader] = loader
	}
	term.run(build+pushBase(t, files, host+"/tofu:v1"), "Wrote")

	image, err := tarball.ImageFromPath(filepath.Join(term.dir, "provider-workspace-"+runtime.GOARCH+".xpkg"), nil)
	testbed.Must(t, err)
	p, cluster := parse(t, image), harness.NewCluster(t)
	testbed.Must(t, cluster.Install(p.crds...))
	runAsPod(t, cluster, filepath.Join(testbed.Root(), "cmd", "provider-workspace"), image, p.crds)
	manual, err := os.ReadFile(filepath.Join(testbed.Root(), "docs", "workspace.md"))
	testbed.Must(t, err)
	_, manifest, _ := strings.Cut(string(manual), "```yaml\n")
	manifest, _, _ = strings.Cut(manifest, "```")
	applyAndWait(t, cluster, manifest, "workspace.tf.m.planewright.io/hello")
	if got := cluster.Kubectl(t, "get", "workspace.tf.m.planewright.io/hello", "-o", "jsonpath={.status.atProvider.outputs.greeting}"); got != "Hello, world" {
		t.Errorf("the output is %q", got)
	}
}
