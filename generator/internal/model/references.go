package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

type referenceNames struct{ ref, selector string }

// refer adds the Ref or Refs field and the Selector field of each reference.
func (s *walker) refer(n *node, taken map[string]*node) {
	rules := n.rules.Rule().References
	if n.published != nil && n.published.Reference != nil {
		rules = s.referAsPublished(n, rules, taken)
	}
	for _, rule := range rules {
		stem, suffix := cmp.Or(rule.Name, n.Schema.Name), "_ref"
		if isSequence(n.Schema.Shape) {
			suffix = "_refs"
		}
		target, err := s.target(rule)
		if err != nil {
			s.errs = append(s.errs, fmt.Errorf("%s: %s: %w", s.owner, n.path(), err))
			continue
		}
		s.addReference(n, plainName(stem+suffix), plainName(stem+"_selector"), target, taken)
	}
}

// referAsPublished gives the published fields the target of the rule that has no
// name, and returns the other rules. The fields stay also if there is no target.
func (s *walker) referAsPublished(n *node, rules []config.Reference, taken map[string]*node) []config.Reference {
	published := n.published.Reference
	var target kinds.Reference
	err := errors.New(cmp.Or(published.Why, "the configuration takes its target away"))
	if i := slices.IndexFunc(rules, func(rule config.Reference) bool { return rule.Name == "" }); i >= 0 {
		if target, err = s.target(rules[i]); err == nil && published.Reading == inherited.ByFunction {
			target.Extractor = published.Extractor
		}
		rules = slices.Delete(slices.Clone(rules), i, i+1)
	}
	if err != nil {
		s.note(NotCarried, n, "%s cannot be resolved, since %v; the nearest is a rule under references, with a resource and an attribute", published.Ref, err)
	}
	named := func(name string) fieldName { return fieldName{goNameOf(name), name} }
	s.addReference(n, named(published.Ref), named(published.Selector), target, taken)
	return rules
}

func (s *walker) target(rule config.Reference) (kinds.Reference, error) {
	target := s.targets[source{cmp.Or(rule.Resource, rule.DataSource), rule.Resource == ""}]
	path, err := target.statusPath(rule.Attribute)
	if err != nil {
		return kinds.Reference{}, err
	}
	return kinds.Reference{Group: target.Group.Name, Version: target.Version, NamespacedVersion: target.NamespacedVersion, Kind: target.Name, Path: path}, nil
}

func (s *walker) addReference(n *node, ref, selector fieldName, target kinds.Reference, taken map[string]*node) {
	if holder := cmp.Or(taken[ref.JSON], taken[selector.JSON]); holder != nil {
		s.errs = append(s.errs, fmt.Errorf("%s: %s: %s or %s is taken by %s; give the reference a name of its own",
			s.owner, n.path(), ref.JSON, selector.JSON, holder.Schema.Name))
		return
	}
	taken[ref.JSON], taken[selector.JSON] = n, n
	target.Ref, target.Selector = ref.JSON, selector.JSON
	n.referenceNames, n.References = append(n.referenceNames, referenceNames{ref.Go, selector.Go}), append(n.References, target)
}

// statusPath writes a Terraform path that has all its indexes as a field path
// under status.atProvider. The configuration has checked it against the schema.
func (k *Kind) statusPath(attribute string) (string, error) {
	if attribute == "" {
		return "", nil
	}
	var path fieldpath.Segments
	shape, nodes, single := k.Rule.Schema.Body, k.topFields(), false
	if strings.Contains(attribute, ".") {
		nodes = k.plainFields()
	}
	for segment := range strings.SplitSeq(attribute, ".") {
		switch shape.Kind {
		case schema.Object:
			i := slices.IndexFunc(nodes, func(n *node) bool { return n.Schema.Name == segment && !n.extra })
			if i < 0 || nodes[i].Views&kinds.AtProvider == 0 {
				return "", fmt.Errorf("%s.%s is not in the target's status; refer to another attribute", k.Source(), attribute)
			}
			n := nodes[i]
			path, shape, nodes, single = append(path, fieldpath.Field(n.JSON)), n.Schema.Shape, n.children, n.Single
		case schema.Map:
			path, shape = append(path, fieldpath.Field(segment)), shape.Elem
		case schema.List, schema.Set:
			if !single {
				path = append(path, fieldpath.FieldOrIndex(segment))
			} else if index, _ := strconv.Atoi(segment); index > 0 {
				return "", fmt.Errorf("%s.%s is not in the target's status, which shows the first item only", k.Source(), attribute)
			}
			shape, single = shape.Elem, false
		default:
			// Inside a tuple or a dynamic value, names are Terraform's own.
			path = append(path, fieldpath.FieldOrIndex(segment))
		}
	}
	return path.String(), nil
}
