package released

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	externalName = "crossplane.io/external-name"
	retryCreate  = "planewright.io/retry-create"
)

// upgrade is the fixtures under today's runtime. Its steps share one build and one cluster.
type upgrade struct {
	*harness.Sandbox
	// all has the resources that the steps have dealt with.
	all harness.Objects
	// written is how many calls to the cloud wantWrites has accounted for.
	written int
}

func TestAReleasedRepoBuildsAndItsRecordsCarryOn(t *testing.T) {
	u := &upgrade{Sandbox: install(t)}
	loadCloud(u.Sandbox)
	loadCluster(u.Sandbox)
	records := u.recordUIDs()
	equal(t, "the count of records that were loaded", len(records), 14)
	// It goes before any read, so only the old record can tell that it was in this very account.
	u.Cloud.Remove("sandbox_bucket", "vanished")
	u.Provider.Start(t)

	u.resourcesAreAsTheyWere()
	u.secretsComeFromTheRecords()
	u.questionsAreStillAsked()
	u.wantWrites("create sandbox_bucket vanished")
	for name, uid := range records {
		equal(t, "the UID of the Secret "+name, u.recordUIDs()[name], uid)
	}

	u.questionsCanBeAnswered()
	u.editsWork()
	u.setsGiveWay()
	u.deletionsWork()
}

func (u *upgrade) resourcesAreAsTheyWere() {
	want := map[*harness.Object]string{
		u.Object("Bucket", "logs"):                  "logs",
		u.Object("Bucket", "adopted"):               "adopted",
		u.Object("Bucket", "just-adopted"):          "just-adopted",
		u.Object("Bucket", "vanished"):              "vanished",
		u.AtClusterScope().Object("Bucket", "wide"): "wide",
		u.Object("Network", "lan"):                  "network-000003",
		u.Object("Server", "web"):                   "server-000009",
		u.Object("Database", "published"):           "database-000005",
		u.Object("Database", "unpublished"):         "database-000004",
		u.Object("Nonce", "published"):              "none",
		u.Object("Nonce", "unpublished"):            "none",
		// These have no external name yet, and are found again.
		u.Object("Bucket", "interrupted"):  "interrupted",
		u.Object("Network", "interrupted"): "network-000012",
	}
	for o := range want {
		u.all = append(u.all, o)
	}
	u.all.WaitReady()
	// The loaded status says Ready already, so only polls show what this runtime makes of them.
	u.all.WaitPolls(2)
	u.all.WaitReady()
	for o, name := range want {
		equal(u.T, "the external name of "+o.String(), o.ExternalName(), name)
		equal(u.T, "the ID of "+o.String(), o.Field("status.atProvider.id"), name)
	}
	equal(u.T, "the selected network", u.Object("Server", "web").Field("status.atProvider.networkId"), "network-000003")
}

func (u *upgrade) secretsComeFromTheRecords() {
	equal(u.T, "the database's connection Secret", u.Object("Database", "published").Connection(), map[string]string{
		"attribute.master_key": "key-X5IYXSJ57YGCSLXVILZVA4GS27", "attribute.password": "a-given-password", "url": "sandbox://sandbox_database/database-000005",
	})
	equal(u.T, "the nonce's connection Secret", u.Object("Nonce", "published").Connection(), map[string]string{"attribute.value": "key-YCQDBAQWLLDPLA5ROWHWF5ISIR"})

	// These values are nowhere but in the records, so a resource that was rebuilt without its record lacks them.
	database, nonce := u.Object("Database", "unpublished"), u.Object("Nonce", "unpublished")
	database.Patch("{spec: {writeConnectionSecretToRef: {name: late-database}}}")
	nonce.Patch("{spec: {writeConnectionSecretToRef: {name: late-nonce}}}")
	equal(u.T, "the unpublished key", database.WaitConnection("attribute.master_key"), "key-3D65UDIZIRXSM5U5IA4KLIQGIP")
	equal(u.T, "the unpublished nonce", nonce.WaitConnection("attribute.value"), "key-DQ6DUDSGAOYQQKTACYW4T6V5KK")
}

func (u *upgrade) questionsAreStillAsked() {
	for _, name := range []string{"made", "not-made"} {
		server := u.Object("Server", name)
		// The loaded status has the question too, until this runtime writes its own.
		server.Reconcile(2)
		server.WaitCondition("Synced", "False", externalName, retryCreate)
		u.all = append(u.all, server)
	}
}

func (u *upgrade) questionsCanBeAnswered() {
	made, notMade := u.Object("Server", "made"), u.Object("Server", "not-made")
	made.Annotate(externalName, "server-000010")
	notMade.Annotate(retryCreate, "true")
	waitIdle(made, notMade)
	equal(u.T, "the ID of the server that was named", made.Field("status.atProvider.id"), "server-000010")
	u.wantWrites("create sandbox_server not-made")
}

func (u *upgrade) editsWork() {
	adopted, database := u.Object("Bucket", "adopted"), u.Object("Database", "published")
	adopted.Patch("{spec: {forProvider: {size: 9}}}")
	database.Patch("{spec: {forProvider: {description: edited}}}")
	adopted.WaitField("status.atProvider.size", "9")
	database.WaitField("status.atProvider.description", "edited")
	waitIdle(adopted, database)
	u.wantWrites("update sandbox_bucket adopted", "update sandbox_database published")

	bucket, _ := u.Cloud.Get("sandbox_bucket", "adopted")
	equal(u.T, "the size, and what adoption left alone",
		[]string{bucket.Fields.String("size"), bucket.Fields.String("zone"), bucket.Fields.String("description")}, []string{"9", "z", "made outside"})
	equal(u.T, "the key after an update", database.Connection()["attribute.master_key"], "key-X5IYXSJ57YGCSLXVILZVA4GS27")
}

func (u *upgrade) deletionsWork() {
	u.all.DeleteAndWait()
	equal(u.T, "the count of objects left in the cloud", len(u.Cloud.Objects("")), 0)
	// This also has the claims, and any record that was set aside.
	equal(u.T, "what is left beside the provider", u.Provider.Cluster.Kubectl(u.T, "get", "secrets,leases", "-n", u.Provider.Namespace, "-o", "name"), "")
}

func waitIdle(all ...*harness.Object) {
	harness.Objects(all).WaitReady()
	harness.Objects(all).WaitPolls(1)
}

// wantWrites takes the writes to the cloud since its last call, sorted.
func (u *upgrade) wantWrites(want ...string) {
	u.T.Helper()
	calls := u.Cloud.Calls(cloud.Match{})
	var got []string
	for _, c := range calls[u.written:] {
		if slices.Contains([]cloud.Op{cloud.Create, cloud.Update, cloud.Delete, cloud.Draw}, c.Op) {
			got = append(got, fmt.Sprint(c.Op, " ", c.Type, " ", c.Name))
		}
	}
	u.written = len(calls)
	slices.Sort(got)
	equal(u.T, "the writes to the cloud", got, want)
}

func (u *upgrade) recordUIDs() map[string]string {
	uids := map[string]string{}
	for _, secret := range u.Records() {
		uids[secret.Name] = string(secret.UID)
	}
	return uids
}
