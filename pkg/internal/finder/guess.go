package finder

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

const (
	// guessPatience bounds a look, of which starting a spare instance can take half. Some data sources wait minutes for what is missing.
	guessPatience = 25 * time.Second
	// maxCandidates is how many objects are read to show that none is the one.
	maxCandidates = 50
)

var (
	saysNone = regexp.MustCompile(`(?i)no (matching|results?)\b|empty result|\bno .{1,60} (found|match(e[ds])?)\b`)
	// saysUnanswered matches the errors that another time, or with other rights, might have been an object.
	saysUnanswered = regexp.MustCompile(`(?i)denied|forbidden|unauthori[sz]ed|not authori[sz]ed|expired|unavailable|internal ?(server ?)?(error|failure)|\b(401|403|429|50\d)\b`)
)

// isAnswer reports whether the provider would fail in the same way again.
func isAnswer(err error) bool {
	answer, answered := errors.AsType[plugin.Diagnostics](err)
	return answered && !saysPassing.MatchString(answer.Error()) && !saysUnanswered.MatchString(answer.Error())
}

func saysAbsent(err error) bool {
	return isAnswer(err) && (saysNotFound.MatchString(err.Error()) || saysNone.MatchString(err.Error()))
}

// candidate is something to import.
type candidate struct {
	lifecycle.Target
	// byName is set for an ID that follows from the arguments, and form if it was made of importBy.
	byName bool
	form   *importForm
	// blind is set if the ID may be malformed. An importer can panic on that.
	blind bool
}

// lastLook is what a guess has met.
type lastLook struct {
	foundBy candidate
	// absent has the IDs from the arguments that plainly led to nothing.
	absent []string
	// sawOthers is set if a candidate did not match, or could not be read. The object may be spelt in a way that we do not expect.
	sawOthers bool
}

// prepareGuess adds the IDs to what tells the object from others. It returns nil if there is nowhere to look.
func (s *Search) prepareGuess(distinguishing []any) []any {
	_, parts := s.finder.importParts(s.arguments)
	id := s.templateID()
	if s.finder.Kind.LookupSchema == nil && id == "" && len(parts) == 0 {
		return nil
	}
	return append(distinguishing, id, parts)
}

func (s *Search) templateID() string {
	if text := s.finder.lookup().ImportID; text != "" {
		if id, err := s.finder.render(text, s.arguments, "", ""); err == nil {
			return id
		}
	}
	return ""
}

func (s *Search) listed(ctx context.Context) ([]candidate, error) {
	targets, err := s.candidates(ctx)
	var all []candidate
	for _, target := range targets {
		if !s.finder.lookup().Lagging {
			all = append(all, candidate{Target: target})
			continue
		}
		for _, id := range idsIn(target.ID) {
			all = append(all, candidate{Target: lifecycle.Target{ID: id}, blind: true})
		}
	}
	return all, err
}

// idsIn returns what a kind may import an ARN by: the whole of it, its last part, or all that follows the kind of resource.
func idsIn(arn string) []string {
	_, path, _ := strings.Cut(arn, "/")
	ids := []string{arn, arn[strings.LastIndexAny(arn, "/:")+1:], path}
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (s *Search) imports(known lessons) (all []candidate) {
	add := func(c candidate) {
		if c.byName = true; c.ID != "" && !slices.ContainsFunc(all, func(other candidate) bool { return other.ID == c.ID }) {
			all = append(all, c)
		}
	}
	add(candidate{Target: lifecycle.Target{ID: s.templateID()}})
	place, parts := s.finder.importParts(s.arguments)
	for i := range importForms {
		form := &importForms[i]
		blind := known.form == nil && (len(s.finder.lookup().ImportBy) > 1 || form.inPlace)
		if known.form == form || (known.form == nil && (!blind || !known.noForm)) {
			add(candidate{Target: lifecycle.Target{ID: form.id(place, parts)}, form: form, blind: blind})
		}
	}
	// The spare instance is started only if nothing else finds the object.
	return slices.Concat(slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.blind }), slices.DeleteFunc(all, func(c candidate) bool { return !c.blind }))
}

// lookByGuess fails only with ErrInconclusive, since a create does not wait for a guess.
func (s *Search) lookByGuess(ctx context.Context) (found lifecycle.State, err error) {
	if !s.ByOwner {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, guessPatience)
		defer cancel()
	}
	s.last = lastLook{}
	listed, err := s.listed(ctx)
	imports := s.imports(s.finder.Experience.learn(nil))
	switch {
	case err != nil:
	case s.finder.Kind.LookupSchema == nil && len(imports) == 0:
		err = errors.New("its ID has none of the usual forms")
	case !s.ByOwner && len(listed) > maxCandidates:
		err = fmt.Errorf("there are more than %d candidates", maxCandidates)
	default:
		found, s.last.foundBy, err = s.firstMatch(ctx, slices.Concat(imports[:firstBlind(imports)], listed, imports[firstBlind(imports):]))
	}
	if err != nil {
		return lifecycle.State{}, fmt.Errorf("%w: %w", ErrInconclusive, err)
	}
	return found, nil
}

func firstBlind(all []candidate) int {
	return slices.IndexFunc(append(slices.Clip(all), candidate{blind: true}), func(c candidate) bool { return c.blind })
}

// firstMatch imports candidates in turn. Two listed ones that match are an error, since neither is known to be the object.
func (s *Search) firstMatch(ctx context.Context, all []candidate) (found lifecycle.State, by candidate, _ error) {
	f, scope, onSpare := s.finder, Identifier(s.finder).scope(s.arguments), false
	for _, c := range all {
		if found.Exists() && (by.byName || c.byName || s.ByOwner) {
			break
		}
		if c.blind && !onSpare {
			f.Experience.learn(func(l *lessons) { l.triedBlind = true })
			spare, release, err := f.Spare(ctx)
			if err != nil {
				return found, by, err
			}
			defer release()
			f.Resource.Provider, onSpare = spare, true
		}
		c.Scope = scope
		object, err := f.Resource.Import(ctx, c.Target)
		switch {
		case saysAbsent(err) || (err == nil && !object.Exists()):
			if c.byName {
				s.last.absent = append(s.last.absent, c.ID)
			}
		case err != nil && (!isAnswer(err) || (!c.byName && !s.ByOwner)):
			// What is listed exists, and with no tag to go by it may be the object.
			return lifecycle.State{}, by, err
		case err != nil || !s.isGuessedObject(object.Value):
			s.last.sawOthers = true
		case found.Exists() && f.ExternalName(found) != f.ExternalName(object):
			return lifecycle.State{}, by, errors.New("several objects match")
		default:
			found, by = object, c
		}
	}
	return found, by, nil
}

func (s *Search) isGuessedObject(object cty.Value) bool {
	if s.ByOwner {
		return s.finder.ownerOf(object) == s.owner
	}
	return s.resembles(object)
}

// resembles reports whether no argument of the lookup's match plainly differs.
func (s *Search) resembles(object cty.Value) bool {
	return !slices.ContainsFunc(s.finder.lookup().Match, func(name string) bool {
		return differs(values.Text(s.arguments, name), values.Text(object, name))
	})
}

// AbsentIDs returns the IDs under which a guess has just seen that there is nothing.
func (s *Search) AbsentIDs() []string { return s.last.absent }

// IsNew reports whether what the last look found is surely what the arguments describe, and was missing from the look that gave
// absentIDs. Which IDs a guess tries depends on what its process has learnt, and a mere resemblance is no ground to take an object.
func (s *Search) IsNew(found lifecycle.State, absentIDs []string) bool {
	if !s.Guessed {
		return true
	} else if by := s.last.foundBy; by.byName {
		return slices.Contains(absentIDs, by.ID)
	}
	return !slices.ContainsFunc(s.finder.Kind.Fields, func(f *kinds.Field) bool {
		name := f.Schema.Name
		wanted := s.finder.public(s.arguments, name)
		return (f.Schema.Required || slices.Contains(s.finder.lookup().Match, name)) && wanted != "" && wanted != values.Text(found.Value, name)
	})
}

// differs allows for the ways in which a provider respells a name: its case, a final dot, and the path before it.
func differs(wanted, found string) bool {
	plain := func(text string) string { return strings.TrimSuffix(strings.ToLower(text), ".") }
	wanted, found = plain(wanted), plain(found)
	return wanted != "" && found != "" && !endsWith(wanted, found) && !endsWith(found, wanted)
}

// ownerOf returns an object's ownership tag. An import may show the tags only in another attribute than the argument.
func (f Finder) ownerOf(object cty.Value) string {
	for _, field := range f.Kind.Fields {
		if field.Schema.Type().Equals(cty.Map(cty.String)) {
			if tag := values.Entries(object.GetAttr(field.Schema.Name))[f.lookup().OwnerTagKey]; values.Present(tag) {
				return tag.AsString()
			}
		}
	}
	return ""
}

// IsProven reports whether the search is certain, or a guess that has been seen to work.
func (s *Search) IsProven() bool {
	return !s.Guessed || (!s.finder.lookup().Lagging && s.finder.Experience.learn(nil).works)
}

// TookName reports whether what the last look found has the very name that the create would ask for. A read that does nothing finds anything, but no name.
func (s *Search) TookName(found lifecycle.State) bool {
	name := s.finder.DefaultName()
	return !s.Guessed || (s.last.foundBy.byName && values.Text(found.Value, name) != "" && slices.Contains(s.finder.lookup().Match, name))
}

// IsUnique reports whether the cloud allows one such object only, so that creating again cannot make a second.
func (s *Search) IsUnique() bool {
	return s.ByName || (s.Guessed && !s.ByOwner && s.finder.Experience.learn(nil).byName)
}

// ProvesAbsence reports whether the last look, which found nothing, shows that there is nothing.
func (s *Search) ProvesAbsence(ctx context.Context) bool {
	switch {
	case !s.Guessed:
		return true
	case !s.IsProven():
		return false
	case s.ByOwner:
		return !s.mayLackItsTag(ctx)
	default:
		return !s.last.sawOthers
	}
}

// mayLackItsTag looks for an object that may be the create's but has no tag: some providers put tags on in a second call.
func (s *Search) mayLackItsTag(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, guessPatience)
	defer cancel()
	anyTag := *s
	for name, text := range s.finder.lookup().Arguments {
		if strings.Contains(string(text), ".owner") {
			anyTag.query = values.WithAttr(anyTag.query, name, cty.NullVal(s.query.Type().AttributeType(name)))
		}
	}
	anyTag.query = lifecycle.Complete(s.finder.Kind.LookupSchema, anyTag.query)
	targets, err := anyTag.candidates(ctx)
	return err != nil || len(targets) > maxCandidates || slices.ContainsFunc(targets, func(target lifecycle.Target) bool {
		target.Scope = Identifier(s.finder).scope(s.arguments)
		object, err := s.finder.Resource.Import(ctx, target)
		return err != nil || (object.Exists() && s.finder.ownerOf(object.Value) == "" && s.resembles(object.Value))
	})
}
