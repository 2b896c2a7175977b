package upjet

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
)

// Hooks returns a resource's functions, which but for the initializers are the same in both scopes.
func (s source) Hooks(resourceType string) config.Hooks {
	r := s.in(false, resourceType)
	if r == nil {
		return config.Hooks{}
	}
	naming := r.ExternalName
	hooks := config.Hooks{
		ExternalName: func(state config.Values) (string, error) { return naming.GetExternalNameFn(asUpjets(state)) },
		ImportID: func(ctx context.Context, request config.Request) (string, error) {
			return idFunction(naming)(ctx, request.ExternalName, parameters(request), s.setup(request))
		},
		PlannedID: func(ctx context.Context, request config.Request) (string, error) {
			return plannedID(ctx, naming, request.ExternalName, parameters(request), s.setup(request))
		},
	}
	if !sameFunc(naming.SetIdentifierArgumentFn, upjetconfig.NopSetIdentifierArgument) || r.TerraformConfigurationInjector != nil {
		hooks.Arguments = func(request config.Request) error { return editArguments(r, request) }
	}
	if more := r.Sensitive.AdditionalConnectionDetailsFn; more != nil && !sameFunc(more, upjetconfig.NopAdditionalConnectionDetails) {
		hooks.ConnectionDetails = func(state config.Values) (map[string][]byte, error) { return more(asUpjets(state)) }
	}
	if len(r.InitializerFns)+len(s.in(true, resourceType).InitializerFns) > 0 {
		hooks.Initialize = func(ctx context.Context, object, kube any) error {
			return s.initialize(ctx, resourceType, object, kube)
		}
	}
	return hooks
}

// initialize runs the initializers of a managed resource's scope, until one fails.
func (s source) initialize(ctx context.Context, resourceType string, object, kube any) error {
	mg, isManaged := object.(resource.Managed)
	c, isClient := kube.(client.Client)
	if !isManaged || !isClient {
		return fmt.Errorf("upjet's initializers need a managed resource and a client, not %T and %T", object, kube)
	}
	for _, newInitializer := range s.in(mg.GetNamespace() != "", resourceType).InitializerFns {
		if err := newInitializer(c).Initialize(ctx, mg); err != nil {
			return err
		}
	}
	return nil
}

// setup has the entries and the Go types of upjet's.
func (s source) setup(request config.Request) map[string]any {
	arguments := withNumbers(request.Provider, asInLogin)
	setup := terraform.Setup{Configuration: arguments}.Map()
	if s.Setup != nil {
		maps.Copy(setup, s.Setup(asUpjets(request.Provider)))
	}
	if plain, isPlain := setup["configuration"].(map[string]any); isPlain {
		setup["configuration"] = terraform.ProviderConfiguration(plain)
	}
	return setup
}

// parameters returns the arguments, and the added fields whose names they leave free.
func parameters(request config.Request) map[string]any {
	all := asUpjets(request.Added)
	maps.Copy(all, asUpjets(request.Arguments))
	return all
}

func editArguments(r *upjetconfig.Resource, request config.Request) error {
	before, after := parameters(request), parameters(request)
	r.ExternalName.SetIdentifierArgumentFn(after, request.ExternalName)
	if inject := r.TerraformConfigurationInjector; inject != nil {
		if err := inject(asUpjets(request.Resolved), after); err != nil {
			return err
		}
	}
	// Only arguments are taken: upjet's default sets a name also where there is none.
	for name := range request.Arguments {
		if !reflect.DeepEqual(before[name], after[name]) && !isPlaceholder(r.ExternalName, name) {
			request.Arguments[name] = after[name]
		}
	}
	return nil
}

// isPlaceholder reports whether upjet sets a field only to have something to read by.
func isPlaceholder(naming upjetconfig.ExternalName, name string) bool {
	return name == "id" || slices.Contains(naming.TFPluginFrameworkOptions.ComputedIdentifierAttributes, name)
}
