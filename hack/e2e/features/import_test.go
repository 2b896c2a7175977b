package features

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	terraformsandbox "github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const estate = `
variable "token" { sensitive = true }

resource "sandbox_network" "main" {
  name = "main"
  cidr = "10.0.0.0/16"
}
resource "sandbox_volume" "data" {
  count = 2
  name  = "data-${count.index}"
}
resource "sandbox_server" "web" {
  name       = "web"
  backup_url = "db://app:the-input-password@db"
  network_id = sandbox_network.main.id
  volume_ids = [sandbox_volume.data[1].id, sandbox_volume.data[0].id]
  tags       = { team = "shop", token = var.token }
  interface { network_id = sandbox_network.main.id }
}
resource "sandbox_bucket" "logs" {
  for_each  = toset(["EU West", "eu-west", "us"])
  name      = "logs-${each.key}"
  size      = 10
  versioned = false
  rule { port = 80 }
  rule {
    port     = 53
    protocol = "udp"
  }
}
resource "sandbox_bucket" "abroad" {
  provider = sandbox.abroad
  name     = "logs-us"
}
resource "sandbox_database" "db" {
  name           = "db"
  password       = "the-input-password"
  recovery_codes = ["first-code", "second-code"]
  headers        = { Authorization = "a-bearer-token" }
  user {
    name     = "ann"
    password = "anns-own-password"
  }
}
resource "sandbox_nonce" "key" { name = "key" }
resource "sandbox_ticket" "todo" { name = "todo" }
resource "terraform_data" "other" {}
data "sandbox_network" "found" { name = sandbox_network.main.name }
module "queues" {
  source   = "./queues"
  for_each = toset(["a.b"])
}
`

const queues = `resource "sandbox_queue" "this" {
  name          = "jobs"
  delay_seconds = 120
}`

// terraformed has a CLI make the estate.
func (s sandbox) terraformed(program string) *testbed.Module {
	s.T.Helper()
	dir := s.T.TempDir()
	m, err := testbed.NewModule(program, dir, map[string]string{terraformsandbox.Address: testbed.SandboxPlugin(s.T, 6)})
	testbed.Must(s.T, err)
	required := fmt.Sprintf("terraform {\n required_providers {\n sandbox = { source = %q }\n }\n}\n", terraformsandbox.Address)
	logins := fmt.Sprintf("provider \"sandbox\" {\n endpoint = %q\n token = %q\n}\nprovider \"sandbox\" {\n alias = \"abroad\"\n endpoint = %[1]q\n token = \"abroad\"\n}\n", s.Server.URL, s.Token)
	testbed.Must(s.T, harness.WriteFiles(dir, map[string]string{"providers.tf": required + logins, "main.tf": estate, "queues/main.tf": required + queues}))
	m.Env = append(m.Env, "TF_VAR_token=a-marked-token")
	s.run(m, "get")
	s.run(m, "apply", "-auto-approve")
	return m
}

func (s sandbox) run(m *testbed.Module, args ...string) string {
	s.T.Helper()
	out, err := m.Run(args...)
	testbed.Must(s.T, err)
	return out
}

// imported is what an import has left.
type imported struct {
	harness.Outcome
	dir, secrets string
}

func (s sandbox) importing(stdin string, args ...string) imported {
	s.T.Helper()
	dir := s.T.TempDir()
	im := imported{dir: filepath.Join(dir, "manifests"), secrets: filepath.Join(dir, "secrets.yaml")}
	cmd := s.Command("import", append([]string{"--out", im.dir, "--secrets-out", im.secrets, "--provider-config", s.Namespace}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	im.Outcome = s.Finish(cmd)
	return im
}

// specs returns the forProvider of each manifest on one line, by its file.
func (im imported) specs(t *testing.T) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(im.dir, "*"))
	specs := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		testbed.Must(t, err)
		arguments := regexp.MustCompile(`(?m)^  forProvider:.*\n(    .*\n)*`).Find(text)
		specs[strings.TrimSuffix(filepath.Base(file), ".yaml")] = strings.Join(strings.Fields(string(arguments))[1:], " ")
	}
	return specs
}

func TestAnImportTakesOverATerraformState(t *testing.T) {
	s := start(t)
	m := s.terraformed("tofu")
	// As an earlier release of the Terraform provider wrote it.
	state, err := os.ReadFile(m.State())
	testbed.Must(t, err)
	old := regexp.MustCompile(`"schema_version":1,"attributes":\{"delay_seconds":120`).ReplaceAllString(string(state), `"schema_version":0,"attributes":{"delay_minutes":2`)
	equal(t, "whether the state was made older", old != string(state), true)
	before := s.Cloud.Writes()

	// The default account has a namesake of the bucket abroad.
	guessed := s.importing(old, "--state", "-")
	contains(t, "an alias with no config", guessed.String(), "exit code 1", "sandbox_bucket.abroad: its provider alias may be another account")
	equal(t, "whether that is written or released", guessed.specs(t)["sandbox_bucket.abroad"] != "" || strings.Contains(guessed.Stdout, "abroad"), false)
	contains(t, "a mistyped alias", s.importing(old, "--state", "-", "--provider-config", "aborad=x").Stderr, "The aliases of the state: abroad")
	s.PutSecret("abroad", map[string]string{"endpoint": s.Server.URL, "token": "abroad"})
	s.Apply("{kind: ProviderConfig, metadata: {name: abroad}, spec: {credentials: {source: Secret, secretRef: {name: abroad}}}}")

	im := s.importing(old, "--state", "-", "--manage")
	if im.Code != 0 {
		t.Fatal(im.Outcome)
	}
	rules := "rule: - port: 53 protocol: udp - port: 80 versioned: false"
	got := im.specs(t)
	for name, spec := range got {
		if digested := regexp.MustCompile(`^sandbox_bucket.logs-eu-west-[0-9a-f]{8}$`); digested.MatchString(name) {
			delete(got, name)
			got["digested "+strings.Fields(spec)[1]] = spec
		}
	}
	equal(t, "the manifests", got, map[string]string{
		"digested logs-EU": "name: logs-EU West " + rules, "digested logs-eu-west": "name: logs-eu-west " + rules, "sandbox_bucket.logs-us": "name: logs-us " + rules,
		"sandbox_bucket.abroad": "name: logs-us", "sandbox_network.main": "cidr: 10.0.0.0/16 name: main",
		"sandbox_volume.data-0": "name: data-0", "sandbox_volume.data-1": "name: data-1", "sandbox_nonce.key": "name: key", "sandbox_ticket.todo": "name: todo",
		"sandbox_queue.queues-a-b": "delaySeconds: 120 name: jobs",
		"sandbox_server.web":       "interface: - networkIdRef: name: main name: web networkIdRef: name: main tags: team: shop volumeIdsRefs: - name: data-1 - name: data-0",
		"sandbox_database.db": "headersSecretRef: name: sandbox-database.db.inputs.headers name: db passwordSecretRef: key: password name: sandbox-database.db.inputs " +
			"recoveryCodesSecretRef: - key: recovery_codes name: sandbox-database.db.inputs - key: recovery_codes.2 name: sandbox-database.db.inputs " +
			"user: - name: ann passwordSecretRef: key: password.2 name: sandbox-database.db.inputs",
	})
	contains(t, "the report", im.Stderr, "Every plan is empty", "terraform_data.other: this provider has no kind", "data.sandbox_network.found: it is a data source", "tags[token] holds a secret", "backupUrl holds a secret")
	info, err := os.Stat(im.secrets)
	testbed.Must(t, err)
	equal(t, "the mode of the Secrets", info.Mode().Perm(), 0o600)

	// The manifests come first, as from Git, and must wait for the rest.
	all := s.ApplyFiles(im.dir)
	nonce, db := all.Find("Nonce", "key"), all.Find("Database", "db")
	nonce.WaitCondition("Synced", "False", "imported state is not available")
	s.ApplyFiles(im.secrets)
	all.WaitReady()
	all.WaitPolls(2)
	value := regexp.MustCompile(`"name":"key","value":"([^"]+)"`).FindStringSubmatch(string(state))[1]
	equal(t, "the value that lives only in state", nonce.WaitConnection("attribute.value"), value)
	equal(t, "the key that is shown only once", db.WaitConnection("attribute.master_key"), s.only(databaseType, "db").Key)
	equal(t, "the marked tag", fmt.Sprint(s.fields(serverType, "web")["tags"]), "map[team:shop token:a-marked-token]")
	for _, o := range all {
		for _, secret := range []string{value, "-password", "-code", "-token"} {
			if text := o.JSON("spec") + o.JSON("metadata.annotations") + im.String(); strings.Contains(text, secret) {
				t.Errorf("%s shows %s: %s", o, secret, text)
			}
		}
	}

	// Terraform lets go.
	testbed.Must(t, harness.WriteFiles(m.Dir, map[string]string{"main.tf": im.Stdout + `resource "terraform_data" "other" {}`}))
	s.run(m, "apply", "-auto-approve")
	equal(t, "what Terraform still has", s.run(m, "state", "list"), "terraform_data.other\n")
	equal(t, "the writes to the cloud", s.Cloud.Writes()+s.Server.Account("abroad").Writes(), before+1)
	equal(t, "the values drawn", s.Cloud.Count(cloud.Draw, ""), 1)

	again := s.importing(string(state), "--state", "-", "--manage")
	equal(t, "the names of a second import", again.specs(t), im.specs(t))
}

func TestAnImportOfShownStateOnlyObservesByDefault(t *testing.T) {
	s := start(t)
	m := s.terraformed("terraform")
	s.run(m, "taint", "sandbox_ticket.todo")
	s.Cloud.Remove("sandbox_volume", s.only("sandbox_volume", "data-0").ID)
	// Another estate has the name already.
	s.ready("{kind: Network, metadata: {name: main}, spec: {forProvider: {name: another}}}")
	im := s.importing(s.run(m, "show", "-json"), "--state", "-", "--secrets-out=")
	contains(t, "the report", im.String(), "exit code 0", "sandbox_ticket.todo: It is tainted", "sandbox_volume.data[0]: it was not found",
		"sandbox_volume.data: It gets no removed block", "sandbox_nonce.key: It gets no removed block", "sandbox_bucket.abroad: It differs from the state in",
		"which only --secrets-out writes", "from = module.queues.sandbox_queue.this")
	server := im.specs(t)["sandbox_server.web"]
	contains(t, "the server", server, "networkIdRef: name: main-", "tags: team: shop volumeIds: - volume-")
	network := s.ApplyFiles(filepath.Join(im.dir, "sandbox_network."+regexp.MustCompile(`main-\w+`).FindString(server)+".yaml"))[0]
	network.WaitReady()
	equal(t, "the policies", network.JSON("spec.managementPolicies"), `["Observe"]`)
}

func TestAnImportOfListedObjects(t *testing.T) {
	s := start(t)
	s.ready("{kind: Volume, metadata: {name: managed}, spec: {forProvider: {name: managed}}}")
	s.Cloud.Put("sandbox_volume", "", cloud.Fields{"name": "Café Data", "size": 3})
	s.Cloud.Put("sandbox_volume", "", cloud.Fields{"name": "logs"})
	im := s.importing("", "--list", "sandbox_volume", "--manage")
	equal(t, "the manifests", im.specs(t), map[string]string{"sandbox_volume.cafe-data": "name: Café Data size: 3", "sandbox_volume.logs": "name: logs"})
	contains(t, "the report", im.String(), "exit code 0", "Volume "+s.Namespace+"/managed manages it", "Every plan is empty")
	s.Cloud.Put("sandbox_volume", "", cloud.Fields{"name": "café-data"})
	again := s.importing("", "--list", "sandbox_volume", "--out", im.dir, "--record-namespace=default")
	if specs := im.specs(t); len(specs) != 3 || specs["sandbox_volume.cafe-data"] != "name: Café Data size: 3" {
		t.Errorf("a namesake has left %q: %s", specs, again)
	}
	im = s.importing("", "--list", "sandbox_volume", "--arg", "name=logs", "--cluster-scoped")
	equal(t, "with an argument", im.specs(t), map[string]string{"sandbox_volume.logs": "name: logs"})
	s.AtClusterScope().ApplyFiles(im.dir).WaitReady()
	s.wantWrites(writes{Creates: 1})

	for want, args := range map[string][]string{
		"sandbox_bucket cannot be listed": {"--list", "sandbox_volume", "sandbox_bucket"}, "They have: name": {"--list", "sandbox_volume", "--arg", "colour=red"},
		"it is truncated": {"--state", "-"},
	} {
		im := s.importing(`{"version": 4, "resources": [{"type": "sandbox_topic"`, args...)
		contains(t, "the error", im.String(), "exit code 1", want)
		if left, _ := os.ReadDir(filepath.Dir(im.dir)); len(left) > 0 {
			t.Errorf("%s: it has written %v", want, left)
		}
	}
}
