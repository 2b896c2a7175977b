// Package apidiff compares two folders of CRDs, as someone who has written
// manifests for the first would.
package apidiff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/generator/internal/model"
)

// What is a sort of change.
type What string

// The sorts of change. Scripts depend on these exact words.
const (
	KindAdded      What = "kind added"
	KindRemoved    What = "kind removed"
	KindChanged    What = "kind changed"
	VersionAdded   What = "version added"
	VersionRemoved What = "version removed"
	FieldAdded     What = "field added"
	FieldRemoved   What = "field removed"
	FieldRetyped   What = "field retyped"
	FieldRequired  What = "field newly required"
)

// Change is one difference.
type Change struct {
	// CRD is the name of the CustomResourceDefinition.
	CRD     string `json:"crd"`
	Kind    string `json:"kind"`
	Version string `json:"version,omitempty"`
	// Path has [*] for the members of a list or a map.
	Path     string `json:"path,omitempty"`
	What     What   `json:"change"`
	Old      string `json:"old,omitempty"`
	New      string `json:"new,omitempty"`
	Breaking bool   `json:"breaking"`
}

// Compare returns the changes from one folder to another, sorted by CRD.
func Compare(oldDir, newDir string) ([]Change, error) {
	before, after, err := readDiffering(oldDir, newDir)
	if err != nil {
		return nil, err
	}
	c := comparison{changes: []Change{}}
	for _, name := range union(before, after) {
		c.kind(name, before[name], after[name])
	}
	return c.changes, nil
}

func union[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

type (
	crd   = extv1.CustomResourceDefinition
	props = extv1.JSONSchemaProps
)

type comparison struct {
	// at has the CRD and version that are being compared.
	at      Change
	changes []Change
	// noted is set if the earlier CRD is ours, and so says which nested fields are required.
	noted bool
}

func (c *comparison) note(what What, path, before, after string) {
	change := c.at
	change.What, change.Path, change.Old, change.New = what, path, before, after
	change.Breaking = what != KindAdded && what != VersionAdded && what != FieldAdded
	c.changes = append(c.changes, change)
}

func (c *comparison) kind(name string, before, after *crd) {
	c.at = Change{CRD: name, Kind: cmp.Or(after, before).Spec.Names.Kind}
	identity := func(of *crd) string { return string(of.Spec.Scope) + " " + of.Spec.Names.Kind }
	switch {
	case before == nil:
		c.note(KindAdded, "", "", "")
		return
	case after == nil:
		c.note(KindRemoved, "", "", "")
		return
	case identity(before) != identity(after):
		c.note(KindChanged, "", identity(before), identity(after))
	}
	c.noted = before.Annotations[model.TerraformTypeAnnotation] != ""
	had, has := served(before), served(after)
	for _, c.at.Version = range union(had, has) {
		switch old, now := had[c.at.Version], has[c.at.Version]; {
		case old == nil:
			c.note(VersionAdded, "", "", "")
		case now == nil:
			c.note(VersionRemoved, "", "", "")
		default:
			c.value("", old, now)
		}
	}
}

func served(of *crd) map[string]*props {
	versions := map[string]*props{}
	for _, v := range of.Spec.Versions {
		if v.Served && v.Schema != nil && v.Schema.OpenAPIV3Schema != nil {
			versions[v.Name] = v.Schema.OpenAPIV3Schema
		}
	}
	return versions
}

// Members returns the schema of a list's or a map's members, or nil.
func Members(p *props) *props {
	switch {
	case p.Items != nil:
		return p.Items.Schema
	case p.AdditionalProperties != nil:
		return p.AdditionalProperties.Schema
	default:
		return nil
	}
}

func typeOf(p *props) string {
	switch inner := Members(p); {
	case inner != nil && p.Items != nil:
		return "list of " + typeOf(inner)
	case inner != nil:
		return "map of " + typeOf(inner)
	default:
		return cmp.Or(p.Type, "any")
	}
}

func (c *comparison) value(path string, before, after *props) {
	if typeOf(before) != typeOf(after) {
		c.note(FieldRetyped, path, typeOf(before), typeOf(after))
		return
	}
	if inner := Members(before); inner != nil {
		c.value(path+"[*]", inner, Members(after))
		return
	}
	// A free-form object has the fields that it had, unseen.
	freeForm := func(p *props) bool {
		return p.XPreserveUnknownFields != nil && *p.XPreserveUnknownFields && len(p.Properties) == 0
	}
	if freeForm(before) || freeForm(after) {
		return
	}
	for _, name := range union(before.Properties, after.Properties) {
		old, had := before.Properties[name]
		now, has := after.Properties[name]
		switch at := join(path, name); {
		case !had:
			c.note(FieldAdded, at, "", typeOf(&now))
		case !has:
			c.note(FieldRemoved, at, typeOf(&old), "")
		default:
			c.value(at, &old, &now)
		}
	}
	earlier := c.required(path, before)
	for _, at := range c.required(path, after) {
		if !slices.Contains(earlier, at) {
			c.note(FieldRequired, at, "", "")
		}
	}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// requiredRule is the message of the rule for required arguments, ours and upjet's.
var requiredRule = regexp.MustCompile(`^(spec\..+) (is a required parameter|are required parameters)$`)

func (c *comparison) required(path string, p *props) []string {
	var paths []string
	for name, field := range p.Properties {
		if c.noted && strings.HasPrefix(path, "spec.forProvider.") && strings.HasSuffix(field.Description, model.RequiredNote) {
			paths = append(paths, join(path, name))
		}
	}
	for _, name := range p.Required {
		paths = append(paths, join(path, name))
	}
	for _, rule := range p.XValidations {
		if match := requiredRule.FindStringSubmatch(rule.Message); match != nil {
			paths = append(paths, strings.Split(match[1], ", ")...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
