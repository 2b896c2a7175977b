package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// listLimit is the most results that a list call may have.
const listLimit = 10_000

func (c *client) ValidateData(ctx context.Context, t Type, config cty.Value) error {
	var e encoder
	request := &tfprotov6.ValidateDataResourceConfigRequest{TypeName: t.Name, Config: e.body(t, config)}
	response, err := sendEncoded(ctx, c, &e, c.server.ValidateDataResourceConfig, request)
	if err != nil {
		return err
	}
	return report(t.Warn, response.Diagnostics)
}

func (c *client) ReadData(ctx context.Context, t Type, config cty.Value) (cty.Value, error) {
	var e encoder
	response, err := sendEncoded(ctx, c, &e, c.server.ReadDataSource, &tfprotov6.ReadDataSourceRequest{
		TypeName: t.Name, Config: e.body(t, config), ProviderMeta: e.meta(t),
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{},
	})
	if err != nil {
		return cty.NilVal, err
	}
	if err := reportOrDeferred(t.Warn, response.Diagnostics, response.Deferred); err != nil {
		return cty.NilVal, err
	}
	return decode(response.State, t.Schema.Body.Type())
}

// List never returns part of a list: callers take a missing object for absent.
func (c *client) List(ctx context.Context, t Type, arguments cty.Type, config cty.Value) ([]cty.Value, error) {
	lister, canList := c.server.(tfprotov6.ListResourceServer)
	if !canList || t.Schema.Identity == nil {
		return nil, notSent(fmt.Errorf("%s cannot be listed", t.Name))
	}
	var e encoder
	request := &tfprotov6.ValidateListResourceConfigRequest{
		TypeName: t.Name, Config: e.value(config, arguments),
		IncludeResourceObject: e.value(cty.False, cty.Bool), Limit: e.value(cty.NumberIntVal(listLimit+1), cty.Number),
	}
	stops := c.stops.Load()
	validated, err := sendEncoded(ctx, c, &e, lister.ValidateListResourceConfig, request)
	if err != nil {
		return nil, err
	}
	if err := report(t.Warn, validated.Diagnostics); err != nil {
		return nil, err
	}
	results, err := send(ctx, c, collecting(lister), &tfprotov6.ListResourceRequest{TypeName: t.Name, Config: request.Config, Limit: listLimit + 1})
	if err != nil {
		return nil, err
	}
	if c.stops.Load() != stops {
		// A stopped server ends the stream as if it were complete.
		return nil, errors.New("the provider was stopped during the list call")
	}
	return identitiesOf(t, *results)
}

// collecting reads the whole stream inside the call, since that is where the provider does its work.
func collecting(lister tfprotov6.ListResourceServer) func(context.Context, *tfprotov6.ListResourceRequest) (*[]tfprotov6.ListResourceResult, error) {
	return func(ctx context.Context, request *tfprotov6.ListResourceRequest) (*[]tfprotov6.ListResourceResult, error) {
		stream, err := lister.ListResource(ctx, request)
		if err != nil {
			return nil, err
		}
		var results []tfprotov6.ListResourceResult
		for result := range stream.Results {
			if results = append(results, result); len(results) > listLimit {
				return nil, fmt.Errorf("the list call finds more than %d objects: narrow its arguments", listLimit)
			}
		}
		return &results, ctx.Err()
	}
}

func identitiesOf(t Type, results []tfprotov6.ListResourceResult) ([]cty.Value, error) {
	var identities []cty.Value
	for _, result := range results {
		if err := report(t.Warn, result.Diagnostics); err != nil {
			return nil, err
		}
		identity, err := decodeIdentity(t, result.Identity)
		if err != nil {
			return nil, err
		}
		if !identity.IsNull() {
			identities = append(identities, identity)
		}
	}
	return identities, nil
}
