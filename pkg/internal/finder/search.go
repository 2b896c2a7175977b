package finder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

const defaultOwnerTagKey = "planewright-owner"

// ErrInconclusive means that the provider has no clean way to say whether the
// object exists, so asking again will not help.
var ErrInconclusive = errors.New("the provider cannot say whether the object exists")

// saysNotFound matches the errors of providers that fail where they should report absence.
var saysNotFound = regexp.MustCompile(`(?i)not ?found|no ?such|does not exist|(could not|couldn't|cannot) find|\b404\b`)

// saysPassing matches the errors that say nothing of the object, and that asking again may end.
var saysPassing = regexp.MustCompile(`(?i)dial tcp|no such host|connection (refused|reset)|i/o timeout|deadline exceeded|throttl|rate (limit|exceeded)|too many requests`)

// Search is a way to look for the object that a create would make.
type Search struct {
	// Key is the same for all searches that would find the same object.
	Key string
	// ByName is set when the cloud allows one such object only, so that creating
	// again cannot make a second.
	ByName bool
	// ByOwner is set when only our own create can have made what the search finds.
	ByOwner bool
	// Guessed is set when finding nothing means nothing, unless ProvesAbsence says so.
	Guessed bool

	finder    Finder
	arguments cty.Value
	target    lifecycle.Target
	query     cty.Value
	owner     string
	last      lastLook
}

func (f Finder) lookup() config.Lookup {
	lookup := *cmp.Or(f.Kind.Behaviour.Lookup, &config.Lookup{})
	lookup.Result, lookup.OwnerTagKey = cmp.Or(lookup.Result, "id"), cmp.Or(lookup.OwnerTagKey, defaultOwnerTagKey)
	return lookup
}

// Tagged returns the arguments with the ownership tag, if the kind has one.
func (f Finder) Tagged(arguments cty.Value, owner string) cty.Value {
	lookup := f.lookup()
	// A guess yields to an identity, which needs no tag.
	if lookup.OwnerTag == "" || (lookup.Guess && !f.plannedIdentity(arguments).IsNull()) || !arguments.GetAttr(lookup.OwnerTag).IsKnown() {
		return arguments
	}
	tags := values.Entries(arguments.GetAttr(lookup.OwnerTag))
	tags[lookup.OwnerTagKey] = cty.StringVal(owner)
	return values.WithAttr(arguments, lookup.OwnerTag, cty.MapVal(tags))
}

// OwnerTag returns the path of the ownership tag, which updates leave alone.
func (f Finder) OwnerTag() []merge.Pattern {
	lookup := f.lookup()
	if lookup.OwnerTag == "" {
		return nil
	}
	return []merge.Pattern{{{Name: lookup.OwnerTag}, {Key: &lookup.OwnerTagKey}}}
}

// Search returns the way to look for an object with the given arguments and
// ownership tag, or nil if there is none.
func (f Finder) Search(ctx context.Context, arguments cty.Value, owner string) (*Search, error) {
	for _, way := range search.Ways(f.Kind, f.Hooks.PlannedID != nil) {
		s := &Search{ByName: way.By != search.Lookup, finder: f, arguments: arguments, owner: owner}
		distinguishing, err := s.prepare(ctx, way)
		if err != nil {
			return nil, err
		} else if distinguishing != nil {
			text, err := json.Marshal(append(distinguishing, f.Kind.TerraformType))
			s.Key = fmt.Sprintf("%.16x", sha256.Sum256(text))
			return s, err
		}
	}
	return nil, nil
}

// prepare returns what tells the object from others, or nil if the arguments do not
// serve this way. Keys are made of it and stored, so it must never change.
func (s *Search) prepare(ctx context.Context, way search.Way) (distinguishing []any, err error) {
	switch f := s.finder; way.By {
	case search.Lookup:
		lookup := f.lookup()
		if s.query, err = s.buildQuery(lookup); errors.Is(err, errGap) || (err != nil && lookup.Guess) {
			// Without that value the lookup could find another resource's object.
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("preparing the lookup: %w", err)
		}
		s.ByOwner, distinguishing = lookup.OwnerTag != "", []any{codec.Plain(s.query)}
		for _, argument := range lookup.Match {
			// A resource that leaves an optional one out would find the object of one that gives it.
			if f.Kind.Schema.Body.Field(argument).Required {
				distinguishing = append(distinguishing, codec.Plain(s.arguments.GetAttr(argument)))
			}
		}
		if s.Guessed = lookup.Guess; s.Guessed {
			distinguishing = s.prepareGuess(distinguishing)
		}
	case search.PlannedID:
		if s.target.ID, err = f.plannedID(ctx, s.arguments); s.target.ID != "" {
			distinguishing = []any{s.target.ID}
		}
	case search.Identity:
		// An optional part, such as the region, may be given by one resource and implied by another.
		if s.target.Identity = f.plannedIdentity(s.arguments); !s.target.Identity.IsNull() {
			for _, field := range way.Needs {
				distinguishing = append(distinguishing, codec.Plain(s.target.Identity.GetAttr(field.Name)))
			}
		}
	case search.NameArgument, search.IDArgument, search.Template:
		if name := f.plannedName(s.arguments); name != "" {
			s.target, err = f.target(ctx, name, s.arguments)
			distinguishing = []any{s.target.ID, codec.Plain(s.target.Identity)}
		}
	}
	return distinguishing, err
}

// Same reports whether two searches look in exactly the same place.
func (s *Search) Same(other *Search) bool {
	if s == nil || other == nil || s.Key != other.Key || !maps.Equal(Identifier(s.finder).scope(s.arguments), Identifier(other.finder).scope(other.arguments)) {
		return false
	}
	return s.target.Identity.IsNull() || (!other.target.Identity.IsNull() && s.target.Identity.RawEquals(other.target.Identity))
}

func (s *Search) buildQuery(lookup config.Lookup) (cty.Value, error) {
	if lookup.Hook && s.finder.Hooks.Lookup == nil {
		return cty.NilVal, errors.New("the rule says hook: true, but the provider was built without a Lookup hook for this kind")
	} else if s.finder.Kind.LookupSchema == nil {
		return cty.EmptyObjectVal, nil
	}
	query := map[string]any{}
	for name, text := range lookup.Arguments {
		parsed, err := codec.Parse(text)
		if err == nil {
			query[name], err = s.argumentOf(name, parsed)
		}
		if err != nil {
			return cty.NilVal, fmt.Errorf("%s: %w", name, err)
		}
	}
	return codec.DecodeVerbatim(&schema.Field{Shape: s.finder.Kind.LookupSchema}, "arguments", query)
}

// fill renders the strings in parsed JSON, so that a value can never change the structure.
func (s *Search) fill(raw any) (filled any, err error) {
	switch raw := raw.(type) {
	case string:
		return s.finder.render(raw, s.arguments, "", s.owner)
	case []any:
		for i := 0; i < len(raw) && err == nil; i++ {
			raw[i], err = s.fill(raw[i])
		}
	case map[string]any:
		for key := range raw {
			if raw[key], err = s.fill(raw[key]); err != nil {
				break
			}
		}
	}
	return raw, err
}

// Look returns the object, or an absent state if there is cleanly none.
func (s *Search) Look(ctx context.Context) (lifecycle.State, error) {
	if s.ByName {
		return s.lookByName(ctx)
	} else if s.Guessed {
		return s.lookByGuess(ctx)
	}
	targets, err := s.candidates(ctx)
	if err != nil {
		return lifecycle.State{}, fmt.Errorf("looking the object up: %w", err)
	}
	var matches []lifecycle.State
	for _, target := range targets {
		target.Scope = Identifier(s.finder).scope(s.arguments)
		candidate, err := s.finder.Resource.Import(ctx, target)
		if err != nil {
			return lifecycle.State{}, fmt.Errorf("reading a candidate of the lookup: %w", err)
		}
		if candidate.Exists() && s.matches(candidate.Value) {
			matches = append(matches, candidate)
		}
	}
	switch len(matches) {
	case 0:
		return lifecycle.State{}, nil
	case 1:
		return matches[0], nil
	default:
		return lifecycle.State{}, mask.Errorf("the lookup finds %d objects, among them %q and %q: set the external name to one of them",
			len(matches), s.finder.ExternalName(matches[0]), s.finder.ExternalName(matches[1]))
	}
}

// ForAnyOwner returns the search without regard to the ownership tag.
func (s *Search) ForAnyOwner() *Search {
	anyOwner := *s
	anyOwner.ByOwner = false
	return &anyOwner
}

func (s *Search) lookByName(ctx context.Context) (lifecycle.State, error) {
	found, err := s.finder.fetch(ctx, s.target, s.arguments)
	if errors.Is(err, lifecycle.ErrNotImportable) && s.target.ID != "" {
		found, err = s.finder.read(ctx, s.target, s.arguments)
	}
	if err != nil && saysPassing.MatchString(err.Error()) {
		return found, err
	}
	var answer plugin.Diagnostics
	if importRefused(err) || (errors.As(err, &answer) && saysNotFound.MatchString(answer.Error())) {
		return found, fmt.Errorf("%w: %w", ErrInconclusive, err)
	}
	return found, err
}

func (s *Search) candidates(ctx context.Context) ([]lifecycle.Target, error) {
	f, lookup := s.finder, s.finder.lookup()
	if lookup.Hook {
		request := f.Request("", hook.Values(s.arguments))
		request.Owner = s.owner
		ids, err := hook.Call("Lookup", func() ([]string, error) { return f.Hooks.Lookup(ctx, request) })
		return targetsOf(ids), err
	}
	if f.Kind.LookupSchema == nil {
		return nil, nil
	} else if lookup.List {
		return f.Resource.List(ctx, f.Kind.LookupSchema, s.queryInScope())
	}
	source := f.Resource
	source.Type, source.Schema = lookup.DataSource, &schema.Resource{Body: f.Kind.LookupSchema}
	result, err := source.ReadData(ctx, s.queryInScope())
	var answer plugin.Diagnostics
	if errors.As(err, &answer) && lookup.NotFound != "" {
		if none, _ := regexp.MatchString(lookup.NotFound, answer.Error()); none {
			return nil, nil
		}
	} else if lookup.Guess && saysAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return targetsOf(leavesAt(result, lookup.Result)), nil
}

// leavesAt follows a field path through every item of the collections on the way.
func leavesAt(v cty.Value, path string) (leaves []string) {
	switch name, rest, _ := strings.Cut(path, "."); {
	case path == "" || !values.Present(v):
		return codec.Leaves(v)
	case v.Type().IsObjectType():
		return leavesAt(v.GetAttr(name), rest)
	}
	for _, item := range values.Items(v) {
		leaves = append(leaves, leavesAt(item, path)...)
	}
	return leaves
}

// queryInScope looks where the object would be made. The query itself is part of a stored key, and stays as it is.
func (s *Search) queryInScope() cty.Value {
	scope := Identifier(s.finder).scope(s.arguments)
	maps.DeleteFunc(scope, func(name, _ string) bool {
		field := s.finder.Kind.LookupSchema.Field(name)
		return field == nil || !field.Settable()
	})
	return Fill(s.query, scope)
}

func targetsOf(ids []string) []lifecycle.Target {
	var targets []lifecycle.Target
	for _, id := range ids {
		if id != "" {
			targets = append(targets, lifecycle.Target{ID: id})
		}
	}
	return targets
}

func (s *Search) matches(candidate cty.Value) bool {
	lookup := s.finder.lookup()
	if s.ByOwner {
		// The tag decides: a create that failed halfway may not have set the rest.
		tag := values.Entries(candidate.GetAttr(lookup.OwnerTag))[lookup.OwnerTagKey]
		return values.Present(tag) && tag.AsString() == s.owner
	}
	return !slices.ContainsFunc(lookup.Match, func(name string) bool {
		wanted := s.arguments.GetAttr(name)
		return !wanted.IsNull() && !wanted.RawEquals(candidate.GetAttr(name))
	})
}
