//go:build full

package e2e

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

var (
	planSeed   = flag.Uint64("plan-seed", 1, "the seed of the random edits that are planned")
	planRounds = flag.Int("plan-rounds", 6, "how many rounds of them")
)

// stackEdits has pairs of texts. An edit puts one in the place of the other.
var stackEdits = [][2]string{
	{"enableDnsHostnames: true", "enableDnsHostnames: false"},
	{"cidrBlock: 10.1.0.0/16\n    tags: {test: $NS}", "cidrBlock: 10.1.0.0/16\n    tags: {test: $NS, team: eu}"},
	{"cidrBlock: 10.1.0.0/16", "cidrBlock: 10.1.0.0/17"},
	{"cidrBlock: 10.1.1.0/24", "cidrBlock: 10.1.2.0/24"},
	{"us-east-1a\n    tags: {test: $NS}", "us-east-1a\n    mapPublicIpOnLaunch: true"},
	{"description: web\n", "description: other\n"},
	{"name: $NS-read\n", "name: $NS-read-b\n"},
	{`[ "s3:GetObject" ]`, `[ "s3:GetObject", "s3:ListBucket" ]`},
	{"{status: Enabled}", "{status: Suspended}"},
	{"type: SecureString\n    valueSecretRef: {name: pw, key: pw}", "type: SecureString\n    valueSecretRef: {name: pw, key: env}"},
	{"retentionInDays: 7", "retentionInDays: 14"},
	{"name: /$NS\n", "name: /$NS/moved\n"},
	{"toPort: 443", "toPort: 444"},
	{"cidrBlocks: [0.0.0.0/0]", "cidrBlocks: [10.0.0.0/8]"},
	{"volumeSize: 20", "volumeSize: 30"},
	{"enableKeyRotation: true", "enableKeyRotation: false"},
	{"name: alias/$NS\n", "name: alias/$NS-b\n"},
	{"tags: {env: prod}", "tags: {stage: test}"},
	{"{scanOnPush: true}\n", "{scanOnPush: true}\n    tags: {team: web}\n"},
	{"ttl: 60", "ttl: 300"},
	{"name: $NS\n    port: 80\n", "name: $NS-b\n    port: 8080\n"},
	{"metadata: {name: logs}", `metadata: {name: logs, annotations: {planewright.io/allow-replace: "true"}}`},
	{"metadata: {name: eu-a}", `metadata: {name: eu-a, annotations: {planewright.io/allow-replace: "true"}}`},
	{"metadata: {name: images}", `metadata: {name: images, annotations: {planewright.io/plan-only: "true"}}`},
}

// consents are given from the start. The security group and the VPCs have none, so their replacements are held.
var consents = strings.NewReplacer(
	"metadata: {name: read}", `metadata: {name: read, annotations: {planewright.io/allow-replace: "true", planewright.io/replace-order: create-first}}`,
	"metadata: {name: app-reads}", `metadata: {name: app-reads, annotations: {planewright.io/allow-replace: "true"}}`,
	"metadata: {name: egress}", `metadata: {name: egress, annotations: {planewright.io/allow-replace: "true"}}`,
	"metadata: {name: alias}", `metadata: {name: alias, annotations: {planewright.io/allow-replace: "true"}}`,
	"metadata: {name: targets}", `metadata: {name: targets, annotations: {planewright.io/allow-replace: "true"}}`,
)

const comesAndGoes = "\n---\n{kind: User, metadata: {name: guest, labels: {app: $NS}}, spec: {forProvider: {name: $NS-guest}}}"

func TestTheControllerDoesWhatThePlanOfTheStackSaid(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{Own: true, Flags: []string{"--poll=1h", "--settling-period=1s", "--max-reconcile-rate=50"}})
	a.PutSecret("pw", map[string]string{"pw": parameterValue, "env": "production"})
	manifest, random := consents.Replace(smallStack+restOfStack(a)), rand.New(rand.NewPCG(*planSeed, 0))
	var live harness.Objects
	seen := map[string]int{}
	for round := range *planRounds {
		var plan harness.Plan
		plan, live = a.PlanAndApply(manifest+strings.Repeat(comesAndGoes, round%2), live, "app="+a.Namespace)
		t.Logf("round %d:\n%s", round, strings.Join(plan.Lines(), "\n"))
		for _, c := range plan.Changes {
			seen[c.Action+map[bool]string{true: " held"}[c.Held != ""]]++
		}
		for _, i := range random.Perm(len(stackEdits))[:8] {
			if from, to := stackEdits[i][0], stackEdits[i][1]; strings.Contains(manifest, to) {
				manifest = strings.Replace(manifest, to, from, 1)
			} else {
				manifest = strings.Replace(manifest, from, to, 1)
			}
		}
		if random.IntN(2) == 0 {
			a.ec2("CreateTags", "ResourceId.1="+a.vpcs()[0], "Tag.1.Key=stray", "Tag.1.Value=x")
		}
	}
	t.Log(seen)
	for _, action := range []string{"none", "create", "update", "replace", "replace held", "delete"} {
		if seen[action] == 0 {
			t.Errorf("no round has planned %s: %v", action, seen)
		}
	}
}
