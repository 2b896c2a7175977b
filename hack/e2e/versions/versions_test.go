//go:build full

// Package versions tests a kind that has had a breaking change, with the API server calling its webhook.
package versions

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// In the earlier release, retention is a list and has days, colour exists, and tags do not.
const earlierSchema = `{"format_version": "1.0", "provider_schemas": {"planewright.io/planewright/sandbox": {"resource_schemas": {"sandbox_bucket": {"block": {
	"attributes": {"id": {"type": "string", "computed": true}, "name": {"type": "string", "required": true},
		"size": {"type": "string", "optional": true}, "colour": {"type": "string", "optional": true}},
	"block_types": {"retention": {"nesting_mode": "list", "block": {"attributes": {"days": {"type": "number", "optional": true}}}}}}}}}}}`

const rules = `
include: [bucket]
resources:
  sandbox_bucket:
    version: v1beta1
    earlierVersions:
      - {version: v1alpha1, renamed: {retention.days: keepDays}, deprecated: Use v1beta1.}`

func TestAnEarlierVersionIsServedBesideTheCurrentOne(t *testing.T) {
	dir, webhook := t.TempDir(), harness.NewWebhook(t)
	testbed.Must(t, harness.WriteFiles(dir, map[string]string{"schema.json": earlierSchema, "rules.yaml": rules}))

	r, cluster := harness.SandboxRecipe(), harness.NewCluster(t)
	r.Name, r.Before = "versions", [][]string{{"--schema", filepath.Join(dir, "schema.json")}}
	r.Flags = []string{"--schema", testbed.SandboxSchema(), "--config", filepath.Join(dir, "rules.yaml")}
	form := harness.Linked
	if r.Prebuilt = harness.IsPrebuilt(false); r.Prebuilt {
		r.Files, form = nil, harness.Binary6
	}
	s := harness.NewSandboxFrom(t, r, harness.Options{Cluster: cluster, Form: form, Webhook: webhook})
	frozen, err := filepath.Glob(filepath.Join(s.Provider.Dir, "config", "frozen", "v1alpha1", "*"))
	testbed.Must(t, err)
	for _, file := range frozen {
		text, err := os.ReadFile(file)
		testbed.Must(t, err)
		crd, err := crdtest.Parse(text)
		testbed.Must(t, err)
		testbed.Must(t, cluster.Install(crd))
	}
	scopes, groups := []*harness.Scope{s.Scope, s.AtClusterScope()}, []string{"sandbox.m.planewright.io", "sandbox.planewright.io"}
	inEarlier := func(i, days int) string {
		return fmt.Sprintf(`{apiVersion: %s/v1alpha1, kind: Bucket, metadata: {name: b%d},
			spec: {forProvider: {name: b%[2]d, size: "5", colour: red, retention: [{days: %d}]}}}`, groups[i], i, days)
	}
	applyEarlier := func(i, days int) *harness.Object { return scopes[i].Apply(inEarlier(i, days)) }
	wantPlan := func(i, days int, want string) {
		t.Helper()
		if plan := scopes[i].Plan(inEarlier(i, days)); !strings.HasPrefix(strings.Join(plan.Lines(), ""), want) {
			t.Errorf("want %s, got %s", want, plan.Outcome)
		}
	}
	for i := range scopes {
		applyEarlier(i, 7)
	}

	// The new build plans while the cluster has only the earlier version.
	testbed.Must(t, cluster.Install(slices.DeleteFunc(slices.Clone(s.Provider.CRDs), func(crd *extv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == "Bucket" })...))
	s.Configure(s.Arguments())
	wantPlan(0, 7, `create Bucket b0: name null -> "b0", retention null -> {"keepDays":7}`)

	// Crossplane points the CRDs at the provider.
	testbed.Must(t, cluster.Install(webhook.Wire(s.Provider.CRDs)...))
	for i, scope := range scopes {
		current := scope.Object("Bucket", fmt.Sprint("b", i))
		current.WaitReady()
		current.WaitField("status.atProvider.retention.keepDays", "7")
		current.WaitEvent("spec.forProvider.colour of v1alpha1 is not used")
		current.Patch("{spec: {forProvider: {tags: {team: web}}}}")
		current.WaitField("status.atProvider.tags.team", "web")

		wantPlan(i, 9, fmt.Sprintf("update Bucket b%d: retention.keepDays 7 -> 9", i))
		earlier := applyEarlier(i, 9)
		earlier.WaitField("status.atProvider.retention[0].days", "9")
		for o, want := range map[*harness.Object]string{
			earlier: `{"colour":"red","name":"b%d","retention":[{"days":9}],"size":"5"}`,
			current: `{"name":"b%d","retention":{"keepDays":9},"size":5,"tags":{"team":"web"}}`,
		} {
			if got := o.JSON("spec.forProvider"); got != fmt.Sprintf(want, i) {
				t.Errorf("%s has %s", o.GVK, got)
			}
		}
		harness.Objects{earlier}.DeleteAndWait()
	}
	if listed := cluster.Kubectl(t, "get", "buckets.v1alpha1."+groups[0]); !strings.Contains(listed, "Warning: Use v1beta1.") {
		t.Errorf("no warning in %q", listed)
	}
	if writes := s.Cloud.Writes(); writes != 8 {
		t.Errorf("%d writes to the cloud, want a create, two updates and a delete for each", writes)
	}
}
