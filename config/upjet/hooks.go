package upjet

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
)

// Hooks returns a resource's functions, which but for the initializers are the same in both scopes.
func (s source) Hooks(resourceType string) config.Hooks {
	r := s.in(false, resourceType)
	if r == nil {
		return config.Hooks{}
	}
	naming, getID := r.ExternalName, r.ExternalName.GetIDFn
	if naming.GetImportIDFn != nil {
		getID = naming.GetImportIDFn
	}
	hooks := config.Hooks{
		ExternalName: func(state config.Values) (string, error) { return naming.GetExternalNameFn(asUpjets(state)) },
		ImportID: func(ctx context.Context, request config.Request) (string, error) {
			return getID(ctx, request.ExternalName, asUpjets(request.Arguments), s.setup(request))
		},
	}
	setsName := setsName(naming)
	hooks.PlannedID = func(ctx context.Context, request config.Request) (string, error) {
		if setsName && request.ExternalName != "" {
			return hooks.ImportID(ctx, request)
		}
		id := idOfAnyName(ctx, getID, asUpjets(request.Arguments), s.setup(request))
		if strings.Contains(id, "<no value>") {
			return "", nil
		}
		return id, nil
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

func (s source) setup(request config.Request) map[string]any {
	if s.Setup != nil {
		return s.Setup(asUpjets(request.Provider))
	}
	return map[string]any{"configuration": asUpjets(request.Provider)}
}

func editArguments(r *upjetconfig.Resource, request config.Request) error {
	before, after := asUpjets(request.Arguments), asUpjets(request.Arguments)
	r.ExternalName.SetIdentifierArgumentFn(after, request.ExternalName)
	if inject := r.TerraformConfigurationInjector; inject != nil {
		if err := inject(asUpjets(request.ForProvider), after); err != nil {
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

func readsByID(naming upjetconfig.ExternalName) bool {
	return naming.GetImportIDFn == nil && len(naming.TFPluginFrameworkOptions.ComputedIdentifierAttributes) == 0
}

// The functions of an external name are closures, so only calling them tells what they do.

func setsName(naming upjetconfig.ExternalName) (sets bool) {
	defer func() { _ = recover() }() // One that needs other arguments is not known to.
	arguments := map[string]any{}
	naming.SetIdentifierArgumentFn(arguments, "name")
	for name := range arguments {
		sets = sets || !isPlaceholder(naming, name)
	}
	return sets
}

// idOfAnyName returns an ID that does not depend on the external name, or nothing.
func idOfAnyName(ctx context.Context, getID upjetconfig.GetIDFn, arguments, setup map[string]any) string {
	defer func() { _ = recover() }() // One that cannot take a made-up name depends on it.
	one, oneErr := getID(ctx, "one", arguments, setup)
	if other, otherErr := getID(ctx, "other", arguments, setup); oneErr != nil || otherErr != nil || one != other {
		return ""
	}
	return one
}

func hasKnownID(naming upjetconfig.ExternalName) bool {
	return (!naming.DisableNameInitializer && setsName(naming)) ||
		idOfAnyName(context.Background(), naming.GetIDFn, map[string]any{}, map[string]any{"configuration": map[string]any{}}) != ""
}

// asUpjets returns a copy of values as upjet's functions get them: without nulls, and with numbers as float64.
func asUpjets(values map[string]any) map[string]any {
	object := make(map[string]any, len(values))
	for name, v := range values {
		if v != nil {
			object[name] = valueAsUpjets(v)
		}
	}
	return object
}

func valueAsUpjets(v any) any {
	switch v := v.(type) {
	case json.Number:
		number, _ := v.Float64() // It is one that JSON can hold.
		return number
	case map[string]any:
		return asUpjets(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = valueAsUpjets(item)
		}
		return items
	default:
		return v
	}
}
