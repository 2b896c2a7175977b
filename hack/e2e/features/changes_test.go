package features

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	planOnly     = "planewright.io/plan-only"
	allowReplace = "planewright.io/allow-replace"
	leaveAlone   = "planewright.io/leave-alone"
)

func TestAChangeIsShownWhileItIsApplied(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, size: 1, retention: {keepDays: 3}}}}`)
	slow := s.Cloud.Inject(cloud.Match{Op: cloud.Update}, cloud.Fault{Hold: true})
	bucket.Patch(`{spec: {forProvider: {size: 2, retention: {keepDays: 4}}}}`)
	const want = "Update:\nspec.forProvider.retention.keepDays: 3 -> 4\nspec.forProvider.size: 1 -> 2"
	equal(t, "the pending change", bucket.WaitCondition("PendingChange", "True", "Applying").Message, want)
	bucket.WaitEvent("Normal PendingChange", want)
	slow.Release()
	bucket.WaitCondition("PendingChange", "False")
	bucket.WaitEvent("Normal UpdatedExternalResource")
}

func TestPlanOnlyAppliesNothing(t *testing.T) {
	s := start(t)
	bucket := s.applyf(`{kind: Bucket, metadata: {name: b, annotations: {%s: "true"}}, spec: {forProvider: {name: b, size: 1}}}`, planOnly)
	bucket.WaitCondition("PendingChange", "True", "PlanOnly", "Create:", "spec.forProvider.size")
	bucket.Annotate(planOnly, "yes please")
	bucket.WaitCondition("Synced", "False", planOnly, `"true" or "false"`)
	s.wantWrites(writes{})
	bucket.Annotate(planOnly, "")
	bucket.WaitReady()

	bucket.Patch(`{metadata: {annotations: {planewright.io/plan-only: "true"}}, spec: {forProvider: {size: 2}}}`)
	bucket.WaitCondition("PendingChange", "True", "PlanOnly", "spec.forProvider.size: 1 -> 2")
	s.waitReads(bucketType, 2)
	bucket.Delete()
	bucket.WaitCondition("PendingChange", "True", "PlanOnly", "Delete")
	s.waitReads(bucketType, 2)
	s.wantWrites(writes{Creates: 1})
	bucket.Annotate(planOnly, "false")
	bucket.WaitGone()
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}

func TestReplacementNeedsConsent(t *testing.T) {
	t.Parallel()
	for kind, typ := range map[string]string{"Bucket": bucketType, "Topic": "sandbox_topic"} {
		t.Run(kind, func(t *testing.T) {
			s := start(t)
			o := s.ready(`{kind: %s, metadata: {name: x}, spec: {forProvider: {name: x}, initProvider: {description: seed}}}`, kind)
			s.Cloud.Change(typ, "x", cloud.Fields{"description": "changed outside"})
			o.Patch(`{spec: {forProvider: {zone: b}}}`)
			o.WaitCondition("Synced", "False", "spec.forProvider.zone", allowReplace)
			o.WaitCondition("PendingChange", "True", "ReplacementRefused", `spec.forProvider.zone: "a" -> "b" (forces replacement)`)

			o.Patch(`{metadata: {annotations: {planewright.io/allow-replace: "true"}}, spec: {managementPolicies: [Observe, Create, Update]}}`)
			s.waitReads(typ, 3)
			s.wantWrites(writes{Creates: 1})

			o.Patch(`{spec: {managementPolicies: ["*"]}}`)
			o.WaitField("status.atProvider.zone", "b")
			o.WaitReady()
			o.WaitPolls(1)
			s.wantWrites(writes{Creates: 2, Deletes: 1})
			equal(t, "the seed of the new object", s.fields(typ, "x").String("description"), "seed")
		})
	}
}

func TestAnUpdateLoopIsNamedAndSlowed(t *testing.T) {
	s := start(t)
	flag := s.Apply(`{kind: Flag, metadata: {name: f}, spec: {forProvider: {name: f, value: LOUD}}}`)
	flag.WaitCondition("Synced", "False", "update loop", "spec.forProvider.value")
	s.waitReads("sandbox_flag", 3)
	s.wantWrites(writes{Creates: 1, Updates: 2})
	flag.Patch(`{spec: {forProvider: {value: quiet}}}`)
	s.waitInCloud("sandbox_flag", "f", "value", "quiet")
	flag.WaitReady()
}

func TestDriftThatComesBackIsNoUpdateLoop(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, size: 1}}}`)
	for range 3 {
		s.Cloud.Change(bucketType, "b", cloud.Fields{"size": 9})
		s.waitInCloud(bucketType, "b", "size", "1")
		bucket.WaitPolls(1)
	}
	s.wantWrites(writes{Creates: 1, Updates: 3})
}

func TestDiagnosticsUseTheManifestsPaths(t *testing.T) {
	s := start(t)
	bucket := s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, acl: private, retention: {keepDays: 0}}}}`)
	bucket.WaitCondition("Synced", "False", "spec.forProvider.retention.keepDays", "at least (1)")
	s.wantWrites(writes{})

	s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Warning: "the quota is nearly used up"})
	bucket.Patch(`{spec: {forProvider: {retention: {keepDays: 1}}}}`)
	bucket.WaitEvent("Warning ProviderWarning", "spec.forProvider.acl", "Use readers instead")
	bucket.WaitEvent("Warning ProviderWarning", "the quota is nearly used up")

	bucket.WaitReady()
	bucket.Patch(`{spec: {forProvider: {retention: {keepDays: 0}}}}`)
	bucket.WaitCondition("Synced", "False", "spec.forProvider.retention.keepDays", "at least (1)")
	s.wantWrites(writes{Creates: 1})
}

func TestAFailedReadNeverMeansAbsent(t *testing.T) {
	s := start(t)
	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}`)
	outage := s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "the service is down"})
	server.WaitCondition("Synced", "False", "the service is down")
	server.Delete()
	s.waitReads(serverType, 3)
	equal(t, "the resource exists", server.Exists(), true)
	outage.Release()
	server.WaitGone()
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}

func TestTimeouts(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, timeouts: {update: 1s}}}}`)
	state, _ := bucket.Record()["state"].(map[string]any)
	equal(t, "the timeouts that the provider got", cloud.Fields(state).Map("value").Map("timeouts"), cloud.Fields{"create": "45s", "update": "1s", "read": nil, "delete": nil})

	s.Cloud.Inject(cloud.Match{Op: cloud.Update}, cloud.Fault{Hold: true})
	bucket.Patch(`{spec: {forProvider: {size: 2}}}`)
	bucket.WaitCondition("Synced", "False", "update failed", "deadline exceeded")
}

func TestWhatOthersOwnIsLeftAlone(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b, annotations: {%s: "description, readers, size, tags[cost/*]"}},
		spec: {forProvider: {name: b, size: 1, tags: {team: a, cost/centre: ours}}}}`, leaveAlone)
	s.Cloud.Change(bucketType, "b", cloud.Fields{"description": "theirs", "readers": []string{"ann"}, "size": 9, "tags": map[string]string{
		"team": "a", "cost/centre": "theirs", "cost/month": "may", "system/id": "7", "stray": "x",
	}})
	s.waitInCloud(bucketType, "b", "size", "1")
	bucket.WaitPolls(2)
	fields := s.fields(bucketType, "b")
	// system/* is the author's rule. What forProvider sets is enforced all the same.
	equal(t, "tags", fields.Map("tags"), cloud.Fields{"team": "a", "cost/centre": "ours", "cost/month": "may", "system/id": "7"})
	equal(t, "the rest", append(fields.Strings("readers"), fields.String("description")), []string{"ann", "theirs"})
	s.wantWrites(writes{Creates: 1, Updates: 1})

	bucket.Annotate(leaveAlone, "descripton")
	bucket.WaitCondition("Synced", "False", leaveAlone, "descripton")
	harness.Objects{bucket}.DeleteAndWait()
}
