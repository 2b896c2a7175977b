package finder

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/schema"
)

// DefaultName is the argument that holds an object's own name, if the kind has one.
func (f Finder) DefaultName() string { return ptr.Deref(f.Kind.Behaviour.DefaultName, "") }

// LacksName reports whether the arguments leave the object's name open. A prefix asks the provider to choose it.
func (f Finder) LacksName(arguments cty.Value) bool {
	isUnset := func(name string) bool { return f.Kind.Fields.Named(name) == nil || arguments.GetAttr(name).IsNull() }
	return f.DefaultName() != "" && isUnset(f.DefaultName()) && isUnset(f.DefaultName()+"_prefix")
}

// IsNamedByID reports whether an object's name is known to be all of its ID. Any other external name is not fit to be a name.
func (f Finder) IsNamedByID() bool {
	name := f.DefaultName()
	if parts := search.RequiredIdentity(f.Kind.Schema); len(parts) > 0 {
		return !slices.ContainsFunc(parts, func(part *schema.Field) bool { return part.Name != name })
	}
	return f.lookup().ImportID == "{{ .parameters."+name+" }}"
}
