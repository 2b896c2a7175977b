package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

type referenceNames struct{ ref, selector string }

// refer adds the Ref or Refs field and the Selector field of each reference.
func (s *speller) refer(n *node, taken map[string]*node) {
	for _, rule := range n.rules.Rule().References {
		stem, suffix := cmp.Or(rule.Name, n.Schema.Name), "_ref"
		if isSequence(n.Schema.Shape) {
			suffix = "_refs"
		}
		ref, selector := plainName(stem+suffix), plainName(stem+"_selector")
		if holder := cmp.Or(taken[ref.JSON], taken[selector.JSON]); holder != nil {
			s.errs = append(s.errs, fmt.Errorf("%s: %s: %s or %s is taken by %s; give the reference a name of its own",
				s.owner, n.path(), ref.JSON, selector.JSON, holder.Schema.Name))
			continue
		}
		taken[ref.JSON], taken[selector.JSON] = n, n
		target := s.targets[source{cmp.Or(rule.Resource, rule.DataSource), rule.Resource == ""}]
		path, err := target.statusPath(rule.Attribute)
		if err != nil {
			s.errs = append(s.errs, fmt.Errorf("%s: %s: %w", s.owner, n.path(), err))
			continue
		}
		n.referenceNames = append(n.referenceNames, referenceNames{ref.Go, selector.Go})
		n.References = append(n.References, kinds.Reference{
			Ref: ref.JSON, Selector: selector.JSON, Group: target.Group.Name, Version: target.Version, Kind: target.Name, Path: path,
		})
	}
}

// statusPath spells a Terraform path that has all its indexes as a field path
// under status.atProvider. The configuration has checked it against the schema.
func (k *Kind) statusPath(attribute string) (string, error) {
	if attribute == "" {
		return "", nil
	}
	var path fieldpath.Segments
	shape, nodes, single := k.Rule.Schema.Body, k.spelling(), false
	for segment := range strings.SplitSeq(attribute, ".") {
		switch shape.Kind {
		case schema.Object:
			i := slices.IndexFunc(nodes, func(n *node) bool { return n.Schema.Name == segment })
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
