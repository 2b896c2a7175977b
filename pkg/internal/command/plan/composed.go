package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/command/readonly"
)

const resourceNameAnnotation = "crossplane.io/composition-resource-name"

// composed relates the output of crossplane render to the cluster. That has no UIDs, and no names or other ones
// than the live resources, which Crossplane knows by their composite and their name in the Composition.
type composed struct {
	cluster *readonly.Cluster
	read    map[readonly.Name]bool
	names   map[part]string
	uids    map[composite]types.UID
}

type composite struct{ namespace, kind, name string }

type part struct {
	composite
	kind schema.GroupKind
	name string
}

func newComposed(cluster *readonly.Cluster) *composed {
	return &composed{cluster: cluster, read: map[readonly.Name]bool{}, names: map[part]string{}, uids: map[composite]types.UID{}}
}

func partOf(object *unstructured.Unstructured) (_ part, owner *metav1.OwnerReference) {
	owner, name := metav1.GetControllerOf(object), object.GetAnnotations()[resourceNameAnnotation]
	if owner == nil || name == "" {
		return part{}, nil
	}
	return part{composite{object.GetNamespace(), owner.Kind, owner.Name}, object.GroupVersionKind().GroupKind(), name}, owner
}

// name gives a manifest the name of its live resource. One that has only a prefix gets a stand-in for the rest.
func (c *composed) name(object *unstructured.Unstructured) error {
	own, owner := partOf(object)
	if owner != nil {
		if err := c.learn(own.kind, own.namespace); err != nil {
			return err
		}
	}
	generated := ""
	if prefix := object.GetGenerateName(); prefix != "" {
		generated = fmt.Sprintf("%snew%.3x", prefix, sha256.Sum256(fmt.Append(nil, own)))
	}
	if name := cmp.Or(c.names[own], object.GetName(), generated); name != "" {
		object.SetName(name)
	}
	return nil
}

func (c *composed) learn(kind schema.GroupKind, namespace string) error {
	list := readonly.Name{Kind: kind}
	if list.Key.Namespace = namespace; c.read[list] {
		return nil
	}
	live, err := c.cluster.List(kind, namespace)
	for key, object := range live {
		if p, owner := partOf(object); owner != nil {
			c.names[p], c.uids[p.composite] = key.Name, owner.UID
		}
	}
	c.read[list] = err == nil
	return err
}

// fillOwners gives each composite one UID, by which a selector finds a resource's siblings.
func (c *composed) fillOwners(items []*item) {
	for _, it := range items {
		owners := it.document.GetOwnerReferences()
		for i, owner := range owners {
			of := composite{it.Key.Namespace, owner.Kind, owner.Name}
			owners[i].UID = cmp.Or(c.uids[of], owner.UID, types.UID(fmt.Sprint(of)))
		}
		if len(owners) > 0 {
			it.document.SetOwnerReferences(owners)
		}
	}
}
