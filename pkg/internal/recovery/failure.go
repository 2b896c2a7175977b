package recovery

import (
	"errors"
	"regexp"
	"slices"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/plugin"
)

var (
	// saysCutShort matches the errors of a provider that stopped waiting, which say nothing of the object.
	saysCutShort = regexp.MustCompile(`(?i)context (deadline exceeded|canceled)|timeout while waiting|timed out|i/o timeout|Client\.Timeout|(operation|request) (was )?cancell?ed`)
	saysTaken    = regexp.MustCompile(`(?i)already.?(exist|in use|taken|owned)|duplicate`)
	saysInvalid  = regexp.MustCompile(`(?i)validation ?(error|exception|fail)|failed validation|malformed|\bis invalid\b|invalid ?(argument|parameter|input|value|request|json)|contains an invalid`)
)

// Classify says what the error of a create that returned no state shows: whether the provider
// refused it, and whether it found the name taken. interrupted is set if it was asked to stop.
func Classify(err error, interrupted bool) (refused, nameTaken bool) {
	if _, answered := errors.AsType[plugin.Diagnostics](err); !answered {
		return false, false
	}
	return !interrupted && !errors.Is(err, lifecycle.ErrNoState) && !saysCutShort.MatchString(err.Error()), saysTaken.MatchString(err.Error())
}

// SaysInvalid reports whether a provider's refusal finds fault with the arguments, so that the request had no effect.
func SaysInvalid(err error) bool {
	answer, _ := errors.AsType[plugin.Diagnostics](err)
	return slices.ContainsFunc(answer, func(d plugin.Diagnostic) bool {
		return !d.Warning && (len(d.Path) > 0 || saysInvalid.MatchString(d.Summary+" "+d.Detail))
	})
}
