package features

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestObserveOnlyThenManaged(t *testing.T) {
	s := start(t)
	s.Cloud.Put(bucketType, "b", cloud.Fields{
		"name": "b", "zone": "z", "size": 7, "versioned": false, "tier": "cold", "description": "made outside",
		"readers": []string{"ann"}, "tags": map[string]string{"team": "a"}, "retention": []cloud.Fields{{"keep_days": 3}},
	})
	bucket := s.ready(`{kind: Bucket, metadata: {name: b, annotations: {%s: b}}, spec: {managementPolicies: [Observe], forProvider: {}}}`, externalName)
	equal(t, "the observed zone", bucket.Field("status.atProvider.zone"), "z")
	equal(t, "forProvider while observing", bucket.JSON("spec.forProvider"), "{}")

	bucket.Patch(`{spec: {managementPolicies: ["*"], forProvider: {name: b}, initProvider: {description: seed}}}`)
	bucket.WaitField("spec.forProvider.zone", "z")
	bucket.WaitPolls(2)
	// tier is computed, so its absence changes nothing; description is seeded.
	equal(t, "forProvider once managed", bucket.JSON("spec.forProvider"),
		`{"name":"b","readers":["ann"],"retention":{"keepDays":3,"mode":""},"size":7,"tags":{"team":"a"},"versioned":false,"zone":"z"}`)
	s.wantWrites(writes{})

	// It happens once: an argument that is removed afterwards goes back to its default.
	bucket.Patch(`{spec: {forProvider: {size: null}}}`)
	s.waitInCloud(bucketType, "b", "size", "10")
	equal(t, "the removed argument", bucket.Field("spec.forProvider.size"), "")
}

func TestAdoptionWithoutLateInitializeLeavesTheRestAlone(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	s.Cloud.Put("sandbox_topic", "t", cloud.Fields{"name": "t", "zone": "z", "size": 7, "description": "made outside"})
	topic := s.ready(`{kind: Topic, metadata: {name: t, annotations: {%s: t}}, spec: {managementPolicies: [Observe, Create, Update, Delete], forProvider: {name: t}}}`, externalName)
	s.Provider.Restart(t)
	topic.Patch(`{spec: {forProvider: {size: 8}}}`)
	s.waitInCloud("sandbox_topic", "t", "size", "8")
	topic.WaitPolls(2)
	equal(t, "the description", s.fields("sandbox_topic", "t").String("description"), "made outside")
	equal(t, "forProvider", topic.JSON("spec.forProvider"), `{"name":"t","size":8}`)
	s.wantWrites(writes{Updates: 1})
}

func TestReapplyingAManifestStartsNoFight(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b", "size": 7})
	const manifest = `
{kind: Network, metadata: {name: net, labels: {tier: web}}, spec: {forProvider: {name: net}}}
---
{kind: Bucket, metadata: {name: b, annotations: {crossplane.io/external-name: b}}, spec: {forProvider: {name: b, networkIdSelector: {matchLabels: {tier: web}}}}}
---
{kind: Server, metadata: {name: web}, spec: {writeConnectionSecretToRef: {name: web}, forProvider: {name: web, interface: [{networkIdRef: {name: net}}]}}}
---
{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: db}, forProvider: {name: db}}}`
	all := s.ApplyAll(manifest)
	all.WaitReady()
	all.WaitPolls(3)
	versions := func() (found []string) {
		for _, o := range all {
			found = append(found, o.Get().GetResourceVersion())
		}
		return found
	}
	before, apiWrites, cloudWrites := versions(), len(s.Provider.Writes()), s.Cloud.Writes()
	for range 3 {
		s.ApplyAll(manifest)
		all.WaitPolls(1)
	}
	equal(t, "the objects' versions", versions(), before)
	equal(t, "the writes of idle polls to the API server", s.Provider.Writes()[apiWrites:], []harness.Request{})
	equal(t, "writes to the cloud", s.Cloud.Writes(), cloudWrites)
}

func TestExternalNameIsFollowed(t *testing.T) {
	s := start(t)
	other := s.Cloud.Put(serverType, "", cloud.Fields{"name": "web", "description": "second"})
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`)
	first := server.ExternalName()

	server.Annotate(externalName, "server-typo")
	server.WaitCondition("Synced", "False", "server-typo", "does not exist")
	server.Annotate(externalName, other.ID)
	server.WaitField("status.atProvider.id", other.ID)
	server.WaitEvent("Warning", first, "no longer managed")
	server.WaitReady()

	harness.Objects{server}.DeleteAndWait()
	equal(t, "the server that is left", s.only(serverType, "web").ID, first)
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}

func TestAnObjectOfTheSameNameIsAConflict(t *testing.T) {
	s := start(t)
	s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b"})
	bucket := s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}}}`)
	bucket.WaitCondition("Synced", "False", "exists already", externalName)
	harness.Objects{bucket}.DeleteAndWait()
	s.wantWrites(writes{})
}

func TestNameAsAnArgument(t *testing.T) {
	s := start(t)
	s.ready(`{kind: Image, metadata: {name: from-metadata}, spec: {forProvider: {}}}`)
	s.ready(`{kind: Image, metadata: {name: other, annotations: {%s: From_Annotation}}, spec: {forProvider: {}}}`, externalName)
	s.only("sandbox_image", "from-metadata")
	s.only("sandbox_image", "From_Annotation")
	s.wantWrites(writes{Creates: 2})
}

func TestAChangedNameThatLeadsToACreateWarnsOfTheOldObject(t *testing.T) {
	s := start(t)
	image := s.ready(`{kind: Image, metadata: {name: first}, spec: {forProvider: {}}}`)
	image.Annotate(externalName, "second")
	image.WaitEvent("Warning", `Once "second" is created, "first" is no longer managed`)
	image.WaitField("status.atProvider.id", "second")
	s.wantWrites(writes{Creates: 2})
}

func TestNameTemplate(t *testing.T) {
	s := start(t)
	s.Cloud.Put("sandbox_queue", "north/old", cloud.Fields{"name": "old"})
	old := s.ready(`{kind: Queue, metadata: {name: a, annotations: {%s: old}}, spec: {forProvider: {}}}`, externalName)
	fresh := s.ready(`{kind: Queue, metadata: {name: b}, spec: {forProvider: {name: jobs}}}`)
	equal(t, "the adopted ID", old.Field("status.atProvider.id"), "north/old")
	equal(t, "the new ID", fresh.Field("status.atProvider.id"), "north/jobs")
	equal(t, "the new external name", fresh.ExternalName(), "jobs")
	s.wantWrites(writes{Creates: 1})
}

func TestAnUnreadableArgumentNeverForcesReplacement(t *testing.T) {
	s := start(t)
	s.Cloud.Put("sandbox_image", "i", cloud.Fields{"name": "i", "source": "disk"})
	image := s.ready(`{kind: Image, metadata: {name: i, annotations: {%s: i, planewright.io/allow-replace: "true"}}, spec: {forProvider: {source: disk}}}`, externalName)
	image.WaitPolls(2)
	s.wantWrites(writes{})

	image.Patch(`{spec: {forProvider: {source: tape}}}`)
	s.waitInCloud("sandbox_image", "i", "source", "tape")
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}

func TestAKindWithoutImportIsReadByName(t *testing.T) {
	s := start(t)
	made := s.Cloud.Put("sandbox_ticket", "", cloud.Fields{"name": "t", "description": "made outside"})
	ticket := s.ready(`{kind: Ticket, metadata: {name: t, annotations: {%s: %s}}, spec: {forProvider: {name: t}}}`, externalName, made.ID)
	equal(t, "the description", ticket.Field("status.atProvider.description"), "made outside")
	s.wantWrites(writes{})
}

func TestAdoptionByLookup(t *testing.T) {
	s := start(t)
	made := s.Cloud.Put("sandbox_gateway", "", cloud.Fields{"name": "default", "description": "made by the service"})
	gateway := s.ready(`{kind: Gateway, metadata: {name: a}, spec: {forProvider: {name: default}}}`)
	equal(t, "the external name", gateway.ExternalName(), made.ID)
	s.wantWrites(writes{})
	s.ready(`{kind: Gateway, metadata: {name: b}, spec: {forProvider: {name: another}}}`)
	s.wantWrites(writes{Creates: 1})
}
