package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/planewright/planewright/internal/glob"
	"github.com/planewright/planewright/pkg/schema"
)

// combiner builds the Rule of one resource from the rules that match it.
type combiner struct {
	*resolver
	rule *Rule
	// matching has the most specific rule first, so the first candidate for a setting wins.
	matching []written
	winners  map[subject]candidate
}

// subject is one thing that rules can set.
type subject struct {
	field   *FieldRules
	setting string
}

// candidate is the value that one rule has for a subject.
type candidate struct {
	at              place
	resource, field specificity
	value           any
}

func (r *resolver) combining(rule *Rule, matching []written) *combiner {
	rule.Fields = &FieldRules{}
	return &combiner{resolver: r, rule: rule, matching: matching, winners: map[subject]candidate{}}
}

// offer reports whether c is the first on its subject. Two equally specific
// rules that disagree are a fault, because neither has a reason to win.
func (s *combiner) offer(about subject, c candidate) bool {
	first, taken := s.winners[about]
	if !taken {
		s.winners[about] = c
	} else if first.resource == c.resource && first.field == c.field && !reflect.DeepEqual(first.value, c.value) {
		s.fail(c.at, fmt.Errorf("disagrees on %s with %s, which is just as specific; add a more specific rule",
			s.rule.Type, s.source.describe(s.source.line(first.at), first.at)))
	}
	return !taken
}

func (s *combiner) wins(w written, value any, keys ...string) bool {
	return s.offer(subject{setting: place(keys).id()}, candidate{at: w.at.in(keys...), resource: w.specificity, value: value})
}

func take[T comparable](s *combiner, w written, key string, value T, resolved *T) {
	var unset T
	if value != unset && s.wins(w, value, key) {
		*resolved = value
	}
}

func (s *combiner) combine() {
	rule, behaviour := s.rule, &s.rule.Behaviour
	// Fields come first: the rest depends on which are secret.
	for _, w := range s.matching {
		s.fields(w, w.fieldPatterns)
	}
	for _, w := range s.matching {
		take(s, w, "group", w.Group, &rule.Group)
		take(s, w, "kind", w.Kind, &rule.Kind)
		take(s, w, "plural", w.Plural, &rule.Plural)
		take(s, w, "version", w.Version, &rule.Version)
		take(s, w, "namespacedVersion", w.NamespacedVersion, &rule.NamespacedVersion)
		if w.EarlierVersions != nil && s.wins(w, w.EarlierVersions, "earlierVersions") {
			rule.EarlierVersions = w.EarlierVersions
		}
		take(s, w, "stateOnly", w.StateOnly, &behaviour.StateOnly)
		take(s, w, "onCreateError", w.OnCreateError, &behaviour.OnCreateError)
		take(s, w, "replaceOrder", w.ReplaceOrder, &behaviour.ReplaceOrder)
		if w.ExternalName != nil && s.externalNameFits(w.at.in("externalName"), w.ExternalName) {
			take(s, w, "externalName", w.ExternalName, &behaviour.ExternalName)
		}
		if w.DefaultName != nil && (*w.DefaultName == "" || s.fits(w.at.in("defaultName"), s.checkNameArgument(*w.DefaultName))) {
			take(s, w, "defaultName", w.DefaultName, &behaviour.DefaultName)
		}
		if w.Lookup != nil && s.lookupFits(w.at.in("lookup"), w.Lookup) {
			take(s, w, "lookup", w.Lookup, &behaviour.Lookup)
		}
		s.entries(w, "connectionDetails", w.ConnectionDetails, &behaviour.ConnectionDetails, s.connectionDetail)
		s.entries(w, "renameConnectionKeys", w.RenameConnectionKeys, &behaviour.RenameConnectionKeys, s.renamedKey)
		s.entries(w, "timeouts", w.Timeouts, &behaviour.Timeouts, s.timeout)
		s.paths(w, "leaveAlone", w.LeaveAlone, &behaviour.LeaveAlone, checkLeaveAlone)
		s.paths(w, "NoLateInit", w.NoLateInit, &behaviour.NoLateInit, checkArgumentPath)
		behaviour.turnOn(w.Behaviour)
	}
	if rule.Inherited != nil {
		s.inherit()
	}
	if behaviour.StateOnly == nil && !rule.DataSource && stateOnlyByDefault(rule.Type) {
		behaviour.StateOnly = new(true)
	}
	if behaviour.Lookup != nil {
		rule.LookupSchema, _ = s.lookupSchema(behaviour.Lookup)
	}
	s.checkFields(rule.Fields, rule.body(), nil)
	s.checkConnectionKeys()
}

// turnOn sets the switches that other has. False is their default, so no rule turns one off.
func (b *Behaviour) turnOn(other Behaviour) {
	b.NamedByMetadata = b.NamedByMetadata || other.NamedByMetadata
	b.ReadByID = b.ReadByID || other.ReadByID
	b.KnownID = b.KnownID || other.KnownID
	b.FindsExisting = b.FindsExisting || other.FindsExisting
	b.IgnoreUnknownFields = b.IgnoreUnknownFields || other.IgnoreUnknownFields
}

// paths adds the paths that fit to a list, which all matching rules contribute to.
func (s *combiner) paths(w written, name string, given []string, all *[]string, check func(owner string, object *schema.Shape, path string) error) {
	for _, path := range given {
		if s.fits(w.at.in(name, path), check(s.rule.Type, s.rule.Schema.Body, path)) && !slices.Contains(*all, path) {
			*all = append(*all, path)
		}
	}
}

// entries combines a map key by key. fit returns the value to keep.
func (s *combiner) entries(w written, name string, given map[string]string, resolved *map[string]string, fit func(key, value string) (string, error)) {
	for key, value := range given {
		value, err := fit(key, value)
		if s.fits(w.at.in(name, key), err) && s.wins(w, value, name, key) {
			if *resolved == nil {
				*resolved = map[string]string{}
			}
			(*resolved)[key] = value
		}
	}
}

func (s *combiner) connectionDetail(_, text string) (string, error) {
	path, err := parseValuePath(s.rule, text)
	if err == nil && path.writeOnly {
		err = fmt.Errorf("%s.%s is write-only, so the provider never returns it", s.rule.Type, text)
	}
	return path.text, err
}

func (s *combiner) renamedKey(key, renamed string) (string, error) {
	keys := defaultKeys("attribute", s.rule.Schema.Body, s.rule.Fields)
	if checkSecretKey(key) != nil || !slices.ContainsFunc(keys, func(pattern string) bool { return glob.Match(pattern, key) }) {
		return "", &missingError{fmt.Sprintf("%s publishes no key %q", s.rule.Type, key), key, slices.Values(keys)}
	}
	return renamed, nil
}

func (s *combiner) timeout(operation, limit string) (string, error) {
	timeouts := s.rule.Schema.Body.Field("timeouts")
	if timeouts == nil || timeouts.Shape.Kind != schema.Object {
		return "", &missingError{problem: s.rule.Type + " has no timeouts", candidates: slices.Values([]string{})}
	}
	_, err := argument(s.rule.Type+".timeouts", timeouts.Shape, operation)
	return limit, err
}

// checkConnectionKeys refuses two values under one key, of which one would be lost.
func (s *combiner) checkConnectionKeys() {
	behaviour := s.rule.Behaviour
	taken := map[string]string{}
	maps.Copy(taken, behaviour.ConnectionDetails)
	for _, key := range slices.Sorted(maps.Keys(behaviour.RenameConnectionKeys)) {
		renamed := behaviour.RenameConnectionKeys[key]
		if other, clash := taken[renamed]; clash {
			at := s.winners[subject{setting: place{"renameConnectionKeys", key}.id()}].at
			s.fail(at, fmt.Errorf("%s already publishes %s under %q", s.rule.Type, other, renamed))
		}
		taken[renamed] = key
	}
}

func (s *combiner) externalNameFits(at place, naming *ExternalName) bool {
	ok := true
	if naming.Argument != "" {
		ok = s.fits(at.in("argument"), s.checkNameArgument(naming.Argument))
	}
	if naming.Template != "" {
		ok = s.fits(at.in("template"), s.checkTemplate(naming.Template, "external_name")) && ok
	}
	return ok
}

func (s *combiner) checkNameArgument(name string) error {
	f, err := s.publicArgument(name)
	if err == nil && f.Shape.Kind != schema.String {
		err = fmt.Errorf("%s.%s is not a string", s.rule.Type, f.Name)
	}
	return err
}

// publicArgument returns a top-level argument that may be shown.
func (s *combiner) publicArgument(name string) (*schema.Field, error) {
	f, err := argument(s.rule.Type, s.rule.Schema.Body, name)
	if err == nil && holdsSecret(f, s.rule.Fields.Child(name)) {
		return nil, fmt.Errorf("%s.%s is secret", s.rule.Type, name)
	}
	return f, err
}
