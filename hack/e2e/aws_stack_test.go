package e2e

import (
	_ "embed"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

//go:embed testdata/stack.yaml
var smallStack string

// stack is an ordinary set of resources that refer to each other. All but a small part need the tag full.
type stack struct {
	aws
	t        *testing.T
	manifest string
	all      harness.Objects
}

func TestAStackGoesUpChangesAndComesDown(t *testing.T) {
	t.Parallel()
	s := &stack{t: t, aws: newAWS(t, harness.Options{Own: true, Flags: []string{"--poll=3s", "--settling-period=10s"}})}
	s.PutSecret("pw", map[string]string{"pw": parameterValue, "env": "production"})
	s.manifest = smallStack + restOfStack(s.aws)
	s.all = s.ApplyAll(s.manifest)
	s.all.WaitReady()
	s.idle()
	s.drift()
	requireSame(t, "the calls of an edit", s.edit("retentionInDays: 7", "retentionInDays: 14"), "PutRetentionPolicy")
	requireSame(t, "the retention", s.logGroups(), "14")
	s.replace()
	replaceInRest(s)
	s.restore()
	s.RequireHidden(parameterValue)
	s.deleteAtOnce()
}

// during returns the calls that may have changed the cloud, from before an act until all is at rest again.
func (s *stack) during(act func()) []string {
	before := len(s.writes())
	act()
	s.all.WaitPolls(2)
	s.all.WaitReady()
	return s.writes()[before:]
}

func (s *stack) edit(old, edited string) []string {
	requireEqual(s.t, "the places to edit", strings.Count(s.manifest, old), 1)
	s.manifest = strings.Replace(s.manifest, old, edited, 1)
	return s.during(func() { s.ApplyAll(s.manifest) })
}

func (s *stack) idle() {
	s.all.WaitPolls(2)
	before := len(s.Provider.Writes())
	requireSame(s.t, "the calls of an apply that changes nothing", s.during(func() { s.ApplyAll(s.manifest) }))
	if written := s.Provider.Writes()[before:]; len(written) > 0 {
		s.t.Fatalf("idle polls wrote to the API server: %v", written)
	}
}

func (s *stack) drift() {
	versioning, policy := "/"+s.Namespace+"?versioning", s.attached(s.Namespace)[0]
	calls := s.during(func() {
		s.ec2("CreateTags", "ResourceId.1="+s.vpcs()[0], "Tag.1.Key=stray", "Tag.1.Value=x")
		s.iam("DetachRolePolicy", "RoleName="+s.Namespace, "PolicyArn="+policy)
		s.moto.S3(s.t, http.MethodPut, versioning, "<VersioningConfiguration><Status>Suspended</Status></VersioningConfiguration>")
	})
	requireSame(s.t, "the calls that undo drift", calls, "DeleteTags", "AttachRolePolicy", "PUT "+versioning+"=")
	requireEqual(s.t, "versioning", strings.Contains(s.moto.S3(s.t, http.MethodGet, versioning, ""), "Enabled"), true)
}

// replace replaces a policy that is attached, which AWS would refuse to delete first.
func (s *stack) replace() {
	policy := s.all.Find("Policy", "read")
	policy.Annotate("planewright.io/replace-order", "create-first")
	policy.Annotate(allowReplace, "true")
	s.all.Find("RolePolicyAttachment", "app-reads").Annotate(allowReplace, "true")
	requireOrder(s.t, s.edit("name: $NS-read", "name: $NS-read-b"), "CreatePolicy", "DetachRolePolicy", "DeletePolicy")
	requireSame(s.t, "the policies", s.iamNames("ListPolicies", "PolicyName"), s.Namespace+"-read-b")
	requireSame(s.t, "the role's policies", s.attached(s.Namespace), policy.ExternalName())
}

func (s *stack) restore() {
	names := func() (names []string) {
		for _, o := range s.all {
			names = append(names, o.Name+"="+o.ExternalName())
		}
		return names
	}
	before := names()
	calls := s.during(func() { s.Restore(s.LoseCluster(s.all).Objects) })
	// No read says which file a function's code came from, so that is uploaded again.
	requireSame(s.t, "the calls of a restore without records", slices.DeleteFunc(calls, func(call string) bool { return strings.HasSuffix(call, "/functions/"+s.Namespace+"/code") }))
	requireSame(s.t, "the external names", names(), before...)
}

// deleteCalls has, for each kind that refers or is referred to, the call that deletes one.
var deleteCalls = map[string]string{
	"VPC": "DeleteVpc", "Subnet": "DeleteSubnet", "SecurityGroup": "DeleteSecurityGroup", "Role": "DeleteRole", "Policy": "DeletePolicy",
	"RolePolicyAttachment": "DetachRolePolicy", "Bucket": "DELETE /[^/?]+", "BucketVersioning": "PUT .*versioning=",

	"InternetGateway": "DeleteInternetGateway", "RouteTable": "DeleteRouteTable", "Route": "DeleteRoute", "RouteTableAssociation": "DisassociateRouteTable",
	"IngressRule": "RevokeSecurityGroupIngress", "GroupRule": "RevokeSecurityGroupEgress", "InstanceProfile": "DeleteInstanceProfile",
	"LaunchTemplate": "DeleteLaunchTemplate", "Instance": "TerminateInstances", "Key": "ScheduleKeyDeletion", "Alias": "DeleteAlias",
	"BucketPolicy": "DELETE .*policy=", "BucketLifecycleConfiguration": "DELETE .*lifecycle=", "BucketServerSideEncryptionConfiguration": "DELETE .*encryption=",
	"Topic": "DeleteTopic", "TopicSubscription": "Unsubscribe", "Zone": "DELETE .*/hostedzone/.*", "Record": "POST .*/rrset/?", "Function": "DELETE .*/functions/.*",
	"LoadBalancer": "DeleteLoadBalancer", "TargetGroup": "DeleteTargetGroup", "Listener": "DeleteListener",
}

var references = regexp.MustCompile(`"\w+Refs?":(\{[^}]*\}|\[[^]]*\])`)

// deleteAtOnce names each target before what refers to it. The emulator lets most of that pass, so it checks the order of the calls.
func (s *stack) deleteAtOnce() {
	names, refers := map[*harness.Object]string{}, map[*harness.Object]string{}
	for _, o := range s.all {
		names[o] = o.ExternalName()
		refers[o] = strings.Join(slices.DeleteFunc(references.FindAllString(o.JSON("spec.forProvider"), -1), func(ref string) bool { return strings.Contains(ref, "SecretRef") }), "")
	}
	before := len(s.writes())
	s.all.DeleteAndWait()
	calls := s.wire.Calls(testbed.AWSCall.IsWrite)[before:]
	deleted := func(o *harness.Object) int {
		action := regexp.MustCompile("^" + deleteCalls[o.GVK.Kind] + "$")
		at := slices.IndexFunc(calls, func(c testbed.AWSCall) bool {
			return action.MatchString(c.Action) && (!slices.Contains([]string{"VPC", "Subnet"}, o.GVK.Kind) || strings.Contains(c.Body, url.QueryEscape(names[o])))
		})
		if at < 0 {
			s.t.Fatalf("%s was not deleted by any of %q", o, s.writes()[before:])
		}
		return at
	}
	pairs := 0
	for _, referrer := range s.all {
		for _, target := range s.all {
			// Deleting a secret's only version makes no call.
			if strings.Contains(refers[referrer], `"name":"`+target.Name+`"`) && referrer.GVK.Kind != "SecretVersion" {
				if pairs++; deleted(target) < deleted(referrer) {
					s.t.Errorf("%s was deleted before %s, which refers to it", target, referrer)
				}
			}
		}
	}
	requireEqual(s.t, "whether the references were found", pairs >= 7, true)
	requireSame(s.t, "what is left", slices.Concat(s.vpcs(), s.inWest().vpcs(), s.iamNames("ListRoles", "RoleName"), s.iamNames("ListPolicies", "PolicyName"), s.parameterValues(), s.logGroups()))
	requireEqual(s.t, "whether the bucket is left", strings.Contains(s.moto.S3(s.t, http.MethodGet, "/", ""), s.Namespace), false)
	requireEqual(s.t, "records left", len(s.Records()), 0)
}

// requireOrder checks that each of the actions is called once, in that order.
func requireOrder(t *testing.T, calls []string, actions ...string) {
	t.Helper()
	if got := slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return !slices.Contains(actions, call) }); !slices.Equal(got, actions) {
		t.Fatalf("got the calls %q, want among them %q", calls, actions)
	}
}

func TestForceDestroyUnblocksTheDeleteOfABucket(t *testing.T) {
	a := sharedAWS(t)
	bucket := a.Apply("{kind: Bucket, metadata: {name: data}, spec: {forProvider: {bucket: $NS}}}")
	bucket.WaitReady()
	a.moto.S3(t, http.MethodPut, "/"+a.Namespace+"/file", "content")
	bucket.Delete()
	bucket.WaitCondition("Synced", "False", "BucketNotEmpty")
	bucket.Patch("{spec: {forProvider: {forceDestroy: true}}}")
	bucket.WaitGone()
	requireEqual(t, "whether the bucket is left", strings.Contains(a.moto.S3(t, http.MethodGet, "/", ""), a.Namespace), false)
}
