package workspace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const oneResource = "resource \"terraform_data\" \"one\" {}\noutput \"id\" { value = terraform_data.one.id }\n"

func idOf(w *harness.Object) string {
	w.WaitReady()
	return w.Field("status.atProvider.outputs.id")
}

// takenOver is written for provider-terraform, and has only another apiVersion.
const takenOver = `
apiVersion: tf.planewright.io/v1beta1
kind: ProviderConfig
metadata: {name: $NS}
spec:
  pluginCache: false
  credentials:
    - {filename: key.json, source: Secret, secretRef: {namespace: $NS, name: inputs, key: key}}
    - {filename: nothing, source: None}
  configuration: |
    terraform {
      backend "kubernetes" {}
    }
  backendFile: |
    secret_suffix = "theirs"
    namespace     = "$NS"
    config_path   = %q
---
apiVersion: tf.planewright.io/v1beta1
kind: Workspace
metadata:
  name: $NS
  annotations:
    crossplane.io/external-name: coolbucket
    crossplane.io/external-create-pending: "2025-01-02T03:04:05Z"
    crossplane.io/external-create-succeeded: "2025-01-02T03:04:06Z"
spec:
  deletionPolicy: Delete
  providerConfigRef: {name: $NS}
  writeConnectionSecretToRef: {namespace: $NS, name: out}
  forProvider:
    source: Inline
    inlineFormat: JSON
    enableTerraformCLILogging: true
    enableTofuCLILogging: false
    initArgs: [-upgrade=true]
    planArgs: [-parallelism=2]
    applyArgs: [-auto-approve, -lock-timeout, 5s]
    destroyArgs: [-refresh=false]
    env:
      - {name: TF_VAR_secret, secretKeyRef: {namespace: $NS, name: inputs, key: key}}
    module: |
      {"resource": {"terraform_data": {"one": {}}}, "variable": {"secret": {}},
       "output": {"id": {"value": "${terraform_data.one.id}"}, "same": {"value": "${file(\"key.json\") == var.secret}"}, "in": {"value": "${terraform.workspace}"}}}
`

func TestAManifestOfProviderTerraformPicksUpItsState(t *testing.T) {
	on(t, "terraform", harness.Options{}, func(b bed) {
		t, dir := b.T, b.T.TempDir()
		testbed.Must(t, harness.WriteFiles(dir, map[string]string{"main.tf": b.backend("theirs") + oneResource}))
		run(t, b.byHand(dir, "init"))
		run(t, b.byHand(dir, "workspace", "new", "coolbucket"))
		run(t, b.byHand(dir, "apply", "-auto-approve"))
		id := run(t, b.byHand(dir, "output", "-raw", "id"))

		b.PutSecret("inputs", map[string]string{"key": `{"private": "very-private"}`})
		w := b.ApplyAll(fmt.Sprintf(takenOver, b.Provider.Cluster.Kubeconfig())).Managed()[0]
		waitOutput(w, "in", "coolbucket")
		w.WaitReady()
		equal(t, "the connection Secret", w.Connection(), map[string]string{"id": id, "same": "true", "in": "coolbucket"})
		equal(t, "that the CLI's output is logged", strings.Contains(b.Provider.Log(), "Apply complete! Resources: 0 added, 0 changed, 0 destroyed"), true)
		b.RequireHidden("very-private")
		harness.Objects{w}.DeleteAndWait()
		equal(t, "the workspace's state", b.Secret("tfstate-coolbucket-theirs"), nil)
	})
}

func TestNamesakesNeverShareAState(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		other := bed{b.Provider.NewScope(b.T), b.cli}
		other.configure("")
		here, there := b.inline("w", oneResource), other.inline("w", oneResource)
		if idOf(here) == idOf(there) {
			b.T.Error("both have the same resource")
		}
		namespace, name, _ := strings.Cut(here.Field("status.atProvider.stateSecret"), "/")
		b.Provider.Cluster.Kubectl(b.T, "get", "secret", "-n", namespace, name)

		// With one backend of the user's, the second is refused, and destroys nothing when it goes.
		first := b.inline("shared", b.backend("shared")+oneResource)
		id := idOf(first)
		second := other.inline("shared", b.backend("shared")+output("v", "other"))
		second.WaitCondition("Synced", "False", "belongs to", b.Namespace+"/shared")
		harness.Objects{second}.DeleteAndWait()
		b.waitPlans(first, 2)
		equal(b.T, "the first one's resource", idOf(first), id)

		// Nor does one that has seen the state while it only planned, even if that has nothing but outputs.
		waitOutput(b.inline("outputs", b.backend("shared")+output("v", "owner")), "v", "owner")
		for _, planOnly := range []string{"true", "false"} {
			planner := other.Apply(fmt.Sprintf(`{kind: Workspace, metadata: {name: outputs, annotations: {planewright.io/plan-only: "true"}},
				spec: {forProvider: {source: Inline, module: %q}}}`, b.backend("shared")+output("v", "other")))
			planner.WaitCondition("PendingChange", "True", "PlanOnly")
			planner.Annotate("planewright.io/plan-only", planOnly)
			uid := string(planner.Get().GetUID())
			harness.Objects{planner}.DeleteAndWait()
			equal(b.T, "the deletions of workspaces", b.callsOf(uid, "workspace delete"), nil)
		}
	})
}

func TestAMissingStateCreatesNothingUntilConfirmed(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		w := b.inline("w", oneResource)
		id := idOf(w)
		b.configure("configuration: %q", b.backend("new"))
		w.WaitCondition("Synced", "False", "had a state, and finds an empty one")
		b.configure("")
		equal(b.T, "the resource after going back", idOf(w), id)

		w.Annotate("crossplane.io/external-name", "elsewhere")
		w.WaitCondition("Synced", "False", `an empty one in the workspace "elsewhere"`)
		equal(b.T, "the applies", len(b.calls(w, "apply")), 1)
		w.Annotate("planewright.io/confirm-absent", "true")
		if idOf(w) == id {
			b.T.Error("it has the old resource")
		}
	})
}

func TestAnOrphanKeepsItsStateForAnObserver(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		observe := func(name string) *harness.Object {
			return b.Apply(fmt.Sprintf("{kind: Workspace, metadata: {name: %s}, spec: {managementPolicies: [Observe], forProvider: {source: Inline, module: %q}}}", name, oneResource))
		}
		w := b.inline("w", oneResource)
		id, dir := idOf(w), b.dir(w)
		w.Patch("{spec: {managementPolicies: [Observe, Create, Update, LateInitialize]}}")
		harness.Objects{w}.DeleteAndWait()
		equal(b.T, "the folder", exists(dir), false)

		w, missing := observe("w"), observe("missing")
		equal(b.T, "the observed resource", idOf(w), id)
		missing.WaitCondition("Synced", "False", "missing or empty")
		equal(b.T, "the plans and new workspaces", slices.Concat(b.calls(w, "plan"), b.calls(missing, "plan"), b.calls(missing, "workspace new")), nil)
	})
}
