// Package lifecycle does for one resource what Terraform core does: it loads,
// refreshes, validates, plans, applies, imports and deletes. Providers are tested
// only against core, so they must be called as core calls them.
//
// The rules on values are pure functions of a schema and values. The package knows
// nothing of Kubernetes. Errors keep the three kinds of package plugin; a reply
// that breaks the protocol's rules is reported as plugin.Diagnostics, by path and
// never by value.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

var (
	// ErrImport marks a failure of the import call, as against the read after it.
	ErrImport = errors.New("import failed")
	// ErrNotImportable marks an ErrImport of a type that has no importer.
	ErrNotImportable = errors.New("the type has no importer")
)

// Resource is one type of resource, or data source, of a configured provider.
type Resource struct {
	Provider plugin.Provider
	Type     string
	Schema   *schema.Resource
	// Meta is the provider's provider_meta object, or nil.
	Meta *schema.Shape
	// Warn receives the provider's warnings. It may be nil.
	Warn func(plugin.Diagnostic)
}

func (r Resource) callType() plugin.Type {
	return plugin.Type{Name: r.Type, Schema: r.Schema, Meta: r.Meta, Warn: r.Warn}
}

// Refresh reads the remote object. The result is absent only if the provider
// says so without an error; beside an error it is the state that was given.
func (r Resource) Refresh(ctx context.Context, st State) (State, error) {
	if !st.Exists() {
		return State{}, nil
	}
	current := plugin.Object(st)
	current.Value = withoutWriteOnly(r.Schema.Body, st.Value)
	read, err := r.Provider.Read(ctx, r.callType(), current)
	return r.refreshed(st, read, err)
}

// Poll is Refresh for a state that Refresh returned, at less cost. It reports whether that is still the state.
func (r Resource) Poll(ctx context.Context, st State, memo *plugin.Memo) (fresh State, unchanged bool, err error) {
	t := r.callType()
	t.Memo = memo
	read, err := r.Provider.Read(ctx, t, plugin.Object(st))
	if err == nil && read.Unchanged && st.sameBesidesValue(State(read.Object)) {
		return st, true, nil
	}
	fresh, err = r.refreshed(st, read, err)
	return fresh, err == nil && st.Same(fresh), err
}

func (r Resource) refreshed(st State, read plugin.Result, err error) (State, error) {
	switch {
	case err != nil:
		return st, err
	case read.Value.IsNull():
		return State{}, nil
	case !read.Value.IsKnown():
		return st, providerFault("read", nil, "the whole object is unknown")
	}
	fresh := State(read.Object)
	if !read.Unchanged {
		fresh = fresh.storable(r.Schema.Body)
	}
	fresh.Value = normalize(r.Schema.Body, fresh.Value)
	return fresh, nil
}

// Target names a remote object. Identity wins where the resource has an identity schema.
type Target struct {
	ID       string
	Identity cty.Value
	// Scope has arguments, such as a region, that say where to read it. An importer fills them with the provider's defaults.
	Scope map[string]string
}

// within moves what an importer returned to the target's scope, unless the ID itself says where the object is.
func (t Target) within(object cty.Value) cty.Value {
	parts := strings.FieldsFunc(t.ID, func(r rune) bool { return strings.ContainsRune("/:@,| ", r) })
	for name, wanted := range t.Scope {
		if given := values.Text(object, name); values.Present(object) && object.Type().HasAttribute(name) && !slices.Contains(parts, given) {
			object = values.WithAttr(object, name, cty.StringVal(wanted))
		}
	}
	return object
}

// Import imports an object and reads it. The result is absent if the read finds nothing.
func (r Resource) Import(ctx context.Context, target Target) (State, error) {
	if target.ID == "" && (target.Identity.IsNull() || r.Schema.Identity == nil) {
		return State{}, fmt.Errorf("%w: %w: there is no ID or identity to import by", ErrImport, plugin.ErrNotSent)
	}
	stubs, err := r.Provider.Import(ctx, r.callType(), target.ID, target.Identity)
	stubs = slices.DeleteFunc(stubs, func(stub plugin.Object) bool { return stub.Value.IsNull() })
	if err == nil && len(stubs) != 1 {
		err = providerFault("import", nil, fmt.Sprintf("it returned %d objects of type %s, not one", len(stubs), r.Type))
	}
	if answered(err, saysNotImportable) {
		return State{}, fmt.Errorf("%w: %w: %w", ErrImport, ErrNotImportable, err)
	}
	if err != nil {
		return State{}, fmt.Errorf("%w: %w", ErrImport, err)
	}
	stub := State(stubs[0]).storable(r.Schema.Body)
	stub.Value, stub.Identity = target.within(stub.Value), target.within(stub.Identity)
	found, err := r.Refresh(ctx, stub)
	if err != nil {
		return State{}, err
	}
	return found, nil
}

// saysNotImportable knows the wording of the plugin framework and of SDKv2. The protocol has no code for it.
func saysNotImportable(d plugin.Diagnostic) bool {
	return d.Summary == "Resource Import Not Implemented" || strings.HasSuffix(d.Summary, "doesn't support import")
}

func answered(err error, says func(plugin.Diagnostic) bool) bool {
	var answer plugin.Diagnostics
	return errors.As(err, &answer) && slices.ContainsFunc(answer, says)
}

// Validate checks a configuration as it was written, before any path is ignored.
func (r Resource) Validate(ctx context.Context, config cty.Value) error {
	config = Complete(r.Schema.Body, config)
	if err := checkConfig(r.Schema.Body, config); err != nil {
		return err
	}
	return r.Provider.Validate(ctx, r.callType(), config)
}

// ReadData validates the arguments of a data source and reads it.
func (r Resource) ReadData(ctx context.Context, config cty.Value) (cty.Value, error) {
	config = Complete(r.Schema.Body, config)
	if err := checkReady(r.Schema.Body, config); err != nil {
		return cty.NilVal, err
	}
	if err := r.Provider.ValidateData(ctx, r.callType(), config); err != nil {
		return cty.NilVal, err
	}
	result, err := r.Provider.ReadData(ctx, r.callType(), config)
	switch {
	case err != nil:
		return cty.NilVal, err
	case result.IsNull() || !result.IsWhollyKnown():
		return cty.NilVal, providerFault("read", nil, "the result is null or not wholly known")
	default:
		return result, nil
	}
}

// List returns every object that the provider's list call finds.
func (r Resource) List(ctx context.Context, arguments *schema.Shape, config cty.Value) ([]Target, error) {
	config = Complete(arguments, config)
	if err := checkReady(arguments, config); err != nil {
		return nil, err
	}
	identities, err := r.Provider.List(ctx, r.callType(), arguments.Type(), config)
	if err != nil {
		return nil, err
	}
	targets := make([]Target, len(identities))
	for i, identity := range identities {
		targets[i].Identity = identity
	}
	return targets, nil
}

// providerFault reports a reply that breaks the protocol's rules.
func providerFault(call string, path cty.Path, what string) plugin.Diagnostics {
	return plugin.Diagnostics{{
		Summary: "The provider returned an invalid result from " + call,
		Detail:  what + "; this is a fault in the Terraform provider",
		Path:    path,
	}}
}
