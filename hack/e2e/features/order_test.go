package features

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// changes lists the cloud's updates and deletes in their order, as "delete name".
func (s sandbox) changes() (calls []string) {
	for _, call := range s.Cloud.Calls(cloud.Match{}) {
		if call.Op == cloud.Update || call.Op == cloud.Delete {
			calls = append(calls, string(call.Op)+" "+call.Name)
		}
	}
	return calls
}

func TestATargetSaysForWhomItsDeleteWaits(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`)
	bucket := s.ready(`{kind: Bucket, metadata: {name: logs}, spec: {forProvider: {name: logs, networkIdRef: {name: net}}}}`)
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, backupUrlRef: {name: logs}}}}`)
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Delete, Type: serverType}, cloud.Fault{Hold: true})
	all := harness.Objects{network, bucket, server}
	for _, o := range all {
		o.Delete()
	}
	network.WaitCondition("PendingChange", "True", "WaitingForReferrers", "Bucket", "/logs")
	bucket.WaitCondition("PendingChange", "True", "WaitingForReferrers", "Server", "/web")
	slow.Release()
	network.WaitGone()
	equal(t, "the calls", s.changes(), []string{"delete web", "delete logs", "delete net"})
}

func TestACycleHoldsNoDeleteUp(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`)
	bucket := s.ready(`{kind: Bucket, metadata: {name: logs}, spec: {forProvider: {name: logs, networkIdRef: {name: net}}}}`)
	network.Patch(`{spec: {forProvider: {logBucketRef: {name: logs}}}}`)
	s.waitInCloud(networkType, "net", "log_bucket", "logs")
	network.WaitPolls(1)
	harness.Objects{network, bucket}.DeleteAndWait()
	equal(t, "objects left", len(s.Cloud.Objects("")), 0)
}

func TestCreatingFirstLetsAReferenceFollowBeforeTheDelete(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net, annotations: {planewright.io/allow-replace: "true", planewright.io/replace-order: create-first}}, spec: {forProvider: {name: old, cidr: a}}}`)
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, networkIdRef: {name: net}}}}`)
	server.Pause()
	network.Patch(`{spec: {forProvider: {name: new, cidr: b}}}`)
	network.WaitCondition("PendingChange", "True", "WaitingForReferrers", "Server", "/web")
	network.WaitEvent("PendingChange", "spec.forProvider.cidr")
	equal(t, "the networks", len(s.Cloud.Objects(networkType)), 2)
	equal(t, "Ready", network.Condition("Ready").Status, "True")

	server.Annotate("crossplane.io/paused", "")
	network.WaitPolls(1)
	equal(t, "the calls", s.changes(), []string{"update web", "delete old"})
	equal(t, "the server's network", s.fields(serverType, "web").String("network_id"), s.only(networkType, "new").ID)
}

const createsFirst = `annotations: {planewright.io/allow-replace: "true", planewright.io/replace-order: create-first}`

func TestAnOldObjectStaysWhileAReferrersOldObjectUsesIt(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net, %s}, spec: {forProvider: {name: old-net, cidr: a}}}`, createsFirst)
	bucket := s.ready(`{kind: Bucket, metadata: {name: logs, %s}, spec: {forProvider: {name: old-logs, networkIdRef: {name: net}}}}`, createsFirst)
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, backupUrlRef: {name: logs}}}}`)
	server.Pause()
	bucket.Patch(`{spec: {forProvider: {name: new-logs}}}`)
	bucket.WaitCondition("PendingChange", "True", "WaitingForReferrers")
	network.Patch(`{spec: {forProvider: {name: new-net, cidr: b}}}`)
	s.WaitFor("the new bucket to follow", func() bool { return len(s.changes()) > 0 })
	bucket.Reconcile(2)
	network.Reconcile(2)
	equal(t, "the calls so far", s.changes(), []string{"update new-logs"})

	server.Annotate("crossplane.io/paused", "")
	network.WaitPolls(1)
	equal(t, "the calls", s.changes(), []string{"update new-logs", "update web", "delete old-logs", "delete old-net"})
}

func TestOldObjectsInACycleHoldNoReplacementUp(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net, %s}, spec: {forProvider: {name: old-net, cidr: a}}}`, createsFirst)
	bucket := s.ready(`{kind: Bucket, metadata: {name: logs, %s}, spec: {forProvider: {name: old-logs, networkIdRef: {name: net}}}}`, createsFirst)
	network.Patch(`{spec: {forProvider: {logBucketRef: {name: logs}}}}`)
	s.waitInCloud(networkType, "old-net", "log_bucket", "old-logs")
	network.WaitPolls(1)
	network.Pause()
	network.Patch(`{spec: {forProvider: {name: new-net, cidr: b}}}`)
	bucket.Patch(`{spec: {forProvider: {name: new-logs}}}`)
	bucket.WaitCondition("PendingChange", "True", "WaitingForReferrers")
	network.Annotate("crossplane.io/paused", "")
	s.WaitFor("the old objects to go", func() bool {
		return len(s.Cloud.Named(networkType, "old-net"))+len(s.Cloud.Named(bucketType, "old-logs")) == 0
	})
}

func TestAnOldObjectStaysUntilTheConnectionSecretIsWritten(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net, %s}, spec: {forProvider: {name: old, cidr: a}}}`, createsFirst)
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true})
	network.Patch(`{spec: {forProvider: {name: new, cidr: b}}}`)
	network.WaitCondition("Ready", "False", "Creating")
	s.PutSecret("out", map[string]string{"their": "value"})
	network.Patch(`{spec: {writeConnectionSecretToRef: {name: out}}}`)
	slow.Release()
	network.WaitCondition("Synced", "False", "is not this resource's")
	network.Reconcile(2)
	equal(t, "the calls so far", s.changes(), nil)

	s.deleteSecret(s.Namespace, "out")
	network.WaitPolls(1)
	equal(t, "the calls", s.changes(), []string{"delete old"})
}

func TestAFailedCreateIsOneEntryHoweverOftenItIsTried(t *testing.T) {
	s := start(t)
	s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Error: "out of quota", Times: 3})
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`)
	contains(t, "the condition", server.Condition("PossibleLeaks").Message, "3 failed creates may each have left an object that nothing manages. They began from ")
}
