package e2e

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// sandboxKind is a kind with the arguments that the shared suite sets.
type sandboxKind struct{ name, terraformType string }

var (
	sdkKind       = sandboxKind{"Bucket", "sandbox_bucket"}
	frameworkKind = sandboxKind{"Topic", "sandbox_topic"}
)

func TestSandboxLifecycleInEveryForm(t *testing.T) {
	t.Parallel()
	for form, kinds := range map[harness.Form][]sandboxKind{
		harness.SDKv2:     {sdkKind},
		harness.Framework: {frameworkKind},
		harness.Linked:    {sdkKind, frameworkKind},
		harness.Binary5:   {sdkKind, frameworkKind},
		harness.Binary6:   {sdkKind, frameworkKind},
	} {
		for _, kind := range kinds {
			for scope, clusterScoped := range map[string]bool{"namespaced": false, "cluster": true} {
				t.Run(fmt.Sprint(form, "/", kind.name, "/", scope), func(t *testing.T) {
					t.Parallel()
					s := harness.NewSandbox(t, harness.Options{Form: form})
					s.ClusterScoped = clusterScoped
					createDriftUpdateDelete(t, s, kind, form == harness.Binary5 || form == harness.Binary6)
				})
			}
		}
	}
}

func createDriftUpdateDelete(t *testing.T, s *harness.Sandbox, kind sandboxKind, asChild bool) {
	apply := func(arguments string) *harness.Object {
		return s.Apply(fmt.Sprintf("{kind: %s, metadata: {name: $NS}, spec: {forProvider: {name: logs, %s}}}", kind.name, arguments))
	}
	inCloud := func() string {
		found, _ := s.Cloud.Get(kind.terraformType, "logs")
		return summary(found.Fields)
	}
	calls := func() string {
		return fmt.Sprintf("%d created, %d updated, %d deleted", s.Cloud.Count(cloud.Create, ""), s.Cloud.Count(cloud.Update, ""), s.Cloud.Count(cloud.Delete, ""))
	}

	o := apply("size: 5, description: first, readers: [bob, ann], tags: {team: red}, rule: [{port: 80, protocol: tcp}]")
	const created = `zone a, size 5, "first", readers [ann bob], tags {"team":"red"}, rules [80/tcp]`
	o.WaitReady()
	o.WaitPolls(2)
	requireEqual(t, "after the create", inCloud(), created)
	requireEqual(t, "calls", calls(), "1 created, 0 updated, 0 deleted")
	requireEqual(t, "the external name", o.ExternalName(), "logs")
	requireEqual(t, "the output", o.Field("status.atProvider.url"), "sandbox://"+kind.terraformType+"/logs")
	if runtime.GOOS == "linux" {
		requireEqual(t, "the provider has a child process", len(s.Provider.Pod().Plugins(t)) > 0, asChild)
	}

	s.Cloud.Change(kind.terraformType, "logs", cloud.Fields{
		"size": 6, "readers": []any{"ann", "eve"}, "tags": map[string]any{"team": "red", "stray": "yes"}, "rule": []any{},
	})
	o.WaitFor("the drift to be undone", func() bool { return inCloud() == created })
	o.WaitPolls(2)
	requireEqual(t, "calls", calls(), "1 created, 1 updated, 0 deleted")

	// Zero is a value, and an argument that is taken out is unset.
	apply("size: 0, readers: [cy], tags: {owner: me}, rule: [{port: 53, protocol: udp}]")
	o.WaitField("status.atProvider.size", "0")
	o.WaitReady()
	o.WaitPolls(2)
	requireEqual(t, "after the update", inCloud(), `zone a, size 0, "", readers [cy], tags {"owner":"me"}, rules [53/udp]`)
	requireEqual(t, "calls", calls(), "1 created, 2 updated, 0 deleted")

	o.Delete()
	o.WaitGone()
	requireEqual(t, "calls", calls(), "1 created, 2 updated, 1 deleted")
	requireEqual(t, "objects left in the cloud", len(s.Cloud.Objects("")), 0)
	requireEqual(t, "the record is left", o.RecordSecret() != nil, false)
}

func summary(f cloud.Fields) string {
	var rules []string
	for _, rule := range f.Blocks("rule") {
		rules = append(rules, rule.String("port")+"/"+rule.String("protocol"))
	}
	return fmt.Sprintf("zone %s, size %s, %q, readers %s, tags %s, rules %s",
		f.String("zone"), f.String("size"), f.String("description"), f.Strings("readers"), f.Map("tags").JSON(), rules)
}
