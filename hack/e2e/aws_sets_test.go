package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

// awsSet is a resource with a set that can have the members "a", "b" and "c".
type awsSet struct {
	// apply makes the resource. Nil leaves the set out.
	apply func(initProvider, forProvider []string) *harness.Object
	// members is what the set holds in the emulator.
	members     func() []string
	add, remove func(member string)
	// removal is the action by which the provider takes a member out.
	removal string
}

var awsSets = map[string]func(aws) awsSet{"managedPolicyArns": rolePolicies, "ingress": groupIngress}

func TestASetInForProviderWinsAsAWhole(t *testing.T) {
	t.Parallel()
	for name, newSet := range awsSets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAWS(t, harness.Options{})
			set := newSet(a)
			o := set.apply([]string{"a", "b"}, []string{"a"})
			o.WaitReady()
			requireSame(t, "members after the create", set.members(), "a")
			created := a.writes()
			o.WaitPolls(10)
			requireSame(t, "writes in ten polls", a.writes()[len(created):])
			requireEqual(t, "Ready and Synced", o.IsReady(), true)
			for _, event := range o.Events() {
				if strings.Contains(event, "UpdatedExternalResource") {
					t.Fatalf("it was updated: %s", event)
				}
			}
			o.WaitEvent("Warning", name)

			set.add("b")
			o.WaitFor("the outside member to be removed", func() bool { return sameMembers(set.members(), []string{"a"}) })
			o.WaitPolls(2)
			requireSame(t, "writes after the outside change", a.writes()[len(created):], set.removal)
			harness.Objects{o}.DeleteAndWait()
		})
	}
}

func TestASetOnlyInInitProviderSeeds(t *testing.T) {
	t.Parallel()
	for name, newSet := range awsSets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAWS(t, harness.Options{})
			set := newSet(a)
			o := set.apply([]string{"a", "b"}, nil)
			o.WaitReady()
			requireSame(t, "members after the create", set.members(), "a", "b")
			created := a.writes()

			set.remove("a")
			set.add("c")
			o.WaitPolls(10)
			requireSame(t, "writes in ten polls", a.writes()[len(created):])
			requireSame(t, "members after the outside change", set.members(), "b", "c")

			// An update of something else must not seed again.
			o.Patch("{spec: {forProvider: {tags: {stage: two}}}}")
			o.WaitField("status.atProvider.tags.stage", "two")
			o.WaitReady()
			o.WaitPolls(1)
			requireSame(t, "members after an update", set.members(), "b", "c")
			harness.Objects{o}.DeleteAndWait()
		})
	}
}

// entry writes a set as an entry of a YAML flow mapping, or as nothing for nil.
func entry(field string, members []string, format func(member string) string) string {
	if members == nil {
		return ""
	}
	var items []string
	for _, member := range members {
		items = append(items, format(member))
	}
	return field + ": [" + strings.Join(items, ", ") + "]"
}

func rolePolicies(a aws) awsSet {
	role, arns := "RoleName="+a.Namespace, map[string]string{}
	for _, member := range []string{"a", "b", "c"} {
		arns[member] = a.iam("CreatePolicy", "PolicyName="+a.Namespace+"-"+member, "PolicyDocument="+readPolicy).Texts("Arn")[0]
	}
	format := func(member string) string { return `"` + arns[member] + `"` }
	return awsSet{
		apply: func(initProvider, forProvider []string) *harness.Object {
			return a.Apply(fmt.Sprintf("{kind: Role, metadata: {name: role}, spec: {initProvider: {%s}, forProvider: {name: $NS, assumeRolePolicy: %q, %s}}}",
				entry("managedPolicyArns", initProvider, format), trustPolicy, entry("managedPolicyArns", forProvider, format)))
		},
		members: func() (members []string) {
			for _, arn := range a.attached(a.Namespace) {
				members = append(members, arn[strings.LastIndex(arn, "-")+1:])
			}
			return members
		},
		add:     func(member string) { a.iam("AttachRolePolicy", role, "PolicyArn="+arns[member]) },
		remove:  func(member string) { a.iam("DetachRolePolicy", role, "PolicyArn="+arns[member]) },
		removal: "DetachRolePolicy",
	}
}

func groupIngress(a aws) awsSet {
	ports := map[string]string{"a": "443", "b": "22", "c": "8080"}
	memberAt := map[string]string{"443": "a", "22": "b", "8080": "c"}
	vpc := a.ec2("CreateVpc", "CidrBlock=10.1.0.0/16").Texts("vpcId")[0]
	format := func(member string) string {
		return fmt.Sprintf("{fromPort: %s, toPort: %[1]s, protocol: tcp, cidrBlocks: [10.1.0.0/16]}", ports[member])
	}
	var group *harness.Object
	change := func(action string) func(string) {
		return func(member string) {
			const rule = "IpPermissions.1."
			a.ec2(action, "GroupId="+group.ExternalName(), rule+"IpProtocol=tcp",
				rule+"FromPort="+ports[member], rule+"ToPort="+ports[member], rule+"IpRanges.1.CidrIp=10.1.0.0/16")
		}
	}
	return awsSet{
		apply: func(initProvider, forProvider []string) *harness.Object {
			group = a.Apply(fmt.Sprintf("{kind: SecurityGroup, metadata: {name: group}, spec: {initProvider: {%s}, forProvider: {name: $NS, vpcId: %s, %s}}}",
				entry("ingress", initProvider, format), vpc, entry("ingress", forProvider, format)))
			return group
		},
		members: func() (members []string) {
			for _, port := range a.ec2("DescribeSecurityGroups", "GroupId.1="+group.ExternalName()).Texts("ipPermissions", "fromPort") {
				members = append(members, memberAt[port])
			}
			return members
		},
		add:     change("AuthorizeSecurityGroupIngress"),
		remove:  change("RevokeSecurityGroupIngress"),
		removal: "RevokeSecurityGroupIngress",
	}
}

func TestNoBlocksAreReportedAsIgnoredAndAnEmptyBlockRemovesThem(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{})
	apply := func(inlinePolicy string) *harness.Object {
		return a.Apply(fmt.Sprintf("{kind: Role, metadata: {name: role}, spec: {forProvider: {name: $NS, assumeRolePolicy: %q, inlinePolicy: %s}}}", trustPolicy, inlinePolicy))
	}
	policies := func() []string {
		return a.iam("ListRolePolicies", "RoleName="+a.Namespace).Texts("PolicyNames", "member")
	}
	role := apply(fmt.Sprintf("[{name: read, policy: %q}]", readPolicy))
	role.WaitPolls(1)
	requireEqual(t, "what is pending after the create", role.Condition("PendingChange").Message, "")

	apply("[]").WaitCondition("PendingChange", "True", "IgnoredByProvider", "spec.forProvider.inlinePolicy")
	role.WaitEvent("PendingChange", "spec.forProvider.inlinePolicy")
	requireSame(t, "the policies", policies(), "read")

	apply("[{}]").WaitCondition("PendingChange", "False")
	requireSame(t, "the policies", policies())
	removed := a.writes()
	role.WaitPolls(3)
	requireSame(t, "writes in three polls", a.writes()[len(removed):])
	harness.Objects{role}.DeleteAndWait()
}
