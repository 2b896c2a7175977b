package workspace

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// With the default of any variable, a destroy would look in another account, and find nothing to do.
const inAnAccount = `
variable "a" { default = "" }
variable "b" { default = "" }
variable "c" { default = "" }
provider "sandbox" {
  endpoint = %q
  token    = join("-", [var.a, var.b, var.c, file("d")])
}
resource "sandbox_server" "one" { name = "one" }
`

// withEveryInput returns a Workspace that has made a server with the ConfigMap c and the Secret s.
func (b bed) withEveryInput() (w *harness.Object, servers func() int) {
	server := cloud.Start()
	b.T.Cleanup(server.Close)
	servers = func() int { return len(server.Account("map-secret-env-credential").Objects("sandbox_server")) }
	b.Apply(`{kind: ConfigMap, metadata: {name: c}, data: {a: 'a = "map"'}}`)
	b.PutSecret("s", map[string]string{"b": `b = "secret"`, "c": "env", "d": "credential"})
	b.configure("credentials: [{filename: d, source: Secret, secretRef: {name: s, key: d}}]")
	w = b.inline("w", fmt.Sprintf(inAnAccount, server.URL), "env: [{name: TF_VAR_c, secretKeyRef: {name: s, key: c}}]",
		"varFiles: [{source: ConfigMapKey, configMapKeyRef: {name: c, key: a}}, {source: SecretKey, secretKeyRef: {name: s, key: b}}]")
	w.WaitReady()
	equal(b.T, "the servers", servers(), 1)
	return w, servers
}

func TestAWorkspaceIsDestroyedAfterItsInputs(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true}, func(b bed) {
		w, servers := b.withEveryInput()

		// The copy is of the last inputs that worked, and serves only the destroy.
		b.Apply(`{kind: ConfigMap, metadata: {name: c}, data: {a: 'a = '}}`)
		w.WaitCondition("Synced", "False", "varFiles[0]")
		b.Provider.Cluster.Kubectl(b.T, "delete", "-n", b.Namespace, "secret/s", "configmap/c")
		b.Provider.Restart(b.T)
		w.WaitCondition("Synced", "False", "/s does not exist")
		harness.Objects{w}.DeleteAndWait()
		equal(b.T, "the servers", servers(), 0)
		equal(b.T, "what is left", b.Provider.Cluster.Kubectl(b.T, "get", "secrets,leases", "-n", b.Provider.Namespace, "-o", "name"), "")
	})
}

func TestMistakesInVariablesAreNamed(t *testing.T) {
	on(t, "terraform", harness.Options{}, func(b bed) {
		const module = "variable \"size\" { type = number }\n"
		typo := b.inline("typo", module+output("v", "1"), "varmap: {size: 1, szie: 2, //: comment}")
		typo.WaitEvent("UndeclaredVariable", `varmap sets ["szie"]`)
		typo.WaitReady()

		b.PutSecret("s", map[string]string{"good": "size = 1", "yaml": "size: hunter2-hunter2", "hcl": "size = 1", "utf16": "\xff\xfes\x00=\x001\x00"})
		workspaces := map[string]*harness.Object{}
		for key, format := range map[string]string{"yaml": "HCL", "hcl": "JSON", "utf16": "HCL"} {
			workspaces[key] = b.inline(key, module,
				fmt.Sprintf("varFiles: [{source: SecretKey, secretKeyRef: {name: s, key: good}}, {source: SecretKey, format: %s, secretKeyRef: {name: s, key: %s}}]", format, key))
		}
		for key, w := range workspaces {
			said := w.WaitCondition("Synced", "False").Message
			if want := fmt.Sprintf("spec.forProvider.varFiles[1] (the key %q of the Secret %s/s)", key, b.Namespace); !strings.Contains(said, want) || strings.Contains(said, "varFiles-1") {
				b.T.Errorf("for %s it says: %s", key, said)
			}
		}
		b.RequireHidden("hunter2-hunter2")
	})
}
