package e2e

import (
	"fmt"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// A short settling period shortens the wait for signs of life from the killed process.
var killable = harness.Options{Own: true, Flags: []string{"--settling-period=6s"}}

func TestAKillDuringTheCreateOfARoleLeavesOne(t *testing.T) {
	t.Parallel()
	a := newAWS(t, killable)
	roles := func() []string { return a.iamNames("ListRoles", "RoleName") }
	killDuringCreate(t, a, "CreateRole", roles,
		fmt.Sprintf("{kind: Role, metadata: {name: role}, spec: {forProvider: {name: $NS, assumeRolePolicy: %q}}}", trustPolicy))
}

func TestAKillDuringTheCreateOfAVPCLeavesOne(t *testing.T) {
	t.Parallel()
	a := newAWS(t, killable)
	// A second call sets enableDnsHostnames, so the killed create is left half done.
	killDuringCreate(t, a, "CreateVpc", a.vpcs,
		"{kind: VPC, metadata: {name: vpc}, spec: {forProvider: {cidrBlock: 10.2.0.0/16, enableDnsHostnames: true, tags: {test: $NS}}}}")
	requireSame(t, "writes", a.writes(), "CreateVpc", "ModifyVpcAttribute", "DeleteVpc")
}

// killDuringCreate kills the provider when the emulator has made the object and
// its reply is still on the way. existing lists the external names in the emulator.
func killDuringCreate(t *testing.T, a aws, action string, existing func() []string, manifest string) {
	isCreate := func(c testbed.AWSCall) bool { return c.Action == action }
	trap := a.wire.HoldReplies(isCreate)
	o := a.Apply(manifest)
	a.Await(action, trap.Reached())
	a.Provider.Pod().Kill()
	trap.Drop()
	made := existing()
	requireEqual(t, "objects at the kill", len(made), 1)
	requireUnfinishedCreate(t, o)

	a.Provider.Start(t)
	o.WaitReady()
	o.WaitPolls(3)
	requireSame(t, "objects after the restart", existing(), made...)
	requireEqual(t, "the external name", o.ExternalName(), made[0])
	requireEqual(t, "calls of "+action, len(a.wire.Calls(isCreate)), 1)

	harness.Objects{o}.DeleteAndWait()
	requireSame(t, "objects after deletion", existing())
}

func TestAKillDuringASleepEndsReady(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "time", killable)
	s.Configure(nil)
	sleep := s.Apply("{kind: Sleep, metadata: {name: nap}, spec: {forProvider: {createDuration: 10s}}}")
	// The first heartbeat comes while the Terraform provider is at work.
	sleep.WaitFor("the create to be under way", func() bool {
		intent, _ := sleep.Record()["intent"].(map[string]any)
		return intent["beat"] != nil
	})
	s.Provider.Pod().Kill()
	requireUnfinishedCreate(t, sleep)

	s.Provider.Start(t)
	sleep.WaitReady()
	requireEqual(t, "the duration in the state", sleep.Field("status.atProvider.createDuration"), "10s")
	harness.Objects{sleep}.DeleteAndWait()
	requireEqual(t, "records left", len(s.Records()), 0)
}

// requireUnfinishedCreate proves that a kill came when it was meant to.
func requireUnfinishedCreate(t *testing.T, o *harness.Object) {
	t.Helper()
	if record := o.Record(); record["intent"] == nil || record["state"] != nil || o.ExternalName() != "" {
		t.Fatalf("the kill missed the create: the record is %v\n%s", record, o.Describe())
	}
}
