package backend

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// MaxState bounds what a plan may make of a state, compressed, since all of the cluster shares
// the room in etcd. A state that an apply has made is stored whatever its size.
const MaxState = 32 << 20

// The labels by which the CLI's kubernetes backend finds its Secrets.
const (
	suffixLabel    = "tfstateSecretSuffix"
	workspaceLabel = "tfstateWorkspace"
)

// State is that of one Terraform workspace.
type State struct{ *File }

// Suffix must never change: it is how a Workspace finds its states.
func Suffix(owner client.ObjectKey) string {
	return fmt.Sprintf("pw%.12x", sha256.Sum256([]byte(owner.String())))
}

// State returns one of a Workspace's states.
func (s Store) State(owner client.ObjectKey, workspace string) State {
	return State{&File{
		store: s, name: fmt.Sprintf("tfstate-%s-%s", workspace, Suffix(owner)), entry: "tfstate",
		family: labels.Set{suffixLabel: Suffix(owner), workspaceLabel: workspace},
		// Terraform would take any other Secret with these for a part of its own.
		marks: labels.Set{"tfstate": "true", "app.kubernetes.io/managed-by": "terraform"},
	}}
}

// RemoveEmpty removes the states of a Workspace that hold no resource, and their Leases.
func (s Store) RemoveEmpty(ctx context.Context, owner client.ObjectKey) error {
	workspaces := sets.New[string]()
	for _, kind := range []schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("SecretList"), coordinationv1.SchemeGroupVersion.WithKind("LeaseList")} {
		objects, err := s.list(ctx, kind, labels.Set{suffixLabel: Suffix(owner)})
		if err != nil {
			return err
		}
		for _, object := range objects {
			workspaces.Insert(object.Labels[workspaceLabel])
		}
	}
	for workspace := range workspaces {
		if err := s.State(owner, workspace).removeIfEmpty(ctx); err != nil {
			return err
		}
	}
	return nil
}

// removeIfEmpty keeps what it cannot read, such as a state that is encrypted.
func (s State) removeIfEmpty(ctx context.Context) error {
	content, err := s.Read(ctx)
	switch {
	case errors.Is(err, ErrDamaged):
		return nil
	case err != nil:
		return err
	case content != nil && !holdsNoResource(content):
		return nil
	}
	if err := s.store.Client.Delete(ctx, s.lease()); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("removing the lock of the state %s: %w", s.Key(), err)
	}
	return s.Remove(ctx)
}

func holdsNoResource(state []byte) bool {
	var file struct{ Resources *[]json.RawMessage }
	return json.Unmarshal(state, &file) == nil && file.Resources != nil && len(*file.Resources) == 0
}

func (s Store) list(ctx context.Context, kind schema.GroupVersionKind, selector labels.Set) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind)
	if err := s.Client.List(ctx, &list, client.InNamespace(s.Namespace), client.MatchingLabels(selector)); err != nil {
		return nil, fmt.Errorf("getting the %s of %s in %s: %w", kind.Kind, selector, s.Namespace, err)
	}
	return list.Items, nil
}

// TooLarge reports whether a state with these values would be over MaxState.
func TooLarge(values []byte) bool { return len(values) > MaxState && len(pack(values)) > MaxState }

// Same reports whether two states differ only in white space.
func Same(state, stored []byte) bool {
	var a, b bytes.Buffer
	return json.Compact(&a, state) == nil && json.Compact(&b, stored) == nil && bytes.Equal(a.Bytes(), b.Bytes())
}

// Supersedes reports whether a state may take the place of the stored one, which is nil if there is none.
// An encrypted state shows its lineage and serial too.
func Supersedes(state, stored []byte) bool {
	var next, last struct {
		Lineage string
		Serial  uint64
	}
	return stored == nil || (json.Unmarshal(state, &next) == nil && json.Unmarshal(stored, &last) == nil && next.Lineage == last.Lineage && next.Serial > last.Serial)
}
