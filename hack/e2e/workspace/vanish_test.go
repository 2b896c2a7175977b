package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// waitsForCue makes a file, goes on once that is removed, and makes another when it is destroyed.
const waitsForCue = `
resource "terraform_data" "waits" {
  provisioner "local-exec" { command = "touch %s; while [ -e %[1]s ]; do sleep 0.1; done" }
  provisioner "local-exec" {
    when    = destroy
    command = "touch %s"
  }
}
`

func TestAWorkspaceThatVanishesInMidApplyIsDestroyed(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		running, destroyed := filepath.Join(b.T.TempDir(), "running"), filepath.Join(b.T.TempDir(), "destroyed")
		w := b.Apply(fmt.Sprintf(`{kind: Workspace, metadata: {name: w, annotations: {crossplane.io/paused: "true"}}, spec: {forProvider: {source: Inline, module: %q}}}`,
			fmt.Sprintf(waitsForCue, running, destroyed)))
		dir := b.dir(w)
		w.Vanish(func() { w.WaitFor("the apply", func() bool { return exists(running) }) })
		b.WaitFor("the record to be counted", func() bool { return b.Provider.Pod().Metric(b.T, "planewright_records_without_resource") == 1 })
		testbed.Must(b.T, os.Remove(running))

		b.WaitFor("the record to go", func() bool { return w.RecordSecret() == nil })
		var secrets corev1.SecretList
		var leases coordinationv1.LeaseList
		for _, list := range []client.ObjectList{&secrets, &leases} {
			testbed.Must(b.T, b.Client.List(context.Background(), list, client.InNamespace(b.Provider.Namespace)))
		}
		equal(b.T, "destroyed", exists(destroyed), true)
		equal(b.T, "the folder is left", exists(dir), false)
		equal(b.T, "Secrets and Leases", len(secrets.Items)+len(leases.Items), 0)
	})
}
