package sandbox

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// nonce is a random value that lives only in state. Like a real password
// resource, it has a constant ID and takes the import ID for its value. It draws
// the value from the cloud so that tests can count and interrupt its creates.
type nonce struct{ session *session }

type nonceState struct {
	ID    string  `tfsdk:"id"`
	Name  *string `tfsdk:"name"`
	Value string  `tfsdk:"value"`
}

func (nonce) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "sandbox_nonce"
}

func (nonce) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = attributes{
		"id":    output(false),
		"name":  schema.StringAttribute{Required: true, PlanModifiers: replaces},
		"value": output(true),
	}
}

func (n nonce) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	fields := arguments(req.Plan.Raw)
	reply, err := n.session.Do(ctx, cloud.Draw, "sandbox_nonce", "", fields)
	if !report(&resp.Diagnostics, reply, err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, nonceState{ID: "none", Name: new(fields.String("name")), Value: reply.Object.Key})...)
	}
}

func (nonce) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resp.Diagnostics.Append(resp.State.Set(ctx, nonceState{ID: "none", Value: req.ID})...)
}

func (nonce) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nonce) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (nonce) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
