package recovery_test

import (
	"testing"

	"github.com/planewright/planewright/pkg/internal/recovery"
)

func TestVerdict(t *testing.T) {
	type absence = recovery.Absence
	for _, c := range []struct {
		reason  string
		absence absence
		want    recovery.Verdict
	}{
		{"a state-only kind has no cloud to lag or account to be in", absence{StateOnly: true, Settling: true}, recovery.Gone},
		{"a settled read in the same account is believed", absence{SameAccount: true}, recovery.Gone},
		{"and uses up no answer", absence{SameAccount: true, SaidGone: true}, recovery.Gone},
		{"in another account only a person can tell", absence{Seen: true}, recovery.AskIfGone},
		{"also for a deleted resource", absence{Deleting: true, Seen: true}, recovery.AskIfGone},
		{"and has", absence{SaidGone: true}, recovery.GoneAsAnswered},
		{"a new object may not be visible yet", absence{Settling: true, SameAccount: true, Seen: true}, recovery.WaitToAppear},
		{"to a person either", absence{Settling: true, SaidGone: true}, recovery.WaitToAppear},
		{"a delete is quicker than the wait", absence{Settling: true, Deleting: true, Seen: true, SameAccount: true}, recovery.DeleteAnyway},
		{"but could miss an object that no read has seen", absence{Settling: true, Deleting: true, SameAccount: true}, recovery.WaitToAppear},
		{"or hit that of another account", absence{Settling: true, Deleting: true, Seen: true}, recovery.WaitToAppear},
	} {
		if got := c.absence.Verdict(); got != c.want {
			t.Errorf("%s: got %v, want %v", c.reason, got, c.want)
		}
	}
}

func TestNoAbsenceIsBelievedWithoutProofOrAnAnswer(t *testing.T) {
	for n := range 1 << 5 {
		bit := func(i int) bool { return n>>i&1 == 1 }
		a := recovery.Absence{Settling: bit(0), SameAccount: bit(1), Seen: bit(2), Deleting: bit(3), SaidGone: bit(4)}
		allowed := map[recovery.Verdict]bool{
			recovery.Gone: !a.Settling && a.SameAccount, recovery.GoneAsAnswered: !a.Settling && a.SaidGone,
			recovery.DeleteAnyway: a.Deleting && a.SameAccount, recovery.WaitToAppear: a.Settling, recovery.AskIfGone: !a.SaidGone,
		}
		if !allowed[a.Verdict()] {
			t.Errorf("%v follows from %+v", a.Verdict(), a)
		}
	}
}
