package sandbox

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

type frameworkProvider struct {
	session *session
	// nested is whether the protocol has nested attributes.
	nested bool
}

func (*frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "sandbox"
}

func (*frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"endpoint": schema.StringAttribute{Optional: true},
		"token":    schema.StringAttribute{Optional: true, Sensitive: true},
		"region":   schema.StringAttribute{Optional: true},
	}
}

func (p *frameworkProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		Endpoint types.String `tfsdk:"endpoint"`
		Token    types.String `tfsdk:"token"`
		Region   types.String `tfsdk:"region"`
	}
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); resp.Diagnostics.HasError() {
		return
	}
	err := p.session.login(ctx, config.Endpoint.ValueString(), config.Token.ValueString(), config.Region.ValueString())
	report(&resp.Diagnostics, cloud.Reply{}, err)
}

func (p *frameworkProvider) Resources(context.Context) []func() resource.Resource {
	resources := []func() resource.Resource{
		func() resource.Resource { return topic(p.session) },
		func() resource.Resource { return volume(p.session) },
		func() resource.Resource { return database(p.session) },
		func() resource.Resource { return nonce{p.session} },
	}
	if p.nested {
		resources = append(resources, func() resource.Resource { return pipeline(p.session) })
	}
	return resources
}

func (*frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *frameworkProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource { return volume(p.session) }}
}
