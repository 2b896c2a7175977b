package features

import (
	"strings"
	"syscall"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const unsafeUpgrade = "An upgrade can lose the results of running operations"

func (s sandbox) waitLogged(pod *harness.Pod, text string) {
	s.T.Helper()
	s.WaitFor(text+" in the log", func() bool { return strings.Contains(pod.Log(), text) })
}

// upgradeDuringACreate has a create end in a pod that has lost its role, and is shutting down.
func (s sandbox) upgradeDuringACreate() (server *harness.Object, old *harness.Pod) {
	s.T.Helper()
	slow := s.Cloud.Inject(anyCreate, cloud.Fault{Hold: true})
	server, old = s.Apply(plainServer), s.Provider.Pod()
	s.Await("the create", slow.Reached())
	s.Provider.Unbind(s.T)
	old.Signal(syscall.SIGTERM)
	s.waitLogged(old, "Shutdown signal received")
	slow.Release()
	return server, old
}

func (s sandbox) wantOneServerAfterRestart(server *harness.Object) {
	s.T.Helper()
	s.Provider.Start(s.T)
	server.WaitReady()
	equal(s.T, "the external name", server.ExternalName(), s.only(serverType, "web").ID)
	s.wantWrites(writes{Creates: 1})
}

func TestAnUpgradeWithTheInstallManifestsLosesNothing(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, RuntimeConfig: true, Flags: []string{"--leader-election=true"}})
	server, old := s.upgradeDuringACreate()
	s.Await("the old pod's end", old.Done())
	testbed.Must(t, old.Wait())
	equal(t, "warnings", strings.Count(old.Log(), unsafeUpgrade), 0)
	var lease coordinationv1.Lease
	testbed.Must(t, s.Client.Get(t.Context(), client.ObjectKey{Namespace: s.Provider.Namespace, Name: "planewright-leader.sandbox.planewright.io"}, &lease))
	equal(t, "the lease's holder", lease.Spec.HolderIdentity, new(""))

	s.Provider.Bind(t)
	s.wantOneServerAfterRestart(server)
}

func TestAResultIsStoredWhenTheRightsComeBack(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--shutdown-timeout=10m"}})
	server, old := s.upgradeDuringACreate()
	s.waitLogged(old, "Cannot store the result of an operation yet")
	s.Provider.Bind(t)
	s.Await("the old pod's end", old.Done())
	testbed.Must(t, old.Wait())
	equal(t, "that the record has a state", server.Record()["state"] != nil, true)
	s.wantOneServerAfterRestart(server)
}

func TestAResultThatAnUpgradeLosesIsLoggedAndFailsTheProcess(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--shutdown-timeout=8s"}})
	_, old := s.upgradeDuringACreate()
	s.Await("the old pod's end", old.Done())
	if err := old.Wait(); err == nil || err.Error() != "exit status 1" {
		t.Errorf("the process ended with %v", err)
	}
	contains(t, "the log", old.Log(), `"The result of an operation was not stored","operation":"create","kind":"Server.sandbox.m.planewright.io",`+
		`"resource":"`+s.Namespace+`/web","externalName":"`+s.only(serverType, "web").ID+`"`)
	equal(t, "warnings", strings.Count(old.Log(), unsafeUpgrade), 1)
}

func TestAPodWaitsForItsRoleAndThenStartsSafely(t *testing.T) {
	const waiting = "Waiting for the provider's role to be bound"
	// The standing Role must not pass for Crossplane's.
	s := startWith(t, harness.Options{Own: true, Unbound: true, RuntimeConfig: true})
	s.waitLogged(s.Provider.Pod(), waiting)
	s.Provider.Pod().Terminate(t)

	pod := s.Provider.Start(t)
	s.waitLogged(pod, waiting)
	s.Provider.Bind(t)
	s.ready(plainServer)
	equal(t, "that it watches CRDs", len(s.Provider.API.Calls(func(r harness.Request) bool { return r.Resource == "customresourcedefinitions" })) > 0, true)
	equal(t, "lines about the wait", strings.Count(pod.Log(), waiting), 1)
}

func TestACompositeHasNothingToUndo(t *testing.T) {
	s := start(t)
	manifest := func(size string) string {
		return `{kind: Bucket, metadata: {name: b, annotations: {planewright.io/retry-create: "true"}}, spec: {forProvider: {name: b, size: ` + size + `}}}`
	}
	bucket := s.Compose(manifest("1"))
	bucket.WaitReady()
	bucket.Change(manifest("2"))
	s.waitInCloud(bucketType, "b", "size", "2")
	bucket.WaitPolls(2)
	equal(t, "what the composite has put back", bucket.Undone(), 0)

	bucket.Patch(`{spec: {forProvider: {size: 3}}}`)
	bucket.WaitFor("the composite to undo an edit", func() bool { return bucket.Undone() == 1 })
	s.waitInCloud(bucketType, "b", "size", "2")
}
