//go:build full

// Package examples applies the examples that edition 2 generates, as they are.
package examples

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func TestTheExamplesOfAnOrdinaryStackBecomeReady(t *testing.T) {
	moto, binary := harness.Moto(t), testbed.Plugin(t, "aws")
	// Another name than the provider's keeps this repo apart from that of the other suites.
	recipe := harness.Recipe{Name: "aws-examples", Flags: []string{
		"--plugin", binary, "--edition", "2", "--include", "^aws_(" + strings.Join(ordinaryTypes, "|") + ")$",
	}}
	s := harness.Run(t, recipe, harness.Options{Env: testbed.AWSEnv(moto.URL), Flags: []string{"--plugin=" + binary}}).NewScope(t)
	s.Configure(testbed.AWSArguments(moto.URL))

	var all harness.Objects
	examples := os.DirFS(filepath.Join(s.Provider.Dir, "examples", "namespaced"))
	files, err := fs.Glob(examples, "*/*/*.yaml")
	testbed.Must(t, err)
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "providerconfig.yaml") }) {
		text, err := fs.ReadFile(examples, file)
		testbed.Must(t, err)
		all = append(all, s.ApplyAll(strings.ReplaceAll(string(text), "namespace: default", "namespace: $NS")).Managed()...)
	}
	if len(all) != len(ordinaryTypes) {
		t.Fatalf("there are %d examples of %d types", len(all), len(ordinaryTypes))
	}
	s.WaitFor("every example to be Ready", func() bool {
		all = slices.DeleteFunc(all, (*harness.Object).IsReady)
		return len(all) == 0
	})
}
