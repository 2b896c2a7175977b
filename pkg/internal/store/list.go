package store

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Resources lists, from the cache, the resources that have a record.
func (s *Store) Resources(ctx context.Context) (map[schema.GroupKind][]client.ObjectKey, error) {
	secrets := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	if err := s.Versions.List(ctx, secrets, client.InNamespace(s.Namespace), client.MatchingLabels{Label: "true"}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the records: %w", err)
	}
	resources := map[schema.GroupKind][]client.ObjectKey{}
	for _, secret := range secrets.Items {
		kind, key := ResourceOf(secret.Annotations[resourceAnnotation])
		resources[kind] = append(resources[kind], key)
	}
	return resources, nil
}
