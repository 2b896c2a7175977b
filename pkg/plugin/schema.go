package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/planewright/planewright/pkg/schema"
)

func (c *client) Schema(ctx context.Context) (*schema.Provider, error) {
	response, err := send(ctx, c, c.server.GetProviderSchema, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	if err := report(nil, response.Diagnostics); err != nil {
		return nil, err
	}
	identities, err := c.identitySchemas(ctx)
	if err != nil {
		return nil, err
	}
	var r schemaReader
	p := &schema.Provider{
		Config:      r.resource("the provider's arguments", response.Provider).Body,
		Resources:   map[string]*schema.Resource{},
		DataSources: map[string]*schema.Resource{},
		Lists:       map[string]*schema.Shape{},
	}
	// Some servers describe having no provider_meta as an empty one.
	if meta := r.resource("provider_meta", response.ProviderMeta).Body; len(meta.Fields) > 0 {
		p.Meta = meta
	}
	for name, s := range response.ResourceSchemas {
		p.Resources[name] = r.resource(name, s)
		p.Resources[name].Identity = r.identity(identities[name])
	}
	for name, s := range response.DataSourceSchemas {
		p.DataSources[name] = r.resource(name, s)
	}
	for name, s := range response.ListResourceSchemas {
		p.Lists[name] = r.resource(name, s).Body
	}
	return p, errors.Join(r.errs...)
}

// identitySchemas returns none for a provider that lacks or fails the call, as Terraform does.
func (c *client) identitySchemas(ctx context.Context) (map[string]*tfprotov6.ResourceIdentitySchema, error) {
	response, err := send(ctx, c, c.server.GetResourceIdentitySchemas, &tfprotov6.GetResourceIdentitySchemasRequest{})
	switch {
	case err == nil && report(nil, response.Diagnostics) == nil:
		return response.IdentitySchemas, nil
	case err == nil, status.Code(err) == codes.Unimplemented:
		return map[string]*tfprotov6.ResourceIdentitySchema{}, nil
	default:
		return nil, err
	}
}

// schemaReader turns the protocol's schemas into the model, and collects their faults.
type schemaReader struct {
	current string
	errs    []error
}

func (r *schemaReader) fail(field string, err error) {
	r.errs = append(r.errs, fmt.Errorf("%s: %s: %w", r.current, field, err))
}

func (r *schemaReader) resource(name string, s *tfprotov6.Schema) *schema.Resource {
	r.current = name
	s = cmp.Or(s, &tfprotov6.Schema{})
	block := cmp.Or(s.Block, &tfprotov6.SchemaBlock{})
	return &schema.Resource{Version: s.Version, Description: block.Description, Deprecated: block.Deprecated, Body: r.object(block)}
}

func (r *schemaReader) identity(s *tfprotov6.ResourceIdentitySchema) *schema.Identity {
	if s == nil {
		return nil
	}
	var fields []*schema.Field
	for _, a := range s.IdentityAttributes {
		fields = append(fields, &schema.Field{
			Name: a.Name, Description: a.Description, Shape: schema.ShapeOf(r.ctyType(a.Name, a.Type), true),
			Required: a.RequiredForImport, Optional: !a.RequiredForImport,
		})
	}
	return &schema.Identity{Version: s.Version, Body: schema.NewObject(fields...)}
}

func (r *schemaReader) object(block *tfprotov6.SchemaBlock) *schema.Shape {
	var fields []*schema.Field
	for _, a := range block.Attributes {
		fields = append(fields, r.attribute(a))
	}
	for _, b := range block.BlockTypes {
		fields = append(fields, r.block(b))
	}
	return schema.NewObject(fields...)
}

func (r *schemaReader) attribute(a *tfprotov6.SchemaAttribute) *schema.Field {
	f := &schema.Field{
		Name: a.Name, Description: a.Description, Deprecated: a.Deprecated,
		Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly,
	}
	if a.NestedType == nil {
		f.Shape = schema.ShapeOf(r.ctyType(a.Name, a.Type), f.Settable())
		return f
	}
	f.Form = schema.NestedAttribute
	// The two kinds of nesting mode share their numbers.
	f.Shape = r.nest(a.Name, tfprotov6.SchemaNestedBlockNestingMode(a.NestedType.Nesting), &tfprotov6.SchemaBlock{Attributes: a.NestedType.Attributes})
	return f
}

func (r *schemaReader) block(b *tfprotov6.SchemaNestedBlock) *schema.Field {
	block := cmp.Or(b.Block, &tfprotov6.SchemaBlock{})
	f := &schema.Field{
		Name: b.TypeName, Form: schema.Block, Shape: r.nest(b.TypeName, b.Nesting, block),
		Description: block.Description, Deprecated: block.Deprecated,
		Required: b.MinItems > 0, Optional: b.MinItems == 0, MinItems: int(b.MinItems), MaxItems: int(b.MaxItems),
	}
	if b.Nesting == tfprotov6.SchemaNestedBlockNestingModeGroup {
		f.Form = schema.GroupBlock
	}
	return f
}

func (r *schemaReader) nest(name string, mode tfprotov6.SchemaNestedBlockNestingMode, block *tfprotov6.SchemaBlock) *schema.Shape {
	object := r.object(block)
	switch mode {
	case tfprotov6.SchemaNestedBlockNestingModeList:
		return &schema.Shape{Kind: schema.List, Elem: object}
	case tfprotov6.SchemaNestedBlockNestingModeSet:
		return &schema.Shape{Kind: schema.Set, Elem: object}
	case tfprotov6.SchemaNestedBlockNestingModeMap:
		return &schema.Shape{Kind: schema.Map, Elem: object}
	case tfprotov6.SchemaNestedBlockNestingModeSingle, tfprotov6.SchemaNestedBlockNestingModeGroup:
	default:
		r.fail(name, fmt.Errorf("unknown nesting mode %d", mode))
	}
	return object
}

func (r *schemaReader) ctyType(name string, ty tftypes.Type) cty.Type {
	if ty == nil {
		r.fail(name, errors.New("its type is missing or unknown"))
		return cty.DynamicPseudoType
	}
	text, err := ty.MarshalJSON() //nolint:staticcheck // The only form that both type systems read.
	converted := cty.DynamicPseudoType
	if err == nil {
		converted, err = ctyjson.UnmarshalType(text)
	}
	if err != nil {
		r.fail(name, err)
		return cty.DynamicPseudoType
	}
	return converted
}
