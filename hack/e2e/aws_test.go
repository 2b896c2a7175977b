package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	trustPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
	readPolicy  = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}`
)

// aws is a scope on the provider that is made from the real aws binary. All tests
// share one emulated account, so they put $NS in the names of what they make.
type aws struct {
	*harness.Scope
	moto *testbed.Moto
	// wire carries the calls that the provider makes for this test.
	wire *testbed.Proxy[testbed.AWSCall]
}

func newAWS(t *testing.T, o harness.Options) aws {
	t.Helper()
	moto := harness.Moto(t)
	a := aws{moto: moto, wire: moto.Proxy(t)}
	o.Env = testbed.AWSEnv(moto.URL)
	a.Scope = harness.NewReal(t, "aws", o, append(awsConfig(t),
		"--include", "^aws_iam_(role|policy|role_policy_attachment|user|access_key)$",
		"--include", "^aws_(vpc|subnet|route|security_group|security_group_rule|ssm_parameter|cloudwatch_log_group|s3_bucket|s3_bucket_versioning)$")...)
	a.Configure(testbed.AWSArguments(a.wire.URL))
	return a
}

func (a aws) iam(action string, parameters ...string) testbed.Element {
	a.T.Helper()
	return a.moto.Query(a.T, "iam", action, parameters...)
}

func (a aws) ec2(action string, parameters ...string) testbed.Element {
	a.T.Helper()
	return a.moto.Query(a.T, "ec2", action, parameters...)
}

// writes lists the actions by which the provider may have changed something, in order.
func (a aws) writes() []string {
	var actions []string
	for _, call := range a.wire.Calls(testbed.AWSCall.IsWrite) {
		actions = append(actions, call.Action)
	}
	return actions
}

// iamNames has the names in a listing that are the test's own.
func (a aws) iamNames(action, element string) []string {
	return slices.DeleteFunc(a.iam(action).Texts(element), func(name string) bool { return !strings.HasPrefix(name, a.Namespace) })
}

func (a aws) attached(role string) []string {
	return a.iam("ListAttachedRolePolicies", "RoleName="+role).Texts("PolicyArn")
}

// vpcs lists the IDs of the VPCs that have the tag test=$NS.
func (a aws) vpcs() []string {
	return a.ec2("DescribeVpcs", "Filter.1.Name=tag:test", "Filter.1.Value.1="+a.Namespace).Texts("vpcId")
}
