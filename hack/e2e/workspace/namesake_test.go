package workspace

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// failsOnCue makes a file, and fails with a message once that is removed.
const failsOnCue = `
resource "terraform_data" "fails" {
  provisioner "local-exec" { command = "touch %s; while [ -e %[1]s ]; do sleep 0.1; done; echo %s; exit 1" }
}
`

func TestAWorkspaceThatIsMadeAgainShowsNoErrorOfItsPredecessor(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		const failure = "the-predecessor-failed"
		// The apply outlasts its Workspace, so the provider still remembers it when the next one comes.
		running := filepath.Join(b.T.TempDir(), "running")
		w := b.inline("w", fmt.Sprintf(failsOnCue, running, failure))
		w.WaitFor("the apply", func() bool { return exists(running) })
		w.Delete()
		w.Patch("{metadata: {finalizers: null}}")
		w.WaitGone()

		w = b.inline("w", oneResource)
		uid, before := string(w.Get().GetUID()), len(b.Provider.API.Log())
		testbed.Must(b.T, os.Remove(running))
		w.WaitReady()

		// The error may show for only a moment, so look at all that was written.
		for _, e := range b.Provider.API.Log()[before:] {
			r := e.Call
			aboutIt := r.Namespace == b.Namespace && (r.Resource == "workspaces" || strings.Contains(r.Body, uid))
			if aboutIt && e.Status < http.StatusBadRequest && strings.Contains(r.Body, failure) {
				b.T.Fatalf("the predecessor's error is in %s: %s", r, r.Body)
			}
		}
	})
}
