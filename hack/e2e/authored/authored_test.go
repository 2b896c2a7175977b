// Package authored tests a provider to which its author added code: hooks, a
// ProviderConfig and a kind of their own. It runs as a family of three processes.
package authored

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const serverType, volumeType = "sandbox_server", "sandbox_volume"

func TestMain(m *testing.M) { harness.Main(m) }

func start(t *testing.T) *harness.Sandbox {
	t.Helper()
	t.Parallel()
	rules, err := filepath.Abs("testdata/provider.yaml")
	testbed.Must(t, err)
	r := harness.SandboxRecipe()
	r.Name, r.Flags, r.Members = "authored", []string{"--schema", testbed.SandboxSchema(), "--config", rules}, []string{"provider_config", "net", "sandbox"}
	files := os.DirFS("testdata/repo")
	testbed.Must(t, fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, file)
		r.Files[file] = string(text)
		return err
	}))
	s := harness.NewSandboxFrom(t, r, harness.Options{Unconfigured: true, Flags: []string{"--leader-election=true", "--settling-period=2s", "--max-reconcile-rate=100"}})
	s.PutSecret("login", map[string]string{"token": s.Token})
	configure(s, "$NS")
	return s
}

func configure(s *harness.Sandbox, secretNamespace string) *harness.Object {
	return s.Apply(fmt.Sprintf("{kind: ProviderConfig, metadata: {name: $NS}, spec: {endpoint: %q, secretNamespace: %s}}", s.Server.URL, secretNamespace))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestAHandWrittenConfigLogsInRotatesAndIsProtected(t *testing.T) {
	s := start(t)
	server := s.Apply("{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}")
	server.WaitReady()

	rotated := s.Namespace + ":rotated"
	s.PutSecret("login", map[string]string{"token": rotated})
	s.WaitFor("a read with the new token", func() bool {
		reads := s.Cloud.Calls(cloud.Match{Op: cloud.Read})
		return len(reads) > 0 && strings.HasPrefix(reads[len(reads)-1].Token, rotated)
	})

	s.Provider.Cluster.CollectGarbage(t)
	config := configure(s, "$NS")
	config.WaitField("status.users", "1")
	config.Delete()
	server.WaitPolls(2)
	equal(t, "that the config in use exists", config.Exists(), true)
	server.Delete()
	server.WaitGone()
	config.WaitGone()
	equal(t, "the count of creates", s.Cloud.Count(cloud.Create, ""), 1)
}

func TestMintedTokensAreSharedUntilTheyExpire(t *testing.T) {
	s := start(t)
	const manifest = "{kind: Server, metadata: {name: %s, annotations: {token-lifetime: %s}}, spec: {forProvider: {name: %[1]s}}}"
	lasting := harness.Objects{s.Apply(fmt.Sprintf(manifest, "a", "1h")), s.Apply(fmt.Sprintf(manifest, "b", "1h"))}
	lasting.WaitReady()
	lasting.WaitPolls(2)
	equal(t, "the count of logins", s.Cloud.Count(cloud.Login, ""), 1)

	brief := s.Apply(fmt.Sprintf(manifest, "c", "2s"))
	brief.WaitReady()
	s.WaitFor("two renewals", func() bool { return s.Cloud.Count(cloud.Login, "") >= 4 })
	// A renewed token is the same account, so an object that is gone is made again.
	s.Cloud.Remove(serverType, brief.ExternalName())
	s.WaitFor("a second create", func() bool { return len(s.Cloud.Named(serverType, "c")) == 1 })

	other := s.Server.Account("other")
	s.PutSecret("login", map[string]string{"token": "other:token"})
	lasting[0].WaitCondition("Synced", "False", "may be in another account")
	equal(t, "the count of writes to the other account", other.Writes(), 0)
}

func TestAHookThatFailsForAWhileDoesNotEndARecovery(t *testing.T) {
	s := start(t)
	creating := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Times: 1, After: true, Hold: true, Error: "the wait failed"})
	image := s.Apply("{kind: Image, metadata: {name: base}, spec: {forProvider: {}}}")
	s.Await("the create", creating.Reached())
	failing := s.Cloud.Inject(cloud.Match{Op: cloud.List}, cloud.Fault{Error: "try later"})
	creating.Release()
	image.WaitCondition("Synced", "False", "looking for the object of the last create", "try later")
	failing.Release()
	image.WaitReady()
	equal(t, "the count of creates", s.Cloud.Count(cloud.Create, ""), 1)
}

func TestAHandWrittenConfigReadsOnlyItsOwnNamespace(t *testing.T) {
	s := start(t)
	other := s.Provider.NewScope(t)
	other.PutSecret("login", map[string]string{"token": s.Token})
	configure(s, other.Namespace)
	s.Apply("{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web}}}").WaitCondition("Synced", "False", "does not match the namespace")
	equal(t, "the count of writes", s.Cloud.Writes(), 0)
}

func TestCallsOnOneInstanceAreCapped(t *testing.T) {
	s := start(t)
	held := s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true})
	var servers []*harness.Object
	for i := range 4 {
		servers = append(servers, s.Apply(fmt.Sprintf("{kind: Server, metadata: {name: s%d}, spec: {forProvider: {name: s%[1]d}}}", i)))
		if i < 2 {
			s.WaitFor("its create", func() bool { return held.Hits() == i+1 })
		}
	}
	// Another login is not held up, and by the time that it has polled, ours could have created.
	other := s.Provider.NewScope(t)
	other.PutSecret("login", map[string]string{"token": other.Namespace + ":token"})
	configure(&harness.Sandbox{Scope: other, Server: s.Server}, "$NS")
	free := other.Apply("{kind: Server, metadata: {name: free}, spec: {forProvider: {name: free}}}")
	free.WaitReady()
	free.WaitPolls(2)
	equal(t, "the count of creates in flight", held.Hits(), 2)
	held.Release()
	for _, server := range servers {
		server.WaitReady()
	}
}

func TestHooksShapeAResource(t *testing.T) {
	s := start(t)
	server := s.Apply("{kind: Server, metadata: {name: web}, spec: {forProvider: {name: web, description: Front}, writeConnectionSecretToRef: {name: web}}}")
	server.WaitReady()
	made := s.Cloud.Objects(serverType)[0]
	equal(t, "the external name", server.ExternalName(), "servers/"+made.ID)
	equal(t, "the tag from the set-up", made.Fields.Map("tags").String("region"), "north")
	equal(t, "the connection detail", server.WaitConnection("login"), "admin@web")

	s.Cloud.Change(serverType, made.ID, cloud.Fields{"description": "FRONT"})
	server.WaitField("status.atProvider.description", "FRONT")
	server.WaitPolls(2)
	equal(t, "the count of updates", s.Cloud.Count(cloud.Update, ""), 0)
	s.Cloud.Change(serverType, made.ID, cloud.Fields{"description": "back"})
	server.WaitField("status.atProvider.description", "Front")

	const observer = "{kind: Server, metadata: {name: %s, annotations: {crossplane.io/external-name: %s}}, spec: {managementPolicies: [Observe], forProvider: {}}}"
	s.Apply(fmt.Sprintf(observer, "good", "servers/"+made.ID)).WaitField("status.atProvider.name", "web")
	s.Apply(fmt.Sprintf(observer, "bad", made.ID)).WaitCondition("Synced", "False", "the ImportID hook: a server's name starts with servers/")
}

func TestALookupHookRecoversACreate(t *testing.T) {
	s := start(t)
	s.Cloud.Put(volumeType, "", cloud.Fields{"name": "other"})
	s.Cloud.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Times: 1, After: true, Error: "rate exceeded"})
	volume := s.Apply("{kind: Volume, metadata: {name: data}, spec: {forProvider: {name: data}}}")
	volume.WaitReady()
	volume.WaitEvent("RecoveredExternalResource")
	equal(t, "the count of creates", s.Cloud.Count(cloud.Create, ""), 1)
	equal(t, "the external name", volume.ExternalName(), s.Cloud.Named(volumeType, "data")[0].ID)
}

func TestAHookThatPanicsFailsItsResourceOnly(t *testing.T) {
	s := start(t)
	failure := s.Apply("{kind: Volume, metadata: {name: a}, spec: {forProvider: {name: panic}}}").WaitCondition("Synced", "False", "the Arguments hook: it panicked")
	equal(t, "that the message has the token", strings.Contains(failure.Message, s.Token), false)
	s.Apply("{kind: Volume, metadata: {name: b}, spec: {forProvider: {name: calm}}}").WaitReady()
}

func TestANameHookThatPanicsLosesNoCreate(t *testing.T) {
	s := start(t)
	server := s.Apply("{kind: Server, metadata: {name: web}, spec: {forProvider: {name: nameless}}}")
	server.WaitReady()
	server.WaitEvent("HookFailed", "no name")
	equal(t, "the external name", server.ExternalName(), s.Cloud.Objects(serverType)[0].ID)
	equal(t, "the count of creates", s.Cloud.Count(cloud.Create, ""), 1)
}

func TestMembersOfAFamilyReferToEachOther(t *testing.T) {
	s := start(t)
	all := s.ApplyAll(`
{kind: Server, metadata: {name: named}, spec: {forProvider: {name: named, networkIdRef: {name: lan}}}}
---
{kind: Server, metadata: {name: selected}, spec: {forProvider: {name: selected, networkIdSelector: {matchLabels: {use: servers}}}}}
---
{kind: Network, metadata: {name: lan, labels: {use: servers}}, spec: {forProvider: {name: lan, cidr: 10.0.0.0/8}}}`)
	all.WaitReady()
	for _, server := range s.Cloud.Objects(serverType) {
		equal(t, "the network of "+server.Name(), server.Fields.String("network_id"), all.Find("Network", "lan").ExternalName())
	}
	equal(t, "the count of creates", s.Cloud.Count(cloud.Create, ""), 3)
}

func TestAHandWrittenKindHasItsCRDAndController(t *testing.T) {
	start(t).Apply("{kind: Note, metadata: {name: note}, lines: [a, b]}").WaitField("count", "2")
}

func TestAMembersPlanRunsHooksAndKnowsOfOtherMembers(t *testing.T) {
	s := start(t)
	const server = "{kind: Server, metadata: {name: %s}, spec: {forProvider: {name: %[1]s, %s}}}\n---\n"
	s.Apply(fmt.Sprintf(server, "web", "description: same")).WaitReady()
	cmd := s.Command("plan", "-f", s.File(fmt.Sprintf(server, "web", "description: SAME")+fmt.Sprintf(server, "new", "networkIdRef: {name: main}")+
		"{kind: Network, metadata: {name: main}, spec: {forProvider: {name: main}}}"))
	cmd.Path = s.Provider.Binaries[2]
	plan := s.Finish(cmd).String()
	for _, part := range []string{`+ tags: {"region":"north"}`, "+ networkId: (known after apply)", "Passed over 1 object", "Plan: 1 to create, 1 unchanged."} {
		if !strings.Contains(plan, part) {
			t.Errorf("the plan lacks %q:\n%s", part, plan)
		}
	}
}
