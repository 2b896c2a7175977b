package features

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	managedBy   = "is managed by"
	onlyObserve = `{spec: {managementPolicies: [Observe]}}`

	// A description tells which resource last wrote to the server.
	originalServer = `{kind: Server, metadata: {name: original, labels: {side: left}}, spec: {forProvider: {name: web, description: original}}}`
)

// rival is a manifest that asks for the original's server, with another description.
func rival(original *harness.Object) string {
	return fmt.Sprintf(`{kind: Server, metadata: {name: $NS-rival, annotations: {%s: %s}}, spec: {forProvider: {name: web, description: rival}}}`,
		externalName, original.ExternalName())
}

// neighbour is another namespace, which logs in to the same account.
func (s sandbox) neighbour() *harness.Scope {
	other := s.Provider.NewScope(s.T)
	other.Configure(s.Arguments())
	return other
}

func (s sandbox) copyToNeighbour(original *harness.Object) *harness.Object {
	s.T.Helper()
	return s.neighbour().Copy(original, map[string]string{"spec.forProvider.description": "rival"})
}

// wantKeptOut checks that a rival neither changes the original's server, nor deletes it when it goes.
func (s sandbox) wantKeptOut(rival *harness.Object) {
	s.T.Helper()
	rival.WaitRefused(managedBy, "original")
	rival.Reconcile(1)
	rival.DeleteRefused()
	s.wantWrites(writes{Creates: 1})
}

func TestAManagedObjectIsRefusedToOthers(t *testing.T) {
	t.Parallel()
	for name, apply := range map[string]func(sandbox, *harness.Object) *harness.Object{
		"in the namespace":     func(s sandbox, o *harness.Object) *harness.Object { return s.Apply(rival(o)) },
		"in another namespace": func(s sandbox, o *harness.Object) *harness.Object { return s.neighbour().Apply(rival(o)) },
		"at the cluster scope": func(s sandbox, o *harness.Object) *harness.Object { return s.AtClusterScope().Apply(rival(o)) },
		"a copy":               sandbox.copyToNeighbour,
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			original := s.ready(originalServer)
			s.wantKeptOut(apply(s, original))
			harness.Objects{original}.DeleteAndWait()
			s.wantWrites(writes{Creates: 1, Deletes: 1})
		})
	}
}

func TestAManagedObjectIsRefusedToAnotherShard(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--shard=side=left"}})
	original := s.ready(originalServer)
	s.Provider.Start(t, "--shard=side notin (left)")
	s.wantKeptOut(s.Apply(rival(original)))

	second := s.Apply(rival(original))
	second.WaitRefused(managedBy)
	original.Orphan()
	s.waitInCloud(serverType, "web", "description", "rival")
}

func TestARestoredResourceKeepsACopyOut(t *testing.T) {
	t.Parallel()
	for name, withRecord := range map[string]bool{"with its record": true, "without it": false} {
		t.Run(name, func(t *testing.T) {
			s := startWith(t, harness.Options{Own: true})
			original := s.ready(originalServer)
			b := s.LoseCluster(harness.Objects{original})
			if withRecord {
				s.Restore(b.Records)
			}
			s.Restore(b.Objects).WaitReady()
			original.WaitPolls(1)
			s.wantKeptOut(s.copyToNeighbour(original))
			original.WaitReady()
		})
	}
}

func TestAManagedObjectCanBeObservedWithoutAnIdleWrite(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	original := s.ready(originalServer)
	observer := s.ready(`{kind: Server, metadata: {name: observer, annotations: {%s: %s}}, spec: {managementPolicies: [Observe], forProvider: {}}}`,
		externalName, original.ExternalName())
	equal(t, "the observed description", observer.Field("status.atProvider.description"), "original")

	both := harness.Objects{original, observer}
	s.Object("ProviderConfig", s.Namespace).WaitField("status.users", "2")
	both.WaitPolls(2)
	// Unlike Writes, this counts those of Leases. Seven polls include one that plans.
	written := len(s.Provider.API.Calls(harness.Request.IsWrite))
	both.WaitPolls(7)
	equal(t, "the writes of idle polls", fmt.Sprint(s.Provider.API.Calls(harness.Request.IsWrite)[written:]), "[]")
	harness.Objects{observer}.DeleteAndWait()
	s.wantWrites(writes{Creates: 1})
}

func TestAnObjectIsHandedOver(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		clusterScoped bool
		letGo         func(*harness.Object)
	}{
		"orphaned":          {letGo: (*harness.Object).Orphan},
		"finalizer removed": {letGo: func(o *harness.Object) { o.Pause(); o.ForceDelete() }},
		"from the cluster scope": {clusterScoped: true, letGo: func(o *harness.Object) {
			o.Patch(`{spec: {deletionPolicy: Orphan}}`)
			o.Delete()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.ClusterScoped = c.clusterScoped
			first := s.ready(`{kind: Server, metadata: {name: $NS-first}, spec: {forProvider: {name: web, description: first}}}`)
			second := s.neighbour().Apply(rival(first))
			second.WaitRefused(managedBy, first.Name)

			c.letGo(first)
			second.WaitReady()
			s.waitInCloud(serverType, "web", "description", "rival")
			harness.Objects{second}.DeleteAndWait()
			s.wantWrites(writes{Creates: 1, Updates: 1, Deletes: 1})
		})
	}
}

func TestAResourceThatOnlyObservedCannotTakeItsObjectBack(t *testing.T) {
	s := start(t)
	original := s.ready(originalServer)
	second := s.Apply(rival(original))
	second.WaitRefused(managedBy, "original")

	original.Patch(onlyObserve)
	second.WaitReady()
	original.WaitField("status.atProvider.description", "rival")
	original.WaitReady()

	original.Patch(`{spec: {managementPolicies: ["*"]}}`)
	original.WaitRefused(managedBy, second.Name)
	original.DeleteRefused()
	second.WaitPolls(1)
	s.wantWrites(writes{Creates: 1, Updates: 1})
}

func TestARefusedCopyWithoutItsExternalNameMakesItsOwnObject(t *testing.T) {
	s := start(t)
	original := s.ready(originalServer)
	copied := s.copyToNeighbour(original)
	copied.WaitRefused(managedBy)

	copied.Annotate(externalName, "")
	copied.WaitReady()
	s.wantWrites(writes{Creates: 2})
	harness.Objects{copied}.DeleteAndWait()
	equal(t, "the server that is left", s.only(serverType, "web").ID, original.ExternalName())
}

func TestAPinnedExternalNameDoesNotUndoAReplacement(t *testing.T) {
	s := start(t)
	s.Cloud.Put(networkType, "net-old", cloud.Fields{"name": "net", "cidr": "10.0.0.0/16"})
	const pinned = `{kind: Network, metadata: {name: net, annotations: {%s: net-old, %s: "true"}}, spec: {forProvider: {name: net, cidr: %s}}}`
	network := s.ready(pinned, externalName, allowReplace, "10.0.0.0/16")
	apply := func() { s.applyf(pinned, externalName, allowReplace, "10.1.0.0/16") }
	apply()
	network.WaitField("status.atProvider.cidr", "10.1.0.0/16")
	network.WaitPolls(1)
	replacement := s.only(networkType, "net").ID

	apply()
	network.WaitCondition("StaleExternalName", "True")
	network.WaitReady()
	network.WaitPolls(1)
	version := network.Get().GetResourceVersion()
	apply()
	network.WaitPolls(2)
	equal(t, "the external name", network.ExternalName(), "net-old")
	equal(t, "the version after another apply", network.Get().GetResourceVersion(), version)

	server := s.ready(`{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, networkIdRef: {name: net}}}}`)
	equal(t, "the network that a reference gives", s.fields(serverType, "web").String("network_id"), replacement)
	harness.Objects{server, network}.DeleteAndWait()
	equal(t, "objects left", len(s.Cloud.Objects("")), 0)
	s.wantWrites(writes{Creates: 2, Deletes: 3})
}
