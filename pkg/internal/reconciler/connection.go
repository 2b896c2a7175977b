package reconciler

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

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

// Connection reads the connection Secret, which is blank if there is none or it is another's.
// One that came from a backup may have no owner, or ours under its old UID.
func (p *Pass) Connection(ctx context.Context) (*corev1.Secret, error) {
	var secret corev1.Secret
	if key, published := ConnectionKey(p.Object); published {
		if err := p.Kind.Client.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
			return &corev1.Secret{}, fmt.Errorf("reading the connection Secret: %w", err)
		}
	}
	owner := metav1.GetControllerOfNoCopy(&secret)
	if secret.Type != resource.SecretTypeConnection ||
		(owner != nil && (owner.Name != p.Key.Name || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != p.Kind.GVK.GroupKind())) {
		return &corev1.Secret{}, nil
	}
	return &secret, nil
}

// Rewrite does to a connection Secret what the reconciler's patch cannot: it takes
// the Secret over, and with prune removes the keys that details lacks.
func (p *Pass) Rewrite(ctx context.Context, secret *corev1.Secret, details map[string][]byte, prune bool) error {
	stale := prune && !sets.KeySet(details).IsSuperset(sets.KeySet(secret.Data))
	if secret.Name == "" || (metav1.IsControlledBy(secret, p.Object) && !stale) {
		return nil
	}
	secret.OwnerReferences = slices.DeleteFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool { return ptr.Deref(owner.Controller, false) })
	secret.Data, secret.OwnerReferences = details, append(secret.OwnerReferences, *metav1.NewControllerRef(p.Object, p.Kind.GVK))
	if err := p.Kind.Client.Update(ctx, secret); err != nil {
		return fmt.Errorf("updating the connection Secret: %w", err)
	}
	return nil
}
