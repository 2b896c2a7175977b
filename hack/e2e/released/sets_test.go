package released

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const bothReaders = "[alice mallory]"

// setsGiveWay starts on the release's CRDs, which merge sets as those of a converted upjet provider do.
func (u *upgrade) setsGiveWay() {
	// These are adopted by today's runtime.
	narrowed, emptied, kept := u.adopt("narrowed"), u.adopt("emptied"), u.adopt("kept")
	// These were late-initialized by the release, and a manifest has since given the first one reader.
	overruled, untouched, shared := u.adoptAsReleased("overruled"), u.adoptAsReleased("untouched"), u.adoptAsReleased("shared")
	u.applyBucket("overruled", "readers: [alice]")
	u.applyBucket("shared", "readers: [alice, mallory]")
	all := harness.Objects{narrowed, emptied, kept, overruled, untouched, shared}
	for _, o := range all {
		o.Annotate("crossplane.io/paused", "")
	}
	waitIdle(all...)
	u.waitReaders(overruled, "[alice]")
	u.wantWrites("update sandbox_bucket overruled")
	equal(u.T, "what the release wrote", untouched.JSON("spec.forProvider.readers"), `["alice","mallory"]`)

	u.waitReaders(u.applyBucket("narrowed", "readers: [alice]"), "[alice]")
	u.waitReaders(u.applyBucket("emptied", "readers: []"), "[]")
	equal(u.T, "what is still aside", emptied.Get().GetAnnotations()["planewright.io/late-initialized"], "")
	u.wantWrites("update sandbox_bucket emptied", "update sandbox_bucket narrowed")

	u.makeSetsAtomic(kept)
	for _, o := range all {
		o.Reconcile(1)
	}
	u.waitReaders(kept, bothReaders)
	u.waitReaders(untouched, bothReaders)
	u.wantWrites()
	u.waitReaders(u.applyBucket("kept", "readers: [bob]"), "[bob]")
	u.waitReaders(u.applyBucket("untouched", "readers: []"), "[]")
	u.waitReaders(u.applyBucket("shared", ""), "[]")
	u.wantWrites("update sandbox_bucket kept", "update sandbox_bucket shared", "update sandbox_bucket untouched")
	u.all = append(u.all, all...)
}

func (u *upgrade) applyBucket(name, arguments string) *harness.Object {
	return u.Apply(fmt.Sprintf(`{kind: Bucket, metadata: {name: %s, annotations: {%s: %[1]s}}, spec: {forProvider: {name: %[1]s, %[3]s}}}`, name, externalName, arguments))
}

func (u *upgrade) adopt(name string) *harness.Object {
	u.Cloud.Put("sandbox_bucket", name, cloud.Fields{"name": name, "readers": []any{"alice", "mallory"}})
	return u.applyBucket(name, "")
}

// adoptAsReleased leaves the bucket paused. The release wrote under the name of its program.
func (u *upgrade) adoptAsReleased(name string) *harness.Object {
	bucket := u.adopt(name)
	waitIdle(bucket)
	bucket.Annotate("crossplane.io/paused", "true")
	bucket.WaitCondition("Synced", "False", "ReconcilePaused")
	patch := `{"metadata": {"annotations": {"planewright.io/late-initialized": null}}, "spec": {"forProvider": {"readers": ["alice", "mallory"]}}}`
	testbed.Must(u.T, u.Client.Patch(context.Background(), bucket.Get(), client.RawPatch(types.MergePatchType, []byte(patch)), client.FieldOwner("provider")))
	return bucket
}

func (u *upgrade) waitReaders(bucket *harness.Object, want string) {
	u.T.Helper()
	bucket.WaitFor("the readers "+want, func() bool {
		held, _ := u.Cloud.Get("sandbox_bucket", bucket.Name)
		readers, _ := held.Fields["readers"].([]any)
		return fmt.Sprint(readers) == want
	})
	waitIdle(bucket)
}

// makeSetsAtomic changes a bucket's CRD as regenerating the repo does.
func (u *upgrade) makeSetsAtomic(bucket *harness.Object) {
	at := slices.IndexFunc(u.Provider.CRDs, func(crd *extv1.CustomResourceDefinition) bool { return crd.Name == "buckets."+bucket.GVK.Group })
	text, err := json.Marshal(u.Provider.CRDs[at])
	testbed.Must(u.T, err)
	crd := &extv1.CustomResourceDefinition{}
	testbed.Must(u.T, json.Unmarshal(bytes.ReplaceAll(text, []byte(`list-type":"set"`), []byte(`list-type":"atomic"`)), crd))
	testbed.Must(u.T, u.Provider.Cluster.Install(crd))
	twice := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"forProvider": {"readers": ["a", "a"]}}}`))
	bucket.WaitFor("the new CRD, which takes a member twice", func() bool {
		return u.Client.Patch(context.Background(), bucket.Get(), twice, client.DryRunAll) == nil
	})
}
