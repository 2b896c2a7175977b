package backend

import (
	"slices"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

func TestTheNameOfAStateNeverChanges(t *testing.T) {
	for key, want := range map[client.ObjectKey]string{{Namespace: "team", Name: "db"}: "pw0a6bfbf593abbb074110faf2", {Name: "db"}: "pwb084f664be6dc7aaedab8f62"} {
		if got := Suffix(key); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}

func TestOnlyStatesWithoutResourcesAreRemoved(t *testing.T) {
	s := newStore()
	for workspace, content := range map[string]string{"empty": `{"resources": []}`, "used": `{"resources": [{}]}`, "encrypted": `{"encrypted_data": ""}`} {
		testbed.Must(t, s.State(owner, workspace).Write(t.Context(), []byte(content)))
	}
	testbed.Must(t, s.State(owner, "reserved").Reserve(t.Context()))
	testbed.Must(t, s.State(client.ObjectKey{Name: "db"}, "anothers").Reserve(t.Context()))
	testbed.Must(t, s.RemoveEmpty(t.Context(), owner))
	var left []string
	for _, secret := range secretsIn(t, s) {
		left = append(left, secret.Labels[workspaceLabel])
	}
	if !slices.Equal(left, []string{"anothers", "encrypted", "used"}) {
		t.Errorf("%q are left", left)
	}
}

func TestAStateSupersedesOnlyItsOwnPast(t *testing.T) {
	const state = `{"lineage": "a", "serial": 2}`
	for stored, want := range map[string][2]bool{
		`{"lineage": "a", "serial": 1}`:                  {true, false},
		`{"lineage":"a","serial":2}`:                     {false, true},
		`{"lineage": "a", "serial": 2, "resources": []}`: {false, false},
		`{"lineage": "a", "serial": 3}`:                  {false, false},
		`{"lineage": "b", "serial": 1}`:                  {false, false},
		`no JSON`:                                        {false, false},
	} {
		if got := [2]bool{Supersedes([]byte(state), []byte(stored)), Same([]byte(state), []byte(stored))}; got != want {
			t.Errorf("%s: supersedes and same are %v", stored, got)
		}
	}
	if !Supersedes([]byte(state), nil) {
		t.Error("it does not supersede no state")
	}
}
