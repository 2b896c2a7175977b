package reconciler

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/status"
)

// Publish writes details to the connection Secret, if the resource has one, and notes any problem. With prune the Secret
// keeps nothing else. Without, it keeps each value that details lacks or has empty, which the cloud may not give again.
// A key that no Secret can hold is a problem, but the others are written.
func (p *Pass) Publish(ctx context.Context, details map[string][]byte, prune bool) (written bool) {
	err := p.publish(ctx, details, prune)
	if kerrors.IsConflict(err) || kerrors.IsAlreadyExists(err) {
		err = status.Wait(status.Soon)
	}
	p.Report.Note(status.Because(status.CannotPublish, err))
	return err == nil
}

func (p *Pass) publish(ctx context.Context, details map[string][]byte, prune bool) error {
	key, published := ConnectionKey(p.Object)
	if !published {
		return nil
	}
	secret, err := p.readConnection(ctx, key)
	if err != nil {
		return err
	} else if !MayTake(secret, p.Object, p.Kind.GVK.GroupKind()) {
		return mask.Errorf("the Secret %s exists, and is not this resource's connection Secret: give spec.writeConnectionSecretToRef another name", key)
	}
	data := map[string][]byte{}
	if !prune {
		maps.Copy(data, secret.Data)
	}
	for name, value := range details {
		if len(value) > 0 || len(data[name]) == 0 {
			data[name] = value
		}
	}
	p.Report.Note(status.Because(status.CannotPublish, dropUnfit(data)))
	if metav1.IsControlledBy(secret, p.Object) && maps.EqualFunc(data, secret.Data, bytes.Equal) {
		return nil
	}
	secret.OwnerReferences = slices.DeleteFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool { return ptr.Deref(owner.Controller, false) })
	secret.Data, secret.OwnerReferences = data, append(secret.OwnerReferences, *metav1.NewControllerRef(p.Object, p.Kind.GVK))
	if secret.ResourceVersion == "" {
		err = p.Kind.Client.Create(ctx, secret)
	} else {
		err = p.Kind.Client.Update(ctx, secret)
	}
	if err != nil {
		return mask.Errorf("writing the connection Secret %s: %w", key, err)
	}
	return nil
}

// dropUnfit removes the entries for which the API server would refuse the whole Secret, and names them.
func dropUnfit(data map[string][]byte) (err error) {
	var misnamed []string
	sizes := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		if len(validation.IsConfigMapKey(name)) > 0 {
			misnamed = append(misnamed, name)
		} else {
			sizes[name] = len(data[name])
		}
	}
	drop := func(names []string, why string) {
		for _, name := range names {
			delete(data, name)
		}
		if len(names) > 0 {
			err = errors.Join(err, status.NeedsPerson("the connection Secret lacks %q, since "+why, names))
		}
	}
	drop(misnamed, "the key of a Secret has at most 253 ASCII letters, digits, dashes, underscores and dots")
	drop(status.Excess(sizes, corev1.MaxSecretSize), "a Secret holds at most 1 MiB")
	return err
}

// withoutSecrets turns off the publisher of Crossplane's reconciler, for which there is no option. When a
// patch is refused, that publisher tries again with the Secret as it has read it, and takes that for success.
type withoutSecrets struct{ client.Client }

func (c withoutSecrets) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if _, isSecret := object.(*corev1.Secret); isSecret {
		return kerrors.NewNotFound(corev1.Resource("secrets"), key.Name)
	}
	return c.Client.Get(ctx, key, object, opts...)
}

func (c withoutSecrets) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	if _, isSecret := object.(*corev1.Secret); isSecret {
		return nil
	}
	return c.Client.Create(ctx, object, opts...)
}
