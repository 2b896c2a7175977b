//go:build full

// Package takeover tests the switch from a real upjet provider to ours, and back.
package takeover

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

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

type platform struct {
	*harness.Sandbox
	harness.Objects
	// ours is false while upjet's provider runs.
	ours bool
}

func (p *platform) add(prefix string) {
	p.Objects = append(p.Objects, p.ApplyAll(fmt.Sprintf(manifests, prefix, ""))...)
	p.Objects = append(p.Objects, p.AtClusterScope().ApplyAll(fmt.Sprintf(manifests, prefix+"-wide", "namespace: $NS"))...)
	p.waitIdle()
}

func (p *platform) waitIdle() {
	if p.ours {
		p.WaitPolls(3)
	} else {
		p.WaitUpjetReconciles(3)
	}
	for _, o := range p.Objects {
		// upjet's conditions have no generation.
		o.WaitCondition("Ready", "True")
		o.WaitCondition("Synced", "True")
	}
}

// snapshot is all that a switch must leave alone.
func (p *platform) snapshot() map[string]any {
	all := map[string]any{"writes to the cloud": p.Cloud.Writes()}
	for _, o := range p.Objects {
		all[o.String()] = []any{o.ExternalName(), o.JSON("spec.forProvider.size"), o.JSON("spec.forProvider.rule")}
		if o.GVK.Kind == "Bucket" {
			all[o.String()+" connection"] = o.Connection()
		}
	}
	return all
}

func (p *platform) switchTo(t *testing.T, r harness.Recipe) {
	t.Helper()
	before := p.snapshot()
	p.Provider.Replace(t, r)
	p.ours = r.Name != peer.Upjet().Name
	p.waitIdle()
	equal(t, "after the switch to "+r.Name, p.snapshot(), before)
}

func TestFromUpjetAndBackWithoutTouchingAResource(t *testing.T) {
	p := &platform{Sandbox: harness.NewSandboxFrom(t, peer.Upjet(), harness.Options{Own: true, Unconfigured: true, Flags: []string{"--max-reconcile-rate=100"}})}
	theirCRDs := p.Provider.CRDs
	p.PutSecret("login", map[string]string{"token": p.Token})
	p.PutSecret("input", map[string]string{"text": "for few eyes"})
	for _, scope := range []*harness.Scope{p.Scope, p.AtClusterScope()} {
		scope.Apply(fmt.Sprintf("{kind: ProviderConfig, metadata: {name: $NS}, spec: {endpoint: %q, token: {namespace: $NS, name: login}}}", p.Server.URL))
	}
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
