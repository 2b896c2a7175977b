package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

const (
	// objectLabel has the key of the object that a record's resource manages, and holderAnnotation the rest
	// of its title. Every process watches this metadata, so it costs no request to find an object's manager.
	objectLabel      = "planewright.io/object"
	holderAnnotation = "planewright.io/holder"

	// Interim is the value of Label on a Secret that has this metadata while a record is awaited from a backup.
	Interim = "interim"

	cacheWait = 2 * time.Second
)

func secretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
}

var indexes = map[string]client.IndexerFunc{
	objectLabel: func(secret client.Object) []string {
		if key := secret.GetLabels()[objectLabel]; key != "" {
			return []string{key}
		}
		return nil
	},
	usesAnnotation: func(secret client.Object) []string { return slices.Collect(maps.Keys(usesOf(secret))) },
}

// Index prepares the cache that a Store's Versions is.
func Index(ctx context.Context, cache client.FieldIndexer) (err error) {
	for index, valuesOf := range indexes {
		err = errors.Join(err, cache.IndexField(ctx, secretMetadata(), index, valuesOf))
	}
	return err
}

// declare shows on a Secret what a record's resource refers to, and which object it manages, if any.
func declare(secret *corev1.Secret, r record.Record) {
	if declareUses(secret, r); r.State == nil && r.Retired != nil {
		r = *r.Retired
	}
	if !r.Title.Managing || r.Title.Key == "" {
		return
	}
	holder := ownership.Holder{Title: r.Title, UID: r.UID, Under: r.SeenUnder}
	holder.Key, holder.ID, holder.Identity, holder.Config = "", "", nil, ""
	text, _ := json.Marshal(holder) //nolint:errchkjson // It has only strings and a time.
	secret.Labels[objectLabel], secret.Annotations[holderAnnotation] = r.Title.Key, string(text)
}

func declaration(secret client.Object) string {
	return secret.GetLabels()[objectLabel] + secret.GetAnnotations()[holderAnnotation] + secret.GetAnnotations()[usesAnnotation]
}

// indexed lists, from the cache, the records that have a value in an index. They must not be changed.
func (s *Store) indexed(ctx context.Context, index, value string) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := s.Versions.List(ctx, list, client.InNamespace(s.Namespace), client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// Holders returns the other resources whose records say that they manage an object of a key. They may be gone.
func (s *Slot) Holders(ctx context.Context, key string) (holders []ownership.Holder, _ error) {
	secrets, err := s.store.indexed(ctx, objectLabel, key)
	if err != nil {
		return nil, fmt.Errorf("listing the records of an external resource: %w", err)
	}
	for _, secret := range secrets {
		holder := ownership.Holder{Resource: secret.Annotations[resourceAnnotation]}
		if holder.Resource == s.resource {
			continue
		}
		if err := json.Unmarshal([]byte(secret.Annotations[holderAnnotation]), &holder); err != nil {
			return nil, fmt.Errorf("the annotation %s of the Secret %s: %w", holderAnnotation, secret.Name, err)
		}
		holder.Key = key
		holders = append(holders, holder)
	}
	// The same rival is to be named each time.
	slices.SortFunc(holders, func(a, b ownership.Holder) int { return cmp.Compare(a.Resource, b.Resource) })
	return holders, nil
}

// AwaitCache waits a moment for the cache to have the slot's last write, so that others see what it manages.
func (s *Slot) AwaitCache(ctx context.Context) {
	_ = wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, cacheWait, true, func(ctx context.Context) (bool, error) { // Each pass looks for a rival again.
		return !s.MayHaveChanged(ctx), nil
	})
}

// Declare shows what a resource manages while its record cannot be stored. A record with no title ends that.
func (s *Slot) Declare(ctx context.Context, r record.Record) (err error) {
	interim, seen := &Slot{store: s.store, name: s.name + "-" + Interim}, secretMetadata()
	if err := s.store.Versions.Get(ctx, interim.key(), seen); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the Secret %s: %w", interim.key(), err)
	}
	secret := s.secret(interim.name, Interim, nil)
	declare(secret, r)
	switch secret.ResourceVersion = seen.ResourceVersion; {
	case declaration(secret) == declaration(seen):
		return nil
	case declaration(secret) == "":
		err, secret.ResourceVersion = client.IgnoreNotFound(s.store.Client.Delete(ctx, secret)), ""
	case seen.ResourceVersion == "":
		err = s.store.Client.Create(ctx, secret)
	default:
		err = s.store.Client.Update(ctx, secret)
	}
	if err != nil {
		return fmt.Errorf("writing the Secret %s: %w", interim.key(), err)
	}
	interim.resourceVersion = secret.ResourceVersion
	interim.AwaitCache(ctx)
	return nil
}
