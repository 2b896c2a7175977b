package store

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const snapshotPage = 2000

// Selector matches the Secrets that a Store's Versions must have.
func Selector() labels.Selector {
	selector, _ := labels.Parse(Label + " in (true, " + Interim + ")") // It is a constant.
	return selector
}

// Snapshot reads all the records of a namespace at once, for a command that has no cache and writes none.
func Snapshot(ctx context.Context, c client.Client, namespace string) (*Store, error) {
	s := &snapshot{Client: c, byName: map[string]*corev1.Secret{}, byIndex: map[[2]string][]metav1.PartialObjectMetadata{}}
	for next := ""; ; {
		var page corev1.SecretList
		err := c.List(ctx, &page, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: Selector()}, client.Limit(snapshotPage), client.Continue(next))
		if err != nil {
			return nil, fmt.Errorf("listing the records in the namespace %s: %w", namespace, err)
		}
		for i := range page.Items {
			s.add(&page.Items[i])
		}
		if next = page.Continue; next == "" {
			return &Store{Client: s, Versions: s, Namespace: namespace}, nil
		}
	}
}

// snapshot answers a Store's reads of Secrets, and passes the rest on.
type snapshot struct {
	client.Client
	byName  map[string]*corev1.Secret
	byIndex map[[2]string][]metav1.PartialObjectMetadata
}

func (s *snapshot) add(secret *corev1.Secret) {
	secret.ManagedFields, s.byName[secret.Name] = nil, secret
	for index, valuesOf := range indexes {
		for _, value := range valuesOf(secret) {
			key := [2]string{index, value}
			s.byIndex[key] = append(s.byIndex[key], metav1.PartialObjectMetadata{ObjectMeta: secret.ObjectMeta})
		}
	}
}

func (s *snapshot) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	secret, isSecret := into.(*corev1.Secret)
	if !isSecret {
		return s.Client.Get(ctx, key, into, options...)
	} else if s.byName[key.Name] == nil {
		return kerrors.NewNotFound(corev1.Resource("secrets"), key.Name)
	}
	*secret = *s.byName[key.Name]
	return nil
}

func (s *snapshot) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	list, isMetadata := into.(*metav1.PartialObjectMetadataList)
	selector := (&client.ListOptions{}).ApplyOptions(options).FieldSelector
	if !isMetadata || selector == nil {
		return s.Client.List(ctx, into, options...)
	}
	wanted := selector.Requirements()[0]
	list.Items = s.byIndex[[2]string{wanted.Field, wanted.Value}]
	return nil
}
