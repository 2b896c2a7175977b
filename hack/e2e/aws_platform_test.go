package e2e

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

//go:embed testdata/platform.yaml
var platform string

const parameterValue = "correct-horse-battery"

func TestAPlatformFromOneApply(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{Own: true})
	outside := a.Namespace + "-outside"
	a.iam("CreateRole", "RoleName="+outside, "AssumeRolePolicyDocument="+trustPolicy, "Path=/legacy/",
		"Description=made by hand", "MaxSessionDuration=7200", "Tags.member.1.Key=owner", "Tags.member.1.Value=ops")

	all := a.KubectlApply(platform)
	all.WaitReady()
	requirePlatform(t, a, all)
	key := all.Find("AccessKey", "robot")
	secret := key.WaitConnection("attribute.secret")
	requireEqual(t, "the length of the secret key", len(secret), 40)

	all.WaitPolls(2)
	cloudWrites, apiWrites := len(a.writes()), len(a.Provider.Writes())
	all.WaitPolls(3)
	if written := a.Provider.Writes()[apiWrites:]; len(written) > 0 {
		t.Fatalf("polls that found no change wrote to the API server: %v", written)
	}
	a.RequireHidden(secret, parameterValue)

	// AWS returns the secret key from the create only.
	a.Provider.Restart(t)
	all.WaitPolls(2)
	all.WaitReady()
	requireEqual(t, "the secret key after a restart", key.Connection()["attribute.secret"], secret)
	requireSame(t, "writes to AWS since all was Ready", a.writes()[cloudWrites:])
	if written := a.wire.Calls(func(c testbed.AWSCall) bool { return c.IsWrite() && strings.Contains(c.Body, outside) }); len(written) > 0 {
		t.Fatalf("the adopted role was written to: %v", written)
	}
	requirePlatform(t, a, all)

	vpc := all.Find("VPC", "main").ExternalName()
	all.DeleteAndWait()
	requireSame(t, "VPCs left", a.vpcs())
	requireSame(t, "subnets left", a.subnets(vpc))
	requireSame(t, "security groups left", a.groupVPCs())
	requireSame(t, "roles left", a.iamNames("ListRoles", "RoleName"))
	requireSame(t, "policies left", a.iamNames("ListPolicies", "PolicyName"))
	requireSame(t, "users left", a.iamNames("ListUsers", "UserName"))
	requireSame(t, "parameters left", a.parameterValues())
	requireEqual(t, "records left", len(a.Records()), 0)
}

// requirePlatform checks that the emulator holds what the manifest asks for, once each.
func requirePlatform(t *testing.T, a aws, all harness.Objects) {
	t.Helper()
	vpc := all.Find("VPC", "main").ExternalName()
	requireSame(t, "VPCs", a.vpcs(), vpc)
	requireSame(t, "the VPC's subnets", a.subnets(vpc), "10.0.1.0/24", "10.0.2.0/24")
	requireSame(t, "the security group's VPC", a.groupVPCs(), vpc)
	found := all.Find("VPCData", "by-tag")
	requireEqual(t, "the VPC found by tag", found.Field("status.atProvider.id"), vpc)
	requireEqual(t, "its addresses", found.Field("status.atProvider.cidrBlock"), "10.0.0.0/16")

	requireSame(t, "roles", a.iamNames("ListRoles", "RoleName"), a.Namespace+"-app", a.Namespace+"-outside")
	requireSame(t, "the role's policies", a.attached(a.Namespace+"-app"), "arn:aws:iam::123456789012:policy/"+a.Namespace+"-read")
	requireSame(t, "access keys", a.iam("ListAccessKeys", "UserName="+a.Namespace+"-robot").Texts("AccessKeyId"), all.Find("AccessKey", "robot").ExternalName())
	requireSame(t, "the parameter", a.parameterValues(), parameterValue)

	adopted := all.Find("Role", "outside")
	for field, want := range map[string]string{"path": "/legacy/", "description": "made by hand", "maxSessionDuration": "7200", "tags.owner": "ops"} {
		requireEqual(t, "the adopted role's "+field, adopted.Field("status.atProvider."+field), want)
	}
}

func (a aws) subnets(vpc string) []string {
	return a.ec2("DescribeSubnets", "Filter.1.Name=vpc-id", "Filter.1.Value.1="+vpc).Texts("cidrBlock")
}

// groupVPCs has the VPC of each security group that is called $NS.
func (a aws) groupVPCs() []string {
	return a.ec2("DescribeSecurityGroups", "Filter.1.Name=group-name", "Filter.1.Value.1="+a.Namespace).Texts("vpcId")
}

func (a aws) parameterValues() (values []string) {
	var reply struct{ Parameters []struct{ Value string } }
	request := fmt.Sprintf(`{"Path": "/%s", "WithDecryption": true}`, a.Namespace)
	testbed.Must(a.T, json.Unmarshal(a.moto.JSON(a.T, "ssm", "AmazonSSM.GetParametersByPath", request), &reply))
	for _, p := range reply.Parameters {
		values = append(values, p.Value)
	}
	return values
}
