package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// Error is a command that failed.
type Error struct {
	command string
	// status is nil if the CLI reported an error, and exited as if all were well.
	status   *os.ProcessState
	messages []string
	// diagnosed is set if its machine-readable output had an error.
	diagnosed bool
	names     *strings.Replacer
	// stopped is why we interrupted it, if we did.
	stopped error
}

func (e *Error) Error() string {
	text := cmp.Or(strings.Join(e.messages, "; "), e.status.String())
	if e.names != nil {
		text = e.names.Replace(text)
	}
	if e.stopped != nil {
		return fmt.Sprintf("%s was interrupted (%v): %s", e.command, e.stopped, text)
	}
	return e.command + " failed: " + text
}

var (
	// snippet matches the CLI's quotations of source code and values, in which secrets may be cut up.
	snippet = regexp.MustCompile(`(?m)^ *(\d+:|[├│]).*$`)
	// frame matches the bar beside errors in the CLI's own configuration, which -no-color does not remove.
	frame     = regexp.MustCompile(`(?m)^[╷│╵] ?`)
	lineBreak = regexp.MustCompile(` *\n\s*`)

	asksForInit = regexp.MustCompile(`(terraform|tofu)\s+init\b|Required plugins are not installed`)
	leftUndone  = regexp.MustCompile(`(?i)error releasing the state lock|failed to (save|persist) state|plugin did not respond|!!! (terraform|opentofu) crash`)
	outdated    = regexp.MustCompile(`cannot (import state with|overwrite existing state)`)
	lockInfo    = regexp.MustCompile(`(?s)Lock Info:\s+ID:\s+(\S+).*?Who:\s+.*?@(\S+)\s+Version:.*?Created:\s+(\S+ \S+ \S+ \w+)`)
)

// withoutSnippets also undoes the CLI's line wrapping.
func withoutSnippets(text string) string {
	return strings.TrimSpace(lineBreak.ReplaceAllString(snippet.ReplaceAllString(frame.ReplaceAllString(text, ""), ""), " "))
}

// NeedsInit reports whether the CLI found its folder not initialized.
func NeedsInit(err error) bool { return err != nil && asksForInit.MatchString(err.Error()) }

// Outdated reports whether a push failed because the backend's state has moved on.
func Outdated(err error) bool { return err != nil && outdated.MatchString(err.Error()) }

// CutShort reports whether a command may have left its lock, or lost a resource.
func CutShort(err error) bool {
	e, failed := errors.AsType[*Error](err)
	return failed && (e.stopped != nil || (e.status != nil && !e.status.Exited()) || leftUndone.MatchString(e.Error()))
}

// Lock is somebody's lock on a state. As an error, it is in the way.
type Lock struct { //nolint:errname // It is mostly what LockedBy returns.
	ID, Host string
	Created  time.Time
}

// Error begins as the CLI's does.
func (l *Lock) Error() string {
	return fmt.Sprintf("Error acquiring the state lock: %s took the lock %s at %s", cmp.Or(l.Host, "somebody"), l.ID, l.Created.Format(time.RFC3339))
}

// LockedBy returns the lock that a command failed on, or nil.
func LockedBy(err error) *Lock {
	if lock, isLock := errors.AsType[*Lock](err); isLock || err == nil {
		return lock
	}
	found := lockInfo.FindStringSubmatch(err.Error())
	if found == nil {
		return nil
	}
	created, _ := time.Parse("2006-01-02 15:04:05.999999999 -0700 MST", found[3]) // The zero time is in nobody's run.
	return &Lock{ID: found[1], Host: found[2], Created: created}
}
