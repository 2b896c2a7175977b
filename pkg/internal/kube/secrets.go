package kube

import (
	"context"
	"fmt"
	"slices"
	"unique"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/mask"
)

// Secrets returns a reader of Secrets' entries for an object in the given
// namespace. Only a cluster-scoped object, whose namespace is empty, chooses
// where a Secret is read from.
func Secrets(ctx context.Context, reader client.Reader, own string) func(namespace, name string) (map[string][]byte, error) {
	return func(namespace, name string) (map[string][]byte, error) {
		if own != "" {
			namespace = own
		}
		if namespace == "" {
			return nil, mask.Errorf("the Secret's namespace is missing")
		}
		var secret corev1.Secret
		key := client.ObjectKey{Namespace: namespace, Name: name}
		switch err := reader.Get(ctx, key, &secret); {
		case kerrors.IsNotFound(err):
			return nil, mask.Errorf("the Secret %s does not exist", key)
		case err != nil:
			return nil, fmt.Errorf("reading the Secret %s: %w", key, err)
		default:
			return secret.Data, nil
		}
	}
}

func (c *Client) getSecret(ctx context.Context, key client.ObjectKey, into *corev1.Secret) error {
	v := visitOf(ctx)
	secret, read := v.secrets[key]
	if !read {
		var err error
		if secret, err = c.readSecret(ctx, key, v); err != nil {
			return err
		}
		if v.secrets == nil {
			v.secrets = map[client.ObjectKey]*corev1.Secret{}
		}
		v.secrets[key] = secret
	}
	if secret == nil {
		return kerrors.NewNotFound(corev1.Resource("secrets"), key.Name)
	}
	secret.DeepCopyInto(into)
	return nil
}

// readSecret returns nil for one that does not exist.
func (c *Client) readSecret(ctx context.Context, key client.ObjectKey, v *Visit) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if i := slices.IndexFunc(v.Reusable, func(kept KeptSecret) bool { return kept.key == key }); i >= 0 && c.Secrets.confirms(v.Reusable[i]) {
		if v.reused = true; v.Reusable[i].version == "" {
			return nil, nil
		}
		return secret, secret.Unmarshal([]byte(v.Reusable[i].encoded.Value()))
	}
	if err := c.Client.Get(ctx, key, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	// An update that has none leaves them as they are.
	secret.ManagedFields = nil
	return secret, nil
}

// ReadAfresh has a visit take no more Secrets from memory, since a watch can lag. It reports whether it has taken any.
func (v *Visit) ReadAfresh() (reused bool) {
	if reused, v.reused, v.Reusable = v.reused, false, nil; reused {
		v.secrets = nil
	}
	return reused
}

// KeptSecret is a Secret as it was read. Its version is empty if it did not exist.
type KeptSecret struct {
	key     client.ObjectKey
	version string
	// encoded is in memory once, however many keep it, and goes with the last of them.
	encoded unique.Handle[string]
}

// KeepSecrets returns the Secrets that a visit has read, for later ones, and whether that is all of them.
func (c *Client) KeepSecrets(v *Visit) (all []KeptSecret, complete bool) {
	for key, secret := range v.secrets {
		c.Secrets.begin()
		kept := KeptSecret{key: key}
		if secret != nil {
			encoded, err := secret.Marshal()
			if err != nil {
				return nil, false
			}
			kept.version, kept.encoded = secret.ResourceVersion, unique.Make(string(encoded))
		}
		all = append(all, kept)
	}
	return all, !v.wrote
}

// SecretsAreAt reports whether Secrets are still as they were kept. It asks the API server about one that the watch does not confirm.
func (c *Client) SecretsAreAt(ctx context.Context, all []KeptSecret) bool {
	for _, kept := range all {
		if c.Secrets.confirms(kept) {
			continue
		}
		var secret corev1.Secret
		if err := c.Client.Get(ctx, kept.key, &secret); client.IgnoreNotFound(err) != nil || secret.ResourceVersion != kept.version {
			return false
		}
	}
	return true
}
