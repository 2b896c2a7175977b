package workspace

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// refuseState returns once an apply has ended with a state that its backend lacks.
func (b bed) refuseState() (sleeper, *testbed.Trap[harness.Request]) {
	s := b.startSleeper("4s")
	outage := b.Provider.API.Refuse(http.StatusInternalServerError, func(r harness.Request) bool { return strings.Contains(r.Name, "tfstate-slow") })
	s.WaitCondition("Synced", "False")
	equal(b.T, "that the state is rescued", strings.Contains(fmt.Sprint(s.Record()["workspace"]), "rescued:record-"), true)
	return s, outage
}

func TestAStateThatTheBackendRefusedIsStoredLater(t *testing.T) {
	on(t, "terraform", harness.Options{Own: true}, func(b bed) {
		s, outage := b.refuseState()
		// It is not stored under another name, where it would be a second state of the same servers.
		s.Annotate("crossplane.io/external-name", "elsewhere")
		s.WaitCondition("Synced", "False", "had a state, and finds an empty one")
		b.Provider.Restart(b.T)
		outage.Release()
		s.Annotate("crossplane.io/external-name", "slow")
		b.finish(s)
	})
}

func TestAStateThatCannotBeStoredOutlivesItsOrphan(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		s, outage := b.refuseState()
		s.Patch("{spec: {managementPolicies: [Observe, Create, Update, LateInitialize]}}")
		s.Delete()
		s.WaitEvent("StateSetAside")
		s.WaitGone()
		outage.Release()
		kept := b.Provider.Cluster.Kubectl(b.T, "get", "secrets", "-n", b.Provider.Namespace, "-l", "planewright.io/record=set-aside", "-o", `jsonpath={.items[0].data.record\.json\.gz}`)
		text := run(b.T, exec.Command("sh", "-c", `echo "$0" | base64 -d | gunzip`, kept))
		for _, server := range s.cloud.Objects("sandbox_server") {
			equal(b.T, "that it has "+server.ID, strings.Contains(text, `"id":"`+server.ID+`"`), true)
		}
	})
}

func TestAnOrphanIsLeftUnlocked(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		b.configure("configuration: %q", b.backend("own"))
		s := b.startSleeper("1h")
		b.killPod()
		s.Patch("{spec: {managementPolicies: [Observe, Create, Update, LateInitialize]}}")
		s.Delete()
		b.Provider.Start(b.T)
		s.WaitGone()
		s.WaitEvent("PossibleLeak", "time_sleep.long")
		equal(b.T, "the lock", b.lock().Field("spec.holderIdentity"), "")
	})
}

func TestARunThatCannotShowThatItLivesStops(t *testing.T) {
	on(t, "terraform", harness.Options{Own: true}, func(b bed) {
		b.configure("configuration: %q", b.backend("own"))
		s := b.startSleeper("1h")
		outage := b.Provider.API.Refuse(http.StatusInternalServerError, func(r harness.Request) bool { return r.IsWrite() && strings.HasPrefix(r.Name, "record-") })
		s.WaitEvent("CannotCreateExternalResource", "heartbeat could not be stored")
		equal(b.T, "the lock", b.lock().Field("spec.holderIdentity"), "")
		s.shorten()
		outage.Release()
		s.WaitCondition("PossibleLeaks", "True", "time_sleep.long")
		b.finish(s)
	})
}

func TestADestroyGoesOnAfterSIGKILL(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		marker := filepath.Join(b.T.TempDir(), "begun")
		w := b.inline("w", fmt.Sprintf(slowDestroy, marker))
		w.WaitReady()
		w.Delete()
		w.WaitFor("the destroy to begin", func() bool { return exists(marker) })
		b.killPod()
		b.Provider.Start(b.T)
		w.WaitGone()
		equal(b.T, "that it was destroyed", exists(marker+".again"), true)
		b.requireNothingKept()
	})
}

const slowDestroy = `
resource "terraform_data" "slow" {
  input = %q
  provisioner "local-exec" {
    when    = destroy
    command = "if [ -e ${self.input} ]; then touch ${self.input}.again; else touch ${self.input}; sleep 60; fi"
  }
}
`
