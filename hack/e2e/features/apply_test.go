package features

import (
	"context"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// adoptedBucket takes further arguments.
const adoptedBucket = `{kind: Bucket, metadata: {name: b, annotations: {crossplane.io/external-name: b}}, spec: {forProvider: {name: b, %s}}}`

// waitHeld waits until the cloud has a value in the bucket b, and the resource is up to date with that.
func (s sandbox) waitHeld(bucket *harness.Object, field, want string) {
	s.T.Helper()
	bucket.WaitFor(fmt.Sprintf("%s to be %s in the cloud", field, want), func() bool { return fmt.Sprint(s.fields(bucketType, "b")[field]) == want })
	bucket.WaitPolls(1)
}

func TestLateInitializedValuesGiveWayToTheManifest(t *testing.T) {
	t.Parallel()
	for name, apply := range map[string]func(*harness.Scope, string) harness.Objects{
		"server-side": (*harness.Scope).ApplyAll, "client-side": (*harness.Scope).KubectlApply,
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b", "size": 7, "readers": []any{"alice", "mallory"}, "tags": map[string]string{"team": "a", "public": "yes"}})
			give := func(arguments string) *harness.Object {
				return apply(s.Scope, fmt.Sprintf(adoptedBucket, arguments))[0]
			}
			bucket := give("")
			bucket.WaitPolls(1)
			give("").WaitPolls(1)
			equal(t, "the late-initialized members", bucket.JSON("spec.forProvider.readers"), bucket.JSON("status.atProvider.readers"))
			s.wantWrites(writes{})

			s.waitHeld(give("readers: [alice]"), "readers", "[alice]")
			equal(t, "the tags, which no manifest has given", bucket.JSON("status.atProvider.tags"), `{"public":"yes","team":"a"}`)
			// This apply changes nothing in the spec.
			s.waitHeld(give("readers: [alice], tags: {team: a}"), "tags", "map[team:a]")
			s.waitHeld(give("readers: [alice]"), "tags", "map[]")
			equal(t, "the spec", bucket.JSON("spec.forProvider"), `{"name":"b","readers":["alice"],"size":7}`)
			s.wantWrites(writes{Updates: 3})
		})
	}
}

func TestEmptyValuesAndReferencesOverruleLateInitializedOnes(t *testing.T) {
	s := start(t)
	s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b", "network_id": "old", "readers": []any{"mallory"}, "tags": map[string]string{"public": "yes"}})
	network := s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`)
	bucket := s.ready(adoptedBucket, "")
	equal(t, "the late-initialized network", bucket.Field("spec.forProvider.networkId"), "old")
	s.waitHeld(s.applyf(adoptedBucket, "readers: [], tags: {}, networkIdRef: {name: net}"), "network_id", network.ExternalName())
	equal(t, "the spec", bucket.JSON("spec.forProvider"), `{"name":"b","networkIdRef":{"name":"net"},"readers":[],"tags":{}}`)
	equal(t, "the readers and tags", bucket.JSON("status.atProvider.readers")+bucket.JSON("status.atProvider.tags"), "[]{}")
}

func TestAnOptionalReferenceIsNotLateInitializedAway(t *testing.T) {
	s := start(t)
	s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b", "network_id": "old"})
	bucket := s.ready(adoptedBucket, "networkIdRef: {name: net, policy: {resolution: Optional}}")
	s.wantWrites(writes{})
	s.waitHeld(bucket, "network_id", s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`).ExternalName())
}

func TestASetIsOneValueBetweenFieldManagers(t *testing.T) {
	s := start(t)
	s.Cloud.Put(bucketType, "b", cloud.Fields{"name": "b", "readers": []any{"alice", "bob"}})
	bucket := s.ready(adoptedBucket, "")
	other := fmt.Appendf(nil, `{apiVersion: %s, kind: Bucket, metadata: {name: b}, spec: {forProvider: {readers: [mallory], tags: {by: other}}}}`, bucket.GVK.GroupVersion())
	// It is not forced, since a late-initialized set has no owner to conflict with.
	testbed.Must(t, s.Client.Patch(context.Background(), bucket.Get(), client.RawPatch(types.ApplyPatchType, other), client.FieldOwner("other")))
	s.waitHeld(bucket, "readers", "[mallory]")

	s.waitHeld(s.applyf(adoptedBucket, "readers: [alice], tags: {team: a}"), "readers", "[alice]")
	equal(t, "the tags, which are merged", bucket.JSON("status.atProvider.tags"), `{"by":"other","team":"a"}`)
}
