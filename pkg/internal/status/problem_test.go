package status_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/status"
)

func TestAnErrorSaysHowItIsReported(t *testing.T) {
	failed := errors.New("failed")
	for reason, c := range map[string]struct {
		err  error
		want status.Problem
		// text is that of the problem's error, and empty if it has none.
		text string
	}{
		"a plain error has no say":     {failed, status.Problem{}, "failed"},
		"a wait is no failure":         {status.Wait(time.Minute), status.Problem{After: time.Minute}, ""},
		"nor is a wrapped one":         {status.Because(status.CannotCreate, fmt.Errorf("claiming: %w", status.Wait(time.Minute))), status.Problem{After: time.Minute, Reason: status.CannotCreate}, ""},
		"a wait is never a tight loop": {status.Wait(-time.Second), status.Problem{After: status.Soon}, ""},
		"a retry has its time":         {status.RetryAfter(time.Minute, failed), status.Problem{After: time.Minute}, "failed"},
		"wrapping keeps the text":      {fmt.Errorf("planning: %w", status.NeedsPerson("set %s", "it")), status.Problem{NeedsPerson: true}, "planning: set it"},
		"the first reason stays":       {status.Because(status.CannotUpdate, status.Because(status.CannotConnect, failed)), status.Problem{Reason: status.CannotConnect}, "failed"},
	} {
		var r status.Report
		r.Note(c.err)
		got, text := r.Problems[0], ""
		if got.Err != nil {
			text, got.Err = got.Error(), nil
		}
		equal(t, reason, []any{got, text}, []any{c.want, c.text})
	}
}

func TestNoErrorIsNoProblem(t *testing.T) {
	var r status.Report
	r.Note(status.Because(status.CannotCreate, nil))
	equal(t, "the problems", r.Problems, nil)
}

func TestAProblemKeepsItsCauseUntilItIsNoted(t *testing.T) {
	cause := errors.New("failed")
	for _, err := range []error{status.Because(status.CannotCreate, cause), status.RetryAfter(0, cause), status.NeedsPerson("so: %w", cause)} {
		if !errors.Is(err, cause) {
			t.Errorf("%v has lost its cause", err)
		}
	}
}
