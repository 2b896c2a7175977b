//go:build full

package takeover

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// manifests take a prefix for their names, and the namespace of Secrets for the cluster scope.
const manifests = `
{kind: Network, metadata: {name: %[1]s}, spec: {forProvider: {name: %[1]s, cidr: 10.0.0.0/8}}}
---
kind: Bucket
metadata: {name: %[1]s}
spec:
  forProvider:
    networkIdRef: {name: %[1]s}
    descriptionSecretRef: {name: input, key: text, %[2]s}
    size: 5
    retention: {keepDays: 7}
    rule: [{index: web, port: 443, sources: [a, b]}, {port: 22}]
    tags: {team: storage}
  initProvider: {readers: [ann]}
  writeConnectionSecretToRef: {name: %[1]s, %[2]s}
---
{kind: Server, metadata: {name: %[1]s}, spec: {forProvider: {name: %[1]s, interface: [{networkId: a}, {networkId: b, label: backup}]}}}
---
{kind: Queue, metadata: {name: %[1]s, annotations: {crossplane.io/external-name: %[1]s-jobs}}, spec: {forProvider: {}}}`

func (p *platform) add(prefix string) {
	p.Objects = append(p.Objects, p.ApplyAll(fmt.Sprintf(manifests, prefix, ""))...)
	p.Objects = append(p.Objects, p.AtClusterScope().ApplyAll(fmt.Sprintf(manifests, prefix+"-wide", "namespace: $NS"))...)
	p.waitIdle()
}

func TestFromUpjetAndBackWithoutTouchingAResource(t *testing.T) {
	p := newPlatform(t, peer.Upjet(), nil)
	theirCRDs := p.Provider.CRDs
	p.PutSecret("input", map[string]string{"text": "for few eyes"})
	p.add("theirs")
	bucket := p.Find("Bucket", "theirs")
	equal(t, "the connection Secret", bucket.Connection(), map[string]string{"attribute.description": "for few eyes", "url": "sandbox://sandbox_bucket/theirs"})

	p.switchTo(t, peer.Ours())
	equal(t, "the count of CRDs", len(p.Provider.CRDs), len(theirCRDs))
	for _, o := range p.Objects {
		equal(t, "that "+o.String()+" has a record", o.Record() != nil, true)
	}

	// Ours manages what it took over, and creates what upjet would have.
	bucket.Patch("{spec: {forProvider: {size: 6}}}")
	bucket.WaitField("status.atProvider.size", "6")
	p.add("ours")
	fields := func(typ, name string) cloud.Fields { return p.Cloud.Named("sandbox_"+typ, name)[0].Fields }
	equal(t, "the injected delay", fields("queue", "ours-jobs").String("delay_seconds"), "30")
	equal(t, "the initializer's tag", fields("network", "ours").Map("tags").String("crossplane-name"), "ours")
	equal(t, "the resolved reference", fields("bucket", "ours").String("network_id"), p.Find("Network", "ours").ExternalName())
	equal(t, "the queue's name", p.Find("Queue", "ours").ExternalName(), "ours-jobs")
	equal(t, "the count of creates", p.Cloud.Count(cloud.Create, ""), 16)

	p.Cloud.Put("sandbox_bucket", "older", cloud.Fields{"name": "older", "size": 77, "readers": []any{"bob"}})
	older := p.Apply("{kind: Bucket, metadata: {name: older}, spec: {forProvider: {}}}")
	older.WaitReady()
	older.WaitPolls(2)
	equal(t, "what adoption wrote into the spec", older.JSON("spec.forProvider"), `{"size":77}`)
	equal(t, "the count of updates", p.Cloud.Count(cloud.Update, ""), 1)
	harness.Objects{older}.DeleteAndWait()

	p.switchTo(t, peer.Upjet())
	p.switchTo(t, peer.Ours())
	p.DeleteAndWait()
	equal(t, "what is left in the cloud", len(p.Cloud.Objects("")), 0)
}

func TestAProviderWithNoNamespacedKinds(t *testing.T) {
	s := harness.NewSandboxFrom(t, peer.ClusterOnly(), harness.Options{Own: true, Unconfigured: true})
	equal(t, "the count of CRDs", len(s.Provider.CRDs), 6)
	s.PutSecret("login", map[string]string{"token": s.Token})
	wide := s.AtClusterScope()
	wide.Apply(fmt.Sprintf("{kind: ProviderConfig, metadata: {name: $NS}, spec: {endpoint: %q, token: {namespace: $NS, name: login}}}", s.Server.URL))
	const bucket = "{kind: Bucket, metadata: {name: alone}, spec: {forProvider: {size: %d}}}"
	applied := wide.Apply(fmt.Sprintf(bucket, 1))
	applied.WaitReady()
	equal(t, "the plan", wide.Plan(fmt.Sprintf(bucket, 2)).Lines(), []string{"update Bucket alone: size 1 -> 2"})
	harness.Objects{applied}.DeleteAndWait()
}
