package schematest

import (
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/pkg/schema"
)

// Address is the source address of every generated provider.
const Address = "registry.example.org/example/acme"

// Provider generates a provider with one to six resources, and some data sources and lists.
func Provider() *rapid.Generator[*schema.Provider] {
	return rapid.Custom(func(t *rapid.T) *schema.Provider {
		p := &schema.Provider{
			Address: Address, Config: room{depth: 1, argumentsOnly: true, noWriteOnly: true}.body(t),
			Resources: map[string]*schema.Resource{}, DataSources: map[string]*schema.Resource{}, Lists: map[string]*schema.Shape{},
		}
		for _, name := range distinct(t, TypeName(), 1, 6) {
			p.Resources[name] = Resource().Draw(t, "resource")
			if sometimes(t, "list") {
				p.Lists[name] = room{argumentsOnly: true, noWriteOnly: true}.body(t)
			}
		}
		for _, name := range distinct(t, TypeName(), 0, 2) {
			p.DataSources[name] = &schema.Resource{Body: room{depth: 1, noWriteOnly: true}.body(t)}
		}
		return p
	})
}

// Resource generates a resource, sometimes with an identity.
func Resource() *rapid.Generator[*schema.Resource] {
	return rapid.Custom(func(t *rapid.T) *schema.Resource {
		r := &schema.Resource{
			Version: rapid.Int64Range(0, 3).Draw(t, "version"), Description: Description().Draw(t, "description"),
			Deprecated: sometimes(t, "deprecated"), Body: Body().Draw(t, "body"),
		}
		if r.Body.Field("id") == nil && rapid.Bool().Draw(t, "id") {
			id := &schema.Field{Name: "id", Shape: &schema.Shape{Kind: schema.String}, Computed: true, Optional: sometimes(t, "settable id")}
			r.Body = schema.NewObject(append(r.Body.Fields, id)...)
		}
		if sometimes(t, "identity") {
			var fields []*schema.Field
			for _, name := range distinct(t, Name(), 1, 3) {
				required := rapid.Bool().Draw(t, "required")
				fields = append(fields, &schema.Field{Name: name, Shape: schema.ShapeOf(primitive(t), true), Required: required, Optional: !required})
			}
			r.Identity = &schema.Identity{Version: r.Version, Body: schema.NewObject(fields...)}
		}
		return r
	})
}

// Body generates the object of a resource, with every type and nesting mode.
func Body() *rapid.Generator[*schema.Shape] {
	return rapid.Custom(room{depth: 3}.body)
}

// room is what the protocol, and the wish to finish, allow at some place in a schema.
type room struct {
	depth                       int
	noDynamic, noWriteOnly      bool
	noBlocks                    bool
	argumentsOnly, computedOnly bool
}

func sometimes(t *rapid.T, label string) bool { return rapid.IntRange(0, 5).Draw(t, label) == 3 }

func distinct(t *rapid.T, names *rapid.Generator[string], least, most int) []string {
	return rapid.SliceOfNDistinct(names, least, most, rapid.ID).Draw(t, "names")
}

func (r room) body(t *rapid.T) *schema.Shape {
	var fields []*schema.Field
	for _, name := range distinct(t, Name(), 0, 3+r.depth) {
		f := &schema.Field{Name: name, Description: Description().Draw(t, "description"), Deprecated: sometimes(t, "deprecated")}
		switch form := rapid.IntRange(0, 3).Draw(t, "form"); {
		case form == 1 && r.depth > 0 && !r.noBlocks:
			r.block(t, f)
		case form == 2 && r.depth > 0:
			r.flags(t, f)
			f.Form = schema.NestedAttribute
			inner := r
			inner.noBlocks, inner.computedOnly, inner.noWriteOnly = true, !f.Settable(), r.noWriteOnly || f.Computed
			f.Shape = inner.nested(t)
		default:
			r.flags(t, f)
			ty := r.plainType(t, 3)
			f.Shape = schema.ShapeOf(ty, f.Settable())
			f.WriteOnly = !r.noWriteOnly && !f.Computed && !ty.IsSetType() && sometimes(t, "write-only")
		}
		fields = append(fields, f)
	}
	return schema.NewObject(fields...)
}

func (r room) flags(t *rapid.T, f *schema.Field) {
	f.Sensitive = sometimes(t, "sensitive")
	switch mode := rapid.IntRange(0, 4).Draw(t, "mode"); {
	case r.computedOnly || (mode == 3 && !r.argumentsOnly):
		f.Computed = true
	case mode == 2:
		f.Required = true
	default:
		f.Optional, f.Computed = true, mode == 4 && !r.argumentsOnly
	}
}

func (r room) block(t *rapid.T, f *schema.Field) {
	f.Form, f.Shape = schema.Block, r.nested(t)
	switch kind := f.Shape.Kind; {
	case kind == schema.List || kind == schema.Set:
		f.MaxItems = rapid.SampledFrom([]int{0, 1, 3}).Draw(t, "max")
		if sometimes(t, "required") {
			f.MinItems = 1
		}
	case kind == schema.Object && rapid.Bool().Draw(t, "group"):
		f.Form = schema.GroupBlock
	case kind == schema.Object && sometimes(t, "required"):
		f.MinItems, f.MaxItems = 1, 1
	}
	f.Required, f.Optional = f.MinItems > 0, f.MinItems == 0
}

func (r room) nested(t *rapid.T) *schema.Shape {
	r.depth--
	kind := rapid.SampledFrom([]schema.Kind{schema.List, schema.Object, schema.Set, schema.Map}).Draw(t, "nesting")
	if kind == schema.Set {
		r.noDynamic, r.noWriteOnly = true, true
	}
	if kind == schema.Object {
		return r.body(t)
	}
	return &schema.Shape{Kind: kind, Elem: r.body(t)}
}

func primitive(t *rapid.T) cty.Type {
	return rapid.SampledFrom([]cty.Type{cty.String, cty.Number, cty.Bool}).Draw(t, "primitive")
}

func (r room) plainType(t *rapid.T, depth int) cty.Type {
	if depth == 0 || rapid.Bool().Draw(t, "simple") {
		if !r.noDynamic && sometimes(t, "dynamic") {
			return cty.DynamicPseudoType
		}
		return primitive(t)
	}
	switch rapid.SampledFrom([]schema.Kind{schema.List, schema.Map, schema.Set, schema.Object, schema.Tuple}).Draw(t, "compound") {
	case schema.List:
		return cty.List(r.plainType(t, depth-1))
	case schema.Map:
		return cty.Map(r.plainType(t, depth-1))
	case schema.Set:
		r.noDynamic = true
		return cty.Set(r.plainType(t, depth-1))
	case schema.Object:
		members := map[string]cty.Type{}
		for _, name := range distinct(t, memberName(), 0, 3) {
			members[name] = r.plainType(t, depth-1)
		}
		return cty.Object(members)
	default:
		items := make([]cty.Type, rapid.IntRange(0, 3).Draw(t, "items"))
		for i := range items {
			items[i] = r.plainType(t, depth-1)
		}
		return cty.Tuple(items)
	}
}
