package sandbox

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// identified is a frameworkResource that has an identity, and so can be listed.
type identified struct{ *frameworkResource }

func (r identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		r.identity: identityschema.StringAttribute{RequiredForImport: true},
	}
}

func (identified) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema.Attributes = map[string]listschema.Attribute{"name": listschema.StringAttribute{Optional: true}}
}

func (r identified) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	found, err := r.session.search(ctx, r.typ, fieldsOf(req.Config.Raw).String("name"), nil)
	var diagnostics diag.Diagnostics
	if report(&diagnostics, cloud.Reply{}, err) {
		stream.Results = list.ListResultsStreamDiagnostics(diagnostics)
		return
	}
	stream.Results = func(push func(list.ListResult) bool) {
		for _, o := range found {
			result := req.NewListResult(ctx)
			result.DisplayName = o.Name()
			state := tfsdk.State{Schema: req.ResourceSchema}
			result.Diagnostics = r.store(ctx, o, nil, &state, result.Identity)
			if req.IncludeResource {
				result.Resource.Raw = state.Raw
			}
			if !push(result) {
				return
			}
		}
	}
}
