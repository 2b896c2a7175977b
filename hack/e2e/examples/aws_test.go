//go:build full

package examples

import (
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

var ordinaryTypes = strings.Fields(`
	vpc subnet internet_gateway route_table route route_table_association
	security_group security_group_rule vpc_security_group_ingress_rule launch_template instance
	iam_role iam_policy iam_role_policy_attachment iam_instance_profile kms_key kms_alias
	s3_bucket s3_bucket_versioning s3_bucket_policy s3_bucket_lifecycle_configuration s3_bucket_server_side_encryption_configuration
	sns_topic sns_topic_subscription dynamodb_table ssm_parameter secretsmanager_secret secretsmanager_secret_version
	cloudwatch_log_group ecr_repository route53_zone route53_record lambda_function lb lb_target_group lb_listener`)

func TestTheExamplesOfAnOrdinaryStackBecomeReady(t *testing.T) {
	moto := harness.Moto(t)
	s := newScope(t, "aws", harness.Options{Env: testbed.AWSEnv(moto.URL)}, "--include", "^aws_("+strings.Join(ordinaryTypes, "|")+")$")
	s.Configure(testbed.AWSArguments(moto.URL))

	all := applyExamples(s, "namespaced")
	if len(all) != len(ordinaryTypes) {
		t.Fatalf("there are %d examples of %d types", len(all), len(ordinaryTypes))
	}
	s.WaitFor("every example to be Ready", func() bool {
		all = slices.DeleteFunc(all, (*harness.Object).IsReady)
		return len(all) == 0
	})
}
