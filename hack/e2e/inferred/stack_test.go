//go:build full

// Package inferred runs real providers as edition 2 makes them, with no rule but the list of types.
package inferred

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var ordinaryTypes = strings.Fields(`
	vpc subnet internet_gateway route_table route route_table_association
	security_group security_group_rule vpc_security_group_ingress_rule launch_template instance
	iam_role iam_policy iam_role_policy_attachment iam_instance_profile kms_key kms_alias
	s3_bucket s3_bucket_versioning s3_bucket_policy s3_bucket_lifecycle_configuration s3_bucket_server_side_encryption_configuration
	sns_topic sns_topic_subscription dynamodb_table ssm_parameter secretsmanager_secret secretsmanager_secret_version
	cloudwatch_log_group ecr_repository route53_zone route53_record lambda_function lb lb_target_group lb_listener`)

type aws struct {
	*harness.Scope
	moto *testbed.Moto
	// wire carries the calls that the provider makes for this test.
	wire *testbed.Proxy[testbed.AWSCall]
}

// inEdition2 is harness.NewReal with a repo of its own, since other suites build these providers in the first edition.
func inEdition2(t *testing.T, name string, o harness.Options, generatorFlags ...string) *harness.Scope {
	t.Helper()
	binary := testbed.Plugin(t, name)
	o.Flags = append(o.Flags, "--plugin="+binary)
	return harness.Run(t, harness.Recipe{Name: name + "-inferred", Flags: append([]string{"--plugin", binary, "--edition", "2"}, generatorFlags...)}, o).NewScope(t)
}

func newAWS(t *testing.T, o harness.Options) aws {
	t.Helper()
	moto := harness.Moto(t)
	o.Env = testbed.AWSEnv(moto.URL)
	a := aws{Scope: inEdition2(t, "aws", o, "--include", "^aws_("+strings.Join(ordinaryTypes, "|")+"|efs_file_system)$"), moto: moto, wire: moto.Proxy(t)}
	a.Configure(testbed.AWSArguments(a.wire.URL))
	return a
}

// stack returns the documents of the other suite's stack, as they are written for edition 2.
func (a aws) stack() []string {
	var code bytes.Buffer
	archive, function := zip.NewWriter(&code), filepath.Join(a.T.TempDir(), "function.zip")
	testbed.Must(a.T, archive.AddFS(fstest.MapFS{"index.py": {Data: []byte("def handler(event, context): pass\n")}}))
	testbed.Must(a.T, archive.Close())
	testbed.Must(a.T, os.WriteFile(function, code.Bytes(), 0o600))
	a.PutSecret("pw", map[string]string{"pw": "a-long-password", "env": "production"})
	rewrite := strings.NewReplacer(
		"$ZIP", function, "$AMI", a.moto.Query(a.T, "ec2", "RegisterImage", "Name="+a.Namespace, "RootDeviceName=/dev/sda1").Texts("imageId")[0],
		"kind: GroupRule", "kind: SecurityGroupRule", "kind: IngressRule", "kind: SecurityGroupIngressRule", "kind: LogGroup", "kind: Group",
		"kind: LoadBalancer", "kind: LB", "kind: TargetGroup", "kind: LBTargetGroup", "kind: Listener", "kind: LBListener",
		"kind: ManagedSecret", "apiVersion: secretsmanager.aws.m.planewright.io/v1alpha1\nkind: Secret",
		"filter: [{prefix: logs/}], expiration: [{days: 30}]", "filter: {prefix: logs/}, expiration: {days: 30}",
		// These two arguments have several sensible targets, and so no reference.
		"endpointRef: {name: handler}", "endpoint: arn:aws:lambda:us-east-1:123456789012:function:$NS", "recordsRefs: [{name: balancer}]", "records: [lb.example.test]",
	)
	var documents []string
	for _, file := range []string{"stack.yaml", "stack-rest.yaml"} {
		text, err := os.ReadFile(filepath.Join("..", "testdata", file))
		testbed.Must(a.T, err)
		documents = append(documents, strings.Split(rewrite.Replace(string(text)), "\n---\n")...)
	}
	return documents
}

func TestAStackIsReadyFromOneApply(t *testing.T) {
	a := newAWS(t, harness.Options{Flags: []string{"--poll=5s"}})
	all := a.ApplyAll(strings.Join(a.stack(), "\n---\n")).Managed()
	all.WaitReady()
	writes := len(a.wire.Calls(testbed.AWSCall.IsWrite))
	all.WaitPolls(2)
	if later := a.wire.Calls(testbed.AWSCall.IsWrite)[writes:]; len(later) > 0 || len(all) != 40 {
		t.Errorf("%d resources at rest made the calls %v", len(all), later)
	}
	all.DeleteAndWait()
}

func TestARoleTakesItsNameFromItsMetadataOrItsExternalName(t *testing.T) {
	a := newAWS(t, harness.Options{Flags: []string{"--poll=5s"}})
	const spec = `spec: {forProvider: {assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}'}}`
	for want, metadata := range map[string]string{"-plain": "name: $NS-plain", "-given": "name: other, annotations: {crossplane.io/external-name: $NS-given}"} {
		role := a.Apply("{kind: Role, metadata: {" + metadata + "}, " + spec + "}")
		role.WaitReady()
		if got := role.Field("status.atProvider.name"); got != a.Namespace+want {
			t.Errorf("with %s, the role is called %s", metadata, got)
		}
	}
}
