package features

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// variety has a value of every form, with empty ones among them, in resources that refer across groups.
const variety = `
{kind: Network, metadata: {name: $NS-%[1]s}, spec: {forProvider: {name: $NS-%[1]s, tags: {}}}}
---
{kind: Bucket, metadata: {name: $NS-%[1]s}, spec: {initProvider: {size: 0}, forProvider: {name: $NS-%[1]s, description: "<a> & é", readers: [], versioned: false,
  rule: [{port: 1, sources: [b, a]}], retention: {}, networkIdSelector: {}}}}
---
{kind: Pipeline, metadata: {name: $NS-%[1]s}, spec: {initProvider: {}, forProvider: {name: p, source: {repository: r}, hooks: {a: {command: c, weight: 1e21}},
  steps: [{command: a, weight: 0.1}, {command: b, weight: 9007199254740993}]}}}
---
{kind: FoundNetwork, metadata: {name: $NS-%[1]s}, spec: {forProvider: {name: $NS-%[1]s}}}
`

func TestAClusterMovesBetweenTheRuntimesWithNoChange(t *testing.T) {
	if harness.IsPrebuilt(false) {
		t.Skip("it takes both ways by itself")
	}
	t.Parallel()
	s := sandbox{harness.NewSandboxFrom(t, harness.SandboxRecipe(), harness.Options{Own: true, Form: harness.Binary6, Flags: []string{"--max-reconcile-rate=100"}})}
	var all harness.Objects
	versions := func() map[string]string {
		found := map[string]string{}
		for _, o := range all {
			found[o.String()] = o.Get().GetResourceVersion()
		}
		for _, record := range s.Records() {
			found[record.Name] = record.ResourceVersion
		}
		return found
	}
	for name, next := range []harness.Recipe{harness.PrebuiltSandboxRecipe(), harness.SandboxRecipe()} {
		all = append(all, s.ApplyAll(fmt.Sprintf(variety, fmt.Sprint("n", name)))...)
		all = append(all, s.AtClusterScope().ApplyAll(fmt.Sprintf(variety, fmt.Sprint("c", name)))...)
		all.WaitReady()
		all.WaitPolls(2)
		before, inCloud := versions(), s.Cloud.Writes()
		s.Provider.Replace(t, next)
		requests := len(s.Provider.Writes())
		all.WaitPolls(2)
		equal(t, "the versions under "+next.Name, versions(), before)
		equal(t, "the writes to the cloud", s.Cloud.Writes(), inCloud)
		for _, request := range s.Provider.Writes()[requests:] {
			if request.Resource != "events" && request.Resource != "selfsubjectaccessreviews" && request.Resource != "providerconfigs" {
				t.Errorf("%s has sent %s", next.Name, request)
			}
		}
	}
	all.DeleteAndWait()
	equal(t, "what is left in the cloud", len(s.Cloud.Objects("")), 0)
}

func TestAFamilyRunsOnThePrebuiltRuntime(t *testing.T) {
	if !harness.IsPrebuilt(false) {
		t.Skip("the suite authored has a compiled family")
	}
	t.Parallel()
	r := harness.PrebuiltSandboxRecipe()
	r.Name, r.Members = "family-prebuilt", []string{"provider_config", "net", "sandbox"}
	s := sandbox{harness.NewSandboxFrom(t, r, harness.Options{Own: true, Form: harness.Binary6, Flags: []string{"--leader-election=true"}})}
	all := s.ApplyAll(networkAndServer)
	all.WaitReady()
	equal(t, "the server's network", s.fields(serverType, "web").String("network_id"), all.Find("Network", "main").ExternalName())
	s.Object("ProviderConfig", "$NS").WaitField("status.users", "2")
	s.wantWrites(writes{Creates: 2})
}

func TestAKindWhoseNameEndsInList(t *testing.T) {
	if !harness.IsPrebuilt(false) {
		t.Skip("the code is the same, and compiling a further repo takes long")
	}
	t.Parallel()
	config := filepath.Join(t.TempDir(), "provider.yaml")
	testbed.Must(t, os.WriteFile(config, []byte("{name: sandbox, rootGroup: lists.example.org, resources: {sandbox_bucket: {kind: PrefixList}}}"), 0o644))
	r := harness.Recipe{Name: "lists", Flags: []string{"--schema", testbed.SandboxSchema(), "--config", config, "--include", "_bucket$"}, Prebuilt: true}
	s := sandbox{harness.NewSandboxFrom(t, r, harness.Options{Own: true, Form: harness.Binary6, Flags: []string{"--shard=side=left"}})}
	const manifest = "{kind: PrefixList, metadata: {name: %s, labels: {side: left}}, spec: {forProvider: {name: %[1]s, size: %d}}}"
	moved := s.ready(manifest, "moved", 1)
	s.wantPlan(fmt.Sprintf(manifest, "moved", 2), "update PrefixList moved: size 1 -> 2")
	moved.Patch("{metadata: {labels: {side: right}}}")
	vanishing := s.Apply(`{kind: PrefixList, metadata: {name: b, labels: {side: left}, annotations: {crossplane.io/paused: "true"}}, spec: {forProvider: {name: b}}}`)
	vanishing.Vanish(vanishing.WaitReady)
	s.WaitFor("the record of the one that vanished to go", func() bool { return vanishing.RecordSecret() == nil })
	s.waitCounted(s.Provider.Pod(), 0)
	s.wantWrites(writes{Creates: 2, Deletes: 1})
}
