package workspace

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// slowModule makes a server, sleeps, and makes another. Nothing can look for a server, so each create shows in the cloud.
const slowModule = `
provider "sandbox" {
  endpoint = %q
  token    = "account"
}
resource "sandbox_server" "first" { name = "first" }
resource "time_sleep" "long" {
  depends_on      = [sandbox_server.first]
  create_duration = fileexists(%q) ? "1s" : %q
  lifecycle { ignore_changes = [create_duration] }
}
resource "sandbox_server" "last" {
  for_each   = toset(["a \"b\""])
  name       = "last"
  depends_on = [time_sleep.long]
}
`

// sleeper is a Workspace in the middle of its first apply.
type sleeper struct {
	*harness.Object
	cloud cloud.Account
	// shorten makes the sleep of later applies short.
	shorten func()
}

func (b bed) startSleeper(duration string) sleeper {
	server, marker := cloud.Start(), filepath.Join(b.T.TempDir(), "short")
	b.T.Cleanup(server.Close)
	s := sleeper{b.inline("slow", fmt.Sprintf(slowModule, server.URL, marker, duration)), server.Account("account"), func() { testbed.Must(b.T, os.WriteFile(marker, nil, 0o600)) }}
	s.WaitFor("the sleep to begin", func() bool {
		return s.RecordSecret() != nil && strings.Contains(fmt.Sprint(s.Record()["workspace"]), "address:time_sleep.long begun:true")
	})
	return s
}

// killPod also ends the CLI's providers, as the end of a container would.
func (b bed) killPod() {
	pod := b.Provider.Pod()
	groups := pod.Plugins(b.T)
	pod.Kill()
	for _, group := range groups {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

// finish wants the Workspace Ready with nobody's help, and then to leave only the servers that it has reported.
func (b bed) finish(s sleeper, lost ...string) {
	t := b.T
	s.WaitReady()
	for annotation := range s.Get().GetAnnotations() {
		if strings.Contains(annotation, "external-create") {
			t.Errorf("it has the annotation %s", annotation)
		}
	}
	equal(t, "the servers", len(s.cloud.Objects("sandbox_server")), 2+len(lost))
	dir := b.dir(s.Object)
	harness.Objects{s.Object}.DeleteAndWait()
	var left []string
	for _, server := range s.cloud.Objects("sandbox_server") {
		left = append(left, server.ID)
	}
	equal(t, "the servers that are left", left, lost)
	equal(t, "the folder", exists(dir), false)
	b.requireNothingKept()
}

func (b bed) requireNothingKept() {
	equal(b.T, "what is left in the cluster", b.Provider.Cluster.Kubectl(b.T, "get", "secrets,leases", "-n", b.Provider.Namespace, "-o", "name"), "")
}

// lock is that of the sleeper's state in the backend "own".
func (b bed) lock() *harness.Object {
	lease := b.Object("Lease", "lock-tfstate-slow-own")
	lease.GVK.Group, lease.GVK.Version = "coordination.k8s.io", "v1"
	return lease
}

func TestSIGTERMLetsAnApplyFinish(t *testing.T) {
	on(t, "terraform", harness.Options{Own: true, Flags: []string{"--shutdown-timeout=3m"}}, func(b bed) {
		s := b.startSleeper("8s")
		b.Provider.Pod().Terminate(b.T)
		equal(b.T, "the servers at the exit", len(s.cloud.Objects("sandbox_server")), 2)
		b.Provider.Start(b.T)
		s.WaitReady()
		equal(b.T, "further applies", b.calls(s.Object, "apply"), nil)
		equal(b.T, "the leaks", s.Condition("PossibleLeaks").Message, "")
		b.finish(s)
	})
}

func TestSIGTERMInterruptsALongApplyAtTheDeadline(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		s := b.startSleeper("1h")
		// Its init and its apply wait for nobody, though it runs the same plugin.
		quick := b.inline("quick", `resource "time_static" "now" {}`)
		quick.WaitReady()
		harness.Objects{quick}.DeleteAndWait()

		b.Provider.Pod().Terminate(b.T)
		s.shorten()
		b.Provider.Start(b.T)
		if leaks := s.WaitCondition("PossibleLeaks", "True", "begun to create: time_sleep.long."); strings.Contains(leaks.Message, "sandbox_server") {
			b.T.Errorf("the first server was stored and the last never begun, but: %s", leaks.Message)
		}
		b.finish(s)
	})
}

func TestAfterSIGKILLTheWorkspaceGoesOnByItself(t *testing.T) {
	for backend, cli := range map[string]string{"ours": "terraform", "the user's": "tofu"} {
		t.Run(backend, func(t *testing.T) {
			on(t, cli, harness.Options{Own: true}, func(b bed) {
				if backend != "ours" {
					b.configure("configuration: %q", b.backend("own"))
				}
				s := b.startSleeper("1h")
				b.killPod()
				s.shorten()
				first := s.cloud.Objects("sandbox_server")[0].ID
				b.Provider.Start(b.T)
				s.WaitEvent("ReleasedLock")
				leaks := s.WaitCondition("PossibleLeaks", "True", "time_sleep.long", `before it began: sandbox_server.last["a \"b\""]`)
				s.WaitReady()
				s.Annotate("planewright.io/confirm-absent", "true")
				s.WaitCondition("PossibleLeaks", "False")
				// Whether the CLI had stored the first server depends on its timer. If not, it must be named.
				if strings.Contains(leaks.Message, "sandbox_server.first (ID "+first+")") {
					b.finish(s, first)
				} else {
					b.finish(s)
				}
			})
		})
	}
}

func TestAnotherPersonsLockIsLeftAlone(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		t := b.T
		b.configure("configuration: %q", b.backend("own"))
		s := b.startSleeper("1h")
		b.killPod()
		s.shorten()

		// On the same host, a person breaks the dead run's lock and takes one, in a command that waits for input.
		lease, dir := b.lock(), t.TempDir()
		testbed.Must(t, harness.WriteFiles(dir, map[string]string{"main.tf": b.backend("own") + `resource "terraform_data" "theirs" {}`}))
		run(t, b.byHand(dir, "init"))
		run(t, b.byHand(dir, "workspace", "select", "slow"))
		run(t, b.byHand(dir, "force-unlock", "-force", lease.Field("spec.holderIdentity")))
		asking := b.byHand(dir, "apply", "-target=terraform_data.theirs")
		answer, err := asking.StdinPipe()
		testbed.Must(t, err)
		person, err := testbed.Start(asking)
		testbed.Must(t, err)
		defer person.Kill()
		b.WaitFor("the person's lock", func() bool { return lease.Field("spec.holderIdentity") != "" })
		theirs := lease.Field("spec.holderIdentity")

		b.Provider.Start(t)
		s.WaitCondition("Synced", "False", "Error acquiring the state lock", theirs)
		b.waitPlans(s.Object, 1)
		equal(t, "the lock", lease.Field("spec.holderIdentity"), theirs)
		_, err = io.WriteString(answer, "no\n")
		testbed.Must(t, err)
		s.WaitReady()
		equal(t, "the unlocks", b.calls(s.Object, "force-unlock"), nil)
	})
}

func TestASecondProcessWaitsForALiveApply(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		s := b.startSleeper("12s")
		b.Provider.Start(b.T)
		s.WaitReady()
		equal(b.T, "the second process's applies", b.calls(s.Object, "apply"), nil)
		equal(b.T, "the servers", len(s.cloud.Objects("sandbox_server")), 2)
		equal(b.T, "the leaks", s.Condition("PossibleLeaks").Message, "")
	})
}
