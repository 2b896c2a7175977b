// Package recovery decides what follows when it is not certain whether an external
// object exists. Each decision is a pure function from facts to a named step.
package recovery

import (
	"time"

	"github.com/planewright/planewright/pkg/internal/record"
)

// missedBeats is how many heartbeats a create must miss before its process counts as dead.
const missedBeats = 3

// Timing is how long things take.
type Timing struct {
	// SettlingPeriod is how long the cloud may take to show a new object.
	SettlingPeriod time.Duration
	// Heartbeat is how often a running create shows that it is alive.
	Heartbeat time.Duration
}

// Settling returns how long to wait before looking again for an object of some age. That
// grows with the age, and is zero once the object would have to be visible.
func (t Timing) Settling(age time.Duration) time.Duration {
	return min(max(age/2, 250*time.Millisecond), max(0, t.SettlingPeriod-age))
}

// Finding is what a look for an object found.
type Finding int

// The findings.
const (
	NotLooked Finding = iota
	// NoWayToLook means that nothing can show that there is no object.
	NoWayToLook
	LookFailed
	FoundNothing
	// FoundOwn is an object that carries the create's ownership tag, or the name that the resource had before.
	FoundOwn
	// FoundClaimed is an object whose name the resource has held the claim of all along, and FoundUnclaimed any other.
	FoundClaimed
	FoundUnclaimed
	// GuessedNothing is a look that could have found the object, but cannot show that there is none.
	GuessedNothing
)

// Facts is what is known of a create that left no state.
type Facts struct {
	Timing
	Intent record.Intent
	// Now is a time before the look. Silence is how long the intent has had no sign of life.
	Now     time.Time
	Silence time.Duration

	// StateOnly is set for a kind that has no remote object.
	StateOnly bool
	// Overwrites is set if the create was of a setting that its parent had already.
	Overwrites bool
	// Replaces is set if the resource goes back to its old object unless the create made a new one.
	Replaces bool
	Finding  Finding
	// SameAccount is set if the provider configuration is still that of the create.
	SameAccount bool
	// RetryIsSafe is set if another create would ask for the same name, of which the cloud allows one object.
	RetryIsSafe bool
	// KeepsFailing is set if this very create has failed so often that it should let others have the name.
	KeepsFailing bool
	HasClaim     bool

	Deleting bool
	// SaidNone is a person's answer that the create made nothing.
	SaidNone bool
	// HoldOnError asks a person about a refused create too.
	HoldOnError bool
}

// Step is what to do about such a create.
type Step int

// The steps. After those from Retry on, it is safe to create, or to let a deleted resource go.
const (
	// Wait for the process that began the create, which may be alive.
	Wait Step = iota
	// GiveUpWaiting notes that the process is dead. Decide again once that is stored.
	GiveUpWaiting
	// Look for the object, and decide again.
	Look
	// LookAgain once the cloud has had more time to show the object.
	LookAgain
	// RepeatLook keeps the intent: the look gave a clean answer before the create, so it may again.
	RepeatLook
	// Adopt the object, which the create made.
	Adopt
	// Ask a person whether there is an object.
	Ask
	// Retry keeps the intent, whose proof of absence the next create can use.
	Retry
	// Create drops the intent and its claim. What turns up later under the name is someone else's.
	Create
	// CreateAsAnswered is Create, on a person's word.
	CreateAsAnswered
	// CreateDespiteLeak is Create, and lists the attempt as a possible leak.
	CreateDespiteLeak
	// MakeWay is Create, after a pause in which another resource can take the name.
	MakeWay
)

// Doubt is why nothing can tell whether the create made an object.
type Doubt int

// The doubts.
const (
	NoDoubt Doubt = iota
	CannotBeLookedFor
	MayBeInAnotherAccount
	MayBeAnothers
	MayBeOverlooked
)

// Decision is a step, with the wait of Wait and LookAgain, and the doubt of Ask.
type Decision struct {
	Step  Step
	After time.Duration
	Doubt Doubt
}

// Decide names the next step. It never leads to a second object, or to taking another's, without a person's word or a listed leak.
func Decide(f Facts) Decision {
	if f.Intent.Phase() == record.Running {
		if left := missedBeats*f.Heartbeat - f.Silence; left > 0 {
			return Decision{Step: Wait, After: min(left, f.Heartbeat)}
		}
		return Decision{Step: GiveUpWaiting}
	}
	switch {
	case f.StateOnly || f.Overwrites:
		return Decision{Step: Create}
	case f.Finding == NotLooked:
		return Decision{Step: Look}
	case f.Finding == LookFailed:
		return unlessAnswered(f, Decision{Step: RepeatLook})
	case f.Finding == FoundOwn:
		return Decision{Step: Adopt}
	case f.Finding == NoWayToLook:
		return inDoubt(f, CannotBeLookedFor)
	case f.Finding == GuessedNothing:
		return afterGuessingNothing(f)
	case !f.SameAccount:
		return inDoubt(f, MayBeInAnotherAccount)
	case f.Finding == FoundClaimed:
		return Decision{Step: Adopt}
	case f.Finding == FoundUnclaimed:
		return inDoubt(f, MayBeAnothers)
	default:
		return afterFindingNothing(f)
	}
}

func afterFindingNothing(f Facts) Decision {
	age := f.Now.Sub(f.Intent.Ended)
	if f.Intent.Invalid {
		// Nothing is on its way to appear.
		age = 2 * f.SettlingPeriod
	}
	wait := f.Settling(age)
	switch {
	case wait > 0 && f.Intent.Phase() == record.Refused && f.RetryIsSafe && !f.Deleting && !f.KeepsFailing && !f.Replaces:
		return Decision{Step: Retry}
	case wait > 0:
		return unlessAnswered(f, Decision{Step: LookAgain, After: wait})
	case f.KeepsFailing && f.HasClaim:
		return Decision{Step: MakeWay}
	case age < 2*f.SettlingPeriod && !f.Replaces:
		// The proof lasts for one more period, in which a retry is expected.
		return Decision{Step: Retry}
	default:
		return Decision{Step: Create}
	}
}

func afterGuessingNothing(f Facts) Decision {
	if wait := f.Settling(f.Now.Sub(f.Intent.Ended)); wait > 0 && f.Intent.Phase() != record.Refused {
		return unlessAnswered(f, Decision{Step: LookAgain, After: wait})
	}
	return inDoubt(f, MayBeOverlooked)
}

func inDoubt(f Facts, doubt Doubt) Decision {
	if f.Intent.Phase() == record.Refused && !f.HoldOnError {
		return unlessAnswered(f, Decision{Step: CreateDespiteLeak})
	}
	return unlessAnswered(f, Decision{Step: Ask, Doubt: doubt})
}

func unlessAnswered(f Facts, otherwise Decision) Decision {
	if f.SaidNone {
		return Decision{Step: CreateAsAnswered}
	}
	return otherwise
}
