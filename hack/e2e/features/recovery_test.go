package features

import (
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	plainBucket = `{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: $NS}}}`
	plainServer = `{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`
	heldServer  = `{kind: Server, metadata: {name: web, annotations: {planewright.io/on-create-error: hold}}, spec: {forProvider: {name: web}}}`
)

var (
	anyCreate      = cloud.Match{Op: cloud.Create}
	failsAfterward = cloud.Fault{Times: 1, After: true, Error: "the wait failed"}
)

func TestALookThatFailsIsRepeated(t *testing.T) {
	s := start(t)
	creating := s.Cloud.Inject(anyCreate, cloud.Fault{Times: 1, After: true, Hold: true, Error: "the wait failed"})
	bucket := s.Apply(plainBucket)
	s.Await("the create", creating.Reached())
	s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Times: 2, Error: "NoSuchEndpoint"})
	creating.Release()
	bucket.WaitReady()
	s.wantWrites(writes{Creates: 1})
}

func TestAProofOfAbsenceLapses(t *testing.T) {
	s := start(t)
	refusing := s.Cloud.Inject(anyCreate, cloud.Fault{Error: "refused"})
	bucket := s.Apply(plainBucket)
	bucket.WaitCondition("Synced", "False", "refused")
	bucket.Annotate("planewright.io/plan-only", "true")
	bucket.WaitCondition("PendingChange", "True")
	bucket.WaitFor("the intent to go", func() bool { return bucket.Record()["intent"] == nil })
	refusing.Release()
	s.Cloud.Put(bucketType, s.Namespace, cloud.Fields{"name": s.Namespace})
	bucket.Annotate("planewright.io/plan-only", "false")
	bucket.WaitCondition("Synced", "False", "exists already, and was not created by this resource")
}

func TestACreateThatKeepsFailingMakesWayForAnotherAccount(t *testing.T) {
	s := start(t)
	s.Cloud.Inject(anyCreate, cloud.Fault{Error: "refused"})
	s.Apply(plainBucket).WaitCondition("Synced", "False", "refused")
	other := s.Provider.NewScope(t)
	other.Configure(map[string]any{"endpoint": s.Server.URL, "token": other.Namespace + ":token", "region": "north"})
	other.Apply(strings.ReplaceAll(plainBucket, "$NS", s.Namespace)).WaitReady()
}

func TestConfirmingLeaksAnswersNoCreate(t *testing.T) {
	s := start(t)
	s.Cloud.Inject(anyCreate, failsAfterward)
	server := s.Apply(heldServer)
	server.WaitCondition("Synced", "False", "planewright.io/retry-create")
	server.Annotate("planewright.io/confirm-absent", "true")
	server.Reconcile(3)
	equal(t, "servers", len(s.Cloud.Objects(serverType)), 1)
}

func TestAFailedSecondCreateOutlivesItsRecord(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	server := s.ready(heldServer)
	s.Cloud.Inject(anyCreate, failsAfterward)
	s.Cloud.Remove(serverType, server.ExternalName())
	server.WaitCondition("Synced", "False", "planewright.io/retry-create")
	s.Provider.Pod().Kill()
	testbed.Must(t, s.Client.Delete(t.Context(), server.RecordSecret()))
	s.Provider.Start(t)
	server.WaitCondition("Synced", "False", "its error was lost with the record")
	s.wantWrites(writes{Creates: 2})
}

func TestAReplacementWaitsUntilItsCreateCouldStart(t *testing.T) {
	s := start(t)
	bucket := s.ready(plainBucket)
	network := s.ready(`{kind: Network, metadata: {name: net, annotations: {%s: "true"}}, spec: {forProvider: {name: net, cidr: 10.0.0.0/8}, initProvider: {logBucketRef: {name: b}}}}`, allowReplace)
	bucket.Delete()
	bucket.WaitGone()
	network.Patch(`{spec: {forProvider: {cidr: 10.1.0.0/16}}}`)
	network.WaitCondition("Synced", "False", "not replacing", `Bucket "b", which does not exist`)
	equal(t, "deletes of networks", s.Cloud.Count(cloud.Delete, networkType), 0)
	s.Apply(plainBucket)
	s.waitInCloud(networkType, "net", "cidr", "10.1.0.0/16")
}

func TestARestoredSelectorWaitsForWhatItChose(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	volumes := s.ApplyAll(`
{kind: Volume, metadata: {name: a, labels: {use: web}}, spec: {forProvider: {name: a}}}
---
{kind: Volume, metadata: {name: b, labels: {use: web}}, spec: {forProvider: {name: b}}}`)
	volumes.WaitReady()
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, volumeIdsSelector: {matchLabels: {use: web}}}}}`)
	b := s.LoseCluster(harness.Objects{server, volumes[0], volumes[1]})
	s.Restore(b.Records)
	s.Restore(b.Objects[:2])
	server.WaitCondition("Synced", "False", `Volume "b", which does not exist`)
	volumes[0].WaitPolls(3)
	s.Restore(b.Objects[2:])
	server.WaitReady()
	s.wantWrites(writes{Creates: 3})
}

func TestAnEarlierNameCanBeFollowedAgain(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b, annotations: {%s: "true"}}, spec: {forProvider: {name: $NS-1}}}`, allowReplace)
	first := bucket.ExternalName()
	bucket.Patch(`{spec: {forProvider: {name: ` + s.Namespace + `-2}}}`)
	bucket.WaitFor("the new name", func() bool { return bucket.ExternalName() == s.Namespace+"-2" })
	bucket.WaitPolls(2)
	s.Cloud.Put(bucketType, first, cloud.Fields{"name": first})
	bucket.Patch(`{metadata: {annotations: {` + externalName + `: ` + first + `}}, spec: {forProvider: {name: ` + first + `}}}`)
	bucket.WaitEvent("is no longer managed")
	bucket.WaitPolls(2)
	s.wantWrites(writes{Creates: 2, Deletes: 1})
}
