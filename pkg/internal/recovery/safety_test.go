package recovery_test

import (
	"slices"
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
)

// allFacts returns every combination, with times on both sides of each limit.
func allFacts() (all []recovery.Facts) {
	intents, period := []record.Intent{running()}, timing.SettlingPeriod
	for _, age := range []time.Duration{-time.Second, 0, period - 1, period, 2*period - 1, 2 * period} {
		intents = append(intents, unknown(age), refused(age), invalid(age))
	}
	for _, intent := range intents {
		for _, silence := range []time.Duration{0, 3*timing.Heartbeat - 1, 3 * timing.Heartbeat} {
			for finding := range recovery.GuessedNothing + 1 {
				for n := range 1 << 10 {
					bit := func(i int) bool { return n>>i&1 == 1 }
					all = append(all, recovery.Facts{
						Timing: timing, Now: now, Intent: intent, Silence: silence, Finding: finding, StateOnly: bit(0), SameAccount: bit(1),
						RetryIsSafe: bit(2), KeepsFailing: bit(3), HasClaim: bit(4), Deleting: bit(5), SaidNone: bit(6), HoldOnError: bit(7),
						Overwrites: bit(8), Replaces: bit(9),
					})
				}
			}
		}
	}
	return all
}

func shownToBeOurs(f recovery.Facts) bool {
	return f.Finding == recovery.FoundOwn || (f.Finding == recovery.FoundClaimed && f.SameAccount)
}

func leavesNothing(f recovery.Facts) bool { return f.StateOnly || f.Overwrites }

func settled(f recovery.Facts) bool {
	return f.Intent.Invalid || f.Now.Sub(f.Intent.Ended) >= f.SettlingPeriod
}

// noSecondObject holds if there is no object, or if the cloud would refuse another.
func noSecondObject(f recovery.Facts) bool {
	return f.Finding == recovery.FoundNothing && f.SameAccount && (settled(f) || (f.RetryIsSafe && f.Intent.Refused && !f.Deleting))
}

func TestEveryDecisionIsSafe(t *testing.T) {
	type (
		facts    = recovery.Facts
		decision = recovery.Decision
	)
	is := func(steps ...recovery.Step) func(facts, decision) bool {
		return func(_ facts, d decision) bool { return slices.Contains(steps, d.Step) }
	}
	allowsCreate := func(_ facts, d decision) bool { return d.Step >= recovery.Retry }
	all := allFacts()
	for property, p := range map[string]struct{ when, then func(facts, decision) bool }{
		"only what is shown to be ours is adopted": {is(recovery.Adopt), func(f facts, _ decision) bool { return shownToBeOurs(f) }},
		"and that always is": {
			func(f facts, _ decision) bool {
				return shownToBeOurs(f) && !leavesNothing(f) && !f.Intent.Ended.IsZero()
			}, is(recovery.Adopt),
		},
		"a create needs proof, an answer or a listed leak": {allowsCreate, func(f facts, d decision) bool {
			return leavesNothing(f) || noSecondObject(f) || d.Step == recovery.CreateAsAnswered || d.Step == recovery.CreateDespiteLeak
		}},
		"a proof is kept until the cloud has settled": {is(recovery.Create, recovery.MakeWay), func(f facts, _ decision) bool {
			return leavesNothing(f) || settled(f)
		}},
		"no answer is made up": {is(recovery.CreateAsAnswered), func(f facts, _ decision) bool { return f.SaidNone }},
		"a leak is risked only after a refusal, and with consent": {is(recovery.CreateDespiteLeak), func(f facts, _ decision) bool {
			return f.Intent.Refused && !f.HoldOnError && f.Finding != recovery.LookFailed
		}},
		"nothing is done while the create may run": {
			func(f facts, _ decision) bool { return f.Intent.Ended.IsZero() && f.Silence < 3*f.Heartbeat }, is(recovery.Wait),
		},
		"a death is stored before anything follows from it": {
			func(f facts, _ decision) bool { return f.Intent.Ended.IsZero() }, is(recovery.Wait, recovery.GiveUpWaiting),
		},
		"nobody is asked twice": {is(recovery.Ask, recovery.RepeatLook, recovery.LookAgain), func(f facts, _ decision) bool { return !f.SaidNone }},
		"one look is enough":    {is(recovery.Look), func(f facts, _ decision) bool { return f.Finding == recovery.NotLooked }},
		"a wait has a length":   {is(recovery.Wait, recovery.LookAgain), func(_ facts, d decision) bool { return d.After > 0 }},
		"a question says why":   {is(recovery.Ask), func(_ facts, d decision) bool { return d.Doubt != recovery.NoDoubt }},
	} {
		t.Run(property, func(t *testing.T) {
			applied := false
			for _, f := range all {
				if d := recovery.Decide(f); p.when(f, d) {
					if applied = true; !p.then(f, d) {
						t.Fatalf("%+v follows from %+v", d, f)
					}
				}
			}
			if !applied {
				t.Error("no facts lead there")
			}
		})
	}
}
