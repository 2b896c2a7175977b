// Package schema is the model of a Terraform provider's schema, and its readers.
//
// The protocol describes structure in three ways: blocks, nested attributes and
// plain types. Here all three are one tree of Shapes and Fields, so that code
// which walks a value has one case for each kind of collection. Field.Form keeps
// the difference for the few rules that depend on it.
package schema

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
)

// Provider is the whole schema of one Terraform provider.
type Provider struct {
	// Address is the source address, such as registry.terraform.io/hashicorp/aws.
	// It is empty when the schema came from the provider itself.
	Address string
	// Config is the object of the provider's own arguments. It is never nil.
	Config *Shape
	// Meta is the provider_meta object, or nil.
	Meta        *Shape
	Resources   map[string]*Resource
	DataSources map[string]*Resource
	// Lists holds the arguments of the list call of each resource that has one.
	Lists map[string]*Shape
}

// Resource is the schema of a resource or a data source.
type Resource struct {
	Version     int64
	Description string
	Deprecated  bool
	// Body is an object.
	Body *Shape
	// Identity is nil when the resource declares none.
	Identity *Identity
}

// Identity is the set of attributes that names one remote object for good.
type Identity struct {
	Version int64
	// Body is an object. Its Required fields are those that an import needs.
	Body *Shape
}

// Kind says what sort of value a Shape describes.
type Kind uint8

// The kinds of value.
const (
	String Kind = iota
	Number
	Bool
	Dynamic
	Tuple
	Object
	List
	Set
	Map
)

// IsPrimitive reports whether k is String, Number or Bool.
func (k Kind) IsPrimitive() bool { return k <= Bool }

// IsCollection reports whether k is List, Set or Map.
func (k Kind) IsCollection() bool { return k >= List }

// Shape describes a value. It must not change once Type has been called.
type Shape struct {
	Kind Kind
	// Elem describes the members of a List, Set or Map.
	Elem *Shape
	// Fields are the members of an Object, sorted by name.
	Fields []*Field
	// TupleType is the type of a Tuple, whose inside has no schema.
	TupleType cty.Type

	cachedType atomic.Pointer[cty.Type]
}

// Form says how the protocol declared a Field.
type Form uint8

// The forms of a field.
const (
	// Attribute has a plain type. So has everything inside it.
	Attribute Form = iota
	// NestedAttribute holds objects whose fields have flags of their own.
	NestedAttribute
	// Block is a single, list, set or map block.
	Block
	// GroupBlock is a single block that is never null.
	GroupBlock
)

// Field is a member of an object.
//
// A block is Required when MinItems is above zero, and Optional otherwise. The
// members of an object inside an Attribute are Optional when the attribute can
// be set, and Computed when it cannot.
type Field struct {
	Name        string
	Description string
	Shape       *Shape
	Form        Form

	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool
	Deprecated                   bool

	// MinItems and MaxItems bound a block's count. Zero means no bound.
	MinItems, MaxItems int
}

// Settable reports whether a configuration may give the field a value.
func (f *Field) Settable() bool { return f.Required || f.Optional }

// IsBlock reports whether the field is a block of any nesting mode.
func (f *Field) IsBlock() bool { return f.Form == Block || f.Form == GroupBlock }

// Type is the field's type on the wire. A list or map block with a dynamic
// value inside travels as a tuple or an object, so its type is dynamic.
func (f *Field) Type() cty.Type {
	ty := f.Shape.Type()
	if f.Form == Block && (f.Shape.Kind == List || f.Shape.Kind == Map) && ty.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return ty
}

// NewObject returns an object of the given fields, which it sorts in place.
func NewObject(fields ...*Field) *Shape {
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	return &Shape{Kind: Object, Fields: fields}
}

// Field returns the named member of an object, or nil.
func (s *Shape) Field(name string) *Field {
	i, found := slices.BinarySearchFunc(s.Fields, name, func(f *Field, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !found {
		return nil
	}
	return s.Fields[i]
}

// Innermost returns what is left when every collection around s is taken away.
func (s *Shape) Innermost() *Shape {
	for s.Kind.IsCollection() {
		s = s.Elem
	}
	return s
}

// Type returns the cty type of the values that s describes.
func (s *Shape) Type() cty.Type {
	if ty := s.cachedType.Load(); ty != nil {
		return *ty
	}
	ty := s.buildType()
	s.cachedType.Store(&ty)
	return ty
}

func (s *Shape) buildType() cty.Type {
	switch s.Kind {
	case String:
		return cty.String
	case Number:
		return cty.Number
	case Bool:
		return cty.Bool
	case Tuple:
		return s.TupleType
	case List:
		return cty.List(s.Elem.Type())
	case Set:
		return cty.Set(s.Elem.Type())
	case Map:
		return cty.Map(s.Elem.Type())
	case Object:
		members := make(map[string]cty.Type, len(s.Fields))
		for _, f := range s.Fields {
			members[f.Name] = f.Type()
		}
		return cty.Object(members)
	default:
		return cty.DynamicPseudoType
	}
}

// ShapeOf describes a plain type. settable says whether the attribute that has
// the type can be set.
func ShapeOf(ty cty.Type, settable bool) *Shape {
	switch {
	case ty == cty.String:
		return &Shape{Kind: String}
	case ty == cty.Number:
		return &Shape{Kind: Number}
	case ty == cty.Bool:
		return &Shape{Kind: Bool}
	case ty.IsListType():
		return &Shape{Kind: List, Elem: ShapeOf(ty.ElementType(), settable)}
	case ty.IsSetType():
		return &Shape{Kind: Set, Elem: ShapeOf(ty.ElementType(), settable)}
	case ty.IsMapType():
		return &Shape{Kind: Map, Elem: ShapeOf(ty.ElementType(), settable)}
	case ty.IsTupleType():
		return &Shape{Kind: Tuple, TupleType: ty.WithoutOptionalAttributesDeep()}
	case ty.IsObjectType():
		fields := make([]*Field, 0, len(ty.AttributeTypes()))
		for name, member := range ty.AttributeTypes() {
			fields = append(fields, &Field{Name: name, Shape: ShapeOf(member, settable), Optional: settable, Computed: !settable})
		}
		return NewObject(fields...)
	default:
		return &Shape{Kind: Dynamic}
	}
}
