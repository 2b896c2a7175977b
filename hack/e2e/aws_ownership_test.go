package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	externalName = "crossplane.io/external-name"
	allowReplace = "planewright.io/allow-replace"

	// west is not the region of the ProviderConfig.
	west = "eu-west-1"
)

// A short settling period lets an object that was just created count as deleted.
var settlesSoon = harness.Options{Flags: []string{"--settling-period=2s"}}

// sharedAWS makes the test parallel, and bypasses the wire. Equal arguments share one
// process of the aws binary, which is costly to start.
func sharedAWS(t *testing.T) aws {
	t.Helper()
	t.Parallel()
	a := newAWS(t, settlesSoon)
	a.wire = nil
	a.Configure(testbed.AWSArguments(a.moto.URL))
	return a
}

// neighbour is another namespace, whose ProviderConfig has these arguments besides the usual.
func (a aws) neighbour(more map[string]any) *harness.Scope {
	arguments := testbed.AWSArguments(a.moto.URL)
	maps.Copy(arguments, more)
	s := a.Provider.NewScope(a.T)
	s.Configure(arguments)
	return s
}

// inWest makes the test's own calls in that region.
func (a aws) inWest() aws {
	a.moto = a.moto.InRegion(west)
	return a
}

// adopting is a manifest that has only an external name and forProvider.
func adopting(kind, name, external, forProvider string) string {
	return fmt.Sprintf("{kind: %s, metadata: {name: %s, annotations: {%s: %q}}, spec: {forProvider: {%s}}}", kind, name, externalName, external, forProvider)
}

var trusting = fmt.Sprintf("assumeRolePolicy: %q", trustPolicy)

// putRole makes the role $NS outside, and returns its unique ID.
func (a aws) putRole() string {
	return a.iam("CreateRole", "RoleName="+a.Namespace, "Path=/"+a.Namespace+"/", "AssumeRolePolicyDocument="+trustPolicy).Texts("RoleId")[0]
}

// roles has an element of each role under the path /$NS/, whatever its name.
func (a aws) roles(element string) []string {
	return a.iam("ListRoles", "PathPrefix=/"+a.Namespace+"/").Texts(element)
}

// putVPC makes a VPC outside that vpcs lists.
func (a aws) putVPC() string {
	const tag = "TagSpecification.1."
	return a.ec2("CreateVpc", "CidrBlock=10.3.0.0/16", tag+"ResourceType=vpc", tag+"Tag.1.Key=test", tag+"Tag.1.Value="+a.Namespace).Texts("vpcId")[0]
}

// putLogGroup makes the log group /$NS outside.
func (a aws) putLogGroup() {
	a.moto.JSON(a.T, "logs", "Logs_20140328.CreateLogGroup", fmt.Sprintf(`{"logGroupName": "/%s"}`, a.Namespace))
}

// logGroups has the retention in days of each log group under /$NS.
func (a aws) logGroups() (days []string) {
	var reply struct {
		LogGroups []struct{ RetentionInDays int }
	}
	request := fmt.Sprintf(`{"logGroupNamePrefix": "/%s"}`, a.Namespace)
	testbed.Must(a.T, json.Unmarshal(a.moto.JSON(a.T, "logs", "Logs_20140328.DescribeLogGroups", request), &reply))
	for _, group := range reply.LogGroups {
		days = append(days, fmt.Sprint(group.RetentionInDays))
	}
	return days
}

func TestANameIsLookedUpInTheRegionOfTheManifest(t *testing.T) {
	a := sharedAWS(t)
	a.putLogGroup()
	a.inWest().putLogGroup()
	group := a.Apply(adopting("LogGroup", "logs", "/$NS", "region: "+west))
	group.WaitReady()
	harness.Objects{group}.DeleteAndWait()
	requireEqual(t, "log groups left in the ProviderConfig's region", len(a.logGroups()), 1)
	requireEqual(t, "log groups left in the manifest's region", len(a.inWest().logGroups()), 0)
}

func TestAnIDIsLookedUpInTheRegionOfTheManifest(t *testing.T) {
	a := sharedAWS(t).inWest()
	id := a.putVPC()
	vpc := a.Apply(adopting("VPC", "vpc", id, "cidrBlock: 10.3.0.0/16, region: "+west))
	vpc.WaitReady()
	requireEqual(t, "the external name", vpc.ExternalName(), id)
	requireSame(t, "VPCs", a.vpcs(), id)
	harness.Objects{vpc}.DeleteAndWait()
	requireSame(t, "VPCs left", a.vpcs())
}

func TestAnObjectThatContradictsTheManifestIsNeverBound(t *testing.T) {
	t.Parallel()
	for name, manifest := range map[string]string{
		"name":   adopting("Role", "role", "$NS", "name: $NS-other, path: /$NS/, "+trusting),
		"region": adopting("LogGroup", "logs", "/$NS@us-east-1", "region: "+west),
	} {
		t.Run(name, func(t *testing.T) {
			a := sharedAWS(t)
			role := a.putRole()
			a.putLogGroup()
			o := a.Apply(manifest)
			o.WaitRefused("contradicts")
			o.Annotate(allowReplace, "true")
			o.Reconcile(2)
			o.WaitRefused("contradicts")

			o.DeleteRefused()
			requireSame(t, "roles", a.roles("RoleId"), role)
			requireEqual(t, "log groups in the ProviderConfig's region", len(a.logGroups()), 1)
			requireEqual(t, "log groups in the manifest's region", len(a.inWest().logGroups()), 0)
		})
	}
}

func TestAnAdoptionThatWouldReplaceOwnsNothing(t *testing.T) {
	a := sharedAWS(t)
	a.moto.JSON(t, "ssm", "AmazonSSM.PutParameter", fmt.Sprintf(`{"Name": "/%s/key", "Type": "SecureString", "Value": %q}`, a.Namespace, parameterValue))
	a.PutSecret("in", map[string]string{"value": "another-value"})
	parameter := a.Apply(`
kind: Parameter
metadata: {name: key, annotations: {crossplane.io/external-name: /$NS/key}}
spec:
  forProvider: {name: /$NS/key, type: SecureString, dataType: "aws:ec2:image", valueSecretRef: {name: in, key: value}}
  writeConnectionSecretToRef: {name: out}`)
	parameter.WaitCondition("PendingChange", "True", "ReplacementRefused")
	parameter.Reconcile(1)
	parameter.WaitRefused(allowReplace)
	parameter.DeleteRefused()
	requireSame(t, "parameters", a.parameterValues(), parameterValue)
}

func TestAnAdoptionReplacesOnceThatIsAllowed(t *testing.T) {
	a := sharedAWS(t)
	old := a.putVPC()
	vpc := a.Apply(adopting("VPC", "vpc", old, "cidrBlock: 10.4.0.0/16, tags: {test: $NS}"))
	vpc.WaitCondition("PendingChange", "True", "ReplacementRefused")
	vpc.WaitRefused(allowReplace)
	requireSame(t, "VPCs before the consent", a.vpcs(), old)

	vpc.Annotate(allowReplace, "true")
	vpc.WaitField("status.atProvider.cidrBlock", "10.4.0.0/16")
	vpc.WaitReady()
	requireSame(t, "VPCs after it", a.vpcs(), vpc.Field("status.atProvider.id"))
	harness.Objects{vpc}.DeleteAndWait()
	requireSame(t, "VPCs left", a.vpcs())
}

// hardToImport has the forProvider of kinds that `terraform import` does not find by
// their IDs. What they need besides each other is made outside.
func (a aws) hardToImport() map[string]string {
	vpc := a.putVPC()
	gateway := a.ec2("CreateInternetGateway").Texts("internetGatewayId")[0]
	table := a.ec2("CreateRouteTable", "VpcId="+vpc).Texts("routeTableId")[0]
	group := a.ec2("CreateSecurityGroup", "VpcId="+vpc, "GroupName="+a.Namespace, "GroupDescription=test").Texts("groupId")[0]
	policy := a.iam("CreatePolicy", "PolicyName="+a.Namespace, "PolicyDocument="+readPolicy).Texts("Arn")[0]
	a.putRole()
	return map[string]string{
		"VPC":                  "cidrBlock: 10.5.0.0/16, tags: {test: $NS}, region: " + west,
		"Subnet":               "cidrBlock: 10.5.1.0/24, vpcIdRef: {name: it}, region: " + west,
		"Route":                fmt.Sprintf("routeTableId: %s, destinationCidrBlock: 0.0.0.0/0, gatewayId: %s", table, gateway),
		"GroupRule":            "type: ingress, protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [10.3.0.0/16], securityGroupId: " + group,
		"RolePolicyAttachment": fmt.Sprintf("role: $NS, policyArn: %q", policy),
	}
}

func TestWhatWasCreatedIsFoundAgainWithoutItsRecord(t *testing.T) {
	t.Parallel()
	for name, bringBack := range map[string]func(a aws, all harness.Objects, forProvider map[string]string){
		"restored": func(a aws, all harness.Objects, _ map[string]string) { a.Restore(a.LoseCluster(all).Objects) },
		"written by hand": func(a aws, all harness.Objects, forProvider map[string]string) {
			for _, o := range all {
				manifest := adopting(o.GVK.Kind, o.Name, o.ExternalName(), forProvider[o.GVK.Kind])
				o.Orphan()
				a.Apply(manifest)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAWS(t, settlesSoon)
			forProvider := a.hardToImport()
			var all harness.Objects
			for kind, arguments := range forProvider {
				all = append(all, a.Apply(fmt.Sprintf("{kind: %s, metadata: {name: it}, spec: {forProvider: {%s}}}", kind, arguments)))
			}
			names := func() (found []string) {
				for _, o := range all {
					found = append(found, o.ExternalName())
				}
				return found
			}
			all.WaitReady()
			all.WaitPolls(1)
			before, written := names(), len(a.writes())

			bringBack(a, all, forProvider)
			a.WaitFor("all to be Ready again", func() bool {
				return !slices.ContainsFunc(all, func(o *harness.Object) bool { return !o.IsReady() })
			})
			all.WaitPolls(2)
			requireSame(t, "writes since the creates", a.writes()[written:])
			requireSame(t, "the external names", names(), before...)

			all.DeleteAndWait()
			for _, action := range []string{"DeleteVpc", "DeleteSubnet", "DeleteRoute", "RevokeSecurityGroupIngress", "DetachRolePolicy"} {
				requireEqual(t, "a call of "+action, slices.Contains(a.writes()[written:], action), true)
			}
		})
	}
}

func TestACopyOfAVPCLeavesTheOriginalsAlone(t *testing.T) {
	a := sharedAWS(t)
	original := a.Apply("{kind: VPC, metadata: {name: original}, spec: {forProvider: {cidrBlock: 10.6.0.0/16, tags: {test: $NS}}}}")
	original.WaitReady()
	original.WaitPolls(1)

	// The copy asks for another value of the tag by which vpcs lists.
	copied := a.neighbour(nil).Copy(original, map[string]string{"spec.forProvider.tags.test": "$NS"})
	copied.WaitRefused("is managed by", "original")
	requireSame(t, "VPCs with the original's tag", a.vpcs(), original.ExternalName())
	copied.DeleteRefused()
	requireSame(t, "VPCs after the copy's deletion", a.vpcs(), original.ExternalName())
	original.WaitReady()
}

func TestARenamedCopyOfARoleReplacesNothing(t *testing.T) {
	a := sharedAWS(t)
	original := a.Apply(fmt.Sprintf(`{kind: Role, metadata: {name: original, annotations: {%s: "true"}}, spec: {forProvider: {name: $NS, path: /$NS/, %s}}}`, allowReplace, trusting))
	original.WaitReady()
	original.WaitPolls(1)
	id := a.roles("RoleId")

	copied := a.Copy(original, map[string]string{"metadata.name": "copy", "spec.forProvider.name": "$NS-copy"})
	// Its external name both contradicts it and is the original's, so either reason will do.
	copied.WaitRefused()
	copied.Reconcile(1)
	requireSame(t, "roles", a.roles("RoleId"), id...)

	copied.Annotate(externalName, "")
	copied.WaitReady()
	requireSame(t, "roles once the copy has no external name", a.roles("RoleName"), a.Namespace, a.Namespace+"-copy")
	harness.Objects{copied}.DeleteAndWait()
	requireSame(t, "roles after the copy's deletion", a.roles("RoleId"), id...)
}

func TestTwoManifestsDoNotShareARole(t *testing.T) {
	a := sharedAWS(t)
	a.putRole()
	described := func(text string) func() bool {
		return func() bool { return sameMembers(a.roles("Description"), []string{text}) }
	}
	first := a.Apply(adopting("Role", "the-first", a.Namespace, "description: first, "+trusting))
	first.WaitFor("its description", described("first"))

	// Other credentials for the same account lead to the same role.
	second := a.neighbour(map[string]any{"access_key": "another-emulated-key"}).Apply(adopting("Role", "second", a.Namespace, "description: second, "+trusting))
	second.WaitRefused("is managed by", "the-first")
	requireSame(t, "the description", a.roles("Description"), "first")

	first.Orphan()
	second.WaitFor("its description", described("second"))
	second.WaitReady()
	harness.Objects{second}.DeleteAndWait()
	requireSame(t, "roles left", a.roles("RoleName"))
}

func TestTheSameNameElsewhereIsAnotherObject(t *testing.T) {
	const account = "210987654321"
	a := sharedAWS(t)
	abroad := a
	abroad.moto = a.moto.InAccount(account)
	assumed := a.neighbour(map[string]any{"assume_role": []any{map[string]any{"role_arn": "arn:aws:iam::" + account + ":role/admin"}}})
	places := []struct {
		cloud        aws
		scope        *harness.Scope
		region, days string
	}{{a, a.Scope, "us-east-1", "1"}, {abroad, assumed, "us-east-1", "3"}, {a.inWest(), a.Scope, west, "5"}}

	var all harness.Objects
	for _, p := range places {
		p.cloud.putLogGroup()
		group := p.scope.Apply(adopting("LogGroup", p.region, "/"+a.Namespace, "region: "+p.region+", retentionInDays: "+p.days))
		group.WaitFor("its retention in its own place", func() bool { return sameMembers(p.cloud.logGroups(), []string{p.days}) })
		all = append(all, group)
	}
	all.WaitReady()
	for i, p := range places {
		requireSame(t, fmt.Sprint("the retention before the deletion of ", all[i]), p.cloud.logGroups(), p.days)
		all[i : i+1].DeleteAndWait()
		requireSame(t, fmt.Sprint("log groups after the deletion of ", all[i]), p.cloud.logGroups())
	}
}

func TestAnAdoptedRoleComesBackUnderItsName(t *testing.T) {
	a := sharedAWS(t)
	a.putRole()
	manifest := adopting("Role", "legacy", "$NS", "path: /$NS/, "+trusting)
	role := a.Apply(manifest)
	role.WaitReady()
	// The second time, the role that goes is one that the provider created.
	for range 2 {
		role.WaitPolls(1)
		a.iam("DeleteRole", "RoleName="+a.Namespace)
		role.WaitFor("a new role", func() bool { return len(a.roles("RoleName")) > 0 })
		requireSame(t, "roles", a.roles("RoleName"), a.Namespace)
		role.WaitPolls(1)
		requireEqual(t, "the external name", role.ExternalName(), a.Namespace)
		a.Apply(manifest)
	}
	harness.Objects{role}.DeleteAndWait()
	requireSame(t, "roles left", a.roles("RoleName"))
}

func TestAnAdoptedVPCDoesNotComeBackUnderAnotherID(t *testing.T) {
	a := sharedAWS(t)
	id := a.putVPC()
	vpc := a.Apply(adopting("VPC", "vpc", id, "cidrBlock: 10.3.0.0/16, tags: {test: $NS}"))
	vpc.WaitReady()
	vpc.WaitPolls(1)

	a.ec2("DeleteVpc", "VpcId="+id)
	vpc.WaitCondition("Synced", "False", allowReplace)
	vpc.Reconcile(2)
	requireSame(t, "VPCs", a.vpcs())
	requireEqual(t, "the external name", vpc.ExternalName(), id)
	harness.Objects{vpc}.DeleteAndWait()
}

func TestAnARNLeadsToTheSameManagerAsAName(t *testing.T) {
	a := sharedAWS(t)
	a.PutSecret("in", map[string]string{"value": parameterValue})
	const arguments = "name: /$NS/p, type: String, valueSecretRef: {name: in, key: value}"
	first := a.Apply("{kind: Parameter, metadata: {name: the-first}, spec: {forProvider: {" + arguments + "}}}")
	first.WaitReady()
	second := a.Apply(adopting("Parameter", "second", first.Field("status.atProvider.arn"), arguments))
	second.WaitRefused("is managed by", "the-first")
	harness.Objects{second}.DeleteAndWait()
	requireSame(t, "the values", a.parameterValues(), parameterValue)
}
