package features

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestTwoShardsSplitTheResourcesAndHandOneOverInMidCreate(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--leader-election=true", "--settling-period=6s", "--shard=side=left", "--poll-state-metric=200ms"}})
	left, right := s.Provider.Pod(), s.Provider.Start(t, "--shard=side notin (left)")
	creates := func(pod *harness.Pod) float64 {
		return pod.Metric(t, "planewright_terraform_calls_total", `operation="create"`)
	}
	cached := func(pod *harness.Pod) float64 { return pod.Metric(t, "crossplane_managed_resource_exists") }

	s.ApplyAll(`
{kind: Network, metadata: {name: lan, labels: {side: left, use: all}}, spec: {forProvider: {name: lan}}}
---
{kind: Server, metadata: {name: named}, spec: {forProvider: {name: named, networkIdRef: {name: lan}}}}
---
{kind: Server, metadata: {name: selected}, spec: {forProvider: {name: selected, networkIdSelector: {matchLabels: {use: all}}}}}`).WaitReady()
	equal(t, "the creates of each shard", []float64{creates(left), creates(right)}, []float64{1, 2})
	s.WaitFor("each cache to hold its share", func() bool { return cached(left) == 1 && cached(right) == 2 })

	// Nothing can look for a server, so only the record keeps it from being made twice.
	slow := s.Cloud.Inject(anyCreate, cloud.Fault{Hold: true, Times: 1})
	moved := s.Apply(`{kind: Server, metadata: {name: moved, labels: {side: left}}, spec: {forProvider: {name: moved}}}`)
	s.Await("the create", slow.Reached())
	moved.Patch("{metadata: {labels: {side: right}}}")
	moved.WaitCondition("Ready", "False", "Another process")
	s.WaitFor("more heartbeats than a dead process is given", func() bool {
		return fmt.Sprint(moved.Record()["intent"].(map[string]any)["beat"]) == "6"
	})
	slow.Release()
	moved.WaitReady()
	moved.WaitPolls(2)
	equal(t, "the external name", moved.ExternalName(), s.only(serverType, "moved").ID)
	harness.Objects{moved}.DeleteAndWait()
	s.wantWrites(writes{Creates: 4, Deletes: 1})
	equal(t, "the deletes of the left shard", left.Metric(t, "planewright_terraform_calls_total", `operation="delete"`), 0)
}

func TestASlowConfigOrKindDoesNotStarveTheRest(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--max-reconcile-rate=3", "--max-operations=5", "--poll=1h"}})
	creating := s.Cloud.Inject(cloud.Match{Op: cloud.Create, Type: serverType}, cloud.Fault{Hold: true})
	var slow harness.Objects
	for i := range 13 {
		slow = append(slow, s.applyf(`{kind: Bucket, metadata: {name: b%d}, spec: {forProvider: {name: $NS-%[1]d}}}`, i))
	}
	slow.WaitReady()
	reading := s.Cloud.Inject(cloud.Match{Op: cloud.Read, Type: bucketType}, cloud.Fault{Hold: true})
	for _, bucket := range slow {
		bucket.Annotate("look", "again")
	}
	for i := range 6 {
		slow = append(slow, s.applyf(`{kind: Server, metadata: {name: s%d}, spec: {forProvider: {name: s%[1]d}}}`, i))
	}
	s.WaitFor("the slow calls", func() bool { return creating.Hits() == 4 && reading.Hits() == 3 })

	s.Apply(`{kind: Ticket, metadata: {name: t}, spec: {forProvider: {name: t}}}`).WaitReady()
	other := s.Provider.NewScope(t)
	other.Configure(map[string]any{"endpoint": s.Server.URL, "token": other.Namespace})
	other.Apply(plainBucket).WaitReady()
	equal(t, "the slow calls", []int{creating.Hits(), reading.Hits()}, []int{4, 3})
	creating.Release()
	reading.Release()
	slow.WaitReady()
}
