// Package providerconfig turns a managed resource's ProviderConfig into the
// arguments of the Terraform provider, and keeps a config while it is in use.
package providerconfig

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
)

// expiryMargin is how long before they expire that arguments are asked for again.
const expiryMargin = time.Minute

// Settings is an effective configuration of the Terraform provider.
type Settings struct {
	Value cty.Value
	// Key is a digest of Value. Resources with the same key share an instance.
	Key string
	// Identity changes whenever the account might have.
	Identity string
	Secrets  mask.Secrets

	source     source
	validUntil time.Time
}

// source is the version of the objects that settings were made from.
type source struct {
	config             string
	configGeneration   int64
	resourceGeneration int64
}

// HandWritten gives the provider's arguments, under their Terraform names, for a
// config of the author's own type. The zero time means that they do not expire.
type HandWritten func(ctx context.Context, reader client.Reader, config resource.ProviderConfig, mg resource.Managed) (map[string]any, time.Time, error)

// Resolver finds the settings of managed resources.
type Resolver struct {
	// Client is cached, except for Secrets.
	Client   client.Client
	Kinds    Kinds
	Provider *kinds.Settings
	// HandWritten is nil for the generated ProviderConfig kinds.
	HandWritten HandWritten
	// Setup is the author's hook, or nil.
	Setup func(context.Context, config.Values) error
	// AllowNamespaced permits namespaced ProviderConfigs.
	AllowNamespaced bool
	// Reuse is how long settings serve before their Secrets are read again.
	Reuse time.Duration
	// Superseded is told the key of settings that have been replaced.
	Superseded func(key string)

	shared sync.Map // of *sharedSettings, by the config's kind, namespace and name
}

type sharedSettings struct {
	sync.Mutex
	settings *Settings
}

// Resolve returns a resource's settings. previous is what it returned for the
// resource last time, or nil.
func (r *Resolver) Resolve(ctx context.Context, mg resource.Managed, previous *Settings) (*Settings, error) {
	config, name, err := r.find(ctx, mg)
	if err != nil {
		return nil, err
	}
	from := source{config: string(config.GetUID()), configGeneration: config.GetGeneration()}
	var settings *Settings
	if r.HandWritten != nil {
		from.resourceGeneration = mg.GetGeneration()
		settings, err = r.renew(ctx, previous, from, func() (*Settings, error) { return r.handWritten(ctx, config, mg, name) })
	} else {
		entry, _ := r.shared.LoadOrStore(name, &sharedSettings{})
		shared := entry.(*sharedSettings) //nolint:forcetypeassert // The map holds nothing else.
		shared.Lock()
		defer shared.Unlock()
		if settings, err = r.renew(ctx, shared.settings, from, func() (*Settings, error) { return r.generated(ctx, config) }); err == nil {
			if shared.settings != nil && shared.settings.Key != settings.Key {
				r.Superseded(shared.settings.Key)
			}
			shared.settings = settings
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return settings, nil
}

func (r *Resolver) renew(ctx context.Context, old *Settings, from source, read func() (*Settings, error)) (*Settings, error) {
	if old != nil && old.source == from && time.Now().Before(old.validUntil) {
		return old, nil
	}
	fresh, err := read()
	if err != nil {
		return nil, err
	}
	fresh.Value = lifecycle.Complete(r.Provider.Config, fresh.Value)
	if r.Setup != nil {
		fresh.Value, err = hook.Edit("Setup", r.Provider.Config, fresh.Value, func(arguments config.Values) error { return r.Setup(ctx, arguments) })
		if err != nil {
			return nil, fresh.Secrets.Error(err)
		}
		fresh.Secrets = append(fresh.Secrets, codec.SecretsIn(r.Provider.Fields, fresh.Value)...)
	}
	plain, err := json.Marshal(codec.Plain(fresh.Value))
	if err != nil {
		return nil, fmt.Errorf("encoding the provider's arguments: %w", err)
	}
	fresh.Key, fresh.source = fmt.Sprintf("%.16x", sha256.Sum256(plain)), from
	if fresh.Identity == "" {
		fresh.Identity = fresh.Key
	}
	if fresh.validUntil.IsZero() {
		fresh.validUntil = time.Now().Add(r.Reuse)
	}
	return fresh, nil
}

// find returns a resource's config, and its kind and name for messages.
func (r *Resolver) find(ctx context.Context, mg resource.Managed) (resource.ProviderConfig, string, error) {
	kind, key := r.Kinds.Legacy.Config, client.ObjectKey{Name: "default"}
	switch mg := mg.(type) {
	case resource.LegacyManaged:
		if ref := mg.GetProviderConfigReference(); ref != nil {
			key.Name = ref.Name
		}
	case resource.ModernManaged:
		kind = r.Kinds.Cluster.Config
		if ref := mg.GetProviderConfigReference(); ref != nil {
			key.Name = ref.Name
			switch {
			case ref.Kind == clusterConfigKind:
			case ref.Kind != configKind:
				return nil, "", fmt.Errorf("spec.providerConfigRef.kind must be %s or %s", configKind, clusterConfigKind)
			case !r.AllowNamespaced:
				return nil, "", errors.New("namespaced ProviderConfigs are turned off by --namespaced-provider-configs=false: refer to a ClusterProviderConfig")
			default:
				kind, key.Namespace = r.Kinds.Namespaced.Config, mg.GetNamespace()
			}
		}
	}
	name := fmt.Sprintf("%s %q", kind.GroupKind(), key.Name)
	if key.Namespace != "" {
		name += " in " + key.Namespace
	}
	object, err := r.Client.Scheme().New(kind)
	config, isConfig := object.(resource.ProviderConfig)
	if err != nil || !isConfig {
		return nil, "", fmt.Errorf("this provider has no kind %s", kind.GroupKind())
	}
	switch err := r.Client.Get(ctx, key, config); {
	case kerrors.IsNotFound(err):
		r.shared.Delete(name)
		return nil, "", fmt.Errorf("%s does not exist", name)
	case err != nil:
		return nil, "", fmt.Errorf("reading %s: %w", name, err)
	default:
		return config, name, nil
	}
}
