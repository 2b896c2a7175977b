package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// acceptedPolicies asks Crossplane which combinations it accepts, but for the empty one, which pauses.
func acceptedPolicies() [][]string {
	actions := []string{"Observe", "Create", "Update", "Delete", "LateInitialize"}
	accepted := [][]string{{"*"}}
	for bits := 1; bits < 1<<len(actions); bits++ {
		var names []string
		var policies xpv2.ManagementPolicies
		for i, action := range actions {
			if bits&(1<<i) != 0 {
				names, policies = append(names, action), append(policies, xpv2.ManagementAction(action))
			}
		}
		if managed.NewManagementPoliciesResolver(true, policies).Validate() == nil {
			accepted = append(accepted, names)
		}
	}
	return accepted
}

func TestEveryManagementPolicy(t *testing.T) {
	t.Parallel()
	for _, policies := range acceptedPolicies() {
		t.Run(strings.Join(policies, "+"), func(t *testing.T) {
			s := start(t)
			allows := func(action string) bool { return policies[0] == "*" || slices.Contains(policies, action) }
			list := `["` + strings.Join(policies, `","`) + `"]`
			s.Cloud.Put(bucketType, "old", cloud.Fields{"name": "old", "size": 1, "description": "kept"})
			old := s.applyf(`{kind: Bucket, metadata: {name: old, annotations: {%s: old}}, spec: {managementPolicies: %s, forProvider: {name: old, size: 2}}}`, externalName, list)
			fresh := s.applyf(`{kind: Bucket, metadata: {name: new}, spec: {managementPolicies: %s, forProvider: {name: new}}}`, list)

			var want writes
			if allows("Create") {
				want.Creates = 1
				fresh.WaitReady()
				equal(t, "the new external name", fresh.ExternalName(), "new")
			} else {
				fresh.WaitCondition("Synced", "False", "does not exist")
			}
			size := "1"
			if allows("Update") {
				want.Updates, size = 1, "2"
			}
			old.WaitField("status.atProvider.size", size)
			old.WaitReady()
			old.WaitPolls(2)
			equal(t, "the description in the cloud", s.fields(bucketType, "old").String("description"), "kept")
			equal(t, "the description is late-initialized", old.Field("spec.forProvider.description") == "kept", allows("LateInitialize"))
			s.wantWrites(want)

			harness.Objects{old, fresh}.DeleteAndWait()
			if allows("Delete") {
				want.Deletes = 1 + want.Creates
			}
			s.wantWrites(want)
			if old.Record() != nil || fresh.Record() != nil {
				t.Error("a record outlived its resource")
			}
		})
	}
}

func TestPoliciesThatCrossplaneRefuses(t *testing.T) {
	s := start(t)
	s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {managementPolicies: [Create], forProvider: {name: b}}}`).WaitCondition("Synced", "False", "not supported")
	s.wantWrites(writes{})
}

func TestDeletionPolicy(t *testing.T) {
	s := start(t)
	var all harness.Objects
	for _, policy := range []string{"Orphan", "Delete"} {
		all = append(all, s.AtClusterScope().Apply(fmt.Sprintf(`{kind: Bucket, metadata: {name: $NS-%s}, spec: {deletionPolicy: %s, forProvider: {name: %[2]s}}}`, strings.ToLower(policy), policy)))
	}
	all.WaitReady()
	all.DeleteAndWait()
	s.only(bucketType, "Orphan")
	s.wantWrites(writes{Creates: 2, Deletes: 1})
	if all[0].Record() != nil {
		t.Error("the orphan's record was left")
	}
}

func TestPause(t *testing.T) {
	t.Parallel()
	for name, patches := range map[string][2]string{
		"annotation":  {`{metadata: {annotations: {crossplane.io/paused: "true"}}}`, `{metadata: {annotations: {crossplane.io/paused: null}}}`},
		"no policies": {`{spec: {managementPolicies: []}}`, `{spec: {managementPolicies: ["*"]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, size: 1}}}`)
			clock := s.ready(`{kind: Topic, metadata: {name: clock}, spec: {forProvider: {name: clock}}}`)
			bucket.Patch(patches[0])
			bucket.WaitCondition("Synced", "False", "ReconcilePaused")
			reads := s.Cloud.Count(cloud.Read, bucketType)
			bucket.Patch(`{spec: {forProvider: {size: 2}}}`)
			clock.WaitPolls(3)
			equal(t, "reads while paused", s.Cloud.Count(cloud.Read, bucketType), reads)
			bucket.Patch(patches[1])
			s.waitInCloud(bucketType, "b", "size", "2")
		})
	}
}

func TestPollIntervalAndReconcileRequest(t *testing.T) {
	s := start(t)
	slow := s.Apply(`{kind: Bucket, metadata: {name: b, annotations: {crossplane.io/poll-interval: 1h}}, spec: {forProvider: {name: b, size: 1}}}`)
	slow.WaitReady()
	clock := s.ready(`{kind: Topic, metadata: {name: clock}, spec: {forProvider: {name: clock}}}`)
	clock.WaitPolls(3)
	s.Cloud.Change(bucketType, "b", cloud.Fields{"size": 9})
	clock.WaitPolls(3)
	equal(t, "the size before the next poll", s.fields(bucketType, "b").String("size"), "9")

	slow.Annotate("crossplane.io/reconcile-requested-at", "now")
	s.waitInCloud(bucketType, "b", "size", "1")
	slow.WaitField("status.lastHandledReconcileAt", "now")
}
