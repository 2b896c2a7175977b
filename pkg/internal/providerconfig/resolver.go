// Package providerconfig turns a managed resource's ProviderConfig into the
// arguments of the Terraform provider, and keeps a config while it is in use.
package providerconfig

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
)

// Settings is an effective configuration of the Terraform provider.
type Settings struct {
	Value cty.Value
	// Key is a digest of Value. Resources with the same key share an instance.
	Key string
	// Identity changes whenever the account might have.
	Identity string
	Secrets  mask.Secrets
	// Variant is what the author's function took from the resource, if there is one.
	Variant string

	// These are zero for arguments that do not expire.
	expires, renewAt time.Time
	secretsRead      secretDigests
}

// supersedes reports whether the instance of earlier settings is of no more use. Equal arguments
// that expire later are for a provider that gets a token of its own when it logs in.
func (s *Settings) supersedes(earlier *Settings) bool {
	return s.Key != earlier.Key || (!earlier.expires.IsZero() && s.expires.After(earlier.expires))
}

// HandWritten gives the provider's arguments for configs of the author's own type.
// provider.ProviderConfigs says what the functions do.
type HandWritten struct {
	Variant   func(resource.Managed) (string, error)
	Arguments func(ctx context.Context, reader client.Reader, config resource.ProviderConfig, variant string) (map[string]any, time.Time, error)
}

// Resolver finds the settings of managed resources.
type Resolver struct {
	Finder
	Provider *kinds.Settings
	// HandWritten is zero for the generated ProviderConfig kinds.
	HandWritten HandWritten
	// Setup is the author's hook, or nil.
	Setup func(context.Context, config.Values) error
	// Reuse is how long settings serve before their Secrets are read again.
	Reuse time.Duration
	// Superseded is told the key of settings that have been replaced.
	Superseded func(key string)

	configs sync.Map // of *sync.Map by the config's kind, namespace and name; those of *shared, by variant
}

// shared is the settings of all resources with one config and variant.
type shared struct {
	sync.Mutex
	settings *Settings
	// failure is that of the last attempt to make them, and from the version of the config that it had.
	failure error
	from    configVersion
	checked time.Time
}

type configVersion struct {
	uid        types.UID
	generation int64
}

func entry[T any](in *sync.Map, key string) *T {
	found, ok := in.Load(key)
	if !ok {
		found, _ = in.LoadOrStore(key, new(T))
	}
	return found.(*T) //nolint:forcetypeassert // Each map holds one type.
}

// Resolve returns a resource's settings.
func (r *Resolver) Resolve(ctx context.Context, mg resource.Managed) (*Settings, error) {
	config, name, err := r.Find(ctx, mg)
	if err != nil {
		r.configs.Delete(name)
		return nil, err
	}
	variant := ""
	if r.HandWritten.Variant != nil {
		if variant, err = hook.Call("Variant", func() (string, error) { return r.HandWritten.Variant(mg) }); err != nil {
			return nil, err
		}
	}
	known, from := entry[shared](entry[sync.Map](&r.configs, name), variant), configVersion{config.GetUID(), config.GetGeneration()}
	known.Lock()
	defer known.Unlock()
	if known.from != from || !r.stillHolds(ctx, known) {
		var fresh *Settings
		fresh, known.failure = r.read(ctx, config, name, variant)
		known.from, known.checked = from, time.Now()
		if fresh != nil && known.settings != nil && fresh.supersedes(known.settings) {
			r.Superseded(known.settings.Key)
		}
		known.settings = cmp.Or(fresh, known.settings)
	}
	if known.failure != nil {
		return nil, fmt.Errorf("%s: %w", name, known.failure)
	}
	return known.settings, nil
}

// stillHolds keeps arguments that expire until they do, or a Secret that they came from changes.
func (r *Resolver) stillHolds(ctx context.Context, known *shared) bool {
	recent := time.Since(known.checked) < r.Reuse
	if known.failure != nil {
		// An author's function may log in, so its failure counts for all the resources.
		return recent && r.HandWritten.Arguments != nil
	}
	switch renewAt := known.settings.renewAt; {
	case renewAt.IsZero():
		return recent
	case !time.Now().Before(renewAt):
		return false
	case recent:
		return true
	case known.settings.secretsRead.changed(ctx, r.Client):
		return false
	}
	known.checked = time.Now()
	return true
}

func (r *Resolver) read(ctx context.Context, from resource.ProviderConfig, name, variant string) (fresh *Settings, err error) {
	if r.HandWritten.Arguments != nil {
		fresh, err = r.handWritten(ctx, from, name, variant)
	} else {
		fresh, err = r.generated(ctx, from)
	}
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
	fresh.Key = fmt.Sprintf("%.16x", sha256.Sum256(plain))
	fresh.Identity, fresh.Variant = cmp.Or(fresh.Identity, fresh.Key), variant
	return fresh, nil
}
