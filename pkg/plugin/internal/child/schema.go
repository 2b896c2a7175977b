package child

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// GetMetadata returns the capabilities only.
func (s *Server) GetMetadata(ctx context.Context, _ *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	out, err := s.invoke(ctx, "GetMetadata", func(message) {})
	return &tfprotov6.GetMetadataResponse{ServerCapabilities: out.capabilities(), Diagnostics: out.diagnostics()}, err
}

// GetProviderSchema leaves out functions, actions and ephemeral resources.
func (s *Server) GetProviderSchema(ctx context.Context, _ *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	out, err := s.invoke(ctx, "GetProviderSchema", func(message) {})
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:            readSchema(out.child("provider")),
		ProviderMeta:        readSchema(out.child("provider_meta")),
		ResourceSchemas:     mapOf(out, "resource_schemas", readSchema),
		DataSourceSchemas:   mapOf(out, "data_source_schemas", readSchema),
		ListResourceSchemas: mapOf(out, "list_resource_schemas", readSchema),
		ServerCapabilities:  out.capabilities(),
		Diagnostics:         out.diagnostics(),
	}, err
}

// GetResourceIdentitySchemas makes the call of that name.
func (s *Server) GetResourceIdentitySchemas(ctx context.Context, _ *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	out, err := s.invoke(ctx, "GetResourceIdentitySchemas", func(message) {})
	return &tfprotov6.GetResourceIdentitySchemasResponse{
		IdentitySchemas: mapOf(out, "identity_schemas", readIdentitySchema), Diagnostics: out.diagnostics(),
	}, err
}

func readSchema(m message) *tfprotov6.Schema {
	return &tfprotov6.Schema{Version: m.get("version").Int(), Block: readBlock(m.child("block"))}
}

func readBlock(m message) *tfprotov6.SchemaBlock {
	return &tfprotov6.SchemaBlock{
		Description: m.text("description"), Deprecated: m.flag("deprecated"),
		Attributes: listOf(m, "attributes", readAttribute), BlockTypes: listOf(m, "block_types", readNestedBlock),
	}
}

func readNestedBlock(m message) *tfprotov6.SchemaNestedBlock {
	return &tfprotov6.SchemaNestedBlock{
		TypeName: m.text("type_name"), Block: readBlock(m.child("block")),
		Nesting:  tfprotov6.SchemaNestedBlockNestingMode(m.get("nesting").Enum()),
		MinItems: m.get("min_items").Int(), MaxItems: m.get("max_items").Int(),
	}
}

func readAttribute(m message) *tfprotov6.SchemaAttribute {
	a := &tfprotov6.SchemaAttribute{
		Name: m.text("name"), Description: m.text("description"), Deprecated: m.flag("deprecated"),
		Required: m.flag("required"), Optional: m.flag("optional"), Computed: m.flag("computed"),
		Sensitive: m.flag("sensitive"), WriteOnly: m.flag("write_only"),
	}
	if !m.has("nested_type") {
		a.Type = readType(m)
		return a
	}
	nested := m.child("nested_type")
	a.NestedType = &tfprotov6.SchemaObject{
		Nesting:    tfprotov6.SchemaObjectNestingMode(nested.get("nesting").Enum()),
		Attributes: listOf(nested, "attributes", readAttribute),
	}
	return a
}

func readIdentitySchema(m message) *tfprotov6.ResourceIdentitySchema {
	return &tfprotov6.ResourceIdentitySchema{
		Version: m.get("version").Int(),
		IdentityAttributes: listOf(m, "identity_attributes", func(a message) *tfprotov6.ResourceIdentitySchemaAttribute {
			return &tfprotov6.ResourceIdentitySchemaAttribute{
				Name: a.text("name"), Description: a.text("description"), Type: readType(a),
				RequiredForImport: a.flag("required_for_import"), OptionalForImport: a.flag("optional_for_import"),
			}
		}),
	}
}

// readType returns nil for a type that it cannot read. The caller reports that, with the attribute's name.
func readType(attribute message) tftypes.Type {
	ty, err := tftypes.ParseJSONType(attribute.get("type").Bytes()) //nolint:staticcheck // Deprecated for providers; we are the client.
	if err != nil {
		return nil
	}
	return ty
}
