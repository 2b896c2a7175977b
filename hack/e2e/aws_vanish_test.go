package e2e

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestARoleThatVanishesInMidCreateIsDeleted(t *testing.T) {
	t.Parallel()
	a := newAWS(t, harness.Options{})
	creating := a.wire.HoldReplies(func(call testbed.AWSCall) bool { return call.Action == "CreateRole" })
	role := a.Apply(`{kind: Role, metadata: {name: r, annotations: {crossplane.io/paused: "true"}},
		spec: {forProvider: {name: $NS-r, assumeRolePolicy: '` + trustPolicy + `'}}}`)
	role.Vanish(func() { a.Await("the create", creating.Reached()) })
	if got := a.iamNames("ListRoles", "RoleName"); len(got) != 1 {
		t.Fatalf("the roles during the create are %v", got)
	}
	creating.Release()
	a.WaitFor("the record to go", func() bool { return role.RecordSecret() == nil })
	if got := a.iamNames("ListRoles", "RoleName"); len(got) != 0 {
		t.Errorf("the roles %v are left", got)
	}
}
