package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

func (r *resolver) wellFormedLookup(at place, l *Lookup) bool {
	ok := true
	refuse := func(faulty bool, at place, problem string) {
		if faulty {
			r.fail(at, errors.New(problem))
			ok = false
		}
	}
	imports := l.ImportID != "" || len(l.ImportBy) > 0
	searches := l.DataSource != "" || l.List || l.Hook
	refuse(imports && !l.Guess, at, "needs guess: true for importID or importBy; an ID that is certain goes in externalName")
	refuse(l.Lagging && (!l.Guess || l.OwnerTag == ""), at.in("lagging"), "needs guess and ownerTag")
	refuse(l.Guess && (l.Hook || l.Adopt), at.in("guess"), "cannot go with hook or adopt")
	refuse(l.Guess && !searches && !imports, at.in("guess"), "needs dataSource, list, importID or importBy, to find candidates")
	refuse(l.Hook && (l.DataSource != "" || l.List || len(l.Arguments) > 0), at, "has hook, which takes the place of dataSource, list and arguments")
	refuse(l.Hook && len(l.Match) == 0 && l.OwnerTag == "", at, "needs match or ownerTag, to tell the object from all others")
	refuse(l.DataSource != "" && l.List, at, "has both dataSource and list; choose one")
	refuse(searches && !l.Hook && len(l.Match) == 0 && l.OwnerTag == "" && !l.Adopt, at, "needs match or ownerTag, to tell the object from all others")
	refuse(!searches && (len(l.Arguments) > 0 || (len(l.Match) > 0 && !imports) || l.OwnerTag != ""), at, "needs dataSource, list or hook, to find candidates")
	refuse(l.DataSource == "" && l.Result != "", at.in("result"), "needs dataSource")
	refuse(l.DataSource == "" && l.NotFound != "", at.in("notFound"), "needs dataSource")
	refuse(l.OwnerTag == "" && l.OwnerTagKey != "", at.in("ownerTagKey"), "needs ownerTag")
	if expression, err := regexp.Compile(l.NotFound); !r.fail(at.in("notFound"), err) {
		refuse(l.NotFound != "" && expression.MatchString(""), at.in("notFound"), "matches every error, so an outage would look like an absent object")
	}
	if l.DataSource != "" && r.schema.DataSources[l.DataSource] == nil {
		r.fail(at.in("dataSource"), missing("data source", l.DataSource, maps.Keys(r.schema.DataSources)))
		return false
	}
	return ok
}

// lookupSchema returns what a lookup's arguments go to, and its name. There is none for adopt alone.
func (s *combiner) lookupSchema(l *Lookup) (*schema.Shape, string) {
	switch {
	case l.List:
		return s.schema.Lists[s.rule.Type], "the list call of " + s.rule.Type
	case l.DataSource != "":
		return s.schema.DataSources[l.DataSource].Body, l.DataSource
	default:
		return nil, ""
	}
}

func (s *combiner) lookupFits(at place, l *Lookup) bool {
	ok := true
	check := func(err error, keys ...string) { ok = s.fits(at.in(keys...), err) && ok }
	query, source := s.lookupSchema(l)
	if l.List && query == nil {
		check(fmt.Errorf("the schema has no list call for %s; OpenTofu's schema files have none at all, so try --plugin", s.rule.Type), "list")
	} else if l.List {
		check(nil, "list")
	}
	if query != nil {
		var values []string
		if l.OwnerTag != "" {
			values = []string{"owner"}
		}
		for name, text := range l.Arguments {
			check(s.checkArgument(source, query, name, text, values), "arguments", name)
		}
		check(checkRequired(source, query, l.Arguments))
	}
	if l.DataSource != "" {
		f, err := &schema.Field{Shape: query}, error(nil)
		for name := range strings.SplitSeq(cmp.Or(l.Result, "id"), ".") {
			if f, err = member(source, f.Shape.Innermost(), name); err != nil {
				break
			}
		}
		if err == nil && !isScalars(f.Shape) {
			err = fmt.Errorf("%s.%s is not an ID, or a list or set of IDs", source, f.Name)
		}
		if l.Result == "" {
			check(err, "dataSource")
		} else {
			check(err, "result")
		}
	}
	for _, name := range l.Match {
		_, err := s.publicArgument(name)
		check(err, "match", name)
	}
	for _, name := range l.ImportBy {
		_, err := s.publicArgument(name)
		check(err, "importBy", name)
	}
	if l.ImportID != "" {
		check(s.checkTemplate(l.ImportID), "importID")
	}
	if l.OwnerTag != "" {
		f, err := s.publicArgument(l.OwnerTag)
		if err == nil && (f.Shape.Kind != schema.Map || f.Shape.Elem.Kind != schema.String) {
			err = fmt.Errorf("%s.%s is not a map of strings", s.rule.Type, f.Name)
		}
		check(err, "ownerTag")
	}
	return ok
}

func checkRequired[V any](owner string, object *schema.Shape, given map[string]V) error {
	for _, f := range object.Fields {
		if _, has := given[f.Name]; f.Required && !has {
			return fmt.Errorf("%s needs the argument %q", owner, f.Name)
		}
	}
	return nil
}

func (s *combiner) checkArgument(owner string, object *schema.Shape, name string, text json.RawMessage, values []string) error {
	f, err := argument(owner, object, name)
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return s.checkValue(owner+"."+name, f.Shape, value, values)
}

// checkValue checks an argument's structure and templates. The runtime converts
// between primitives, and takes one object for a list of them.
func (s *combiner) checkValue(owner string, shape *schema.Shape, value any, values []string) error {
	kind := shape.Kind
	elem := cmp.Or(shape.Elem, &schema.Shape{Kind: schema.Dynamic})
	isSequence := kind == schema.List || kind == schema.Set
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		if isSequence || kind == schema.Tuple || kind == schema.Dynamic {
			var err error
			for _, item := range value {
				err = cmp.Or(err, s.checkValue(owner, elem, item, values))
			}
			return err
		}
	case map[string]any:
		if isSequence && !elem.Kind.IsPrimitive() {
			return s.checkValue(owner, elem, value, values)
		}
		if kind == schema.Object || kind == schema.Map || kind == schema.Dynamic {
			return s.checkMembers(owner, shape, elem, value, values)
		}
	default:
		if text, isText := value.(string); isText && (kind.IsPrimitive() || kind == schema.Dynamic) {
			return s.checkTemplate(text, values...)
		} else if kind.IsPrimitive() || kind == schema.Dynamic {
			return nil
		}
	}
	return fmt.Errorf("%s must be a %s", owner, shape.Type().FriendlyName())
}

func (s *combiner) checkMembers(owner string, shape, elem *schema.Shape, members map[string]any, values []string) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if shape.Kind == schema.Object {
			f, err := argument(owner, shape, name)
			if err != nil {
				return err
			}
			elem = f.Shape
		}
		if err := s.checkValue(owner+"."+name, elem, members[name], values); err != nil {
			return err
		}
	}
	return checkRequired(owner, shape, members)
}
