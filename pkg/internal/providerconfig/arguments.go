package providerconfig

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/apitypes"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

type secretReader = func(namespace, name string) (map[string][]byte, error)

// generated reads a config of the generated type, where spec.config wins over spec.credentials.
func (r *Resolver) generated(ctx context.Context, config resource.ProviderConfig) (*Settings, error) {
	spec, err := manifest.Spec.Get(config)
	if err != nil {
		return nil, err
	}
	var credentials apitypes.Credentials
	if err := codec.Recast(spec["credentials"], &credentials); err != nil {
		return nil, fmt.Errorf("spec.credentials: %w", err)
	}
	secrets := kube.Secrets(ctx, r.Client, config.GetNamespace())
	hidden, err := r.credentials(credentials, config.GetNamespace() != "", secrets)
	if err != nil {
		return nil, fmt.Errorf("spec.credentials: %w", err)
	}
	decoder := codec.Decoder{View: kinds.ForProvider, Secret: secrets}
	arguments, _ := spec["config"].(map[string]any)
	typed, err := decoder.Decode(r.Provider.Config, r.Provider.Fields, "spec.config", arguments)
	if err := errors.Join(append(decoder.Unavailable, err)...); err != nil {
		return nil, err
	}
	return &Settings{
		Value:   merge.Merge(r.Provider.Config, typed, hidden).Config,
		Secrets: append(r.secretsAmong(hidden), codec.SecretsIn(r.Provider.Fields, typed)...),
	}, nil
}

// places are the arguments that are kept beside credentials, and are in most names and errors of a cloud.
var places = []string{"region", "zone", "location"}

// secretsAmong takes nearly all credentials for secret, since providers do not mark all that are.
func (r *Resolver) secretsAmong(credentials cty.Value) (secrets mask.Secrets) {
	for name, v := range values.Entries(credentials) {
		if f := r.Provider.Fields.Named(name); f == nil || f.Secret || v.Type() != cty.String || !slices.Contains(places, name) {
			secrets = append(secrets, codec.Leaves(v)...)
		}
	}
	return secrets
}

func (r *Resolver) credentials(c apitypes.Credentials, namespaced bool, secrets secretReader) (cty.Value, error) {
	var document []byte
	var err error
	switch {
	case c.Source == "" || c.Source == xpv2.CredentialsSourceNone || c.Source == xpv2.CredentialsSourceInjectedIdentity:
		return cty.NullVal(r.Provider.Config.Type()), nil
	case c.Source == xpv2.CredentialsSourceSecret && c.SecretRef != nil:
		return r.secretCredentials(*c.SecretRef, secrets)
	case c.Source != xpv2.CredentialsSourceSecret && namespaced:
		err = fmt.Errorf("a namespaced ProviderConfig cannot use the source %s, which reads the provider's own pod", c.Source)
	case c.Source == xpv2.CredentialsSourceEnvironment && c.Env != nil:
		if document = []byte(os.Getenv(c.Env.Name)); len(document) == 0 {
			err = fmt.Errorf("the environment variable %s is not set", c.Env.Name)
		}
	case c.Source == xpv2.CredentialsSourceFilesystem && c.Fs != nil:
		document, err = os.ReadFile(c.Fs.Path)
	default:
		err = fmt.Errorf("the source %s needs its secretRef, env or fs", c.Source)
	}
	if err != nil {
		return cty.NilVal, err
	}
	return r.document(document)
}

func (r *Resolver) document(data []byte) (cty.Value, error) {
	v, err := codec.DecodeEntry(&schema.Field{Shape: r.Provider.Config}, data)
	if err != nil {
		return cty.NilVal, fmt.Errorf("expected a JSON object of the Terraform provider's arguments: %w", err)
	}
	return v, nil
}

func (r *Resolver) secretCredentials(ref apitypes.CredentialsSecret, secrets secretReader) (cty.Value, error) {
	entries, err := secrets(ref.Namespace, ref.Name)
	if err != nil {
		return cty.NilVal, err
	}
	if ref.Key != "" {
		document, ok := entries[ref.Key]
		if !ok {
			return cty.NilVal, fmt.Errorf("the Secret %q has no key %q", ref.Name, ref.Key)
		}
		return r.document(document)
	}
	arguments := map[string]cty.Value{}
	for _, f := range r.Provider.Config.Fields {
		arguments[f.Name] = cty.NullVal(f.Type())
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		f := r.Provider.Config.Field(key)
		if f == nil {
			return cty.NilVal, fmt.Errorf("key %q of the Secret %q is no argument of the Terraform provider; if it holds them all as JSON, name it in secretRef.key", key, ref.Name)
		}
		if arguments[key], err = codec.DecodeEntry(f, entries[key]); err != nil {
			return cty.NilVal, fmt.Errorf("key %q of the Secret %q: %w", key, ref.Name, err)
		}
	}
	return cty.ObjectVal(arguments), nil
}
