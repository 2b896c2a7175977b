package e2e

import (
	"strings"
	"testing"
)

func TestAPlanOnTheRealAWSProvider(t *testing.T) {
	a := sharedAWS(t)
	const manifest = `{kind: Subnet, metadata: {name: a}, spec: {forProvider: {vpcIdRef: {name: main}, cidrBlock: 10.0.1.0/24}}}
---
{kind: VPC, metadata: {name: main}, spec: {forProvider: {cidrBlock: 10.0.0.0/16}}}
---
{kind: VPC, metadata: {name: wrong}, spec: {forProvider: {cidrBlock: banana}}}`
	plan := a.Plan(manifest)
	if len(plan.Errors) != 1 || plan.Errors[0].Line != 3 || !strings.HasPrefix(plan.Errors[0].Message, "spec.forProvider.cidrBlock: ") || plan.Code != 1 {
		t.Fatal(plan.Outcome)
	}
	if lines := plan.Lines(); len(lines) != 2 || !strings.HasPrefix(lines[0], "create VPC main") || !strings.Contains(lines[1], `vpcId null -> "(known after apply)"`) {
		t.Fatal(plan.Outcome)
	}
}
