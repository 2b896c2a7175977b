package features

import (
	"context"
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestRestoreFromBackup(t *testing.T) {
	t.Parallel()
	for name, restore := range map[string]func(sandbox, harness.Backup, harness.Objects){
		"records first": func(s sandbox, b harness.Backup, _ harness.Objects) {
			s.Restore(b.Records)
			s.Restore(b.Objects)
		},
		"objects first": func(s sandbox, b harness.Backup, all harness.Objects) {
			s.Restore(b.Objects)
			all[:3].WaitPolls(2)
			s.Restore(b.Records)
		},
		"no records": func(s sandbox, b harness.Backup, _ harness.Objects) {
			s.Restore(b.Connections)
			s.Restore(b.Objects)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startWith(t, harness.Options{Own: true})
			all := s.ApplyAll(`
{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}, initProvider: {size: 3}}}
---
{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}
---
{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: db}, forProvider: {name: db}}}
---
{kind: Nonce, metadata: {name: nonce}, spec: {writeConnectionSecretToRef: {name: nonce}, forProvider: {name: nonce}}}`)
			all.WaitReady()
			all.WaitPolls(1)
			key, nonce := all[2].WaitConnection("attribute.master_key"), all[3].WaitConnection("attribute.value")

			restore(s, s.LoseCluster(all), all)
			all.WaitReady()
			equal(t, "the key", all[2].WaitConnection("attribute.master_key"), key)
			equal(t, "the nonce", all[3].WaitConnection("attribute.value"), nonce)
			all.WaitPolls(2)
			s.wantWrites(writes{Creates: 3})
			equal(t, "draws", s.Cloud.Count(cloud.Draw, ""), 1)

			all[0].Patch(`{spec: {forProvider: {description: after}}}`)
			s.waitInCloud(bucketType, "b", "description", "after")
			all.DeleteAndWait()
			equal(t, "objects and records left", len(s.Cloud.Objects(""))+len(s.Records()), 0)
		})
	}
}

func TestARecordNeverPassesToANamesake(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	const manifest = `{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`
	server := s.ready(manifest)
	first := server.ExternalName()
	s.Restore(s.LoseCluster(harness.Objects{server}).Records)

	s.ready(manifest).WaitEvent("Warning RecordSetAside")
	harness.Objects{server}.DeleteAndWait()
	equal(t, "the server that is left", s.only(serverType, "web").ID, first)
}

// takeOver leaves a Server as another provider would have, with a description that differs in the cloud.
func (s sandbox) takeOver() *harness.Object {
	s.T.Helper()
	made := s.Cloud.Put(serverType, "", cloud.Fields{"name": "web", "description": "as it is"})
	server := s.applyf(`{kind: Server, metadata: {name: web, annotations: {crossplane.io/paused: "true", %s: %s}},
		spec: {forProvider: {name: web, description: as it is written}}}`, externalName, made.ID)
	server.WaitCondition("Synced", "False", "ReconcilePaused")
	left := server.Get()
	testbed.Must(s.T, unstructured.SetNestedStringMap(left.Object, map[string]string{"id": made.ID, "name": "web"}, "status", "atProvider"))
	testbed.Must(s.T, s.Client.Status().Update(context.Background(), left))
	server.Annotate("crossplane.io/paused", "")
	return server
}

func TestTheFirstPlanAfterATakeoverIsHeld(t *testing.T) {
	s := start(t)
	server := s.takeOver()
	server.WaitCondition("PendingChange", "True", "HeldAfterTakeover", "spec.forProvider.description")
	s.waitReads(serverType, 2)
	s.wantWrites(writes{})
	server.Annotate("planewright.io/accept-plan", "true")
	s.waitInCloud(serverType, "web", "description", "as it is written")
}

func TestSchemaVersions(t *testing.T) {
	s := start(t)
	queue := s.ready(`{kind: Queue, metadata: {name: q}, spec: {forProvider: {delaySeconds: 120}}}`)
	record := queue.Record()
	stored := func() cloud.Fields { return cloud.Fields(queue.Record()).Map("state") }

	record["state"] = map[string]any{"value": json.RawMessage(`{"id": "north/q", "name": "q", "url": "old", "delay_minutes": 2}`)}
	queue.PutRecord(record)
	queue.WaitFor("the upgraded record", func() bool { return stored().String("schemaVersion") == "1" })
	equal(t, "the upgraded delay", stored().Map("value").String("delay_seconds"), "120")

	record["state"] = map[string]any{"schemaVersion": 2, "value": json.RawMessage(`{"id": "north/q", "delay": "2m"}`)}
	queue.PutRecord(record)
	version := queue.RecordSecret().ResourceVersion
	queue.WaitCondition("Synced", "False", "newer version")
	queue.Delete()
	s.ready(`{kind: Topic, metadata: {name: clock}, spec: {forProvider: {name: clock}}}`).WaitPolls(2)
	equal(t, "the version of the newer record", queue.RecordSecret().ResourceVersion, version)
	s.wantWrites(writes{Creates: 2})
}

func TestARecordOfALaterReleaseIsLeftIntact(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}}}`)
	bucket.PutRecord(map[string]any{"format": 99, "state": "of another shape"})
	version := bucket.RecordSecret().ResourceVersion
	bucket.WaitCondition("Synced", "False", "later release")
	s.ready(`{kind: Topic, metadata: {name: clock}, spec: {forProvider: {name: clock}}}`).WaitPolls(2)
	equal(t, "the record's version", bucket.RecordSecret().ResourceVersion, version)
}

func TestARecordThatIsRefusedStillLeavesTheExternalName(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true})
	server := s.Apply(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`)
	s.Await("the create", slow.Reached())
	refusal := s.Provider.API.Refuse(413, func(r harness.Request) bool { return r.IsWrite() && r.Resource == "secrets" })
	slow.Release()
	server.WaitCondition("Synced", "False", "refuses to store the record")
	equal(t, "the external name", server.ExternalName(), s.only(serverType, "web").ID)

	s.Provider.Pod().Kill()
	refusal.Release()
	s.Provider.Start(t)
	server.WaitReady()
	s.wantWrites(writes{Creates: 1})
}
