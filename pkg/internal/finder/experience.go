package finder

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
)

// trialInterval keeps a guess that does not work from costing calls in every pass.
const trialInterval = 10 * time.Minute

// Experience is what one process has seen of a kind's guess. The zero value has seen nothing.
type Experience struct {
	mu    sync.Mutex
	known lessons
}

type lessons struct {
	// works is set once the guess has found an object, and byName if that was by an ID from its arguments. form is that ID's, if any.
	works, byName bool
	form          *importForm
	// triedBlind is set once IDs of an unknown form were tried, and noForm once none led to an object that exists.
	triedBlind, noForm bool
	lastTrial          time.Time
}

// learn returns the lessons after a change, which may be nil.
func (e *Experience) learn(change func(*lessons)) lessons {
	e.mu.Lock()
	defer e.mu.Unlock()
	if change != nil {
		change(&e.known)
	}
	return e.known
}

// TryGuess looks for an object that is known to exist, to learn whether the kind's guess works.
func (f Finder) TryGuess(ctx context.Context, arguments cty.Value, object lifecycle.State) {
	isDue := func(l lessons) bool { return !l.works && time.Since(l.lastTrial) > trialInterval }
	if lookup := f.lookup(); !lookup.Guess || lookup.Lagging || !isDue(f.Experience.learn(nil)) {
		return
	}
	s, _ := f.Search(ctx, arguments, f.ownerOf(object.Value)) // A trial is never a reason to fail.
	if s == nil || !s.Guessed || (s.ByOwner && s.owner == "") {
		return
	}
	due := false
	known := f.Experience.learn(func(l *lessons) {
		if due = isDue(*l); due {
			l.lastTrial = time.Now()
		}
	})
	if !due {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, guessPatience)
	defer cancel()
	// The IDs of the object itself are safe to import. Others are worth a spare instance only if creates have needed one.
	leadsThere := func(c candidate) bool {
		return (c.blind && known.triedBlind) || (c.ID != "" && slices.Contains([]string{values.Text(object.Value, "id"), values.Text(object.Value, "arn")}, c.ID)) ||
			(c.byName && !c.blind) || (values.Present(c.Identity) && values.Present(object.Identity) && c.Identity.RawEquals(object.Identity))
	}
	listed, _ := s.listed(ctx) // An import may still work.
	all := slices.DeleteFunc(append(listed, s.imports(lessons{})...), func(c candidate) bool { return !leadsThere(c) })
	for i := range all {
		all[i].blind = all[i].blind && all[i].ID != values.Text(object.Value, "id")
	}
	found, by, err := s.firstMatch(ctx, all)
	if found.Exists() && f.ExternalName(found) == f.ExternalName(object) {
		s.worked(by)
	} else if err == nil && known.triedBlind {
		f.Experience.learn(func(l *lessons) { l.noForm = true })
	}
}

func (s *Search) worked(by candidate) {
	s.finder.Experience.learn(func(l *lessons) { l.works, l.byName, l.form, l.noForm = true, by.byName, by.form, by.form == nil })
}

// Recovered notes that what the last look found was indeed the object of a create.
func (s *Search) Recovered() {
	if s.Guessed {
		s.worked(s.last.foundBy)
	}
}
