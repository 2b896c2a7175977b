package features

import (
	"context"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	recordsWithoutResource = "planewright_records_without_resource"

	pausedBucket = `{kind: Bucket, metadata: {name: b, annotations: {crossplane.io/paused: "true"}}, spec: {managementPolicies: %s, forProvider: {name: b}}}`
)

// vanishInMidCreate returns a bucket that is gone, the name of its usage, and what lets its create go on.
func (s sandbox) vanishInMidCreate(policies string) (bucket *harness.Object, usage string, release func()) {
	s.T.Helper()
	slow := s.Cloud.Inject(anyCreate, cloud.Fault{Hold: true, Times: 1})
	bucket = s.applyf(pausedBucket, policies)
	usage = string(bucket.Get().GetUID())
	bucket.Vanish(func() { s.Await("the create", slow.Reached()) })
	equal(s.T, "records and claims during the create", []int{len(s.Records()), s.claims()}, []int{1, 1})
	return bucket, usage, slow.Release
}

func (s sandbox) claims() (n int) {
	s.T.Helper()
	var leases coordinationv1.LeaseList
	testbed.Must(s.T, s.Client.List(context.Background(), &leases, client.InNamespace(s.Provider.Namespace)))
	for _, lease := range leases.Items {
		if strings.HasPrefix(lease.Name, "claim-") {
			n++
		}
	}
	return n
}

func (s sandbox) waitUsageReleased(name string) {
	s.T.Helper()
	usage := s.Object("ProviderConfigUsage", name)
	s.WaitFor("the usage to lose its finalizer", func() bool { return usage.Exists() && len(usage.Get().GetFinalizers()) == 0 })
}

func (s sandbox) waitCounted(pod *harness.Pod, want float64) {
	s.T.Helper()
	s.WaitFor("the count of records without a resource", func() bool {
		return strings.Contains(pod.Metrics(s.T), recordsWithoutResource+"{") && pod.Metric(s.T, recordsWithoutResource) == want
	})
}

func TestAResourceThatVanishesIsFinishedAsItsPoliciesSay(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		policies string
		deletes  int
	}{
		"delete": {`["*"]`, 1},
		"orphan": {"[Observe, Create, Update, LateInitialize]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := startWith(t, harness.Options{Own: true})
			_, usage, release := s.vanishInMidCreate(tc.policies)
			release()
			s.WaitFor("the record to go", func() bool { return len(s.Records()) == 0 })
			s.waitUsageReleased(usage)
			s.wantWrites(writes{Creates: 1, Deletes: tc.deletes})
			equal(t, "objects", len(s.Cloud.Objects("")), 1-tc.deletes)
			equal(t, "claims", s.claims(), 0)
		})
	}
}

func TestANamesakeWaitsUntilAVanishedResourceIsFinished(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	_, usage, release := s.vanishInMidCreate(`["*"]`)
	namesake := s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, description: second}}}`)
	release()
	namesake.WaitReady()
	namesake.WaitPolls(2)
	s.waitUsageReleased(usage)
	s.wantWrites(writes{Creates: 2, Deletes: 1})
	equal(t, "the description", s.fields(bucketType, "b").String("description"), "second")
}

func TestAVanishedResourceThatCannotBeDeletedMakesWayForItsNamesake(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	s.Cloud.Inject(cloud.Match{Op: cloud.Delete}, cloud.Fault{Error: "denied"})
	bucket, usage, release := s.vanishInMidCreate(`["*"]`)
	release()
	s.WaitFor("a second try", func() bool { return s.Cloud.Count(cloud.Delete, "") > 1 })
	s.waitCounted(s.Provider.Pod(), 1)

	s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: other}}}`).WaitReady()
	bucket.WaitEvent("Warning RecordSetAside")
	s.waitUsageReleased(usage)
	contains(t, "the log", s.Provider.Log(), "Cannot finish a resource that vanished", "delete failed")
	equal(t, "objects", len(s.Cloud.Objects("")), 2)
}

func TestAFinalizerThatAPersonRemovesOrphansAndIsCounted(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	slow := s.Cloud.Inject(anyCreate, cloud.Fault{Hold: true, Times: 1})
	bucket := s.Apply(plainBucket)
	s.Await("the create", slow.Reached())
	s.waitCounted(s.Provider.Pod(), 0)
	bucket.Delete()
	bucket.Patch(`{metadata: {finalizers: null}}`)
	bucket.WaitGone()
	slow.Release()
	s.WaitFor("the state", func() bool { return bucket.Record()["state"] != nil })
	s.AtClusterScope().Apply(`{kind: Topic, metadata: {name: $NS}, spec: {forProvider: {name: clock}}}`).WaitPolls(2)
	s.wantWrites(writes{Creates: 2})
	equal(t, "the count", s.Provider.Pod().Metric(t, recordsWithoutResource, `kind="`+bucket.GVK.GroupKind().String()+`"`), 1)

	// A process that has seen no bucket counts it too.
	s.waitCounted(s.Provider.Restart(t), 1)
}

func TestAResourceThatLeavesItsShardHasNotVanished(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--shard=side=left"}})
	const manifest = `{kind: Bucket, metadata: {name: %s, labels: {side: left}}, spec: {forProvider: {name: %[1]s}}}`
	moved, removed, clock := s.ready(manifest, "moved"), s.ready(manifest, "removed"), s.ready(manifest, "clock")
	moved.Patch("{metadata: {labels: {side: right}}}")

	// This one is gone by the time that the provider asks.
	asking := s.Provider.API.HoldRequests(func(r harness.Request) bool { return r.Verb == "get" && r.Name == "removed" })
	removed.Patch("{metadata: {labels: {side: right}}}")
	s.Await("the question", asking.Reached())
	removed.Patch("{metadata: {finalizers: null}}")
	removed.Delete()
	asking.Release()
	clock.WaitPolls(3)
	s.wantWrites(writes{Creates: 3})
	equal(t, "records", len(s.Records()), 3)
	s.waitCounted(s.Provider.Pod(), 1)

	vanishing := s.Apply(`{kind: Bucket, metadata: {name: b, labels: {side: left}, annotations: {crossplane.io/paused: "true"}}, spec: {forProvider: {name: b}}}`)
	vanishing.Vanish(vanishing.WaitReady)
	s.WaitFor("the record of one that did vanish to go", func() bool { return vanishing.RecordSecret() == nil })
	s.wantWrites(writes{Creates: 4, Deletes: 1})
}

func TestOnlyTheLeaderCountsRecords(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--leader-election=true"}})
	s.ready(plainBucket)
	s.waitCounted(s.Provider.Pod(), 0)
	equal(t, "the standby counts", strings.Contains(s.Provider.Start(t).Metrics(t), recordsWithoutResource), false)
}

func TestAResourceThatIsDeletedBeforeItsFinalizerLeavesNoClaim(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	announcement := s.Provider.API.HoldRequests(func(r harness.Request) bool { return r.Verb == "patch" && r.Resource == "buckets" })
	bucket := s.Apply(plainBucket)
	s.Await("the announcement", announcement.Reached())
	equal(t, "claims before it", s.claims(), 1)
	bucket.Delete()
	announcement.Release()
	s.WaitFor("the claim to go", func() bool { return s.claims() == 0 })
	s.wantWrites(writes{})
}
