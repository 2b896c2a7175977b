package finder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// maxOutputs keeps an annotation small. A certificate fits.
const maxOutputs = 16 << 10

// serverSettings are the provider's settings that say which server, or whose part of one, it talks to.
var serverSettings = []string{"host", "hostname", "endpoint", "address", "url", "base_url", "api_url", "owner", "organization"}

// Describe returns what tells an object from all others. Keys are stored, so how they are made must never change.
func (f Identifier) Describe(st lifecycle.State) *ownership.Object {
	secrets := codec.SecretsIn(f.Kind.Fields, st.Value)
	if len(secrets) > 0 {
		secrets = secrets.Except(f.Public())
	}
	if Finder(f).StateOnly() {
		text, err := json.Marshal(codec.Encoder{View: kinds.AtProvider, Secrets: secrets}.Encode(f.Kind.Fields, st.Value))
		if err != nil || len(text) > maxOutputs {
			text = nil
		}
		return &ownership.Object{Outputs: text}
	}
	o := &ownership.Object{Scope: f.scope(st.Value), Server: server(f.Settings), Config: f.Config}
	identity := f.splitIdentity(st.Identity, o)
	arn, account := f.ownARN(st.Value)
	o.Scope = put(o.Scope, ownership.Account, account)
	if id := Finder(f).public(st.Value, "id"); !secrets.Betrays(id) {
		o.ID = id
	}
	if len(identity) > 0 {
		text, _ := json.Marshal(codec.Plain(cty.ObjectVal(identity))) //nolint:errchkjson // Plain returns only what JSON can hold.
		if o.Key = digest(16, f.Kind.TerraformType, string(text)); !slices.ContainsFunc(codec.Leaves(cty.ObjectVal(identity)), secrets.Betrays) {
			o.Identity = text
		}
		if parts := codec.Leaves(cty.ObjectVal(identity)); len(parts) == 1 && spells(arn, parts[0]) {
			o.Key = digest(16, f.Kind.TerraformType, arn)
		}
	} else if id := cmp.Or(values.Text(st.Value, "id"), Finder(f).ExternalName(st)); spells(arn, id) {
		o.Key = digest(16, f.Kind.TerraformType, arn)
	} else if id != "" {
		o.Key = digest(16, f.Kind.TerraformType, id)
		for _, field := range f.Kind.Fields {
			if text := values.Text(st.Value, field.Schema.Name); text != "" && isPlainArgument(field) && !isScope(field, f.Provider) {
				o.Arguments = put(o.Arguments, field.Schema.Name, digest(4, text))
			}
		}
	}
	return o
}

// ownARN leaves out an ARN that is an argument, which is another object's.
func (f Identifier) ownARN(state cty.Value) (arn, account string) {
	arn = Finder(f).public(state, "arn")
	if parts := strings.Split(arn, ":"); len(parts) > 5 && f.Kind.Fields.Named("arn").Schema.Computed {
		return arn, parts[4]
	}
	return "", ""
}

// spells reports whether an ARN is the full form of a name. Importers take either, and the name may be unique only within a parent.
func spells(arn, name string) bool { return endsWith(arn, strings.TrimPrefix(name, "/")) }

// splitIdentity adds to the scope the parts of an identity that say where the object is, and returns those that say which it is.
func (f Identifier) splitIdentity(identity cty.Value, o *ownership.Object) map[string]cty.Value {
	if f.Kind.Schema.Identity == nil {
		return nil
	}
	parts := map[string]cty.Value{}
	for _, part := range f.Kind.Schema.Identity.Body.Fields {
		argument, v := f.Kind.Fields.Named(part.Name), values.Attr(identity, part.Name)
		switch {
		case !values.Present(v) || v.RawEquals(cty.StringVal("")):
		case part.Required || (argument != nil && argument.Schema.Settable() && !isScope(argument, f.Provider)):
			parts[part.Name] = v
		default:
			o.Scope = put(o.Scope, part.Name, values.Text(identity, part.Name))
		}
	}
	return parts
}

func server(settings cty.Value) string {
	var given []string
	for _, name := range serverSettings {
		if text := values.Text(settings, name); text != "" {
			given = append(given, strings.TrimSuffix(strings.ToLower(text), "/"))
		}
	}
	if len(given) == 0 {
		return ""
	}
	return digest(8, given...)
}

func digest(bytes int, texts ...string) string {
	return fmt.Sprintf("%.*x", bytes, sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}

func isIdentityPart(r *schema.Resource, name string) bool {
	return r.Identity != nil && r.Identity.Body.Field(name) != nil
}

// Contradictions returns the arguments that say which object is meant, and that the state has other values of.
func (f Identifier) Contradictions(arguments, state cty.Value) (names []string) {
	for _, field := range f.Kind.Fields {
		name := field.Schema.Name
		if !isPlainArgument(field) || (name != Finder(f).NameArgument() && !isIdentityPart(f.Kind.Schema, name) && !isScope(field, f.Provider)) {
			continue
		}
		if wanted, found := values.Text(arguments, name), values.Text(state, name); wanted != "" && found != "" && wanted != found {
			names = append(names, name)
		}
	}
	return names
}

// endsWith reports whether a value is a name, or its last part.
func endsWith(name, value string) bool {
	rest, found := strings.CutSuffix(name, value)
	return found && value != "" && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], "/:@"))
}

// Naming returns the arguments that a manifest may leave to the provider, and without which a new object would get another name.
func (f Identifier) Naming(name string, state cty.Value) (naming map[string]string) {
	secrets := codec.SecretsIn(f.Kind.Fields, state)
	for _, field := range f.Kind.Fields {
		argument, value := field.Schema.Name, values.Text(state, field.Schema.Name)
		identifies := isIdentityPart(f.Kind.Schema, argument) && !isScope(field, f.Provider)
		names := argument == Finder(f).DefaultName() || (field.Schema.Computed && (identifies || endsWith(name, value)))
		if isPlainArgument(field) && names && !secrets.Betrays(value) {
			naming = put(naming, argument, value)
		}
	}
	return naming
}

// ChoosesName reports whether the arguments, and not the cloud, decide the name of an object that is called so now.
func (f Identifier) ChoosesName(ctx context.Context, name string, arguments cty.Value) bool {
	return Finder(f).WouldBeCalled(ctx, name, arguments) || !Finder(f).plannedIdentity(arguments).IsNull() ||
		slices.ContainsFunc(f.Kind.Fields, func(field *kinds.Field) bool {
			return isPlainArgument(field) && endsWith(name, values.Text(arguments, field.Schema.Name))
		})
}
