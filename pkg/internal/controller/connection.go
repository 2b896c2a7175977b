package controller

import (
	"context"
	"fmt"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
)

// connection is a connection Secret. Secret is nil if there is none, or it is another's.
type connection struct{ *corev1.Secret }

func (c connection) entries() map[string][]byte {
	if c.Secret == nil {
		return nil
	}
	return c.Data
}

func (p *pass) connectionKey() (key client.ObjectKey, published bool) {
	switch mg := p.mg.(type) {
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

// connectionSecret reads the connection Secret. One that came from a backup may have no owner, or ours under its old UID.
func (p *pass) connectionSecret(ctx context.Context) (connection, error) {
	key, published := p.connectionKey()
	if !published {
		return connection{}, nil
	}
	var secret corev1.Secret
	if err := p.client.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
		return connection{}, fmt.Errorf("reading the connection Secret: %w", err)
	}
	owner := metav1.GetControllerOfNoCopy(&secret)
	if secret.Type != resource.SecretTypeConnection ||
		(owner != nil && (owner.Name != p.mg.GetName() || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != p.kind.GroupKind())) {
		return connection{}, nil
	}
	return connection{&secret}, nil
}

func (p *pass) noteConnectionDetails(state cty.Value) {
	if _, published := p.connectionKey(); !published {
		return
	}
	p.details = codec.ConnectionDetails(p.def, state)
	if p.hooks.ConnectionDetails != nil {
		more, err := hook.Call("ConnectionDetails", func() (map[string][]byte, error) { return p.hooks.ConnectionDetails(hook.Values(state)) })
		maps.Copy(p.details, more)
		p.note(err)
	}
}

// connectionDetails returns all that the connection Secret is to hold. A value
// that the provider cannot read again stays, for as long as its object does.
func (p *pass) connectionDetails(ctx context.Context) (managed.ConnectionDetails, error) {
	secret, err := p.connectionSecret(ctx)
	// The ledger is not ours to touch while an operation runs.
	replace := err == nil && p.details != nil && p.memory.operation == nil && p.memory.newObject
	if secret.Secret == nil {
		if replace {
			p.memory.newObject = false
		}
		return p.details, err
	}
	details := managed.ConnectionDetails{}
	if !replace {
		maps.Copy(details, secret.Data)
	}
	for key, value := range p.details {
		if len(value) > 0 || len(details[key]) == 0 {
			details[key] = value
		}
	}
	// The reconciler's patch can neither remove a key nor change the owner.
	owner := metav1.GetControllerOfNoCopy(secret.Secret)
	if owner == nil || owner.UID != p.mg.GetUID() || (replace && len(secret.Data) > 0) {
		secret.Data, secret.OwnerReferences = details, withController(secret.OwnerReferences, *metav1.NewControllerRef(p.mg, p.kind))
		if err := p.client.Update(ctx, secret.Secret); err != nil {
			return nil, fmt.Errorf("updating the connection Secret: %w", err)
		}
	}
	if replace {
		p.memory.newObject = false
	}
	return details, nil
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
