package workspace

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const oneServer = `
provider "sandbox" {
  endpoint = %q
  token    = "account"
}
resource "sandbox_server" "one" {
  name       = "one"
  depends_on = [terraform_data.waits]
}
`

// drainWithoutRights does what Crossplane does in an upgrade. It returns once an apply has made a server, and was refused its state.
func (b bed) drainWithoutRights() (*harness.Object, cloud.Account, *testbed.Trap[harness.Request]) {
	server, running := cloud.Start(), filepath.Join(b.T.TempDir(), "running")
	b.T.Cleanup(server.Close)
	w := b.inline("w", fmt.Sprintf(oneServer, server.URL)+fmt.Sprintf(waitsForCue, running, running+".destroyed"))
	w.WaitFor("the apply", func() bool { return exists(running) })
	refusal := b.Provider.API.Refuse(http.StatusForbidden, func(harness.Request) bool { return true })
	b.Provider.Pod().Signal(syscall.SIGTERM)
	testbed.Must(b.T, os.Remove(running))
	w.WaitFor("the refusal", func() bool { return strings.Contains(b.Provider.Log(), "only on the pod's disk") })
	return w, server.Account("account"), refusal
}

func TestAStateIsStoredWhenTheRightsComeBackInADrain(t *testing.T) {
	for backend, cli := range map[string]string{"ours": "tofu", "the user's": "terraform"} {
		t.Run(backend, func(t *testing.T) {
			on(t, cli, harness.Options{Own: true, Flags: []string{"--shutdown-timeout=3m", "--settling-period=1m"}}, func(b bed) {
				if backend != "ours" {
					// It has the pod's rights, like a backend with in_cluster_config.
					b.configure("configuration: %q", fmt.Sprintf("terraform {\n  backend \"kubernetes\" {\n    secret_suffix = \"own\"\n    namespace = %q\n    config_path = %q\n  }\n}\n", b.Namespace, b.Provider.Kubeconfig()))
				}
				w, account, refusal := b.drainWithoutRights()
				refusal.Release()
				testbed.Must(b.T, b.Provider.Pod().Wait())

				b.Provider.Start(b.T)
				w.WaitReady()
				equal(b.T, "further applies", b.calls(w, "apply"), nil)
				equal(b.T, "the leaks", w.Condition("PossibleLeaks").Message, "")
				equal(b.T, "the servers", len(account.Objects("sandbox_server")), 1)
				harness.Objects{w}.DeleteAndWait()
				equal(b.T, "the servers that are left", len(account.Objects("sandbox_server")), 0)
				b.requireNothingKept()
			})
		})
	}
}

func TestAStateIsStoredWhileItsApplyRuns(t *testing.T) {
	// OpenTofu would write its file only after 20 s.
	on(t, "terraform", harness.Options{}, func(b bed) {
		if b.cli != "terraform" {
			return
		}
		running := filepath.Join(b.T.TempDir(), "running")
		w := b.inline("w", oneResource+fmt.Sprintf(waitsForCue, running, running+".destroyed"))
		w.WaitFor("the apply", func() bool { return exists(running) })
		w.WaitFor("the state", func() bool {
			return b.Provider.Cluster.Kubectl(b.T, "get", "secret", "-n", b.Provider.Namespace, "tfstate-w-"+b.suffix(), "-o", "jsonpath={.data.tfstate}") != ""
		})
		testbed.Must(b.T, os.Remove(running))
		w.WaitReady()
	})
}
