package frozen

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/generator/internal/apidiff"
	"github.com/planewright/planewright/pkg/kinds"
)

// History returns what the conversion webhook needs of these versions and the
// current one, which is the first in the given CRD.
func (v *Versions) History(currentCRD []byte) ([]kinds.APIVersion, error) {
	if len(v.schemas) == 0 {
		return nil, nil
	}
	var crd extv1.CustomResourceDefinition
	if err := yaml.Unmarshal(currentCRD, &crd); err != nil {
		return nil, fmt.Errorf("reading the current version: %w", err)
	}
	var history []kinds.APIVersion
	for _, version := range append(slices.Clip(v.schemas), crd.Spec.Versions[0]) {
		views := map[string]*kinds.Layout{}
		for _, part := range []string{"spec", "status"} {
			for name, view := range version.Schema.OpenAPIV3Schema.Properties[part].Properties {
				if name == "forProvider" || name == "initProvider" || name == "atProvider" {
					views[name] = layoutOf(&view)
				}
			}
		}
		history = append(history, kinds.APIVersion{Name: version.Name, Views: views})
	}
	var errs []error
	for i, rule := range v.rules {
		history[i].Renamed = rule.Renamed
		errs = append(errs, checkRenames(history[i], history[i+1]))
	}
	return history, errors.Join(errs...)
}

func layoutOf(p *extv1.JSONSchemaProps) *kinds.Layout {
	l := &kinds.Layout{Type: p.Type}
	if p.Default != nil {
		_ = json.Unmarshal(p.Default.Raw, &l.Default) // Only that of a string is of use.
	}
	if inner := apidiff.Members(p); inner != nil {
		l.Elem = layoutOf(inner)
	} else if p.Type == "object" && p.XPreserveUnknownFields != nil && *p.XPreserveUnknownFields {
		l.Elem = &kinds.Layout{}
	}
	for name, field := range p.Properties {
		if l.Fields == nil {
			l.Fields = map[string]*kinds.Layout{}
		}
		l.Fields[name] = layoutOf(&field)
	}
	return l
}

func checkRenames(from, to kinds.APIVersion) error {
	var errs []error
	taken := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(from.Renamed)) {
		names := strings.Split(path, ".")
		renamed := slices.Clone(names)
		for i := range names {
			if name, ok := from.Renamed[strings.Join(names[:i+1], ".")]; ok {
				renamed[i] = name
			}
		}
		switch next := strings.Join(renamed, "."); {
		case !hasField(from, names):
			errs = append(errs, fmt.Errorf("renamed: %s has no field %s; write its path as a manifest does", from.Name, path))
		case !hasField(to, renamed):
			errs = append(errs, fmt.Errorf("renamed: %s has no field %s; give the new name alone, as a manifest has it", to.Name, next))
		case taken[next] != "":
			errs = append(errs, fmt.Errorf("renamed: both %s and %s of %s become %s", taken[next], path, from.Name, next))
		default:
			taken[next] = path
		}
	}
	return errors.Join(errs...)
}

func hasField(version kinds.APIVersion, names []string) bool {
	for _, l := range version.Views {
		for _, name := range names {
			for l != nil && l.Elem != nil {
				l = l.Elem
			}
			if l != nil {
				l = l.Fields[name]
			}
		}
		if l != nil {
			return true
		}
	}
	return false
}
