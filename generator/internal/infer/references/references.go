// Package references works out which arguments of a Terraform provider hold a value of another resource.
//
// An argument's name is read as modifiers, a noun and a handle, as in source_ + security_group + _id
// (argument.go). The noun leads to the types whose names end in it (target.go), of which the
// argument's surroundings must single out one (choose.go). The argument must then look like a
// reference (plausible.go), and the target must have an attribute that suits it (attribute.go).
// Hints come before all that (hints.go). Any doubt means no reference, because a wrong one is
// worse than none.
package references

import (
	"cmp"
	"slices"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

// Found is an inferred reference.
type Found struct {
	// Path leads to the argument.
	Path []string
	// Resource is the target's Terraform type, and Attribute a top-level attribute of it.
	Resource, Attribute string
	// Why gives the evidence in a few words.
	Why string
	// ByAuthor is set for what the first of the hints decide, which may be that there is no Resource.
	ByAuthor bool
}

// Finder infers references to the resources of one schema. It is safe for concurrent use.
type Finder struct {
	*catalog
	hints *hints
	// settings are the provider's own arguments.
	settings *schema.Shape
	usage    usage
}

// New indexes a schema. Earlier hints win over later ones.
func New(s *schema.Provider, given ...config.ReferenceHints) *Finder {
	f := &Finder{catalog: newCatalog(s, given), settings: cmp.Or(s.Config, schema.NewObject())}
	f.hints = newHints(f.catalog, given)
	f.usage = f.survey()
	return f
}

// In returns the references of the arguments in the body of a resource or data source, sorted by path.
func (f *Finder) In(body *schema.Shape, terraformType string) []Found {
	var all []Found
	owner := newKind(terraformType, body)
	// Some types repeat one subtree thousands of times.
	inferred := map[surroundings]Found{}
	eachArgument(body, schema.MaxDepth, func(path []*schema.Field) {
		found, hinted := f.hinted(owner, path)
		if !hinted && f.mayRefer(path[len(path)-1].Name) {
			key := surroundingsOf(path)
			var known bool
			if found, known = inferred[key]; !known {
				found = f.infer(newArgument(owner, path))
				inferred[key] = found
			}
		}
		if found.Resource != "" || found.ByAuthor {
			found.Path = namesOf(path)
			all = append(all, found)
		}
	})
	return withoutRefrains(all)
}

// withoutRefrains drops the deep references whose argument recurs all over a type. Such a type holds a
// language, whose names are mostly its own, and each reference would add two fields to a CRD that is too large already.
func withoutRefrains(all []Found) []Found {
	const often, shallow = 40, 3
	times := map[string]int{}
	for _, found := range all {
		times[found.Path[len(found.Path)-1]]++
	}
	return slices.DeleteFunc(all, func(found Found) bool {
		return !found.ByAuthor && len(found.Path) > shallow && times[found.Path[len(found.Path)-1]] > often
	})
}

func (f *Finder) infer(a *argument) Found {
	m, ok := f.choose(a)
	if !ok || !f.plausible(a, m) {
		return Found{}
	}
	attribute := f.attribute(a, m)
	if attribute == "" || !fits(a.field, m.target.body.Field(attribute)) {
		return Found{}
	}
	return Found{Resource: m.target.name, Attribute: attribute, Why: m.evidence.String()}
}

// eachArgument visits the arguments that could have a reference, down to a depth. visit must not keep the path.
func eachArgument(body *schema.Shape, depth int, visit func(path []*schema.Field)) {
	var walk func(object *schema.Shape, path []*schema.Field)
	walk = func(object *schema.Shape, path []*schema.Field) {
		for _, f := range object.Fields {
			switch inner := f.Shape.Innermost(); {
			case !f.Settable() || f.Sensitive || f.WriteOnly:
			case inner.Kind == schema.Object && len(path)+1 < depth:
				walk(inner, append(path, f))
			case isScalar(item(f.Shape)):
				visit(append(path, f))
			}
		}
	}
	walk(body, make([]*schema.Field, 0, 32))
}

// item takes one list or set off a shape.
func item(s *schema.Shape) *schema.Shape {
	if s.Kind == schema.List || s.Kind == schema.Set {
		return s.Elem
	}
	return s
}

func isScalar(s *schema.Shape) bool { return s.Kind == schema.String || s.Kind == schema.Number }

// fits reports whether an attribute's value can go in an argument. An ID is often a number in a string.
func fits(argument, attribute *schema.Field) bool {
	return item(argument.Shape).Kind == schema.String || attribute.Shape.Kind == schema.Number || attribute.Name == "id"
}

func namesOf(path []*schema.Field) []string {
	names := make([]string, len(path))
	for i, f := range path {
		names[i] = f.Name
	}
	return names
}
