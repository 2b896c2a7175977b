//go:build full

package workspace

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestAPlanForTooLargeAStateIsRefused(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true, Flags: []string{"--poll=1h"}}, func(b bed) {
		w := b.inline("w", ballast(b.T, 32<<20))
		w.WaitCondition("Synced", "False", "over 32 MiB compressed")
		w.WaitCondition("PendingChange", "True", "StateTooLarge", "create terraform_data.ballast")
		equal(b.T, "the applies", b.calls(w, "apply"), nil)
		harness.Objects{w}.DeleteAndWait()
	})
}

// OpenTofu's kubernetes backend takes no more than one Secret.
func TestALargeStateThatAConfiguredBackendRefusesOutlivesItsPodAndItsOrphan(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		if b.cli != "tofu" {
			return
		}
		w := b.inline("w", b.backend("own")+oneResource+ballast(b.T, 2<<20))
		w.WaitCondition("Synced", "False", "the state of the last apply waits in the Secret")
		b.Provider.Restart(b.T)
		w.WaitFor("the next pod's push", func() bool { return len(b.calls(w, "state push")) > 0 })
		equal(b.T, "its applies", b.calls(w, "apply"), nil)
		w.Orphan()
		w.WaitEvent("StateSetAside")
		head := b.Provider.Cluster.Kubectl(b.T, "get", "secrets", "-n", b.Provider.Namespace, "-l", "planewright.io/record=set-aside", "-o", "jsonpath={.items[0].metadata.name}")
		var kept struct {
			Workspace struct {
				Unsaved struct{ Resources []struct{ Name string } }
			}
		}
		testbed.Must(b.T, json.Unmarshal(b.readAsDocumented(head, `record\.json\.gz`), &kept))
		equal(b.T, "its resources", fmt.Sprint(kept.Workspace.Unsaved.Resources), "[{ballast} {one}]")
	})
}

// readAsDocumented runs the script in docs/workspace.md.
func (b bed) readAsDocumented(secret, key string) []byte {
	page, err := os.ReadFile("../../../docs/workspace.md")
	testbed.Must(b.T, err)
	script := regexp.MustCompile("(?s)### Large states.*?```sh\n(.*?)```").FindSubmatch(page)[1]
	cmd := exec.Command("sh", "-c", strings.Replace(string(script), ".data.tfstate", ".data."+key, 1))
	cmd.Env = []string{
		"PATH=" + filepath.Dir(testbed.Tool(b.T, "kubectl")) + ":" + os.Getenv("PATH"), "HOME=" + b.T.TempDir(),
		"KUBECONFIG=" + b.Provider.Cluster.Kubeconfig(), "NAMESPACE=" + b.Provider.Namespace, "SECRET=" + secret,
	}
	return []byte(run(b.T, cmd))
}
