package upjet

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// This file lists what cannot be carried over.

const (
	suppress = "a SuppressDiff hook, or leaveAlone"
	unread   = "that nothing is read before it has an external name, or a lookup rule to adopt by"
)

func (c *converter) drop(what, nearest string) { c.dropIf(true, what, nearest) }

func (c *converter) dropIf(used bool, what, nearest string) {
	if text := what + " is not carried over; the nearest is " + nearest; used && !slices.Contains(c.dropped, text) {
		c.dropped = append(c.dropped, text)
	}
}

func (c *converter) listDropped() {
	r := c.resource
	c.dropIf(r.TerraformCustomDiff != nil, "TerraformCustomDiff", suppress)
	c.dropIf(r.UpdateLoopPrevention != nil, "UpdateLoopPrevention", "the detection of update loops, which is always on")
	c.dropIf(r.ExternalName.IsNotFoundDiagnosticFn != nil, "IsNotFoundDiagnosticFn", unread)
	c.dropIf(r.TerraformPluginFrameworkIsStateEmptyFn != nil, "TerraformPluginFrameworkIsStateEmptyFn", unread)
	builtIn := []reflect.Type{reflect.TypeOf(upjetconfig.NewTFSingletonConversion()), reflect.TypeOf(upjetconfig.NewTFDynamicValueConversion())}
	for _, conversion := range r.TerraformConversions {
		c.dropIf(!slices.Contains(builtIn, reflect.TypeOf(conversion)), fmt.Sprintf("the Terraform conversion %T", conversion), "an Arguments hook")
	}
}

// listDroppedCode takes the SDK's resource as it was before it was configured, or nil.
func (c *converter) listDroppedCode(pristine *sdk.Resource, r *upjetconfig.Resource) {
	// Only the SDK client runs the schema that the configuration has edited.
	if edited := r.TerraformResource; pristine != nil && r.ShouldUseTerraformPluginSDKClient() {
		c.dropIf(!sameFunc(pristine.CustomizeDiff, edited.CustomizeDiff), "the edit of CustomizeDiff", suppress)
		c.dropIf(!reflect.DeepEqual(pristine.Timeouts, edited.Timeouts), "the edit of the schema's Timeouts", "timeouts")
		c.dropIf(!slices.EqualFunc(operations(pristine), operations(edited), sameFunc), "the edit of the create, read, update or delete function",
			"the same edit in internal/upstream, or maxConcurrentCalls if it guards a shared client")
		c.listDroppedEdits("", pristine.SchemaMap(), edited.Schema)
	}
}

func operations(r *sdk.Resource) []any {
	return []any{
		r.Create, r.Read, r.Update, r.Delete, //nolint:staticcheck // Providers still use them.
		r.CreateContext, r.ReadContext, r.UpdateContext, r.DeleteContext,
		r.CreateWithoutTimeout, r.ReadWithoutTimeout, r.UpdateWithoutTimeout, r.DeleteWithoutTimeout,
	}
}

func (c *converter) listDroppedEdits(prefix string, pristine, edited map[string]*sdk.Schema) {
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		was, is := pristine[name], edited[name]
		if was == nil {
			continue
		}
		edit := func(changed bool, of, nearest string) {
			c.dropIf(changed, "the edit of "+of+" at "+prefix+name, nearest)
		}
		edit(!sameFunc(was.DiffSuppressFunc, is.DiffSuppressFunc), "DiffSuppressFunc", suppress)
		edit(is.Optional && is.Computed && !was.Computed, "Computed", "leaveAlone")
		edit(was.Computed && !was.Optional && (is.Optional || !is.Computed), "Optional", "a change to the Terraform provider")
		// upjet's SDK client does not validate, and Planewright does so by the provider's own schema.
		edit(was.Required && !is.Required, "Required", "an injector or an Arguments hook that fills it")
		edit((was.ValidateFunc != nil && !sameFunc(was.ValidateFunc, is.ValidateFunc)) || (was.ValidateDiagFunc != nil && !sameFunc(was.ValidateDiagFunc, is.ValidateDiagFunc)),
			"the validation", "the same edit in internal/upstream")
		edit(!sameFunc(was.StateFunc, is.StateFunc), "StateFunc", "an Arguments hook")
		edit(!reflect.DeepEqual(was.Default, is.Default) || !sameFunc(was.DefaultFunc, is.DefaultFunc), "the default", "an Arguments hook")
		edit(was.ForceNew != is.ForceNew, "ForceNew", "a change to the Terraform provider")
		before, _ := was.Elem.(*sdk.Resource)
		if after, _ := is.Elem.(*sdk.Resource); before != nil && after != nil {
			c.listDroppedEdits(prefix+name+".", before.SchemaMap(), after.Schema)
		}
	}
}

func (c *converter) listDroppedOptions(path string, s *sdk.Schema) {
	const schemas = "the field as the schema has it"
	if option := c.resource.SchemaElementOptions[path]; option != nil {
		c.dropIf(option.AddToObservation, "AddToObservation at "+path, schemas)
		c.dropIf(option.InitProviderOverrides != nil, "InitProviderOverrides at "+path, schemas)
	}
	c.dropIf(c.resource.FieldTypeOverride(path).ParameterTypeOverride != nil, "OverrideScalarFieldType at "+path, schemas)
	c.dropIf(strings.Contains(s.Description, renameMarker), "the JSON tag at "+path, schemas)
}

// sameFunc reports whether two functions have the same code.
func sameFunc[F any](a, b F) bool {
	return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer()
}
