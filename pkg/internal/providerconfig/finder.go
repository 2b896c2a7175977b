package providerconfig

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Finder finds the config that a managed resource refers to.
type Finder struct {
	// Client is cached, except for Secrets.
	Client client.Client
	Kinds  Kinds
	// AllowNamespaced permits namespaced ProviderConfigs.
	AllowNamespaced bool
}

// Find returns a resource's config, and its kind and name for messages.
func (f Finder) Find(ctx context.Context, mg resource.Managed) (resource.ProviderConfig, string, error) {
	kind, key := f.Kinds.Legacy.Config, client.ObjectKey{Name: "default"}
	switch mg := mg.(type) {
	case resource.LegacyManaged:
		if ref := mg.GetProviderConfigReference(); ref != nil {
			key.Name = ref.Name
		}
	case resource.ModernManaged:
		kind = f.Kinds.Cluster.Config
		if ref := mg.GetProviderConfigReference(); ref != nil {
			key.Name = ref.Name
			switch {
			case ref.Kind == clusterConfigKind:
			case ref.Kind != configKind:
				return nil, "", fmt.Errorf("spec.providerConfigRef.kind must be %s or %s", configKind, clusterConfigKind)
			case !f.AllowNamespaced:
				return nil, "", errors.New("namespaced ProviderConfigs are turned off by --namespaced-provider-configs=false: refer to a ClusterProviderConfig")
			default:
				kind, key.Namespace = f.Kinds.Namespaced.Config, mg.GetNamespace()
			}
		}
	}
	name := fmt.Sprintf("%s %q", kind.GroupKind(), key.Name)
	if key.Namespace != "" {
		name += " in " + key.Namespace
	}
	object, err := f.Client.Scheme().New(kind)
	config, isConfig := object.(resource.ProviderConfig)
	if err != nil || !isConfig {
		return nil, "", fmt.Errorf("this provider has no kind %s", kind.GroupKind())
	}
	switch err := f.Client.Get(ctx, key, config); {
	case kerrors.IsNotFound(err):
		return nil, name, fmt.Errorf("%s does not exist", name)
	case err != nil:
		return nil, "", fmt.Errorf("reading %s: %w", name, err)
	default:
		return config, name, nil
	}
}
