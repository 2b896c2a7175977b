package sandbox

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type attributes = map[string]schema.Attribute

var (
	required = schema.StringAttribute{Required: true}
	optional = schema.StringAttribute{Optional: true}
	secret   = schema.StringAttribute{Optional: true, Sensitive: true}
	tags     = schema.MapAttribute{Optional: true, ElementType: types.StringType}
	replaces = []planmodifier.String{stringplanmodifier.RequiresReplace()}
)

func output(sensitive bool) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, Sensitive: sensitive, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}}
}

func defaultNumber(n int64) schema.Int64Attribute {
	return schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(n)}
}

func topic(s *session) identified {
	return identified{&frameworkResource{session: s, typ: "sandbox_topic", named: true, identity: "name", schema: schema.Schema{
		Attributes: attributes{
			"name":        schema.StringAttribute{Required: true, PlanModifiers: replaces},
			"zone":        schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("a"), PlanModifiers: replaces},
			"size":        defaultNumber(10),
			"description": optional,
			"readers":     schema.SetAttribute{Optional: true, ElementType: types.StringType},
			"tags":        tags,
		},
		Blocks: map[string]schema.Block{"rule": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: attributes{
			"port":     schema.Int64Attribute{Required: true},
			"protocol": optional,
			"sources":  schema.ListAttribute{Optional: true, ElementType: types.StringType},
		}}}},
	}}}
}

func volume(s *session) identified {
	return identified{&frameworkResource{session: s, typ: "sandbox_volume", identity: "id", schema: schema.Schema{
		Attributes: attributes{"name": required, "size": schema.Int64Attribute{Optional: true}, "description": optional, "tags": tags},
	}}}
}

func database(s *session) *frameworkResource {
	return &frameworkResource{session: s, typ: "sandbox_database", schema: schema.Schema{
		Attributes: attributes{
			"name":           required,
			"description":    optional,
			"password":       secret,
			"pin":            schema.Int64Attribute{Optional: true, Sensitive: true},
			"recovery_codes": schema.ListAttribute{Optional: true, Sensitive: true, ElementType: types.StringType},
			"headers":        schema.MapAttribute{Optional: true, Sensitive: true, ElementType: types.StringType},
			"key_pair": schema.ObjectAttribute{Optional: true, Sensitive: true, AttributeTypes: map[string]attr.Type{
				"public": types.StringType, "private": types.StringType,
			}},
			// Secrets that are not marked. provider.yaml marks the second.
			"api_token":      optional,
			"client_secret":  optional,
			writeOnly:        schema.StringAttribute{Optional: true, WriteOnly: true},
			writeOnlyVersion: schema.Int64Attribute{Optional: true},
			onceOnly:         output(true),
		},
		Blocks: map[string]schema.Block{"user": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: attributes{"name": required, "password": secret},
		}}},
	}}
}

func pipeline(s *session) *frameworkResource {
	step := schema.NestedAttributeObject{Attributes: attributes{"command": required, "weight": schema.NumberAttribute{Optional: true}}}
	return &frameworkResource{session: s, typ: "sandbox_pipeline", schema: schema.Schema{
		Attributes: attributes{
			"name": required,
			"source": schema.SingleNestedAttribute{Optional: true, Attributes: attributes{
				"repository": required, "branch": optional, "depth": defaultNumber(1), "deploy_key": secret,
			}},
			"steps":  schema.ListNestedAttribute{Optional: true, NestedObject: step},
			"checks": schema.SetNestedAttribute{Optional: true, NestedObject: step},
			"hooks":  schema.MapNestedAttribute{Optional: true, NestedObject: step},
		},
		Blocks: map[string]schema.Block{
			"schedule": schema.SingleNestedBlock{Attributes: attributes{"cron": optional, "paused": schema.BoolAttribute{Optional: true}}},
			"stage": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
				Attributes: attributes{"name": required, "retries": defaultNumber(3)},
			}},
		},
	}}
}
