package recovery_test

import (
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
)

var (
	now    = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	timing = recovery.Timing{SettlingPeriod: 2 * time.Minute, Heartbeat: 10 * time.Second}
)

func running() record.Intent { return record.Intent{Started: now.Add(-time.Hour)} }

func unknown(age time.Duration) record.Intent {
	return record.Intent{Started: now.Add(-time.Hour), Ended: now.Add(-age)}
}

func refused(age time.Duration) record.Intent {
	intent := unknown(age)
	intent.Refused = true
	return intent
}

func invalid(age time.Duration) record.Intent {
	intent := refused(age)
	intent.Invalid = true
	return intent
}

func TestDecide(t *testing.T) {
	type facts = recovery.Facts
	const fresh, settled, lapsed = 10 * time.Second, 2 * time.Minute, 4 * time.Minute
	step := func(s recovery.Step) recovery.Decision { return recovery.Decision{Step: s} }
	ask := func(d recovery.Doubt) recovery.Decision { return recovery.Decision{Step: recovery.Ask, Doubt: d} }
	lookAgain := recovery.Decision{Step: recovery.LookAgain, After: 5 * time.Second}
	nothing := func(f facts) facts {
		f.Finding, f.SameAccount = recovery.FoundNothing, true
		return f
	}
	for _, c := range []struct {
		reason string
		facts  facts
		want   recovery.Decision
	}{
		{"a running create is checked at each heartbeat", facts{Intent: running()}, recovery.Decision{Step: recovery.Wait, After: 10 * time.Second}},
		{"the last wait ends with the third missed beat", facts{Intent: running(), Silence: 29 * time.Second}, recovery.Decision{Step: recovery.Wait, After: time.Second}},
		{"three missed beats mean that its process is dead", facts{Intent: running(), Silence: 30 * time.Second}, step(recovery.GiveUpWaiting)},
		{"a person cannot know what a running create will make", facts{Intent: running(), SaidNone: true}, recovery.Decision{Step: recovery.Wait, After: 10 * time.Second}},

		{"a state-only kind leaves nothing behind", facts{Intent: unknown(fresh), StateOnly: true, HoldOnError: true}, step(recovery.Create)},
		{"nor does a setting that was there before", facts{Intent: unknown(fresh), Overwrites: true}, step(recovery.Create)},
		{"any other is looked for first", facts{Intent: unknown(lapsed)}, step(recovery.Look)},
		{"even after an answer, which may be wrong", facts{Intent: unknown(lapsed), SaidNone: true}, step(recovery.Look)},
		{"a failed look proves nothing, however old the create", facts{Intent: refused(lapsed), Finding: recovery.LookFailed}, step(recovery.RepeatLook)},
		{"a person can end a look that keeps failing", facts{Intent: unknown(fresh), Finding: recovery.LookFailed, SaidNone: true}, step(recovery.CreateAsAnswered)},

		{"a tag shows whose an object is in any account", facts{Intent: unknown(fresh), Finding: recovery.FoundOwn}, step(recovery.Adopt)},
		{"a claim shows it in the account of the create", facts{Intent: unknown(fresh), Finding: recovery.FoundClaimed, SameAccount: true}, step(recovery.Adopt)},
		{"what is found outweighs an answer", facts{Intent: unknown(fresh), Finding: recovery.FoundClaimed, SameAccount: true, SaidNone: true}, step(recovery.Adopt)},
		{"a claim shows nothing in another account", facts{Intent: unknown(fresh), Finding: recovery.FoundClaimed}, ask(recovery.MayBeInAnotherAccount)},
		{"nor does an absence", facts{Intent: unknown(lapsed), Finding: recovery.FoundNothing}, ask(recovery.MayBeInAnotherAccount)},
		{"without the claim another may have made it", facts{Intent: unknown(fresh), Finding: recovery.FoundUnclaimed, SameAccount: true}, ask(recovery.MayBeAnothers)},

		{"an unknown outcome that cannot be looked for needs a person", facts{Intent: unknown(lapsed), Finding: recovery.NoWayToLook}, ask(recovery.CannotBeLookedFor)},
		{"whose answer lets it go on", facts{Intent: unknown(fresh), Finding: recovery.NoWayToLook, SaidNone: true}, step(recovery.CreateAsAnswered)},
		{"a refusal rarely makes anything, so it is only listed", facts{Intent: refused(fresh), Finding: recovery.NoWayToLook}, step(recovery.CreateDespiteLeak)},
		{"unless the user wants to be asked", facts{Intent: refused(fresh), Finding: recovery.NoWayToLook, HoldOnError: true}, ask(recovery.CannotBeLookedFor)},
		{"what a person has checked is no leak", facts{Intent: refused(fresh), Finding: recovery.NoWayToLook, SaidNone: true}, step(recovery.CreateAsAnswered)},

		{"the cloud may not show a new object yet", nothing(facts{Intent: unknown(fresh)}), lookAgain},
		{"an answer ends that wait", nothing(facts{Intent: unknown(fresh), SaidNone: true}), step(recovery.CreateAsAnswered)},
		{"a refused create of a unique name cannot make a second", nothing(facts{Intent: refused(fresh), RetryIsSafe: true}), step(recovery.Retry)},
		{"one of another name could", nothing(facts{Intent: refused(fresh)}), lookAgain},
		{"a create with no answer may still be under way", nothing(facts{Intent: unknown(fresh), RetryIsSafe: true}), lookAgain},
		{"a deleted resource has no retry that would find its object", nothing(facts{Intent: refused(fresh), RetryIsSafe: true, Deleting: true}), lookAgain},
		{"one that keeps failing waits, to give up its name", nothing(facts{Intent: refused(fresh), RetryIsSafe: true, KeepsFailing: true, HasClaim: true}), lookAgain},
		{"and then does", nothing(facts{Intent: refused(settled), KeepsFailing: true, HasClaim: true}), step(recovery.MakeWay)},
		{"without a claim it is in nobody's way", nothing(facts{Intent: refused(settled), KeepsFailing: true}), step(recovery.Retry)},
		{"after the settling period a retry uses the proof", nothing(facts{Intent: unknown(settled), HasClaim: true}), step(recovery.Retry)},
		{"for one more period", nothing(facts{Intent: unknown(lapsed - 1)}), step(recovery.Retry)},
		{"invalid arguments make nothing that could still appear", nothing(facts{Intent: invalid(fresh), Deleting: true}), step(recovery.Create)},
		{"a replacement goes back to its old object once the cloud has settled", nothing(facts{Intent: refused(settled), Replaces: true}), step(recovery.Create)},
		{"and no sooner", nothing(facts{Intent: refused(fresh), RetryIsSafe: true, Replaces: true}), lookAgain},
		{"after which the proof lapses", nothing(facts{Intent: unknown(lapsed)}), step(recovery.Create)},
	} {
		t.Run(c.reason, func(t *testing.T) {
			c.facts.Timing, c.facts.Now = timing, now
			if got := recovery.Decide(c.facts); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestTheWaitGrowsWithTheAgeAndEndsWithTheSettlingPeriod(t *testing.T) {
	for _, c := range []struct {
		reason    string
		age, want time.Duration
	}{
		{"a new object is not polled in a tight loop", 0, 250 * time.Millisecond},
		{"nor is one from a clock that is ahead", -time.Minute, 250 * time.Millisecond},
		{"the wait is half the age", time.Minute, 30 * time.Second},
		{"the last look is at the end of the period", 110 * time.Second, 10 * time.Second},
		{"then the object would be visible", 2 * time.Minute, 0},
		{"as would one of unknown age", now.Sub(time.Time{}), 0},
	} {
		if got := timing.Settling(c.age); got != c.want {
			t.Errorf("%s: got %s, want %s", c.reason, got, c.want)
		}
	}
}
