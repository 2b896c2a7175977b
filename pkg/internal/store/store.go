// Package store keeps records in Secrets, and the claims that keep two creates of one
// name apart in Leases.
//
// A record has no owner reference and is never swept. It goes only when its
// resource's finalizer does, so that it survives a backup and restore.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/record"
)

const (
	// Label is "true" on the Secrets of records, and "set-aside" on their copies.
	Label = "planewright.io/record"

	resourceAnnotation = "planewright.io/resource"
	secretType         = corev1.SecretType("planewright.io/record")
	dataKey            = "record.json.gz"
)

var (
	// ErrRefused means that the API server will not take a write however often it is asked.
	ErrRefused = errors.New("the API server refuses to store the record")
	// ErrForbidden means that it will not for now. Rights come back, and quotas and policies change.
	ErrForbidden = errors.New("for now, the API server refuses to store the record")
	// ErrTakenOver means that another process has gone on with the record.
	ErrTakenOver = errors.New("another process has taken the resource over")
)

// Store holds the records of one namespace.
type Store struct {
	// Client must not be cached.
	Client client.Client
	// Versions is a cache of the metadata of the records' Secrets.
	Versions  client.Reader
	Namespace string
}

// Slot is the place of one record. It remembers what it last read or wrote, so
// that a write fails with a conflict if anyone else has written since.
type Slot struct {
	store    *Store
	name     string
	resource string

	resourceVersion string
	digest          [sha256.Size]byte
	// madeClaim is the version of the Lease that the last Claim created, and madeKey is its key.
	madeClaim, madeKey string
}

// Slot returns the place of a managed resource's record.
func (s *Store) Slot(kind schema.GroupKind, key types.NamespacedName) *Slot {
	resource := NameOf(kind, key)
	readable := strings.Map(func(r rune) rune {
		if (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9') {
			return r
		}
		return '-'
	}, strings.ToLower(kind.Kind+"-"+key.Name))
	return &Slot{store: s, resource: resource, name: fmt.Sprintf("record-%.60s-%.10x", readable, sha256.Sum256([]byte(resource)))}
}

// NameOf returns what records call a resource.
func NameOf(kind schema.GroupKind, key types.NamespacedName) string {
	return kind.String() + "/" + key.String()
}

// ResourceOf is the inverse of NameOf.
func ResourceOf(resource string) (schema.GroupKind, types.NamespacedName) {
	kind, key, _ := strings.Cut(resource, "/")
	namespace, name, _ := strings.Cut(key, "/")
	return schema.ParseGroupKind(kind), types.NamespacedName{Namespace: namespace, Name: name}
}

// Name is the name of the record's Secret.
func (s *Slot) Name() string { return s.name }

// Stored reports whether the Secret existed when it was last read or written.
func (s *Slot) Stored() bool { return s.resourceVersion != "" }

func (s *Slot) key() client.ObjectKey {
	return client.ObjectKey{Namespace: s.store.Namespace, Name: s.name}
}

// MayHaveChanged reports, without a request, whether Load could bring news.
func (s *Slot) MayHaveChanged(ctx context.Context) bool {
	seen := secretMetadata()
	if err := s.store.Versions.Get(ctx, s.key(), seen); client.IgnoreNotFound(err) != nil {
		return true
	}
	return seen.ResourceVersion != s.resourceVersion
}

// Load reads the record, which is nil if there is none. changed is false if it
// is still what the slot last read or wrote.
func (s *Slot) Load(ctx context.Context) (r *record.Record, changed bool, err error) {
	var secret corev1.Secret
	if err := s.store.Client.Get(ctx, s.key(), &secret); client.IgnoreNotFound(err) != nil {
		return nil, false, fmt.Errorf("reading the record %s: %w", s.key(), err)
	}
	if secret.ResourceVersion != "" {
		r, err = record.Decode(secret.Data[dataKey])
	}
	if errors.Is(err, record.ErrNewerFormat) {
		// The version stays unknown to the slot, so no write can replace this record.
		return nil, true, fmt.Errorf("the Secret %s: %w", s.key(), err)
	}
	changed = secret.ResourceVersion != s.resourceVersion
	s.resourceVersion, s.digest = secret.ResourceVersion, [sha256.Size]byte{}
	if r != nil {
		_, s.digest, err = marshal(*r)
	}
	return r, changed, err
}

func marshal(r record.Record) ([]byte, [sha256.Size]byte, error) {
	plain, err := record.Marshal(r)
	return plain, sha256.Sum256(plain), err
}

// Save writes the record, unless it is stored as it is.
func (s *Slot) Save(ctx context.Context, r record.Record) error {
	plain, digest, err := marshal(r)
	if err != nil || digest == s.digest {
		return err
	}
	stored, err := record.Compress(plain)
	if err != nil {
		return fmt.Errorf("compressing the record: %w", err)
	}
	secret := s.secret(s.name, "true", map[string][]byte{dataKey: stored})
	if declare(secret, r); s.Stored() {
		secret.ResourceVersion = s.resourceVersion
		err = s.store.Client.Update(ctx, secret)
	}
	if !s.Stored() || kerrors.IsNotFound(err) {
		secret.ResourceVersion = ""
		err = s.store.Client.Create(ctx, secret)
	}
	switch {
	case err == nil:
		s.resourceVersion, s.digest = secret.ResourceVersion, digest
		return nil
	case kerrors.IsAlreadyExists(err):
		return kerrors.NewConflict(corev1.Resource("secrets"), s.name, err)
	case kerrors.IsForbidden(err):
		return fmt.Errorf("%w %s: %w", ErrForbidden, s.key(), err)
	case kerrors.IsInvalid(err), kerrors.IsRequestEntityTooLargeError(err), kerrors.IsBadRequest(err), kerrors.IsNotFound(err):
		return fmt.Errorf("%w %s: %w", ErrRefused, s.key(), err)
	default:
		return fmt.Errorf("writing the record %s: %w", s.key(), err)
	}
}

// Overwrite is Save for a running operation, to which a write whose reply was lost looks like
// another's. It replaces any version that isOurs accepts, and fails with ErrTakenOver for the rest.
func (s *Slot) Overwrite(ctx context.Context, r record.Record, isOurs func(stored *record.Record) bool) error {
	if err := s.Save(ctx, r); !kerrors.IsConflict(err) {
		return err
	}
	current := *s
	stored, _, err := current.Load(ctx)
	switch {
	case errors.Is(err, record.ErrNewerFormat) || (stored != nil && !isOurs(stored)):
		return ErrTakenOver
	case err != nil && !errors.Is(err, record.ErrCorrupt):
		return err
	}
	*s = current
	return s.Save(ctx, r)
}

func (s *Slot) secret(name, label string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.store.Namespace, Name: name,
			Labels:      map[string]string{Label: label},
			Annotations: map[string]string{resourceAnnotation: s.resource},
		},
		Type: secretType,
		Data: data,
	}
}

// SetAside moves what the slot holds to a Secret of its own, and says where that is.
// It may be the only trace of an external object.
func (s *Slot) SetAside(ctx context.Context) (client.ObjectKey, error) {
	// Whether or not this works, the slot must not take the version for its own.
	defer s.forget()
	var secret corev1.Secret
	if err := s.store.Client.Get(ctx, s.key(), &secret); err != nil {
		return client.ObjectKey{}, fmt.Errorf("reading the record %s: %w", s.key(), err)
	}
	aside, err := s.createAside(ctx, secret.Data)
	if err != nil {
		return aside, err
	}
	return aside, s.Delete(ctx)
}

// SaveAside writes a record that has lost its slot to a Secret of its own, and says where that is.
func (s *Slot) SaveAside(ctx context.Context, r record.Record) (client.ObjectKey, error) {
	stored, err := record.Marshal(r)
	if err == nil {
		stored, err = record.Compress(stored)
	}
	if err != nil {
		return client.ObjectKey{}, fmt.Errorf("encoding the record: %w", err)
	}
	return s.createAside(ctx, map[string][]byte{dataKey: stored})
}

func (s *Slot) createAside(ctx context.Context, data map[string][]byte) (client.ObjectKey, error) {
	aside := s.secret(fmt.Sprintf("%s-%.4x", s.name, sha256.Sum256(data[dataKey])), "set-aside", data)
	if err := s.store.Client.Create(ctx, aside); client.IgnoreAlreadyExists(err) != nil {
		return client.ObjectKey{}, fmt.Errorf("setting the record %s aside: %w", s.key(), err)
	}
	return client.ObjectKeyFromObject(aside), nil
}

func (s *Slot) forget() { s.resourceVersion, s.digest = "", [sha256.Size]byte{} }

// Delete removes the record that the slot last read or wrote.
func (s *Slot) Delete(ctx context.Context) error {
	if err := s.Declare(ctx, record.Record{}); err != nil || !s.Stored() {
		return err
	}
	err := s.store.Client.Delete(ctx, s.secret(s.name, "", nil), client.Preconditions{ResourceVersion: &s.resourceVersion})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the record %s: %w", s.key(), err)
	}
	s.forget()
	return nil
}
