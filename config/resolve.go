package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// Rules is a configuration resolved against a schema.
type Rules struct {
	// Resources and DataSources are those that get a kind, sorted by type.
	Resources, DataSources []*Rule
	// ProviderFields is for the provider's own arguments.
	ProviderFields *FieldRules

	schema *schema.Provider
}

// Rule is all that a configuration says of one resource or data source. What it
// leaves to the default is zero, except that Behaviour.StateOnly is filled in.
// Every path in it fits the schema. Paths to values have all their indexes.
type Rule struct {
	Type       string
	DataSource bool
	Schema     *schema.Resource

	Group                 *string
	Kind, Plural, Version string
	NamespacedVersion     string
	EarlierVersions       []EarlierVersion
	Fields                *FieldRules
	Behaviour             Behaviour
	// LookupSchema is the body of the data source, or the arguments of the list
	// call, that Behaviour.Lookup uses.
	LookupSchema *schema.Shape
	// PlansID is set where the PlannedID hook is counted on to give an ID: the
	// author wrote it, or Behaviour.KnownID says so.
	PlansID bool
	// Inherited is nil unless another generator published the kind. It describes the
	// published fields; what acts at run time is in Behaviour.
	Inherited *inherited.Resource

	// published is Schema.Body with the fields that Inherited adds, once that is needed.
	published *schema.Shape
}

// FieldRules holds the rules for a field and all the fields inside it. A nil
// FieldRules is valid, and has none.
type FieldRules struct {
	rule     Field
	children map[string]*FieldRules
	// referencesAt is where rule.References came from.
	referencesAt place
}

// Child returns the rules for a member of the object, or of each object in the collection.
func (r *FieldRules) Child(name string) *FieldRules {
	if r == nil {
		return nil
	}
	return r.children[name]
}

// Rule returns the rule for the field itself. The target of each reference has a kind.
func (r *FieldRules) Rule() Field {
	if r == nil {
		return Field{}
	}
	return r.rule
}

// Resolve checks a configuration against a schema, and combines its rules. p may be nil.
// The error joins every fault, each with its line if p came from a file. Beside it
// come the rules without what is faulty, so that a caller can look for further faults.
//
// A rule for a pattern applies wherever it fits, and is a fault only if it fits
// nowhere. Rules for resources that the filters leave out are checked too.
func Resolve(p *Provider, s *schema.Provider) (*Rules, error) {
	if p == nil {
		p = &Provider{}
	}
	r := &resolver{faults: faults{source: p.source}, schema: s, trials: map[string]*trial{}}
	if p.Inherited != nil {
		r.inherited = p.Inherited.Resources()
	}
	r.checkProvider(p)
	provider := r.combining(&Rule{Type: "the provider", Schema: &schema.Resource{Body: s.Config}}, nil)
	provider.fields(written{at: place{"providerFields"}}, r.fieldPatterns(place{"providerFields"}, p.ProviderFields, false))
	provider.checkFields(provider.rule.Fields, s.Config, nil)
	r.providerFields = provider.rule.Fields

	resources := r.combineAll("resources", p.Resources, s.Resources)
	selected := r.filter(p, slices.Sorted(maps.Keys(s.Resources)))
	dataSources := r.combineAll("dataSources", p.DataSources, s.DataSources)
	rules := &Rules{ProviderFields: r.providerFields, schema: s}
	for _, name := range selected {
		rules.Resources = append(rules.Resources, resources[name])
	}
	for _, name := range slices.Sorted(maps.Keys(dataSources)) {
		rules.DataSources = append(rules.DataSources, dataSources[name])
	}
	r.checkTargets(rules)
	r.inheritReferences(p, rules)
	r.checkHooks(p, resources)
	r.resolvePlansID(p, resources)
	r.reportMisfits()
	if err := r.err(); err != nil {
		return rules, err
	}
	if len(rules.Resources)+len(rules.DataSources) == 0 {
		return rules, errors.New("the provider has no resources, and no rule under dataSources asks for a data source")
	}
	return rules, nil
}

type resolver struct {
	faults
	schema    *schema.Provider
	trials    map[string]*trial
	inherited map[string]*inherited.Resource
	// providerFields is resolved first, because templates must know which settings are secret.
	providerFields *FieldRules
}

// trial is how one setting has fared on the resources or fields that its rule matches.
type trial struct {
	at      place
	fits    bool
	reasons []error
}

// fits records whether a setting fits one of the places that its rule matches.
func (r *resolver) fits(at place, reason error) bool {
	t := r.trials[at.id()]
	if t == nil {
		t = &trial{at: at}
		r.trials[at.id()] = t
	}
	if reason == nil {
		t.fits, t.reasons = true, nil
	} else if !t.fits {
		t.reasons = append(t.reasons, reason)
	}
	return reason == nil
}

func (r *resolver) reportMisfits() {
	for _, t := range r.trials {
		if len(t.reasons) == 1 {
			r.fail(t.at, t.reasons[0])
		} else if !t.fits {
			r.fail(t.at, fmt.Errorf("fits nothing that its rule matches; for one, %w", mostTelling(t.reasons)))
		}
	}
}

// filter returns the types that some include matches, if there is any, and no exclude does.
func (r *resolver) filter(p *Provider, types []string) []string {
	matched := func(key string, expressions []string) map[string]bool {
		matches := map[string]bool{}
		for _, text := range expressions {
			expression, err := regexp.Compile(text)
			if r.fail(place{key, text}, err) {
				continue
			}
			err = &missingError{"this regular expression matches no resource", text, slices.Values(types)}
			for _, name := range types {
				if expression.MatchString(name) {
					matches[name], err = true, nil
				}
			}
			r.fail(place{key, text}, err)
		}
		return matches
	}
	included, excluded := matched("include", p.Include), matched("exclude", p.Exclude)
	r.selectInherited(included)
	selected := slices.DeleteFunc(slices.Clone(types), func(name string) bool {
		return excluded[name] || (len(included) > 0 && !included[name])
	})
	if len(selected) == 0 && len(excluded) > 0 && len(p.DataSources) == 0 {
		r.fail(place{"exclude"}, errors.New("leaves no resource"))
	}
	return selected
}

// written is a rule as the author wrote it.
type written struct {
	Resource
	at            place
	specificity   specificity
	fieldPatterns []fieldPattern
}

// combineAll returns the rule of every resource, or of every data source that has one.
func (r *resolver) combineAll(section string, rules map[string]Resource, schemas map[string]*schema.Resource) map[string]*Rule {
	isData, noun := section == "dataSources", "resource"
	if isData {
		noun = "data source"
	}
	types := slices.Sorted(maps.Keys(schemas))
	matching := map[string][]written{}
	for _, key := range bySpecificity(rules) {
		at := place{section, key}
		w := written{r.wellFormed(at, rules[key], isData), at, specificityOf(key), r.fieldPatterns(at.in("fields"), rules[key].Fields, true)}
		matches := matchingNames(key, types)
		if len(matches) == 0 {
			r.fail(at, missing(noun, key, slices.Values(types)))
		}
		for _, name := range matches {
			matching[name] = append(matching[name], w)
		}
	}
	resolved := make(map[string]*Rule, len(types))
	for _, name := range types {
		if !isData || len(matching[name]) > 0 {
			resolved[name] = &Rule{Type: name, DataSource: isData, Schema: schemas[name]}
			if !isData {
				resolved[name].Inherited = r.inherited[name]
			}
			r.combining(resolved[name], matching[name]).combine()
		}
	}
	return resolved
}

func stateOnlyByDefault(resourceType string) bool {
	prefix, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains([]string{"random", "time", "tls", "null"}, prefix)
}
