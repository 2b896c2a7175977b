package store

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/record"
)

// usesAnnotation has a record's Uses, so that a resource finds its referrers in any shard or member of a family, with no request.
const usesAnnotation = "planewright.io/uses"

// maxUses leaves room in the 256 KiB that the annotations of an object may take. It is enough for 2,000 targets.
const maxUses = 200 << 10

func declareUses(secret *corev1.Secret, r record.Record) {
	uses := r.AllUses()
	if text, err := json.Marshal(uses); err == nil && len(uses) > 0 && len(text) <= maxUses {
		secret.Annotations[usesAnnotation] = string(text)
	}
}

func usesOf(secret client.Object) (uses record.Uses) {
	_ = json.Unmarshal([]byte(secret.GetAnnotations()[usesAnnotation]), &uses) // Many have none.
	return uses
}

// Referrers returns the other resources whose records say that they refer to the slot's, with what they use of it. They may be gone.
func (s *Slot) Referrers(ctx context.Context) (record.Uses, error) {
	secrets, err := s.store.indexed(ctx, usesAnnotation, s.resource)
	if err != nil {
		return nil, fmt.Errorf("listing the records that refer to this resource: %w", err)
	}
	referrers := record.Uses{}
	for i, secret := range secrets {
		referrers[secret.Annotations[resourceAnnotation]] = usesOf(&secrets[i])[s.resource]
	}
	delete(referrers, s.resource)
	return referrers, nil
}

// Uses returns, from the cache, what the slot's resource refers to.
func (s *Slot) Uses(ctx context.Context) (record.Uses, error) {
	secret := secretMetadata()
	for _, name := range []string{s.name, s.name + "-" + Interim} {
		if err := s.store.Versions.Get(ctx, client.ObjectKey{Namespace: s.store.Namespace, Name: name}, secret); err == nil {
			break
		} else if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading the record %s: %w", s.key(), err)
		}
	}
	return usesOf(secret), nil
}
