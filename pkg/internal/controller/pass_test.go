package controller

import (
	"errors"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/kinds"
)

// The moment is too short for a test against a running provider to hit.
func TestANamesakeLeavesTheLedgerOfAnOperationThatEndsDuringItsPass(t *testing.T) {
	ended := &outcome{verb: reconciler.Create, done: make(chan struct{})}
	close(ended.done)
	p := &pass{
		controller: &controller{Runtime: &Runtime{Host: &host.Host{}}, def: &kinds.Definition{}},
		memory:     &memory{uid: "predecessor", operation: ended},
		mg:         &fake.LegacyManaged{},
	}
	p.mg.SetUID("namesake")
	p.Options.PollInterval = time.Minute

	if err := p.observe(t.Context()); !errors.Is(err, errNotYet) || p.memory.operation != ended {
		t.Errorf("the pass went on with its predecessor's ledger: %v", err)
	}
	if err := p.removeFinalizer(t.Context()); err == nil {
		t.Error("the pass let go of its predecessor's record")
	}
}

func TestTheFailureBeforeARunningRetryIsNotANamesakes(t *testing.T) {
	for uid, want := range map[types.UID]string{"predecessor": "refused", "namesake": ""} {
		mg := &fake.LegacyManaged{}
		mg.SetUID(uid)
		p := &pass{observed: true, memory: &memory{uid: "predecessor", operation: &outcome{}, failure: &failure{err: errors.New("refused")}}}
		p.visit.Stored = mg
		p.setConditions(mg)
		if got := mg.GetCondition(xpv2.TypeSynced).Message; got != want {
			t.Errorf("the %s shows %q, want %q", uid, got, want)
		}
	}
}
