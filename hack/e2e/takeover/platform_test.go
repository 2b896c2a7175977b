// Package takeover tests the switch from a real upjet provider to ours, and back.
package takeover

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

type platform struct {
	*harness.Sandbox
	harness.Objects
	// ours is false while upjet's provider runs.
	ours bool
}

// newPlatform runs an upjet provider, with a ProviderConfig in each scope.
func newPlatform(t *testing.T, r harness.Recipe, webhook *harness.Webhook) *platform {
	t.Helper()
	p := &platform{Sandbox: harness.NewSandboxFrom(t, r, harness.Options{Own: true, Unconfigured: true, Webhook: webhook, Flags: []string{"--max-reconcile-rate=100"}})}
	p.PutSecret("login", map[string]string{"token": p.Token})
	for _, scope := range []*harness.Scope{p.Scope, p.AtClusterScope()} {
		scope.Apply(fmt.Sprintf("{kind: ProviderConfig, metadata: {name: $NS}, spec: {endpoint: %q, token: {namespace: $NS, name: login}}}", p.Server.URL))
	}
	return p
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
		if o.Field("spec.writeConnectionSecretToRef.name") != "" {
			all[o.String()+" connection"] = o.Connection()
		}
	}
	return all
}

func (p *platform) switchTo(t *testing.T, r harness.Recipe) {
	t.Helper()
	before := p.snapshot()
	p.Provider.Replace(t, r)
	p.ours = r.Name != peer.Upjet().Name && r.Name != peer.Published().Name
	p.waitIdle()
	equal(t, "after the switch to "+r.Name, p.snapshot(), before)
}
