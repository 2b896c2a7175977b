package reconciler

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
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
func (p *Pass) Connection(ctx context.Context) (*corev1.Secret, error) {
	key, published := ConnectionKey(p.Object)
	if !published {
		return &corev1.Secret{}, nil
	}
	secret, err := p.readConnection(ctx, key)
	if err != nil || !MayTake(secret, p.Object, p.Kind.GVK.GroupKind()) {
		return &corev1.Secret{}, err
	}
	return secret, nil
}

// readConnection returns a Secret to create if there is none.
func (p *Pass) readConnection(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	switch err := p.Kind.Client.Get(ctx, key, secret); {
	case kerrors.IsNotFound(err):
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Type: resource.SecretTypeConnection}, nil
	case err != nil:
		return nil, fmt.Errorf("reading the connection Secret: %w", err)
	}
	return secret, nil
}

// MayTake reports whether a Secret is a resource's connection Secret. One that came from a backup may have no owner, or ours under its old UID.
func MayTake(secret *corev1.Secret, mg metav1.Object, kind schema.GroupKind) bool {
	owner := metav1.GetControllerOfNoCopy(secret)
	return metav1.IsControlledBy(secret, mg) || (secret.Type == resource.SecretTypeConnection &&
		(owner == nil || (owner.Name == mg.GetName() && schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == kind)))
}
