package upjet

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// A description can carry markers that change a field's tags in upjet's Go types.
const (
	unsentMarker = "+upjet:crd:field:TFTag=-"
	renameMarker = "+upjet:crd:field:JSONTag="
)

func (c *converter) topLevel() inherited.Fields {
	fields := c.fields("", c.resource.TerraformResource.Schema)
	fields["id"] = &inherited.Field{Schema: &schema.Field{Name: "id", Shape: &schema.Shape{Kind: schema.String}, Computed: true}}
	return fields
}

func (c *converter) fields(prefix string, members map[string]*sdk.Schema) inherited.Fields {
	fields := make(inherited.Fields, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(c.resource.ExternalName.OmittedFields, prefix+name) {
			fields[name] = c.field(prefix+name, name, members[name])
		}
	}
	return fields
}

func (c *converter) field(path, name string, s *sdk.Schema) *inherited.Field {
	r, isArgument := c.resource, !s.Computed || s.Optional
	description, _, _ := strings.Cut(s.Description, "+upjet:")
	f := &inherited.Field{
		Schema: &schema.Field{
			Name: name, Description: strings.TrimRight(description, "/ \n"), Optional: s.Optional, Computed: s.Computed, Sensitive: s.Sensitive,
			// upjet matches these two lists against the bare name, at any depth.
			Required: isArgument && (!s.Optional || slices.Contains(r.RequiredFields(), name)),
		},
		Identifier: slices.Contains(r.ExternalName.IdentifierFields, name),
		Embedded:   r.SchemaElementOptions.EmbeddedObject(path),
		Unsent:     strings.Contains(s.Description, unsentMarker),
	}
	f.Schema.Shape = c.shape(path, s, f)
	if !s.Sensitive {
		c.addMerge(path, s, f)
	}
	if ref, ok := r.References[path]; ok && isArgument && !s.Sensitive {
		f.Reference, f.Schema.Required, f.Schema.Optional = c.reference(ref, f), false, true
	}
	if inner := f.Schema.Shape.Innermost(); inner.Kind == schema.Object {
		for _, name := range slices.Sorted(maps.Keys(f.Fields)) {
			inner.Fields = append(inner.Fields, f.Fields[name].Schema)
		}
	}
	c.listDroppedOptions(path, s)
	return f
}

var kindOf = map[sdk.ValueType]schema.Kind{
	sdk.TypeString: schema.String, sdk.TypeBool: schema.Bool, sdk.TypeInt: schema.Number, sdk.TypeFloat: schema.Number,
	sdk.TypeList: schema.List, sdk.TypeSet: schema.Set, sdk.TypeMap: schema.Map,
	tfjson.SchemaTypeObject: schema.Object, tfjson.SchemaTypeDynamic: schema.Dynamic,
}

// shape also tells f of what is innermost.
func (c *converter) shape(path string, s *sdk.Schema, f *inherited.Field) *schema.Shape {
	shape := &schema.Shape{Kind: kindOf[s.Type]}
	f.Integer = s.Type == sdk.TypeInt
	if !shape.Kind.IsCollection() && shape.Kind != schema.Object {
		return shape
	}
	switch elem := s.Elem.(type) {
	case *sdk.Resource:
		if f.Fields = c.fields(path+".", elem.Schema); shape.Kind != schema.Object {
			shape.Elem = &schema.Shape{Kind: schema.Object}
		}
	case *sdk.Schema:
		shape.Elem = c.shape(path, elem, f)
	case sdk.ValueType:
		shape.Elem = c.shape(path, &sdk.Schema{Type: elem}, f)
	default:
		shape.Elem = &schema.Shape{Kind: schema.String}
	}
	return shape
}

func (c *converter) addMerge(path string, s *sdk.Schema, f *inherited.Field) {
	if _, typed := s.Elem.(*sdk.Schema); typed && f.Schema.Shape.Elem != nil && f.Schema.Shape.Elem.Kind.IsPrimitive() {
		f.Merge.Type = map[sdk.ValueType]string{sdk.TypeSet: "set", sdk.TypeMap: "granular"}[s.Type]
	}
	strategy, configured := c.resource.ServerSideApplyMergeStrategies[path]
	if !configured {
		return
	}
	list := strategy.ListMergeStrategy
	if f.Merge.Type = string(list.MergeStrategy) + string(strategy.MapMergeStrategy); list.MergeStrategy != upjetconfig.ListTypeMap {
		return
	}
	keys := slices.Clone(list.ListMapKeys.Keys)
	if key := list.ListMapKeys.InjectedKey; key.Key != "" && f.Fields != nil {
		keys = append(keys, key.Key)
		f.Fields[key.Key] = &inherited.Field{MergeKey: true, Default: key.DefaultValue, Schema: &schema.Field{
			Name: key.Key, Shape: &schema.Shape{Kind: schema.String}, Required: true, Description: "Tells the items apart for server-side apply.",
		}}
		// The default is the text of a marker, in which a string may have quotes.
		if unquoted, err := strconv.Unquote(key.DefaultValue); err == nil {
			f.Fields[key.Key].Default = unquoted
		}
	}
	f.Merge.Keys = strings.Join(keys, ",")
}
