//go:build full

package workspace

import (
	"net/http"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestDeletingANamespaceDestroysItsWorkspace(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		_, servers := b.withEveryInput()
		// The API server would too, which the harness takes for a lack of rights.
		b.Provider.API.Refuse(http.StatusForbidden, func(r harness.Request) bool { return r.Resource == "events" })
		kubectl := func(args ...string) string { return b.Provider.Cluster.Kubectl(b.T, args...) }

		// With no pod, the inputs are sure to go first.
		b.Provider.Pod().Terminate(b.T)
		b.Provider.Cluster.CollectGarbage(b.T)
		kubectl("delete", "namespace", b.Namespace, "--wait=false")
		b.WaitFor("the inputs to go", func() bool { return kubectl("get", "secrets,configmaps", "-n", b.Namespace, "-o", "name") == "" })
		b.Provider.Start(b.T)
		b.WaitFor("the namespace to go", func() bool { return kubectl("get", "namespace", b.Namespace, "--ignore-not-found") == "" })
		equal(b.T, "the servers", servers(), 0)
		equal(b.T, "what is left", kubectl("get", "secrets,leases", "-n", b.Provider.Namespace, "-o", "name"), "")
	})
}
