package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/internal/inherited"
)

// This file gives published references their targets.

// inheritReferences fails for each extractor that is not mapped, unless rules replace all its references.
func (r *resolver) inheritReferences(p *Provider, rules *Rules) {
	for key, e := range p.Extractors {
		if (e.Attribute != "") == e.AcceptLoss {
			r.fail(place{"extractors", key}, errors.New("needs either attribute or acceptLoss"))
		}
	}
	unmapped, unfit := map[string][]string{}, map[string][]string{}
	for _, rule := range rules.Resources {
		if rule.Inherited == nil {
			continue
		}
		eachReference(rule.Inherited.Fields, rule.Fields, nil, func(ref *inherited.Reference, own Field, path []string) {
			key, isMapped := inherited.ExtractorKey(p.Extractors, ref.Extractor)
			if isMapped {
				ref.Attribute, ref.Reading = p.Extractors[key].Attribute, inherited.ByAttribute
			}
			switch {
			case own.References != nil || isSet(own.Omit) || isSet(own.StatusOnly) || ref.Resource == "":
				ref.Reading = inherited.ByAttribute
			case isMapped && p.Extractors[key].AcceptLoss:
				ref.Why = "the loss of the extractor " + ref.Extractor + " is accepted"
			case ref.Reading == inherited.Unmapped:
				unmapped[ref.Extractor] = append(unmapped[ref.Extractor], rule.Type+"."+strings.Join(path, "."))
			case rules.Suggest(rule, path, Reference{Resource: ref.Resource, Attribute: ref.Attribute}):
			case isMapped:
				unfit[key] = append(unfit[key], fmt.Sprintf("%s.%s cannot supply %s.%s", ref.Resource, ref.Attribute, rule.Type, strings.Join(path, ".")))
			default:
				ref.Why, ref.Reading = strings.TrimSuffix(ref.Resource+"."+ref.Attribute, ".")+" cannot supply this argument", inherited.ByAttribute
			}
		})
	}
	for _, key := range slices.Sorted(maps.Keys(unfit)) {
		r.fail(place{"extractors", key}, fmt.Errorf("loses %d of upjet's references: %s; correct the attribute, or give such a field a rule of its own", len(unfit[key]), slices.Min(unfit[key])))
	}
	for _, extractor := range slices.Sorted(maps.Keys(unmapped)) {
		uses := unmapped[extractor]
		r.fail(place{"extractors", extractor}, fmt.Errorf("is not mapped, which loses %d of upjet's references, such as %s; "+
			"give the attribute that it reads, put the function in upjet.Options.Extractors, or set acceptLoss: true", len(uses), slices.Min(uses)))
	}
}

func eachReference(fields inherited.Fields, rules *FieldRules, path []string, visit func(*inherited.Reference, Field, []string)) {
	for name, f := range fields {
		path := append(slices.Clip(path), name)
		if f.Reference != nil {
			visit(f.Reference, rules.Child(name).Rule(), path)
		}
		eachReference(f.Fields, rules.Child(name), path, visit)
	}
}
