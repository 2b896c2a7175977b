package status

import (
	"cmp"
	"errors"
	"time"

	"github.com/planewright/planewright/pkg/internal/mask"
)

// Problem is an error that says how it is reported, and when to try again. Any other
// error gets a CannotObserve event, and is tried again with a growing delay.
type Problem struct { //nolint:errname // It is also what a report lists, where it may be only a wait.
	// Err is nil if there is only something to wait for.
	Err    error
	Reason Reason
	// Reported is set if it has had its event.
	Reported bool
	// After is when to try again. With NeedsPerson there is no hurry.
	After       time.Duration
	NeedsPerson bool
}

// Soon is the wait before work that can be done at once.
const Soon = 50 * time.Millisecond

func (p Problem) Error() string {
	if p.Err == nil {
		return "waiting for a running operation to end"
	}
	return p.Err.Error()
}

func (p Problem) Unwrap() error { return p.Err }

// Wait is no failure: there is nothing to do for a while.
func Wait(d time.Duration) error { return RetryAfter(d, nil) }

// RetryAfter is an error that says when to try again.
func RetryAfter(d time.Duration, err error) error { return Problem{Err: err, After: max(d, Soon)} }

// NeedsPerson is an error that no retry solves. The format is our own words, and is not masked.
func NeedsPerson(format string, args ...any) error {
	return Problem{Err: mask.Errorf(format, args...), NeedsPerson: true}
}

// Because gives an error the reason of its event, unless it has one. nil stays nil.
func Because(reason Reason, err error) error {
	if err == nil {
		return nil
	}
	p := problemOf(err)
	p.Reason = cmp.Or(p.Reason, reason)
	return p
}

// problemOf keeps the text that has been wrapped around a Problem.
func problemOf(err error) Problem {
	p, found := errors.AsType[Problem](err)
	if !found || p.Err != nil {
		p.Err = err
	}
	return p
}
