package workspace

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const withVariables = `
variable "text" {}
variable "list" { type = list(number) }
variable "order" { type = map(string) }
variable "second" {}
variable "third" {}
variable "argument" {}
variable "from_env" {}
variable "fleeting" { ephemeral = true }
variable "password" { sensitive = true }
output "all" { value = [var.text, var.list, var.order, var.second, var.third, var.argument, var.from_env] }
output "number" { value = 1.50 }
output "password" {
  value     = var.password
  sensitive = true
}
resource "terraform_data" "wanted" {}
resource "terraform_data" "unwanted" {}
`

func TestVariablesArgumentsAndOutputs(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		const awkward = "it's \"quoted\" \\ $HOME ${x} `id` <é>;\n-destroy"
		b.Apply(`{kind: ConfigMap, metadata: {name: c}, data: {file: "second = \"file\"\r\nthird = \"file\"\r\n", env: mapped}}`)
		b.PutSecret("s", map[string]string{"file": `{"password": "hunter2-hunter2"}`})
		w := b.inline("w", withVariables,
			fmt.Sprintf("vars: [{key: text, value: %q}, {key: list, value: '[1, 2]'}, {key: second, value: var}, {key: fleeting, value: x}]", awkward),
			"varFiles: [{source: ConfigMapKey, configMapKeyRef: {name: c, key: file}}, {source: SecretKey, format: JSON, secretKeyRef: {namespace: ignored, name: s, key: file}}]",
			"varmap: {third: map, order: {a: '${b}'}}", "env: [{name: TF_VAR_from_env, configMapKeyRef: {name: c, key: env}}]",
			"applyArgs: [-var, argument=applied, -parallelism=1]")
		w.WaitReady()
		all, err := json.Marshal([]any{awkward, []int{1, 2}, map[string]string{"a": "${b}"}, "file", "map", "applied", "mapped"})
		testbed.Must(b.T, err)
		equal(b.T, "the outputs", w.JSON("status.atProvider.outputs"), `{"all":`+string(all)+`,"number":1.5}`)
		equal(b.T, "the connection Secret", w.Connection(), map[string]string{"all": string(all), "number": "1.5", "password": "hunter2-hunter2"})
		if lines := strings.Join(b.calls(w, ""), ""); strings.Contains(lines, "-var") {
			b.T.Errorf("variables are on the command line:\n%s", lines)
		}
		b.RequireHidden("hunter2-hunter2")

		b.waitPlans(w, 1)
		written := len(b.Provider.Writes())
		b.waitPlans(w, 2)
		equal(b.T, "the writes of idle polls", fmt.Sprint(b.Provider.Writes()[written:]), "[]")
	})
}

func TestPlanOnlyTargetsAndReplacements(t *testing.T) {
	on(t, "terraform", harness.Options{}, func(b bed) {
		const module = "variable \"v\" {}\nresource \"terraform_data\" \"one\" { triggers_replace = var.v }\nresource \"terraform_data\" \"two\" {}\noutput \"id\" { value = terraform_data.one.id }"
		w := b.Apply(fmt.Sprintf(`{kind: Workspace, metadata: {name: w, annotations: {planewright.io/plan-only: "true"}},
			spec: {forProvider: {source: Inline, module: %q, varmap: {v: 1}, applyArgs: [-target=terraform_data.one]}}}`, module))
		w.WaitCondition("PendingChange", "True", "PlanOnly", "Plan: 1 to add, 0 to change, 0 to destroy.\ncreate terraform_data.one")
		equal(b.T, "the summary", w.JSON("status.atProvider.plan"), `{"add":1,"change":0,"destroy":0}`)
		equal(b.T, "the applies", b.calls(w, "apply"), nil)
		w.Annotate("planewright.io/plan-only", "")
		first := idOf(w)

		w.Annotate("planewright.io/allow-replace", "false")
		w.Patch("{spec: {forProvider: {varmap: {v: 2}}}}")
		w.WaitCondition("PendingChange", "True", "ReplacementRefused", "replace terraform_data.one")
		w.WaitCondition("Synced", "False", "allow-replace")
		equal(b.T, "the applies", len(b.calls(w, "apply")), 1)
		w.Annotate("planewright.io/allow-replace", "")
		w.WaitFor("the replacement", func() bool { return w.Field("status.atProvider.outputs.id") != first })
		w.WaitCondition("PendingChange", "False")

		w.Annotate("planewright.io/plan-only", "true")
		w.Delete()
		w.WaitCondition("PendingChange", "True", "PlanOnly", "delete terraform_data.one")
		w.Annotate("planewright.io/plan-only", "")
		w.WaitGone()
	})
}

func TestTheObservedPlanIsAppliedOnce(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		// It differs at every plan, so only the saved plan can give the output that time.
		w := b.Apply(fmt.Sprintf(`{kind: Workspace, metadata: {name: w}, spec: {forProvider: {source: Inline, module: %q}}}`, `output "at" { value = "${plantimestamp()} ${uuid()}" }`))
		w.WaitReady()
		w.Annotate("crossplane.io/paused", "true")
		w.WaitCondition("Synced", "False", "Paused")
		if plans, applies := b.calls(w, "plan"), b.calls(w, "apply"); len(plans) != len(applies) || !strings.HasSuffix(applies[0], "/run/plan\n") {
			b.T.Errorf("it planned %q and applied %q", plans, applies)
		}
	})
}

const failing = `
variable "token" {}
resource "random_password" "made" {
  length  = 24
  special = false
}
resource "terraform_data" "fails" {
  provisioner "local-exec" { command = "echo refused ${var.token} $KEY ${nonsensitive(random_password.made.result)} | tee $SEEN; test -e $SEEN.ok" }
}
`

func TestErrorsAreReadableAndHideSecrets(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		b.inline("syntax", "resource {").WaitCondition("Synced", "False", "main.tf:1", "Unclosed configuration block")
		b.inline("invalid", `output "a" { value = var.nowhere }`).WaitCondition("Synced", "False", "plan failed: main.tf:1: Reference to undeclared input variable")
		b.inline("plugin", `resource "nosuch_thing" "a" {}`).WaitCondition("Synced", "False", "init failed", "hashicorp/nosuch")
		b.inline("input", "", "env: [{name: A, secretKeyRef: {name: none, key: k}}]").WaitCondition("Synced", "False", "spec.forProvider.env[0]", "none does not exist")
		b.inline("backend", oneResource, "initArgs: [-backend-config=bucket=b]").WaitCondition("Synced", "False", "has a backend block")

		b.PutSecret("rc", map[string]string{"file": "provider_installation {\n  nonsense {}\n}\n"})
		b.configure("credentials: [{filename: .terraformrc, source: Secret, secretRef: {name: rc, key: file}}]")
		b.inline("rc", `resource "nosuch_thing" "a" {}`).WaitCondition("Synced", "False", "Unknown provider installation method")
		b.configure("credentials: []")

		seen := filepath.Join(b.T.TempDir(), "seen")
		b.PutSecret("s", map[string]string{"vars": "# a comment\ntoken = \"from-a-var-file\"\n", "key": "from-the-environment"})
		w := b.inline("w", failing, "varFiles: [{source: SecretKey, secretKeyRef: {name: s, key: vars}}]",
			fmt.Sprintf("env: [{name: KEY, secretKeyRef: {name: s, key: key}}, {name: SEEN, value: %q}]", seen))
		w.WaitCondition("Synced", "False", "apply failed: main.tf:8", "refused (sensitive) (sensitive) (sensitive)")
		equal(b.T, "Ready", w.Condition("Ready").Reason, "Creating")
		testbed.Must(b.T, os.WriteFile(seen+".ok", nil, 0o600))
		w.WaitReady()
		printed, err := os.ReadFile(seen)
		testbed.Must(b.T, err)
		b.RequireHidden(strings.Fields(string(printed))[1:]...)
	})
}

func TestVariablesThatAreNeededBeforeThePlan(t *testing.T) {
	for _, cli := range []string{"tofu", "terraform"} {
		t.Run(cli, func(t *testing.T) {
			on(t, cli, harness.Options{}, func(b bed) {
				module := map[string]string{"terraform": `variable "m" { const = true }`, "tofu": encrypted}[b.cli]
				repo := newRepository(b.T)
				repo.commit(map[string]string{"main.tf": module + "\nmodule \"c\" { source = \"./${var.m}\" }\n" + output("v", "1"), "sixteen-or-more-letters/main.tf": oneResource})
				w := b.remote("w", "git::"+repo.login(), "initArgs: [-var=m=sixteen-or-more-letters]", "varmap: {m: sixteen-or-more-letters}")
				waitOutput(w, "v", "1")
				harness.Objects{w}.DeleteAndWait()
			})
		})
	}
}

const encrypted = `
variable "m" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.m
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}
`

func TestAForcedReplacementWaitsForAnotherChange(t *testing.T) {
	on(t, "tofu", harness.Options{Flags: []string{"--poll=1h"}}, func(b bed) {
		w := b.inline("w", oneResource+output("v", "1"), `env: [{name: TF_CLI_ARGS_apply, value: "-replace 'terraform_data.one'"}]`)
		w.Annotate("crossplane.io/poll-interval", "1s")
		first := idOf(w)
		b.waitPlans(w, 2)
		equal(b.T, "the applies", len(b.calls(w, "apply")), 1)
		w.Patch(fmt.Sprintf("{spec: {forProvider: {module: %q}}}", oneResource+output("v", "2")))
		waitOutput(w, "v", "2")
		if idOf(w) == first {
			b.T.Error("it was not replaced")
		}
		// The poll after an apply also goes by the annotation.
		b.waitPlans(w, 1)
	})
}

func TestInputsThatWorkedArePlannedAgainAfterAFailedApply(t *testing.T) {
	const module = `
variable "word" {}
resource "terraform_data" "first" { input = var.word }
resource "terraform_data" "second" {
  triggers_replace = terraform_data.first.output
  provisioner "local-exec" { command = "test ${var.word} = works" }
}`
	on(t, "tofu", harness.Options{Own: true, Flags: []string{"--poll=1h"}}, func(b bed) {
		b.PutSecret("s", map[string]string{"vars": `word = "works"`})
		w := b.inline("w", module, "varFiles: [{source: SecretKey, secretKeyRef: {name: s, key: vars}}]")
		w.WaitReady()
		// A label wakes the Workspace, and is none of its inputs.
		b.PutSecret("s", map[string]string{"vars": `word = "fails"`})
		w.Patch(`{metadata: {labels: {step: fails}}}`)
		w.WaitCondition("Synced", "False", "local-exec")
		b.PutSecret("s", map[string]string{"vars": `word = "works"`})
		w.Patch(`{metadata: {labels: {step: works}}}`)
		w.WaitEvent("UpdatedExternalResource")
		w.WaitReady()
	})
}
