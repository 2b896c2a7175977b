package features

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"google.golang.org/grpc"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestControllersStartWhenTheirCRDAppears(t *testing.T) {
	t.Parallel()
	cluster := harness.NewCluster(t)
	s := sandbox{harness.NewSandbox(t, harness.Options{Cluster: cluster})}
	install := func(kinds ...string) {
		testbed.Must(t, cluster.Install(slices.DeleteFunc(slices.Clone(s.Provider.CRDs), func(crd *extv1.CustomResourceDefinition) bool {
			return !slices.Contains(kinds, crd.Spec.Names.Kind)
		})...))
	}
	install("ProviderConfig", "ClusterProviderConfig", "ProviderConfigUsage", "Bucket")
	s.Configure(s.Arguments())
	s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}}}`)
	equal(t, "requests for a kind that has no CRD", s.Provider.API.Calls(func(r harness.Request) bool { return r.Resource == "servers" }), nil)

	install("Server")
	server := s.Apply(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, networkIdRef: {name: net}}}}`)
	server.WaitCondition("Synced", "False", "Network", "whose kind is not installed")
	s.ready(`{kind: Server, metadata: {name: optional}, spec: {forProvider: {name: optional,
		networkIdRef: {name: net, policy: {resolution: Optional}}, volumeIdsSelector: {matchLabels: {a: b}, policy: {resolution: Optional}}}}}`)
	install("Network")
	s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`)
	server.WaitReady()
	s.waitInCloud(serverType, "optional", "network_id", s.only(networkType, "net").ID)
	equal(t, "processes", len(s.Provider.Pods()), 1)
}

func TestOnlyTheLeaderActs(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--leader-election=true"}})
	leader := s.Provider.Pod()
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true, Times: 1})
	server := s.Apply(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`)
	s.Await("the create", slow.Reached())

	standby := s.Provider.Start(t)
	for _, probe := range []string{"/healthz", "/readyz"} {
		reply, err := http.Get(standby.ProbeURL + probe)
		testbed.Must(t, err)
		testbed.Must(t, reply.Body.Close())
		equal(t, probe+" of the standby", reply.StatusCode, http.StatusOK)
	}
	// The leader keeps the lease until its create is recorded.
	leader.Signal(syscall.SIGTERM)
	asked := func() int {
		return len(s.Provider.API.Calls(func(r harness.Request) bool { return r.Resource == "leases" && r.Verb == "get" }))
	}
	before := asked()
	s.WaitFor("the standby to ask for the lease again", func() bool { return asked() > before })
	equal(t, "the standby's calls", standby.Metric(t, "planewright_terraform_calls_total"), 0)
	slow.Release()
	testbed.Must(t, leader.Wait())

	server.WaitReady()
	server.WaitPolls(1)
	s.wantWrites(writes{Creates: 1})
}

func TestMetricsAndCaches(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--poll-state-metric=200ms"}})
	s.PutSecret("in", map[string]string{"password": "a-password"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db, passwordSecretRef: {name: in, key: password}}}}`)
	pod := s.Provider.Pod()
	for _, gauge := range []string{"exists", "ready", "synced"} {
		s.WaitFor(gauge, func() bool { return pod.Metric(t, "crossplane_managed_resource_"+gauge, "Kind=Database") == 1 })
	}
	for _, first := range []string{"reconcile", "readiness"} {
		equal(t, "first "+first, pod.Metric(t, "crossplane_managed_resource_first_time_to_"+first+"_seconds_count", "Kind=Database"), 1)
	}
	harness.Objects{db}.DeleteAndWait()
	for operation, want := range map[string]float64{"create": 1, "update": 0, "delete": 1} {
		equal(t, operation, pod.Metric(t, "planewright_terraform_calls_total", `operation="`+operation+`"`, `type="sandbox_database"`, `result="ok"`), want)
	}
	equal(t, "timed reads", int(pod.Metric(t, "planewright_terraform_call_duration_seconds_count", `operation="read"`)), s.Cloud.Count(cloud.Read, ""))

	cached := s.Provider.API.Calls(func(r harness.Request) bool {
		return r.Resource == "secrets" && (r.Verb == "list" || r.Verb == "watch")
	})
	for _, r := range cached {
		ofRecords := r.Namespace == s.Provider.Namespace && r.LabelSelector == "planewright.io/record in (interim,true)"
		if !r.MetadataOnly || (!ofRecords && r.LabelSelector != "!planewright.io/record") {
			t.Errorf("the provider watches more than the metadata of Secrets, or watches records twice: %+v", r)
		}
	}
	equal(t, "the records are watched", len(cached) > 0, true)
}

func TestASlowCreateCountsAsReadyWithoutAPoll(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--poll=1h"}})
	samples := func() float64 {
		return s.Provider.Pod().Metric(t, "crossplane_managed_resource_first_time_to_readiness_seconds_count", "Kind=Server")
	}
	slow := s.Cloud.Inject(anyCreate, cloud.Fault{Hold: true})
	server := s.Apply(plainServer)
	s.Await("the create", slow.Reached())
	server.Reconcile(1)
	equal(t, "the samples during the create", samples(), 0)

	// Without its reply the reconcile that makes it Ready cannot end, so no later one can take the sample.
	ready := s.Provider.API.HoldReplies(func(r harness.Request) bool {
		return r.Subresource == "status" && strings.Contains(r.Body, `"Available"`)
	})
	slow.Release()
	server.WaitReady()
	equal(t, "the samples once it is Ready", samples(), 1)
	ready.Release()
	server.Reconcile(1)
	equal(t, "the samples after another reconcile", samples(), 1)
}

type sidecar struct {
	changelogs.UnimplementedChangeLogServiceServer
	mu      sync.Mutex
	entries []string
}

func (c *sidecar) SendChangeLog(_ context.Context, r *changelogs.SendChangeLogRequest) (*changelogs.SendChangeLogResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := r.GetEntry()
	c.entries = append(c.entries, e.GetOperation().String()+" "+e.GetKind()+" "+e.GetExternalName()+" "+e.GetErrorMessage())
	return &changelogs.SendChangeLogResponse{}, nil
}

func (c *sidecar) received() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.entries)
}

func TestChangeLogs(t *testing.T) {
	dir, err := os.MkdirTemp("", "logs") //nolint:usetesting // A socket's path must be short.
	testbed.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	testbed.Must(t, err)
	logs, server := &sidecar{}, grpc.NewServer()
	changelogs.RegisterChangeLogServiceServer(server, logs)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	s := startWith(t, harness.Options{Own: true, Flags: []string{"--enable-changelogs", "--changelogs-socket-path=" + socket}})
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: logs}}}`)
	s.Cloud.Inject(cloud.Match{Op: cloud.Update}, cloud.Fault{Error: "not now", Times: 1})
	bucket.Patch(`{spec: {forProvider: {size: 2}}}`)
	bucket.WaitField("status.atProvider.size", "2")
	harness.Objects{bucket}.DeleteAndWait()
	s.WaitFor("four entries", func() bool { return len(logs.received()) >= 4 })
	equal(t, "the entries", logs.received(), []string{
		"OPERATION_TYPE_CREATE Bucket logs ", "OPERATION_TYPE_UPDATE Bucket logs update failed: not now", "OPERATION_TYPE_UPDATE Bucket logs ", "OPERATION_TYPE_DELETE Bucket logs ",
	})
}
