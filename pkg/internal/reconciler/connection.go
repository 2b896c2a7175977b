package reconciler

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Connection is a connection Secret. Secret is nil if there is none, or it is another's.
type Connection struct{ *corev1.Secret }

// Entries returns what the Secret holds.
func (c Connection) Entries() map[string][]byte {
	if c.Secret == nil {
		return nil
	}
	return c.Data
}

// ConnectionKey says where a resource publishes its connection details.
func ConnectionKey(mg resource.Managed) (key client.ObjectKey, published bool) {
	switch mg := mg.(type) {
	case resource.LegacyManaged:
		if ref := mg.GetWriteConnectionSecretToReference(); ref != nil {
			return client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, true
		}
	case resource.ModernManaged:
		if ref := mg.GetWriteConnectionSecretToReference(); ref != nil {
			return client.ObjectKey{Namespace: mg.GetNamespace(), Name: ref.Name}, true
		}
	}
	return key, false
}

// Connection reads the connection Secret. One that came from a backup may have no owner, or ours under its old UID.
func (p *Pass) Connection(ctx context.Context) (Connection, error) {
	k, mg := p.Kind, p.Object
	key, published := ConnectionKey(mg)
	if !published {
		return Connection{}, nil
	}
	var secret corev1.Secret
	if err := k.Client.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
		return Connection{}, fmt.Errorf("reading the connection Secret: %w", err)
	}
	owner := metav1.GetControllerOfNoCopy(&secret)
	if secret.Type != resource.SecretTypeConnection ||
		(owner != nil && (owner.Name != mg.GetName() || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != k.GVK.GroupKind())) {
		return Connection{}, nil
	}
	return Connection{&secret}, nil
}

// Rewrite does to a connection Secret what the reconciler's patch cannot: it takes
// the Secret over, and with prune removes the keys that details lacks.
func (p *Pass) Rewrite(ctx context.Context, c Connection, details map[string][]byte, prune bool) error {
	if c.Secret == nil {
		return nil
	}
	k, mg, stale := p.Kind, p.Object, false
	for key := range c.Data {
		if _, kept := details[key]; prune && !kept {
			stale = true
		}
	}
	if owner := metav1.GetControllerOfNoCopy(c.Secret); owner != nil && owner.UID == mg.GetUID() && !stale {
		return nil
	}
	c.Data, c.OwnerReferences = details, withController(c.OwnerReferences, *metav1.NewControllerRef(mg, k.GVK))
	if err := k.Client.Update(ctx, c.Secret); err != nil {
		return fmt.Errorf("updating the connection Secret: %w", err)
	}
	return nil
}

func withController(owners []metav1.OwnerReference, controller metav1.OwnerReference) []metav1.OwnerReference {
	for i, owner := range owners {
		if owner.Controller != nil && *owner.Controller {
			owners[i] = controller
			return owners
		}
	}
	return append(owners, controller)
}
