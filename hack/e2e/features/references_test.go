package features

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestReferencesInEveryForm(t *testing.T) {
	t.Parallel()
	for scope, clusterScoped := range map[string]bool{"namespaced": false, "cluster": true} {
		t.Run(scope, func(t *testing.T) {
			s := start(t)
			s.ClusterScoped = clusterScoped
			servers := s.ApplyAll(`
kind: Server
metadata: {name: $NS-by-name}
spec:
  forProvider:
    name: by-name
    networkIdRef: {name: $NS-net}
    backupUrlRef: {name: $NS-bucket}
    volumeIdsRefs: [{name: $NS-b}, {name: $NS-a}]
    interface: [{label: one, networkIdRef: {name: $NS-net}}, {label: two, networkId: literal}]
---
kind: Server
metadata: {name: $NS-by-label}
spec:
  initProvider:
    networkIdSelector: {matchLabels: {of: $NS}}
  forProvider:
    name: by-label
    backupTopicRef: {name: $NS-topic}
    volumeIdsSelector: {matchLabels: {of: $NS}}
    interface: [{networkIdSelector: {matchLabels: {of: $NS}}}]`)
			servers[0].WaitCondition("Synced", "False", "spec.forProvider.networkIdRef", "does not exist")
			s.wantWrites(writes{})

			// The network and the buckets are in groups that refer to each other.
			targets := s.ApplyAll(`
{kind: Volume, metadata: {name: $NS-a, labels: {of: $NS}}, spec: {forProvider: {name: a}}}
---
{kind: Volume, metadata: {name: $NS-b, labels: {of: $NS}}, spec: {forProvider: {name: b}}}
---
{kind: Bucket, metadata: {name: $NS-bucket}, spec: {forProvider: {name: backups, networkIdRef: {name: $NS-net}}}}
---
{kind: Network, metadata: {name: $NS-net, labels: {of: $NS}}, spec: {forProvider: {name: net, logBucketRef: {name: $NS-logs}}}}
---
{kind: Bucket, metadata: {name: $NS-logs}, spec: {forProvider: {name: logs}}}
---
{kind: Topic, metadata: {name: $NS-topic}, spec: {forProvider: {name: backups}}}`)
			targets.WaitReady()
			servers.WaitReady()
			servers.WaitPolls(2)
			net, a, b := s.only(networkType, "net").ID, s.only("sandbox_volume", "a").ID, s.only("sandbox_volume", "b").ID
			byName, byLabel := s.fields(serverType, "by-name"), s.fields(serverType, "by-label")
			equal(t, "the network's bucket", s.fields(networkType, "net").String("log_bucket"), "logs")
			equal(t, "networks", []string{byName.String("network_id"), byLabel.String("network_id"), s.fields(bucketType, "backups").String("network_id")}, []string{net, net, net})
			equal(t, "attributes", []string{byName.String("backup_url"), byLabel.String("backup_url")}, []string{"sandbox://sandbox_bucket/backups", "sandbox://sandbox_topic/backups"})
			equal(t, "lists", []any{byName["volume_ids"], byLabel["volume_ids"]}, []any{[]any{b, a}, []any{a, b}})
			inSets := map[string]string{}
			for _, member := range append(byName.Blocks("interface"), byLabel.Blocks("interface")...) {
				inSets[member.String("label")] = member.String("network_id")
			}
			equal(t, "inside sets", inSets, map[string]string{"one": net, "two": "literal", "": net})
			s.wantWrites(writes{Creates: 8})

			// A resource is deleted from its record, so its targets can go first.
			targets.DeleteAndWait()
			servers.DeleteAndWait()
			equal(t, "objects left", len(s.Cloud.Objects("")), 0)
		})
	}
}

func TestAReferenceFollowsAReplacedTarget(t *testing.T) {
	s := start(t)
	network := s.ready(`{kind: Network, metadata: {name: net, annotations: {planewright.io/allow-replace: "true"}}, spec: {forProvider: {name: net, cidr: 10.0.0.0/8}}}`)
	s.Apply(`{kind: Server, metadata: {name: follows, annotations: {crossplane.io/poll-interval: 1h}}, spec: {forProvider: {name: follows, networkIdRef: {name: net}}}}`).WaitReady()
	seeded := s.ready(`{kind: Server, metadata: {name: seeded}, spec: {forProvider: {name: seeded}, initProvider: {networkIdRef: {name: net}}}}`)
	first := network.ExternalName()

	network.Patch(`{spec: {forProvider: {cidr: 10.1.0.0/16}}}`)
	s.waitInCloud(networkType, "net", "cidr", "10.1.0.0/16")
	s.waitInCloud(serverType, "follows", "network_id", s.only(networkType, "net").ID)
	seeded.WaitPolls(2)
	equal(t, "the seeded network", s.fields(serverType, "seeded").String("network_id"), first)
}

func TestASelectorKeepsItsChoice(t *testing.T) {
	s := start(t)
	const network = `{kind: Network, metadata: {name: %s, labels: {tier: web}}, spec: {forProvider: {name: %[1]s}}}`
	chosen := s.ready(network, "second").ExternalName()
	once := s.ready(`{kind: Server, metadata: {name: once}, spec: {forProvider: {name: once, networkIdSelector: {matchLabels: {tier: web}}}}}`)
	s.ready(`{kind: Server, metadata: {name: always}, spec: {forProvider: {name: always, networkIdSelector: {matchLabels: {tier: web}, policy: {resolve: Always}}}}}`)

	s.waitInCloud(serverType, "always", "network_id", s.ready(network, "first").ExternalName())
	once.WaitPolls(2)
	equal(t, "the network that was chosen once", s.fields(serverType, "once").String("network_id"), chosen)
}

func TestAnOptionalReference(t *testing.T) {
	s := start(t)
	s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, networkIdRef: {name: net, policy: {resolution: Optional}}}}}`)
	equal(t, "the network before it exists", s.fields(serverType, "web").String("network_id"), "")
	s.waitInCloud(serverType, "web", "network_id", s.ready(`{kind: Network, metadata: {name: net}, spec: {forProvider: {name: net}}}`).ExternalName())
}

func TestDataSource(t *testing.T) {
	s := start(t)
	found := s.Apply(`{kind: FoundNetwork, metadata: {name: shared}, spec: {forProvider: {tags: {role: shared}}}}`)
	server := s.Apply(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, foundNetworkRef: {name: shared}}}}`)
	found.WaitCondition("Synced", "False", "no sandbox_network matches")
	server.WaitCondition("Synced", "False", "FoundNetwork")

	made := s.Cloud.Put(networkType, "", cloud.Fields{"name": "net", "cidr": "10.0.0.0/8", "tags": map[string]string{"role": "shared"}})
	found.WaitField("status.atProvider.cidr", "10.0.0.0/8")
	s.waitInCloud(serverType, "web", "network_id", made.ID)
	s.Cloud.Change(networkType, made.ID, cloud.Fields{"cidr": "10.1.0.0/16"})
	found.WaitField("status.atProvider.cidr", "10.1.0.0/16")

	harness.Objects{found}.DeleteAndWait()
	s.only(networkType, "net")
	s.wantWrites(writes{Creates: 1})
}
