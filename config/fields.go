package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// fieldPattern is a field rule as the author wrote it.
type fieldPattern struct {
	Field
	at          place
	segments    []string
	specificity specificity
}

// fieldPatterns returns the well-formed rules, the most specific first.
func (r *resolver) fieldPatterns(at place, rules map[string]Field, mayRefer bool) []fieldPattern {
	var patterns []fieldPattern
	for _, key := range bySpecificity(rules) {
		p := fieldPattern{rules[key], at.in(key), strings.Split(key, "."), specificityOf(key)}
		if len(p.References) > 0 && !mayRefer {
			r.fail(p.at.in("references"), errors.New("a ProviderConfig cannot have references"))
			p.References = nil
		}
		r.wellFormedReferences(p.at.in("references"), p.References)
		if !r.fail(p.at, checkSegments(p.segments)) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func checkSegments(segments []string) error {
	if len(segments) > maxSegments {
		return fmt.Errorf("a field path can have at most %d names; use **", maxSegments)
	}
	for _, segment := range segments {
		switch {
		case segment == "":
			return errors.New("the path has an empty name")
		case strings.Contains(segment, "["):
			return errors.New("a field path has no indexes or keys; write names alone, as in ingress.cidr_blocks")
		case segment != anyNames && strings.Contains(segment, anyNames):
			return errors.New("** must stand alone between dots, as in **.password")
		}
	}
	return nil
}

func (s *combiner) fields(w written, patterns []fieldPattern) {
	for _, p := range patterns {
		matched := false
		matchFields(s.rule.body(), p.segments, func(path []*schema.Field) {
			matched = true
			s.field(w, p, path)
		})
		if matched {
			s.fits(p.at, nil)
		} else {
			s.fits(p.at, noField(s.rule.Type, s.rule.body(), p.segments))
		}
	}
}

// noField says where a pattern leaves the schema.
func noField(owner string, object *schema.Shape, segments []string) error {
	for len(segments) > 1 && object.Field(segments[0]) != nil {
		owner, object, segments = owner+"."+segments[0], object.Field(segments[0]).Shape.Innermost(), segments[1:]
	}
	if len(segments) == 1 || !strings.Contains(segments[0], "*") {
		_, err := member(owner, object, segments[0])
		return err
	}
	problem := fmt.Sprintf("%s has no field %q", owner, strings.Join(segments, "."))
	return &missingError{problem, segments[len(segments)-1], func(yield func(string) bool) {
		seen, more := map[string]bool{}, true
		matchFields(object, []string{anyNames}, func(path []*schema.Field) {
			if name := path[len(path)-1].Name; more && !seen[name] {
				seen[name], more = true, yield(name)
			}
		})
	}}
}

// at returns the rules of the field at a path, which it makes if there are none.
func (r *FieldRules) at(path []*schema.Field) *FieldRules {
	for _, step := range path {
		if r.children == nil {
			r.children = map[string]*FieldRules{}
		}
		if r.children[step.Name] == nil {
			r.children[step.Name] = &FieldRules{}
		}
		r = r.children[step.Name]
	}
	return r
}

func (s *combiner) field(w written, p fieldPattern, path []*schema.Field) {
	f, rules := path[len(path)-1], s.rule.Fields.at(path)
	wins := func(key string, value any, problem string) bool {
		var reason error
		if problem != "" {
			reason = fmt.Errorf("%s %s", s.fieldName(path), problem)
		}
		at := p.at.in(key)
		return s.fits(at, reason) && s.offer(subject{rules, key}, candidate{at, w.specificity, p.specificity, value})
	}
	notArgument := unless(f.Settable(), "is set by the provider, so it is not an argument")
	needed := unless(!f.Required || (len(path) == 1 && s.mayBeExternalName(f.Name)), "is required, so a manifest must be able to set it")
	if p.Sensitive != nil && wins("sensitive", *p.Sensitive, unless(*p.Sensitive || !isSecret(f, nil), "is marked secret by the provider, which no rule can undo")) {
		rules.rule.Sensitive = p.Sensitive
	}
	if p.Required != nil && wins("required", *p.Required, notArgument) {
		rules.rule.Required = p.Required
	}
	if p.StatusOnly != nil && wins("statusOnly", *p.StatusOnly, notArgument+unless(!*p.StatusOnly, needed)) {
		rules.rule.StatusOnly = p.StatusOnly
	}
	if p.Omit != nil && wins("omit", *p.Omit, unless(!*p.Omit, needed)) {
		rules.rule.Omit = p.Omit
	}
	if p.References != nil && wins("references", p.References, cannotRefer(path)) {
		rules.rule.References, rules.referencesAt = slices.Clone(p.References), p.at.in("references")
	}
}

func unless(fine bool, problem string) string {
	if fine {
		return ""
	}
	return problem
}

func (s *combiner) fieldName(path []*schema.Field) string {
	names := []string{s.rule.Type}
	for _, f := range path {
		names = append(names, f.Name)
	}
	return strings.Join(names, ".")
}

// mayBeExternalName reports whether the annotation can fill an argument that no manifest sets.
func (s *combiner) mayBeExternalName(name string) bool {
	for _, w := range s.matching {
		if w.ExternalName == nil {
			continue
		}
		if named := w.ExternalName.Argument; named == "" || s.rule.Schema.Body.Field(named) != nil {
			return named == name
		}
	}
	return false
}

// checkFields refuses settings, from one rule or several, that rule each other out.
func (s *combiner) checkFields(rules *FieldRules, object *schema.Shape, path []*schema.Field) {
	for name, child := range rules.children {
		f := object.Field(name)
		path := append(slices.Clip(path), f)
		if rule := child.rule; isSet(rule.Required) && (isSet(rule.Omit) || isSet(rule.StatusOnly)) {
			s.fail(s.winners[subject{child, "required"}].at, fmt.Errorf("%s is also omitted or status-only", s.fieldName(path)))
		}
		if len(child.rule.References) > 0 && s.madeSecret(path) {
			s.fail(child.referencesAt, fmt.Errorf("%s is marked sensitive, so it comes from a Secret", s.fieldName(path)))
		}
		s.checkFields(child, f.Shape.Innermost(), path)
	}
}

func (s *combiner) madeSecret(path []*schema.Field) bool {
	rules := s.rule.Fields
	return slices.ContainsFunc(path, func(f *schema.Field) bool {
		rules = rules.Child(f.Name)
		return isSecret(f, rules)
	})
}
