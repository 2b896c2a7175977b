package plugin

import (
	"bytes"
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

func (c *client) Validate(ctx context.Context, t Type, config cty.Value) error {
	var e encoder
	response, err := sendEncoded(ctx, c, &e, c.server.ValidateResourceConfig, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: t.Name, Config: e.body(t, config),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	if err != nil {
		return err
	}
	return report(t.Warn, response.Diagnostics)
}

func (c *client) UpgradeState(ctx context.Context, t Type, version int64, stateJSON []byte) (cty.Value, error) {
	response, err := send(ctx, c, c.server.UpgradeResourceState, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: t.Name, Version: version, RawState: &tfprotov6.RawState{JSON: stateJSON},
	})
	if err != nil {
		return cty.NilVal, err
	}
	if err := report(t.Warn, response.Diagnostics); err != nil {
		return cty.NilVal, err
	}
	return decode(response.UpgradedState, t.Schema.Body.Type())
}

func (c *client) UpgradeIdentity(ctx context.Context, t Type, version int64, identityJSON []byte) (cty.Value, error) {
	response, err := send(ctx, c, c.server.UpgradeResourceIdentity, &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName: t.Name, Version: version, RawIdentity: &tfprotov6.RawState{JSON: identityJSON},
	})
	if err != nil {
		return cty.NilVal, err
	}
	if err := report(t.Warn, response.Diagnostics); err != nil {
		return cty.NilVal, err
	}
	return decodeIdentity(t, response.UpgradedIdentity)
}

func (c *client) Read(ctx context.Context, t Type, current Object) (Result, error) {
	memo := cmp.Or(t.Memo, &Memo{noShortcut: true})
	if memo.request == nil {
		var e encoder
		request := &tfprotov6.ReadResourceRequest{
			TypeName: t.Name, CurrentState: e.body(t, current.Value), Private: current.Private,
			CurrentIdentity: e.identity(t, current.Identity), ProviderMeta: e.meta(t),
			ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{},
		}
		if e.err != nil {
			return Result{}, e.err
		}
		if memo.request = request; t.Memo != nil {
			// It is kept for long, and the encoder's buffer has room to spare.
			request.CurrentState.MsgPack = bytes.Clone(request.CurrentState.MsgPack)
		}
	}
	if same, err := c.unchanged(ctx, t, memo); same || err != nil {
		return Result{Object: current, Unchanged: same}, err
	}
	response, err := send(ctx, c, c.server.ReadResource, memo.request)
	if err != nil {
		return Result{}, err
	}
	if err := reportOrDeferred(t.Warn, response.Diagnostics, response.Deferred); err != nil {
		return Result{}, err
	}
	return reply{response.NewState, response.Private, response.NewIdentity}.decodeUnlessSame(t, memo.request.CurrentState, current.Value)
}

func (c *client) Plan(ctx context.Context, t Type, change Change) (Result, error) {
	var e encoder
	request := &tfprotov6.PlanResourceChangeRequest{
		TypeName: t.Name, Config: e.body(t, change.Config), PriorState: e.body(t, change.Prior),
		ProposedNewState: e.body(t, change.Next.Value), PriorPrivate: change.Next.Private,
		PriorIdentity: e.identity(t, change.Next.Identity), ProviderMeta: e.meta(t),
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{},
	}
	response, err := sendEncoded(ctx, c, &e, c.server.PlanResourceChange, request)
	if err != nil {
		return Result{}, err
	}
	if err := reportOrDeferred(t.Warn, response.Diagnostics, response.Deferred); err != nil {
		return Result{}, err
	}
	result, err := reply{response.PlannedState, response.PlannedPrivate, response.PlannedIdentity}.decodeUnlessSame(t, request.PriorState, change.Prior)
	result.Legacy = response.UnsafeToUseLegacyTypeSystem
	for _, path := range response.RequiresReplace {
		result.RequiresReplace = append(result.RequiresReplace, pathOf(path))
	}
	return result, err
}

func (c *client) Apply(ctx context.Context, t Type, change Change) (Result, error) {
	var e encoder
	response, err := sendEncoded(ctx, c, &e, c.server.ApplyResourceChange, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: t.Name, Config: e.body(t, change.Config), PriorState: e.body(t, change.Prior),
		PlannedState: e.body(t, change.Next.Value), PlannedPrivate: change.Next.Private,
		PlannedIdentity: e.identity(t, change.Next.Identity), ProviderMeta: e.meta(t),
	})
	if err != nil {
		return Result{}, err
	}
	failure := report(t.Warn, response.Diagnostics)
	result, err := reply{response.NewState, response.Private, response.NewIdentity}.decode(t)
	result.Legacy = response.UnsafeToUseLegacyTypeSystem
	if err != nil {
		// Diagnostics would say that the reply is all there is, but a state was lost.
		return result, err
	}
	return result, failure
}

func (c *client) Import(ctx context.Context, t Type, id string, identity cty.Value) ([]Object, error) {
	var e encoder
	request := &tfprotov6.ImportResourceStateRequest{
		TypeName: t.Name, Identity: e.identity(t, identity),
		ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{},
	}
	if request.Identity == nil {
		request.ID = id
	}
	response, err := sendEncoded(ctx, c, &e, c.server.ImportResourceState, request)
	if err != nil {
		return nil, err
	}
	if err := reportOrDeferred(t.Warn, response.Diagnostics, response.Deferred); err != nil {
		return nil, err
	}
	var objects []Object
	for _, imported := range response.ImportedResources {
		if imported == nil || imported.TypeName != t.Name {
			continue
		}
		result, err := reply{imported.State, imported.Private, imported.Identity}.decode(t)
		if err != nil {
			return nil, err
		}
		objects = append(objects, result.Object)
	}
	return objects, nil
}
