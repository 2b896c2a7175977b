package features

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// refusePatches refuses the provider's patches of this test's resources that hold a text.
func (s sandbox) refusePatches(code int, text string) *testbed.Trap[harness.Request] {
	return s.Provider.API.Refuse(code, func(r harness.Request) bool {
		return r.Verb == "patch" && r.Namespace == s.Namespace && strings.Contains(r.Body, text)
	})
}

func TestATakeoverStaysHeldIfAWriteAfterLateInitializationFails(t *testing.T) {
	s := start(t)
	s.Cloud.Put("sandbox_topic", "t", cloud.Fields{"name": "t", "zone": "a", "description": "made outside"})
	topic := s.applyf(`{kind: Topic, metadata: {name: t, finalizers: [finalizer.managedresource.crossplane.io], annotations: {crossplane.io/paused: "true", %s: t, %s: "true"}},
		spec: {managementPolicies: [Observe, Create, Delete, LateInitialize], forProvider: {name: t, zone: b}}}`, externalName, allowReplace)
	topic.WaitCondition("Synced", "False", "ReconcilePaused")
	left := topic.Get()
	testbed.Must(t, unstructured.SetNestedStringMap(left.Object, map[string]string{"id": "t", "name": "t"}, "status", "atProvider"))
	testbed.Must(t, s.Client.Status().Update(context.Background(), left))

	refusal := s.refusePatches(http.StatusInternalServerError, "planewright.io/record")
	topic.Annotate("crossplane.io/paused", "")
	topic.WaitCondition("Synced", "False", "updating the managed resource")
	equal(t, "the late-initialized description", topic.Field("spec.forProvider.description"), "made outside")
	refusal.Release()
	topic.WaitCondition("PendingChange", "True", "HeldAfterTakeover", "spec.forProvider.zone")
	s.wantWrites(writes{})
}

func TestAnAdoptionIsStillLateInitializedAfterItsSpecWasRefused(t *testing.T) {
	s := start(t)
	s.Cloud.Put("sandbox_topic", "t", cloud.Fields{"name": "t", "zone": "a", "size": 10, "description": "made outside"})
	refusal := s.refusePatches(http.StatusInternalServerError, "made outside")
	topic := s.applyf(`{kind: Topic, metadata: {name: t, annotations: {%s: t}}, spec: {forProvider: {name: t}}}`, externalName)
	topic.WaitCondition("Synced", "False", "updating the managed resource")
	refusal.Release()
	topic.WaitField("spec.forProvider.description", "made outside")
	topic.WaitPolls(1)
	s.wantWrites(writes{})

	// An adopted resource is not one from a backup, whose record would be waited for.
	equal(t, "that it has a record", topic.RecordSecret() != nil, true)
	equal(t, "the mark of a restore", topic.Get().GetAnnotations()["planewright.io/restored"], "")
}
