//go:build full

package inferred

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// createCalls has the call that makes each kind's object. Others are Create and the kind's name.
var createCalls = map[string]string{
	"VPC": "CreateVpc", "RouteTableAssociation": "AssociateRouteTable", "SecurityGroupIngressRule": "AuthorizeSecurityGroupIngress",
	"SecurityGroupRule": "AuthorizeSecurityGroupEgress", "RolePolicyAttachment": "AttachRolePolicy", "Instance": "RunInstances",
	"Bucket": "PUT /[^/?]+", "BucketVersioning": "PUT .*versioning=", "BucketPolicy": "PUT .*policy=", "BucketLifecycleConfiguration": "PUT .*lifecycle=",
	"BucketServerSideEncryptionConfiguration": "PUT .*encryption=", "TopicSubscription": "Subscribe", "Parameter": "PutParameter",
	"SecretVersion": "PutSecretValue", "Group": "CreateLogGroup", "Zone": "POST .*/hostedzone", "Record": "POST .*/rrset/?", "Function": "POST .*/functions",
	"LB": "CreateLoadBalancer", "LBTargetGroup": "CreateTargetGroup", "LBListener": "CreateListener",
}

var (
	kindLine  = regexp.MustCompile(`(?m)^kind: (\w+)`)
	reference = regexp.MustCompile(`\{name: ([\w-]+)\}`)
)

func createOf(document string) *regexp.Regexp {
	kind := kindLine.FindStringSubmatch(document)[1]
	if call := createCalls[kind]; call != "" {
		return regexp.MustCompile("^" + call + "$")
	}
	return regexp.MustCompile("^Create" + kind + "$")
}

// waves puts each document after those that it refers to. A document's first name is its own.
func waves(documents []string) (all [][]string) {
	done := map[string]bool{}
	for len(documents) > 0 {
		var wave, rest []string
		for _, document := range documents {
			if slices.ContainsFunc(reference.FindAllStringSubmatch(document, -1)[1:], func(name []string) bool { return !done[name[1]] }) {
				rest = append(rest, document)
			} else {
				wave = append(wave, document)
			}
		}
		for _, document := range wave {
			done[reference.FindStringSubmatch(document)[1]] = true
		}
		all, documents = append(all, wave), rest
	}
	return all
}

func TestAStackRecoversFromAKillInEachCreate(t *testing.T) {
	a := newAWS(t, harness.Options{Own: true, Flags: []string{"--settling-period=15s"}})
	// Each looks like one of the stack's, and has no ownership tag.
	strangers := slices.Concat(a.moto.Query(t, "ec2", "CreateVpc", "CidrBlock=10.0.0.0/16").Texts("vpcId"), a.moto.Query(t, "ec2", "CreateInternetGateway").Texts("internetGatewayId"))
	var all harness.Objects
	var asked []string
	for _, wave := range waves(a.stack()) {
		before := len(a.wire.Log())
		isCreate := func(c testbed.AWSCall) bool {
			return slices.ContainsFunc(wave, func(document string) bool { return createOf(document).MatchString(c.Action) })
		}
		creates := func() (n int) {
			for _, exchange := range a.wire.Log()[before:] {
				if isCreate(exchange.Call) && !strings.HasSuffix(exchange.Call.Action, "ing=") && !strings.HasSuffix(exchange.Call.Action, "encryption=") {
					n++
				}
			}
			return n
		}
		trap := a.wire.HoldReplies(isCreate)
		applied := a.ApplyAll(strings.Join(wave, "\n---\n")).Managed()
		a.WaitFor("every create to reach the cloud", func() bool { return trap.Caught() == len(wave) })
		a.Provider.Pod().Kill()
		trap.Drop()
		made := creates()

		a.Provider.Start(t)
		for _, o := range applied {
			asks := func() bool {
				return strings.Contains(o.Condition("Synced").Message, "If it exists, set the annotation")
			}
			if o.WaitFor("its recovery, or a question", func() bool { return o.IsReady() || asks() }); asks() {
				asked = append(asked, o.GVK.Kind)
			} else if slices.Contains(strangers, o.ExternalName()) {
				t.Errorf("%s took %s", o, o.ExternalName())
			}
		}
		// A setting that a bucket has from the start is written again.
		if again := creates() - made; again > 0 {
			t.Errorf("%d objects were created again: %v", again, a.wire.Calls(isCreate))
		}
		all = append(all, applied...)
	}
	if t.Logf("of %d resources, these need a person: %q", len(all), asked); len(asked) > 4 {
		t.Error("that is too many")
	}
	for _, o := range all {
		o.Orphan()
	}
}

func TestTheTaggingAPIFindsWhatNothingElseCan(t *testing.T) {
	a := newAWS(t, harness.Options{Own: true, Flags: []string{"--settling-period=15s"}})
	isCreate := func(c testbed.AWSCall) bool {
		return strings.HasSuffix(c.Action, "/file-systems") && c.IsWrite()
	}
	trap := a.wire.HoldReplies(isCreate)
	files := a.Apply("{kind: FileSystem, metadata: {name: files}, spec: {forProvider: {}}}")
	a.Await("the create", trap.Reached())
	a.Provider.Pod().Kill()
	trap.Drop()
	a.Provider.Start(t)
	files.WaitEvent("RecoveredExternalResource")
	files.WaitReady()
	if creates := a.wire.Calls(isCreate); len(creates) != 1 {
		t.Errorf("the creates were %v", creates)
	}
}
