package sandbox

import (
	"context"
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// frameworkResource keeps its arguments in the cloud under their own names.
type frameworkResource struct {
	session *session
	typ     string
	schema  schema.Schema
	// named makes the name the ID. Otherwise the cloud assigns one.
	named bool
	// identity is the one attribute of the resource's identity, which equals the ID.
	identity string
}

// The attributes that mean something to frameworkResource, if a schema has them.
const (
	// onceOnly gets the object's key, which only a create returns.
	onceOnly = "master_key"
	// writeOnly is sent by a create, and by an update that changes its version.
	writeOnly        = "admin_password_wo"
	writeOnlyVersion = "admin_password_wo_version"
)

func (r *frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.typ
}

func (r *frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
	resp.Schema.Attributes["id"], resp.Schema.Attributes["url"] = output(false), output(false)
}

func (r *frameworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	fields, id := arguments(req.Plan.Raw), ""
	if r.named {
		id = fields.String("name")
	}
	if password := fieldsOf(req.Config.Raw)[writeOnly]; password != nil {
		fields[writeOnly] = password
	}
	reply, err := r.session.Do(ctx, cloud.Create, r.typ, id, fields)
	if reply.Object.ID != "" {
		resp.Diagnostics.Append(r.store(ctx, reply.Object, reply.Object.Key, &resp.State, resp.Identity)...)
	}
	report(&resp.Diagnostics, reply, err)
}

func (r *frameworkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := fieldsOf(req.State.Raw)
	reply, err := r.session.Do(ctx, cloud.Read, r.typ, prior.String("id"), nil)
	switch {
	case report(&resp.Diagnostics, reply, err):
	case reply.NotFound:
		resp.Diagnostics.Append(r.identify(ctx, prior.String("id"), resp.Identity)...)
		resp.State.RemoveResource(ctx)
	default:
		resp.Diagnostics.Append(r.store(ctx, reply.Object, prior[onceOnly], &resp.State, resp.Identity)...)
	}
}

func (r *frameworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, fields := fieldsOf(req.State.Raw), arguments(req.Plan.Raw)
	if fields[writeOnlyVersion] != prior[writeOnlyVersion] {
		fields[writeOnly] = fieldsOf(req.Config.Raw)[writeOnly]
	}
	reply, err := r.session.Do(ctx, cloud.Update, r.typ, prior.String("id"), fields)
	if !report(&resp.Diagnostics, reply, err) {
		resp.Diagnostics.Append(r.store(ctx, reply.Object, prior[onceOnly], &resp.State, resp.Identity)...)
	}
}

func (r *frameworkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	reply, err := r.session.Do(ctx, cloud.Delete, r.typ, fieldsOf(req.State.Raw).String("id"), nil)
	report(&resp.Diagnostics, reply, err)
}

func (r *frameworkResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if r.identity == "" {
		resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
		return
	}
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root(r.identity), req, resp)
}

func (r *frameworkResource) store(ctx context.Context, o cloud.Object, key any, state *tfsdk.State, identity *tfsdk.ResourceIdentity) diag.Diagnostics {
	o.Fields["id"], o.Fields["url"], o.Fields[onceOnly], o.Fields[writeOnly] = o.ID, url(o), key, nil
	raw := tfprotov6.RawState{JSON: []byte(o.Fields.JSON())}
	value, err := raw.UnmarshalWithOpts(state.Schema.Type().TerraformType(ctx), tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic("The object does not fit the schema", err.Error())}
	}
	state.Raw = value
	return r.identify(ctx, o.ID, identity)
}

func (r *frameworkResource) identify(ctx context.Context, id string, identity *tfsdk.ResourceIdentity) diag.Diagnostics {
	if r.identity == "" {
		return nil
	}
	return identity.SetAttribute(ctx, path.Root(r.identity), id)
}

// report passes on a call's warning and error, and says whether it failed.
func report(diagnostics *diag.Diagnostics, reply cloud.Reply, err error) bool {
	if reply.Warning != "" {
		diagnostics.AddWarning(reply.Warning, "")
	}
	if err != nil {
		diagnostics.AddError("The sandbox call failed", err.Error())
	}
	return err != nil
}

// arguments is what a plan sends to the cloud.
func arguments(plan tftypes.Value) cloud.Fields {
	fields := fieldsOf(plan)
	for _, name := range []string{"id", "url", onceOnly, writeOnly} {
		delete(fields, name)
	}
	return fields
}

func fieldsOf(object tftypes.Value) cloud.Fields {
	fields, _ := plain(object).(map[string]any)
	return fields
}

// plain turns a Terraform value into a JSON value, and an unknown into null.
func plain(v tftypes.Value) any {
	var (
		text    string
		truth   bool
		number  big.Float
		items   []tftypes.Value
		members map[string]tftypes.Value
	)
	switch {
	case v.IsNull() || !v.IsKnown():
		return nil
	case v.As(&text) == nil:
		return text
	case v.As(&truth) == nil:
		return truth
	case v.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case v.As(&items) == nil:
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = plain(item)
		}
		return list
	case v.As(&members) == nil:
		object := map[string]any{}
		for name, member := range members {
			object[name] = plain(member)
		}
		return object
	}
	panic("no JSON form for " + v.Type().String())
}
