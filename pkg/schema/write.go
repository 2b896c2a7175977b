package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// WriteJSON writes p in the format of `terraform providers schema -json`, with
// one more key for Meta. The same schema always gives the same bytes. Without an
// Address, the provider is named after the first word of its types.
func WriteJSON(w io.Writer, p *Provider) error {
	out := wireProvider{
		Config: wireSchema{Block: blockOf(p.Config)}, Resources: schemasOf(p.Resources), DataSources: schemasOf(p.DataSources),
		Identities: map[string]wireIdentity{}, Lists: map[string]wireSchema{},
	}
	for name, r := range p.Resources {
		if r.Identity != nil {
			out.Identities[name] = identityOf(r.Identity)
		}
	}
	for name, arguments := range p.Lists {
		out.Lists[name] = wireSchema{Block: blockOf(arguments)}
	}
	if p.Meta != nil {
		out.Meta = &wireSchema{Block: blockOf(p.Meta)}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(wireFile{FormatVersion: "1.0", Providers: map[string]wireProvider{addressOf(p): out}}); err != nil {
		return fmt.Errorf("writing the schema: %w", err)
	}
	return nil
}

func addressOf(p *Provider) string {
	types := append(slices.Sorted(maps.Keys(p.Resources)), slices.Sorted(maps.Keys(p.DataSources))...)
	name, _, _ := strings.Cut(cmp.Or(types...), "_")
	return cmp.Or(p.Address, name, "provider")
}

func schemasOf(resources map[string]*Resource) map[string]wireSchema {
	schemas := make(map[string]wireSchema, len(resources))
	for name, r := range resources {
		block := blockOf(r.Body)
		block.Description, block.Deprecated = r.Description, r.Deprecated
		schemas[name] = wireSchema{Version: r.Version, Block: block}
	}
	return schemas
}

func identityOf(identity *Identity) wireIdentity {
	attributes := make(map[string]*wireAttribute, len(identity.Body.Fields))
	for _, f := range identity.Body.Fields {
		attributes[f.Name] = &wireAttribute{Type: f.Type(), Description: f.Description, RequiredForImport: f.Required, OptionalForImport: f.Optional}
	}
	return wireIdentity{Version: identity.Version, Attributes: attributes}
}

func blockOf(object *Shape) wireBlock {
	block := wireBlock{Attributes: map[string]*wireAttribute{}, Blocks: map[string]*wireBlockType{}}
	for _, f := range object.Fields {
		if f.IsBlock() {
			inner := blockOf(f.Shape.Innermost())
			inner.Description, inner.Deprecated = f.Description, f.Deprecated
			block.Blocks[f.Name] = &wireBlockType{Nesting: nestingOf(f), Block: inner, MinItems: f.MinItems, MaxItems: f.MaxItems}
			continue
		}
		attribute := &wireAttribute{
			Description: f.Description, Deprecated: f.Deprecated, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly,
			Required: f.Required, Optional: f.Optional, Computed: f.Computed,
		}
		if f.Form == NestedAttribute {
			attribute.Nested = &wireNested{Nesting: nestingOf(f), Attributes: blockOf(f.Shape.Innermost()).Attributes}
		} else {
			attribute.Type = f.Type()
		}
		block.Attributes[f.Name] = attribute
	}
	return block
}

func nestingOf(f *Field) string {
	for mode, kind := range collectionKinds {
		if f.Shape.Kind == kind {
			return mode
		}
	}
	if f.Form == GroupBlock {
		return nestingGroup
	}
	return nestingSingle
}
