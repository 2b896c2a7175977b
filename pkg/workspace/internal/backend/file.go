// Package backend keeps the state of a module that has no backend, and other files
// that may not fit in one Secret.
//
// A state that does fit is stored and locked as the CLI's kubernetes backend does it, so
// that a person's CLI can work with it. That backend cannot be left to do the job itself:
// OpenTofu's stores no more than one Secret, and Terraform's overwrites its parts one by one.
package backend

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	partSize = corev1.MaxSecretSize
	// partsAnnotation names the Secrets in which a file goes on, in order.
	partsAnnotation = "planewright.io/parts"
	fileLabel       = "planewright.io/file"
)

var (
	// ErrDamaged means that a file exists and cannot be read.
	ErrDamaged = errors.New("it is damaged, or a part of it is missing")
	errChanged = errors.New("somebody else has changed it")
)

// Store is a namespace. Its client must not be cached.
type Store struct {
	Client    client.Client
	Namespace string
}

// File is compressed and cut into Secrets, of which the first is its head. The others never
// change, and the head is written last, so a write that is cut short leaves the file as it was.
type File struct {
	store       Store
	name, entry string
	// All its Secrets have the labels in family, and only the head has those in marks.
	family, marks labels.Set

	// known identifies the heads that a write may replace: the one that was read, and ours, whose replies may have been lost.
	known sets.Set[digest]
	// content identifies what the file is sure to hold.
	content digest
	parts   int
}

type digest = [sha256.Size]byte

// File returns the file in an entry of a Secret, which is to have the given labels.
func (s Store) File(name, entry string, marks labels.Set) *File {
	return &File{store: s, name: name, entry: entry, marks: marks, family: labels.Set{fileLabel: fmt.Sprintf("%.16x", sha256.Sum256([]byte(name)))}}
}

// Key is that of the head.
func (f *File) Key() client.ObjectKey {
	return client.ObjectKey{Namespace: f.store.Namespace, Name: f.name}
}

// Secrets counts those that the last write took. It is at least one.
func (f *File) Secrets() int { return 1 + f.parts }

// Read returns nil if nothing is stored.
func (f *File) Read(ctx context.Context) ([]byte, error) {
	head, err := f.get(ctx, f.name)
	if err != nil {
		return nil, err
	}
	f.known, f.content = sets.New(f.identify(head)), digest{}
	packed, names := head.Data[f.entry], strings.Fields(head.Annotations[partsAnnotation])
	if len(packed) == 0 {
		return nil, nil
	}
	for i := 1; len(packed) == i*partSize; i++ {
		// A state that Terraform wrote has no list of its parts, which have such names.
		name := fmt.Sprintf("%s-part-%d", f.name, i)
		if i <= len(names) {
			name = names[i-1]
		}
		part, err := f.get(ctx, name)
		if err != nil {
			return nil, err
		}
		packed = append(packed, part.Data[f.entry]...)
	}
	content, err := unpack(packed)
	if err != nil {
		return nil, fmt.Errorf("reading the Secret %s: %w: %w", f.Key(), ErrDamaged, err)
	}
	f.content = sha256.Sum256(content)
	return content, nil
}

// Reserve makes the head, which finds out early whether the namespace takes it.
func (f *File) Reserve(ctx context.Context) error {
	head, err := f.get(ctx, f.name)
	if err != nil || head.ResourceVersion != "" {
		return err
	}
	return f.put(ctx, head, f.marks)
}

// Write stores the content, unless it is stored. It fails if anybody else has written since Read.
func (f *File) Write(ctx context.Context, content []byte) error {
	sum := sha256.Sum256(content)
	if sum == f.content {
		return nil
	}
	head, err := f.get(ctx, f.name)
	if err != nil {
		return err
	}
	// Listed before the head is written, or it could have the parts of whoever writes next.
	stale, err := f.listParts(ctx)
	if err != nil {
		return err
	}
	before, wasBlank := f.identify(head), len(head.Data[f.entry]) == 0
	parts := f.cut(pack(content), head)
	f.known, f.content = f.known.Union(sets.New(f.identify(head))), digest{}
	if !wasBlank && !f.known.Has(before) {
		return fmt.Errorf("writing the Secret %s: %w", f.Key(), errChanged)
	}
	for _, part := range parts {
		if stale.Has(part.Name) {
			stale.Delete(part.Name)
		} else if err := f.put(ctx, part, nil); err != nil {
			return err
		}
	}
	if err := f.put(ctx, head, f.marks); err != nil {
		return err
	}
	f.known, f.content, f.parts = sets.New(f.identify(head)), sum, len(parts)
	_ = f.delete(ctx, stale) // The file is stored, and the next write or Remove takes what is left.
	return nil
}

// cut puts the start of a file in its head, and returns the other parts.
func (f *File) cut(packed []byte, head *corev1.Secret) (parts []*corev1.Secret) {
	var names []string
	sum, first := sha256.Sum256(packed), min(len(packed), partSize)
	for chunk := range slices.Chunk(packed[first:], partSize) {
		part := f.blank(fmt.Sprintf("%s-%.6x-%d", f.name, sum, len(parts)+1))
		part.Data = map[string][]byte{f.entry: chunk}
		parts, names = append(parts, part), append(names, part.Name)
	}
	head.Data = map[string][]byte{f.entry: packed[:first]}
	delete(head.Annotations, partsAnnotation)
	if len(parts) > 0 {
		metav1.SetMetaDataAnnotation(&head.ObjectMeta, partsAnnotation, strings.Join(names, " "))
	}
	return parts
}

// Remove removes the head first, so that no half of a file is ever left.
func (f *File) Remove(ctx context.Context) error {
	f.content = digest{}
	parts, err := f.listParts(ctx)
	if err != nil {
		return err
	}
	if err := f.delete(ctx, sets.New(f.name)); err != nil {
		return err
	}
	return f.delete(ctx, parts)
}

func (f *File) identify(head *corev1.Secret) digest {
	return sha256.Sum256(slices.Concat(head.Data[f.entry], []byte(head.Annotations[partsAnnotation])))
}

func (f *File) blank(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.store.Namespace, Name: name}}
}

// get returns a blank Secret if there is none.
func (f *File) get(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := f.blank(name)
	if err := f.store.Client.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the Secret %s/%s: %w", f.store.Namespace, name, err)
	}
	return secret, nil
}

func (f *File) put(ctx context.Context, secret *corev1.Secret, marks labels.Set) (err error) {
	secret.Labels = labels.Merge(secret.Labels, labels.Merge(f.family, marks))
	if secret.ResourceVersion == "" {
		err = f.store.Client.Create(ctx, secret)
	} else {
		err = f.store.Client.Update(ctx, secret)
	}
	if err != nil {
		return fmt.Errorf("writing the Secret %s: %w", client.ObjectKeyFromObject(secret), err)
	}
	return nil
}

func (f *File) listParts(ctx context.Context) (sets.Set[string], error) {
	secrets, err := f.store.list(ctx, corev1.SchemeGroupVersion.WithKind("SecretList"), f.family)
	names := sets.New[string]()
	for _, secret := range secrets {
		names.Insert(secret.Name)
	}
	return names.Delete(f.name), err
}

func (f *File) delete(ctx context.Context, names sets.Set[string]) error {
	for name := range names {
		if err := f.store.Client.Delete(ctx, f.blank(name)); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("removing the Secret %s/%s: %w", f.store.Namespace, name, err)
		}
	}
	return nil
}

func pack(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content) // A Buffer does not fail.
	_ = w.Close()
	return packed.Bytes()
}

func unpack(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
