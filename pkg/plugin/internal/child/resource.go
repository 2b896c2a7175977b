package child

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ValidateResourceConfig makes the call of that name.
func (s *Server) ValidateResourceConfig(ctx context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	out, err := s.invoke(ctx, "ValidateResourceConfig", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
		in.setCapabilities()
	})
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: out.diagnostics()}, err
}

// UpgradeResourceState makes the call of that name.
func (s *Server) UpgradeResourceState(ctx context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	out, err := s.invoke(ctx, "UpgradeResourceState", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setInt("version", r.Version)
		in.edit("raw_state").setBytes("json", r.RawState.JSON)
	})
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: out.value("upgraded_state"), Diagnostics: out.diagnostics()}, err
}

// UpgradeResourceIdentity makes the call of that name.
func (s *Server) UpgradeResourceIdentity(ctx context.Context, r *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	out, err := s.invoke(ctx, "UpgradeResourceIdentity", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setInt("version", r.Version)
		in.edit("raw_identity").setBytes("json", r.RawIdentity.JSON)
	})
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: out.identity("upgraded_identity"), Diagnostics: out.diagnostics()}, err
}

// ReadResource makes the call of that name.
func (s *Server) ReadResource(ctx context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	out, err := s.invoke(ctx, "ReadResource", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("current_state", r.CurrentState)
		in.setBytes("private", r.Private)
		in.setIdentity("current_identity", r.CurrentIdentity)
		in.setValue("provider_meta", r.ProviderMeta)
		in.setCapabilities()
	})
	return &tfprotov6.ReadResourceResponse{
		NewState: out.value("new_state"), Private: out.get("private").Bytes(), NewIdentity: out.identity("new_identity"),
		Deferred: out.deferred(), Diagnostics: out.diagnostics(),
	}, err
}

// PlanResourceChange makes the call of that name.
func (s *Server) PlanResourceChange(ctx context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	out, err := s.invoke(ctx, "PlanResourceChange", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
		in.setValue("prior_state", r.PriorState)
		in.setValue("proposed_new_state", r.ProposedNewState)
		in.setBytes("prior_private", r.PriorPrivate)
		in.setIdentity("prior_identity", r.PriorIdentity)
		in.setValue("provider_meta", r.ProviderMeta)
		in.setCapabilities()
	})
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: out.value("planned_state"), PlannedPrivate: out.get("planned_private").Bytes(),
		PlannedIdentity: out.identity("planned_identity"), RequiresReplace: listOf(out, "requires_replace", readPath),
		UnsafeToUseLegacyTypeSystem: out.flag("legacy_type_system"), Deferred: out.deferred(), Diagnostics: out.diagnostics(),
	}, err
}

// ApplyResourceChange makes the call of that name.
func (s *Server) ApplyResourceChange(ctx context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	out, err := s.invoke(ctx, "ApplyResourceChange", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
		in.setValue("prior_state", r.PriorState)
		in.setValue("planned_state", r.PlannedState)
		in.setBytes("planned_private", r.PlannedPrivate)
		in.setIdentity("planned_identity", r.PlannedIdentity)
		in.setValue("provider_meta", r.ProviderMeta)
	})
	return &tfprotov6.ApplyResourceChangeResponse{
		NewState: out.value("new_state"), Private: out.get("private").Bytes(), NewIdentity: out.identity("new_identity"),
		UnsafeToUseLegacyTypeSystem: out.flag("legacy_type_system"), Diagnostics: out.diagnostics(),
	}, err
}

// ImportResourceState makes the call of that name.
func (s *Server) ImportResourceState(ctx context.Context, r *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	out, err := s.invoke(ctx, "ImportResourceState", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setText("id", r.ID)
		in.setIdentity("identity", r.Identity)
		in.setCapabilities()
	})
	imported := listOf(out, "imported_resources", func(m message) *tfprotov6.ImportedResource {
		return &tfprotov6.ImportedResource{
			TypeName: m.text("type_name"), State: m.value("state"), Private: m.get("private").Bytes(), Identity: m.identity("identity"),
		}
	})
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: imported, Deferred: out.deferred(), Diagnostics: out.diagnostics()}, err
}
