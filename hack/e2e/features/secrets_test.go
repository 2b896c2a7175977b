package features

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func (s sandbox) deleteSecret(namespace, name string) {
	s.T.Helper()
	testbed.Must(s.T, s.Client.Delete(context.Background(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}))
}

func TestSecretsOfEveryTypeAndDepth(t *testing.T) {
	s := start(t)
	in := map[string]string{
		"password": "first-password", "pin": "918273645", "code1": "first-code", "code2": "second-code", "ann": "password-of-ann",
		"pair": `{"public": "public-half", "private": "private-half"}`, "client": "marked-by-the-author", "deploy": "the-deploy-key",
	}
	s.PutSecret("in", in)
	s.PutSecret("headers", map[string]string{"auth": "bearer-header"})
	db := s.ready(`
kind: Database
metadata: {name: db}
spec:
  writeConnectionSecretToRef: {name: out}
  forProvider:
    name: db
    passwordSecretRef: {name: in, key: password}
    pinSecretRef: {name: in, key: pin}
    recoveryCodesSecretRef: [{name: in, key: code1}, {name: in, key: code2}]
    headersSecretRef: {name: headers}
    keyPairSecretRef: {name: in, key: pair}
    clientSecretSecretRef: {name: in, key: client}
    user: [{name: ann, passwordSecretRef: {name: in, key: ann}}]`)
	s.ready(`{kind: Pipeline, metadata: {name: p}, spec: {forProvider: {name: p, source: {repository: r, deployKeySecretRef: {name: in, key: deploy}}}}}`)

	made := s.only(databaseType, "db")
	equal(t, "what the cloud got", []string{
		made.Fields.String("password"), made.Fields.String("pin"), strings.Join(made.Fields.Strings("recovery_codes"), ","), made.Fields.Map("headers").String("auth"),
		made.Fields.Map("key_pair").String("private"), made.Fields.Blocks("user")[0].String("password"), s.fields("sandbox_pipeline", "p").Map("source").String("deploy_key"),
	}, []string{"first-password", "918273645", "first-code,second-code", "bearer-header", "private-half", "password-of-ann", "the-deploy-key"})
	equal(t, "the connection Secret", db.Connection(), map[string]string{
		"attribute.password": "first-password", "attribute.recovery_codes.0": "first-code", "attribute.recovery_codes.1": "second-code",
		"attribute.header.auth": "bearer-header", "attribute.key_pair": `{"private":"private-half","public":"public-half"}`,
		"attribute.client_secret": "marked-by-the-author", "attribute.user.0.password": "password-of-ann", "attribute.master_key": made.Key,
		// The author renamed one key, and added the other.
		"pin": "918273645", "url": "sandbox://sandbox_database/" + made.ID,
	})

	in["password"], in["ann"] = "rotated-password", "rotated-for-ann"
	s.PutSecret("in", in)
	s.waitInCloud(databaseType, "db", "password", "rotated-password")
	db.WaitFor("the new password to be published", func() bool { return db.Connection()["attribute.password"] == "rotated-password" })
	db.WaitEvent("PendingChange", "spec.forProvider.passwordSecretRef")
	equal(t, "the password inside the set", s.fields(databaseType, "db").Blocks("user")[0].String("password"), "rotated-for-ann")
	s.RequireHidden("first-password", "rotated-password", "918273645", "first-code", "second-code", "bearer-header", "private-half",
		"marked-by-the-author", "password-of-ann", "rotated-for-ann", "the-deploy-key", made.Key, s.Token)
}

func TestWriteOnlyIsSentAndNeverStored(t *testing.T) {
	s := start(t)
	s.PutSecret("in", map[string]string{"admin": "first-admin-password"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out},
		forProvider: {name: db, adminPasswordWoSecretRef: {name: in, key: admin}, adminPasswordWoVersion: 1}}}`)
	s.PutSecret("in", map[string]string{"admin": "second-admin-password"})
	db.WaitPolls(3)
	equal(t, "the password before the version changes", s.fields(databaseType, "db").String("admin_password_wo"), "first-admin-password")

	db.Patch(`{spec: {forProvider: {adminPasswordWoVersion: 2}}}`)
	s.waitInCloud(databaseType, "db", "admin_password_wo", "second-admin-password")
	db.WaitPolls(1)
	stored, err := json.Marshal([]any{db.Record(), db.Connection()})
	testbed.Must(t, err)
	contains(t, "the record", string(stored), "admin_password_wo_version")
	if strings.Contains(string(stored), "admin-password") {
		t.Errorf("a write-only value is stored: %s", stored)
	}
	s.RequireHidden("first-admin-password", "second-admin-password")
}

func TestAMissingSecretBlocksAllButDelete(t *testing.T) {
	s := start(t)
	db := s.Apply(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db, passwordSecretRef: {name: late, key: password}}}}`)
	db.WaitCondition("Synced", "False", "spec.forProvider.passwordSecretRef", "/late does not exist")
	s.PutSecret("late", map[string]string{"other": "x"})
	db.WaitCondition("Synced", "False", "late", `no key "password"`)
	s.wantWrites(writes{})

	s.PutSecret("late", map[string]string{"password": "here-at-last"})
	db.WaitReady()
	s.deleteSecret(s.Namespace, "late")
	db.Patch(`{spec: {forProvider: {description: changed}}}`)
	db.WaitCondition("Synced", "False", "/late does not exist")
	harness.Objects{db}.DeleteAndWait()
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}

func TestSecretsThatTheProviderQuotesAreMasked(t *testing.T) {
	s := start(t)
	const password, admin = "quote\"me<now>\\xyzzy", "write-only-too"
	s.PutSecret("in", map[string]string{"password": password, "admin": admin})
	refusal := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Error: "refused", Quote: true})
	db := s.Apply(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db,
		passwordSecretRef: {name: in, key: password}, adminPasswordWoSecretRef: {name: in, key: admin}}}}`)
	db.WaitCondition("Synced", "False", "refused", `"name":"db"`)
	db.WaitEvent("Warning", "refused", `"name":"db"`)
	s.RequireHidden(password, "xyzzy", admin, s.Token)

	refusal.Release()
	db.WaitReady()
	s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "cannot read " + s.only(databaseType, "db").Key + " or " + password})
	db.WaitCondition("Synced", "False", "cannot read")
	s.RequireHidden(password, "xyzzy", s.only(databaseType, "db").Key)
}

func TestAValueThatIsReturnedOnceIsKept(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db}}}`)
	key := s.only(databaseType, "db").Key

	s.Provider.Pod().Kill()
	s.deleteSecret(s.Namespace, "out")
	s.Provider.Start(t)
	equal(t, "the key from the record", db.WaitConnection("attribute.master_key"), key)

	s.Provider.Pod().Kill()
	s.deleteSecret(s.Provider.Namespace, db.RecordSecret().Name)
	s.Provider.Start(t)
	db.WaitPolls(2)
	equal(t, "the key without the record", db.Connection()["attribute.master_key"], key)
	s.wantWrites(writes{Creates: 1})
}

func TestWhatACreateReturnsIsPublishedBeforeTheFirstRead(t *testing.T) {
	for name, takes := range map[string]time.Duration{"a quick create": 0, "a slow create": 2 * time.Second} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			create := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true})
			db := s.Apply(`{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db}}}`)
			s.Await("the create", create.Reached())
			reads := s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "no reading"})
			time.Sleep(takes)
			create.Release()

			db.WaitCondition("Synced", "False", "no reading")
			db.WaitCondition("Ready", "False", "Creating")
			equal(t, "the key", db.Connection()["attribute.master_key"], s.only(databaseType, "db").Key)
			reads.Release()
			db.WaitReady()
		})
	}
}

func TestANamespacedResourceReadsOnlyItsOwnSecrets(t *testing.T) {
	s := start(t)
	theirs := s.Provider.NewScope(t)
	theirs.PutSecret("theirs", map[string]string{"password": "not-for-us", "arguments": `{"token": "not-for-us"}`})
	ref := "{namespace: " + theirs.Namespace + ", name: theirs, key: password}"

	// The API server may refuse the field; if it takes it, the provider must not follow it.
	if all, err := s.TryApply(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db, passwordSecretRef: ` + ref + `}}}`); err == nil {
		all[0].WaitCondition("Synced", "False", s.Namespace+"/theirs does not exist")
	} else {
		contains(t, "the refusal", err.Error(), "passwordSecretRef.namespace")
	}
	s.applyf(`{kind: ProviderConfig, metadata: {name: nosy}, spec: {credentials: {source: Secret, secretRef: {namespace: %s, name: theirs, key: arguments}}}}`, theirs.Namespace)
	s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {providerConfigRef: {kind: ProviderConfig, name: nosy}, forProvider: {name: b}}}`).
		WaitCondition("Synced", "False", s.Namespace+"/theirs does not exist")
	s.wantWrites(writes{})

	s.AtClusterScope().Apply(`{kind: Database, metadata: {name: $NS}, spec: {forProvider: {name: wide, passwordSecretRef: ` + ref + `}}}`).WaitReady()
	equal(t, "what a cluster-scoped resource read", s.fields(databaseType, "wide").String("password"), "not-for-us")
}

func TestASecretThatTheManifestShowsHidesNothing(t *testing.T) {
	s := start(t)
	s.PutSecret("db", map[string]string{"password": "production"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: production-db, passwordSecretRef: {name: db, key: password}}}}`)
	equal(t, "the name in status", db.Field("status.atProvider.name"), "production-db")
	equal(t, "the external name", db.ExternalName(), s.only(databaseType, "production-db").ID)
}

func TestAShortSecretInAnUnmarkedValueStaysOutOfStatus(t *testing.T) {
	s := start(t)
	s.PutSecret("db", map[string]string{"password": "q7z"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db, passwordSecretRef: {name: db, key: password}}}}`)
	db.Annotate("planewright.io/leave-alone", "description")
	db.WaitPolls(2)
	s.Cloud.Change(databaseType, db.ExternalName(), cloud.Fields{"description": "db://root@host"})
	db.WaitField("status.atProvider.description", "db://root@host")
	s.Cloud.Change(databaseType, db.ExternalName(), cloud.Fields{"description": "db://root:q7z@host"})
	db.WaitField("status.atProvider.description", "")
}
