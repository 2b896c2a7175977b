package features

import (
	"regexp"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

func TestAConnectionSecretThatRefusesAWriteIsAnError(t *testing.T) {
	s := start(t)
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db}}}`)
	s.Object("Secret", "out").Patch(`{immutable: true}`)
	s.PutSecret("in", map[string]string{"password": "the-new-password"})
	db.Patch(`{spec: {forProvider: {passwordSecretRef: {name: in, key: password}}}}`)
	db.WaitCondition("Synced", "False", "writing the connection Secret", "immutable")
	db.WaitEvent("Warning CannotPublishConnectionDetails", "immutable")

	db.Patch(`{spec: {forProvider: {description: changed}}}`)
	s.waitInCloud(databaseType, "db", "description", "changed")
	s.deleteSecret(s.Namespace, "out")
	equal(t, "the password", db.WaitConnection("attribute.password"), "the-new-password")
	db.WaitReady()
	s.RequireHidden("the-new-password")
}

func TestNothingIsCreatedWhileTheConnectionSecretIsAnothers(t *testing.T) {
	s := start(t)
	s.PutSecret("out", map[string]string{"their": "value"})
	db := s.Apply(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db}}}`)
	db.WaitCondition("Synced", "False", "/out exists, and is not this resource's")
	s.wantWrites(writes{})
	equal(t, "the Secret", s.Secret("out"), map[string]string{"their": "value"})
	db.Patch(`{spec: {writeConnectionSecretToRef: {name: other}}}`)
	db.WaitConnection("attribute.master_key")
}

func TestALargeValueIsLeftOutOfTheStatusAndNamed(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, description: %s}}}`, strings.Repeat("x", 800_000))
	bucket.WaitCondition("ValuesOmitted", "True", "status.atProvider.description.")
	equal(t, "the name", bucket.Field("status.atProvider.name"), "b")
	bucket.Patch(`{spec: {forProvider: {description: short}}}`)
	bucket.WaitField("status.atProvider.description", "short")
	bucket.WaitCondition("ValuesOmitted", "False")
}

func TestADeletionSaysThatItWaitsForACreate(t *testing.T) {
	s := start(t)
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true})
	bucket := s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}}}`)
	bucket.WaitCondition("Ready", "False", "Creating", "the create has been running since 20")
	bucket.Delete()
	bucket.WaitCondition("Ready", "False", "Deleting", "The deletion waits: the create has been running since 20")
	slow.Release()
	bucket.WaitGone()
	contains(t, "the log", s.Provider.Log(), `"level":"INFO","msg":"An operation has succeeded","kind":"`+bucket.GVK.GroupKind().String()+`","resource":"`+s.Namespace+`/b","operation":"delete"`)
}

func TestAWeakSecretGarblesNeitherAdviceNorAPlan(t *testing.T) {
	s := start(t)
	s.PutSecret("in", map[string]string{"password": "plan-only", "code": "Update", "other": "description"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db,
		passwordSecretRef: {name: in, key: password}, recoveryCodesSecretRef: [{name: in, key: code}, {name: in, key: other}]}}}`)
	db.Patch(`{metadata: {annotations: {planewright.io/plan-only: "true"}}, spec: {forProvider: {description: b}}}`)
	db.WaitCondition("PendingChange", "True", "Update:\n"+`spec.forProvider.description: null -> "b"`)

	table := s.Provider.Cluster.Kubectl(t, "get", "-n", s.Namespace, "databases."+db.GVK.Group)
	if !regexp.MustCompile(`EXTERNAL-NAME +PENDING +AGE\ndb +True +True +\S+ +PlanOnly `).MatchString(table) {
		t.Errorf("kubectl get shows:\n%s", table)
	}

	db.Delete()
	db.WaitCondition("Synced", "False", "the annotation planewright.io/plan-only is set")
	s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "bad password plan-only"})
	db.WaitCondition("Synced", "False", "bad password (sensitive)")
}
