//go:build full

package e2e

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

var (
	//go:embed testdata/stack.tf
	smallModule string
	//go:embed testdata/stack-rest.tf
	restModule string
)

// applyWithTofu returns the module, and the attributes of each instance by its address.
func applyWithTofu(a aws) (*testbed.Module, map[string]map[string]any) {
	t := a.T
	m, err := testbed.NewModule("tofu", t.TempDir(), map[string]string{"hashicorp/aws": testbed.Plugin(t, "aws"), "hashicorp/random": testbed.Plugin(t, "random")})
	testbed.Must(t, err)
	east := testbed.AWSArguments(a.moto.URL)
	west := maps.Clone(east)
	west["alias"], west["region"] = "eu", "eu-west-1"
	logins, err := json.Marshal(map[string]any{"provider": map[string]any{"aws": []any{east, west}}})
	testbed.Must(t, err)
	testbed.Must(t, harness.WriteFiles(m.Dir, map[string]string{"providers.tf.json": string(logins), "main.tf": smallModule + restModule}))
	code, image := codeAndImage(a)
	m.Env = append(append(m.Env, testbed.AWSEnv(a.moto.URL)...), "TF_VAR_prefix="+a.Namespace, "TF_VAR_password="+parameterValue, "TF_VAR_zip="+code, "TF_VAR_ami="+image)
	_, err = m.Run("apply", "-auto-approve")
	testbed.Must(t, err)
	shown, err := m.Run("show", "-json")
	testbed.Must(t, err)
	var state struct {
		Values struct {
			Root struct {
				Resources []struct {
					Address string
					Values  map[string]any
				}
			} `json:"root_module"`
		}
	}
	testbed.Must(t, json.Unmarshal([]byte(shown), &state))
	instances := map[string]map[string]any{}
	for _, r := range state.Values.Root.Resources {
		instances[r.Address] = r.Values
	}
	return m, instances
}

// importState returns the text of the manifests, and what applying them and their Secrets has made.
func importState(s *harness.Scope, m *testbed.Module) (_ harness.Outcome, manifests string, _ harness.Objects) {
	out := s.T.TempDir()
	secrets := filepath.Join(s.T.TempDir(), "secrets.yaml")
	imported := s.Finish(s.Command("import", "--state", m.State(), "--out", out, "--secrets-out", secrets, "--provider-config", s.Namespace, "--manage"))
	files, _ := filepath.Glob(filepath.Join(out, "*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		testbed.Must(s.T, err)
		manifests += string(text) + "---\n"
	}
	if s.T.Logf("%s\n%s", manifests, imported.Stderr); imported.Code != 0 || !strings.Contains(imported.Stderr, "Every plan is empty") {
		s.T.Fatal("the import has not ended well")
	}
	return imported, manifests, s.ApplyFiles(secrets, out).Managed()
}

func TestAStackOfOpenTofuIsImportedWithNoWrite(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{Own: true, Flags: []string{"--poll=5s"}})
	m, instances := applyWithTofu(a)
	imported, manifests, all := importState(a.Scope, m)
	random := harness.NewReal(t, "random", harness.Options{})
	random.Configure(nil)
	randomImported, randomManifests, passwords := importState(random, m)
	requireEqual(t, "the resources", len(all)+len(passwords), len(instances))
	all.WaitReady()
	all.WaitPolls(2)
	all.WaitReady()
	requireSame(t, "the writes to the cloud", a.writes())

	password := fmt.Sprint(instances["random_password.db"]["result"])
	secrets := []string{password, parameterValue}
	requireEqual(t, "the random password", passwords[0].WaitConnection("attribute.result"), password)
	requireEqual(t, "the parameter's input", a.Secret("aws-ssm-parameter.password.inputs")["value"], parameterValue)
	requireEqual(t, "the secret's input", a.Secret("aws-secretsmanager-secret-version.db.inputs")["secret_string"], password)
	for i := range 2 {
		key := instances[fmt.Sprintf("aws_iam_access_key.deploy[%d]", i)]
		for _, attribute := range []string{"secret", "ses_smtp_password_v4"} {
			secrets = append(secrets, fmt.Sprint(key[attribute]))
			requireEqual(t, attribute, all.Find("AccessKey", fmt.Sprint("deploy-", i)).WaitConnection("attribute."+attribute), secrets[len(secrets)-1])
		}
	}
	for _, secret := range secrets {
		requireEqual(t, "whether a secret shows", strings.Contains(manifests+randomManifests+imported.String()+randomImported.String(), secret), false)
	}
	requireEqual(t, "a subnet", all.Find("Subnet", "eu").JSON("spec.forProvider"), `{"availabilityZone":"`+fmt.Sprint(instances["aws_subnet.eu"]["availability_zone"])+`","cidrBlock":"10.1.1.0/24","region":"eu-west-1","vpcIdRef":{"name":"eu"}}`)
	requireEqual(t, "an expiry", all.Find("BucketLifecycleConfiguration", "data").JSON("spec.forProvider.rule[0].expiration"), `[{"days":30}]`)
	requireEqual(t, "a security group's VPC", all.Find("SecurityGroup", "web").JSON("spec.forProvider.vpcIdRef"), `{"name":"main"}`)

	testbed.Must(t, harness.WriteFiles(m.Dir, map[string]string{"main.tf": imported.Stdout + randomImported.Stdout}))
	_, err := m.Run("apply", "-auto-approve")
	testbed.Must(t, err)
	left, err := m.Run("state", "list")
	testbed.Must(t, err)
	requireEqual(t, "what OpenTofu still has", left, "")
	requireEqual(t, "the plan once it has let go", a.Plan(manifests).Code, 0)
}

func TestListedAWSObjectsAreImported(t *testing.T) {
	t.Parallel()
	a := newAWS(t, settlesSoon)
	tags := "TagSpecification.1.ResourceType=vpc"
	for _, name := range []string{"one", "two"} {
		a.ec2("CreateVpc", "CidrBlock=10.9.0.0/16", tags, "TagSpecification.1.Tag.1.Key=test", "TagSpecification.1.Tag.1.Value="+a.Namespace,
			"TagSpecification.1.Tag.2.Key=Name", "TagSpecification.1.Tag.2.Value="+name)
	}
	list := func() (harness.Outcome, string) {
		out := t.TempDir()
		return a.Finish(a.Command("import", "--list", "aws_vpc", "--arg", fmt.Sprintf(`filter=[{"name": "vpc-id", "values": ["%s"]}]`, strings.Join(a.vpcs(), `", "`)),
			"--out", out, "--provider-config", a.Namespace, "--manage")), out
	}
	first, out := list()
	if !strings.Contains(first.Stderr, "Wrote 2 manifests") || !strings.Contains(first.Stderr, "Every plan is empty") {
		t.Fatal(first)
	}
	a.ApplyFiles(filepath.Join(out, "aws_vpc.one.yaml")).WaitReady()
	if second, _ := list(); !strings.Contains(second.Stderr, "Wrote 1 manifest ") || !strings.Contains(second.Stderr, "/one manages it") {
		t.Fatal(second)
	}
	requireSame(t, "the writes to the cloud", a.writes())
}
