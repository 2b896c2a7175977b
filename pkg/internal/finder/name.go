// Package finder relates a resource's arguments, its external name and its
// remote object: what the object is called, how to import it, and how to look
// for it before anything has reported its ID.
package finder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// nameMarker stands for the external name while a template is read backwards.
const nameMarker = "\x00name\x00"

// Finder finds the objects of one kind under one provider configuration.
type Finder struct {
	Kind     *kinds.Definition
	Hooks    config.Hooks
	Resource lifecycle.Resource
	// Provider and Settings are the provider's schema and its effective configuration.
	Provider *kinds.Settings
	Settings cty.Value
	// Config names the ProviderConfig that gave them.
	Config string
	// Name is the resource's external name so far.
	Name string
	// Added has the values of the kind's added fields.
	Added config.Values
	// Incomplete is set while the manifest is invalid or waits for a value, so that the arguments may lack any.
	Incomplete bool
	// Public returns the text that the manifest shows. A secret that is part of it hides no name.
	Public func() []string
	// Experience is what the process has seen of the kind's guess. Spare lends another
	// instance of the Terraform provider, on which a crash interrupts no operation.
	Experience *Experience
	Spare      func(context.Context) (_ plugin.Provider, release func(), _ error)
	// Warn is told of a hook that failed where no error can be returned.
	Warn func(error)
}

// Request returns what a hook is told of a resource.
func (f Finder) Request(name string, arguments config.Values) config.Request {
	return config.Request{ExternalName: name, Arguments: arguments, Added: f.Added, Provider: hook.Values(f.Settings)}
}

func (f Finder) naming() config.ExternalName {
	return *cmp.Or(f.Kind.Behaviour.ExternalName, &config.ExternalName{})
}

// NameArgument is the argument that the author made the external name, if any.
func (f Finder) NameArgument() string { return f.naming().Argument }

// ExternalName returns what an object is called: as the author configured, else
// its id, else its identity. It is empty if there is none that is not secret.
func (f Finder) ExternalName(st lifecycle.State) string {
	name := cmp.Or(f.configuredName(st.Value), f.public(st.Value, "id"), f.identityName(st.Identity))
	if secrets := codec.SecretsIn(f.Kind.Fields, st.Value); secrets.Betrays(name) && secrets.Except(f.Public()).Betrays(name) {
		return ""
	}
	return name
}

// public returns a top-level field as text, unless it is secret.
func (f Finder) public(object cty.Value, name string) string {
	if field := f.Kind.Fields.Named(name); field == nil || field.Secret {
		return ""
	}
	return values.Text(object, name)
}

func (f Finder) configuredName(state cty.Value) string {
	if f.Hooks.ExternalName != nil && values.Present(state) {
		name, err := hook.Call("ExternalName", func() (string, error) { return f.Hooks.ExternalName(hook.Values(state)) })
		if err != nil {
			f.Warn(codec.SecretsIn(f.Kind.Fields, state).Error(err))
			return ""
		}
		return name
	}
	naming := f.naming()
	if naming.Argument != "" {
		return f.public(state, naming.Argument)
	}
	if naming.Template == "" {
		return ""
	}
	id, err := f.render(naming.Template, state, nameMarker, "")
	before, after, hasName := strings.Cut(id, nameMarker)
	if !hasName && err != nil {
		return ""
	} else if !hasName {
		return id
	}
	// The id shows whether a gap was right.
	name, startsRight := strings.CutPrefix(f.public(state, "id"), before)
	name, endsRight := strings.CutSuffix(name, after)
	if !startsRight || !endsRight {
		return ""
	}
	return name
}

// identityName is the value of an identity's only required attribute, or else its JSON.
func (f Finder) identityName(identity cty.Value) string {
	if f.Kind.Schema.Identity == nil || !values.Present(identity) {
		return ""
	}
	if required := search.RequiredIdentity(f.Kind.Schema); len(required) == 1 {
		return values.Text(identity, required[0].Name)
	}
	name, _ := json.Marshal(codec.Encoder{View: kinds.AtProvider}.Encode(kinds.Verbatim(f.Kind.Schema.Identity.Body), identity)) //nolint:errchkjson // Encode returns only what JSON can hold.
	return string(name)
}

// target returns what to import an external name by.
func (f Finder) target(ctx context.Context, name string, arguments cty.Value) (lifecycle.Target, error) {
	if f.Hooks.ImportID != nil {
		id, err := f.callForID(ctx, "ImportID", f.Hooks.ImportID, name, arguments)
		if id != "" && err == nil && f.mayMistake(arguments) && !strings.Contains(id, name) {
			return lifecycle.Target{}, errors.New("the name led to another object while arguments are missing, so that may be another resource's")
		}
		return lifecycle.Target{ID: id}, err
	}
	if text := f.naming().Template; text != "" {
		if !strings.Contains(text, "external_name") {
			return lifecycle.Target{ID: name}, nil
		}
		id, err := f.render(text, arguments, name, "")
		if errors.Is(err, errGap) {
			err = nil
		}
		return lifecycle.Target{ID: id}, err
	}
	if identity := f.Kind.Schema.Identity; identity != nil && f.Kind.Fields.Named("id") == nil {
		raw, err := codec.Parse([]byte(name))
		if required := search.RequiredIdentity(f.Kind.Schema); len(required) == 1 {
			raw, err = map[string]any{required[0].Name: name}, nil
		}
		if err == nil {
			if v, err := codec.DecodeVerbatim(&schema.Field{Shape: identity.Body}, "", raw); err == nil {
				return lifecycle.Target{Identity: Identifier(f).inScope(v, arguments)}, nil
			}
		}
	}
	return lifecycle.Target{ID: name}, nil
}

func (f Finder) plannedID(ctx context.Context, arguments cty.Value) (string, error) {
	if f.Hooks.PlannedID == nil || f.mayMistake(arguments) {
		return "", nil
	}
	return f.callForID(ctx, "PlannedID", f.Hooks.PlannedID, f.Name, arguments)
}

// callForID also warns of a panic, since some callers take any error for a no.
func (f Finder) callForID(ctx context.Context, hookName string, idOf func(context.Context, config.Request) (string, error), name string, arguments cty.Value) (string, error) {
	id, err := hook.Call(hookName, func() (string, error) { return idOf(ctx, f.Request(name, hook.Values(arguments))) })
	if errors.Is(err, hook.ErrPanicked) {
		f.Warn(codec.SecretsIn(f.Kind.Fields, arguments).Error(err))
	}
	return id, err
}

// plannedName returns the external name that the author's configuration derives
// from the arguments, or nothing where the server assigns it.
func (f Finder) plannedName(arguments cty.Value) string {
	naming := f.naming()
	if naming.Argument != "" || naming.Template == "" {
		return f.public(arguments, cmp.Or(naming.Argument, "id"))
	}
	if id, err := f.render(naming.Template, arguments, nameMarker, ""); err == nil && !strings.Contains(id, nameMarker) {
		return id
	}
	return ""
}

// plannedIdentity returns the identity that follows from the arguments, or a null.
func (f Finder) plannedIdentity(arguments cty.Value) cty.Value {
	if len(search.RequiredIdentity(f.Kind.Schema)) == 0 {
		return cty.NilVal
	}
	members := map[string]cty.Value{}
	for _, field := range f.Kind.Schema.Identity.Body.Fields {
		members[field.Name] = cty.NullVal(field.Type())
		if f.public(arguments, field.Name) != "" && arguments.GetAttr(field.Name).Type() == field.Type() {
			members[field.Name] = arguments.GetAttr(field.Name)
		} else if field.Required {
			return cty.NilVal
		}
	}
	return cty.ObjectVal(members)
}

// WouldBeCalled reports whether an object created with the arguments would get the external name.
func (f Finder) WouldBeCalled(ctx context.Context, name string, arguments cty.Value) bool {
	if f.Kind.Behaviour.NamedByMetadata {
		return true
	}
	if id, err := f.plannedID(ctx, arguments); id != "" && err == nil {
		target, err := f.target(ctx, name, arguments)
		return err == nil && target.ID == id
	}
	if f.DefaultName() != "" && f.IsNamedByID() && name == f.public(arguments, f.DefaultName()) {
		return true
	}
	return name == cmp.Or(f.plannedName(arguments), f.identityName(f.plannedIdentity(arguments)))
}
