package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// terraformVersion is what providers are told. Some choose their behaviour by it.
const terraformVersion = "1.13.0"

// server is the part of protocol 6 that we use. Protocol 5 is translated to it.
type server interface {
	GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error)
	GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error)
	GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error)
	ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error)
	ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error)
	StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error)
	ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error)
	UpgradeResourceState(context.Context, *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error)
	UpgradeResourceIdentity(context.Context, *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error)
	ReadResource(context.Context, *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error)
	PlanResourceChange(context.Context, *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error)
	ApplyResourceChange(context.Context, *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error)
	ImportResourceState(context.Context, *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error)
	CallFunction(context.Context, *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error)
	tfprotov6.DataSourceServer
}

// host is where a server runs.
type host interface {
	// run makes one call to the server, and returns when it or ctx ends.
	run(ctx context.Context, call func(context.Context) error) error
	// interrupt cancels the contexts of running calls, where the server does not.
	interrupt()
	Broken() bool
	Close()
}

// client is the Provider of every form.
type client struct {
	host
	server       server
	accepted     *accepted
	plansDestroy bool
	stops        atomic.Int64
}

func send[Request, Response any](
	ctx context.Context, c *client, method func(context.Context, *Request) (*Response, error), request *Request,
) (*Response, error) {
	if ctx.Err() != nil {
		return nil, notSent(context.Cause(ctx))
	}
	var response *Response
	err := c.run(ctx, func(ctx context.Context) (err error) {
		response, err = method(ctx, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	if response == nil {
		return nil, errors.New("the provider returned no reply")
	}
	return response, nil
}

// sendEncoded is send for a request whose values e has encoded. It sends nothing if one did not fit.
func sendEncoded[Request, Response any](
	ctx context.Context, c *client, e *encoder, method func(context.Context, *Request) (*Response, error), request *Request,
) (*Response, error) {
	if e.err != nil {
		return nil, e.err
	}
	return send(ctx, c, method, request)
}

func (c *client) Configure(ctx context.Context, ty cty.Type, config cty.Value) ([]Diagnostic, error) {
	var e encoder
	packed := e.value(config, ty)
	if e.err != nil {
		return nil, e.err
	}
	if err := c.introduce(ctx); err != nil {
		return nil, err
	}
	warnings, err := c.validateConfig(ctx, packed)
	if err != nil {
		return warnings, err
	}
	configured, err := send(ctx, c, c.server.ConfigureProvider, &tfprotov6.ConfigureProviderRequest{
		TerraformVersion: terraformVersion, Config: packed,
		ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{},
	})
	if err != nil {
		return warnings, err
	}
	err = report(func(d Diagnostic) { warnings = append(warnings, d) }, configured.Diagnostics)
	return warnings, err
}

// introduce learns the provider's capabilities. Old providers set themselves up
// when asked for their schema; the rest are spared a call that can cost seconds
// and hundreds of megabytes.
func (c *client) introduce(ctx context.Context) error {
	if can := c.capabilities(ctx); can != nil && can.GetProviderSchemaOptional {
		c.plansDestroy = can.PlanDestroy
		return nil
	}
	full, err := send(ctx, c, c.server.GetProviderSchema, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return err
	}
	c.plansDestroy = full.ServerCapabilities != nil && full.ServerCapabilities.PlanDestroy
	return report(nil, full.Diagnostics)
}

// capabilities is nil for a provider that gives them only with its schema.
//
// terraform-plugin-mux finds its routes on the first call that needs one, and
// takes every type for a duplicate if GetMetadata came before that. A call of a
// function that does not exist makes it find them, and has no other effect.
func (c *client) capabilities(ctx context.Context) *tfprotov6.ServerCapabilities {
	const function = "planewright_no_such_function"
	refusal, err := send(ctx, c, c.server.CallFunction, &tfprotov6.CallFunctionRequest{Name: function})
	if err != nil || refusal.Error == nil || !strings.Contains(refusal.Error.Text, function) {
		return nil
	}
	metadata, err := send(ctx, c, c.server.GetMetadata, &tfprotov6.GetMetadataRequest{})
	if err != nil || report(nil, metadata.Diagnostics) != nil {
		return nil
	}
	return metadata.ServerCapabilities
}

func (c *client) PlansDestroy() bool { return c.plansDestroy }

func (c *client) Stop(ctx context.Context) error {
	c.stops.Add(1)
	defer c.interrupt()
	response, err := send(ctx, c, c.server.StopProvider, &tfprotov6.StopProviderRequest{})
	if err == nil && response.Error != "" {
		return fmt.Errorf("stopping the provider: %s", response.Error)
	}
	return err
}
