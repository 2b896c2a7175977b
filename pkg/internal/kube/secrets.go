package kube

import (
	"context"
	"fmt"
	"slices"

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
	if kept := c.Secrets.content(key); kept != nil && !v.wrote && slices.Contains(v.Reusable, SecretVersion{key, kept.ResourceVersion}) {
		return kept, nil
	}
	secret := &corev1.Secret{}
	if err := c.Client.Get(ctx, key, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	// An update that has none leaves them as they are.
	secret.ManagedFields = nil
	return secret, nil
}

// SecretVersion is that of a Secret when it was read. It is empty for one that did not exist.
type SecretVersion struct {
	key     client.ObjectKey
	version string
}

// KeepSecrets keeps the Secrets that a visit has read for later ones. It returns their versions, and whether that is all of them.
func (c *Client) KeepSecrets(v *Visit) (versions []SecretVersion, complete bool) {
	for key, secret := range v.secrets {
		read := SecretVersion{key: key}
		if secret != nil {
			read.version = secret.ResourceVersion
			c.Secrets.keep(secret)
		}
		versions = append(versions, read)
	}
	return versions, !v.wrote
}

// SecretsAreAt reports whether Secrets still have those versions. It asks the API server about one that the watch does not confirm.
func (c *Client) SecretsAreAt(ctx context.Context, versions []SecretVersion) bool {
	for _, was := range versions {
		if version, known := c.Secrets.version(was.key); known && version == was.version {
			continue
		}
		var secret corev1.Secret
		if err := c.Client.Get(ctx, was.key, &secret); client.IgnoreNotFound(err) != nil || secret.ResourceVersion != was.version {
			return false
		}
	}
	return true
}
