package readonly

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
)

type indexKey struct {
	kind      schema.GroupVersionKind
	namespace string
	writes    int
}

// trait is a label, or with no name the UID of a controller. All objects have the zero one.
type trait struct{ name, value string }

// index keeps the cost of a selector from growing with the objects that it does not match.
type index map[trait][]indexed

type indexed struct {
	object client.Object
	traits []trait
}

func traitsOf(labels map[string]string, controller types.UID) []trait {
	traits := []trait{{}}
	if controller != "" {
		traits = append(traits, trait{value: string(controller)})
	}
	for name, value := range labels {
		traits = append(traits, trait{name, value})
	}
	return traits
}

// selectable returns the objects that have labels, and a controller unless that is empty. They must not be changed.
func (v *View) selectable(kind schema.GroupVersionKind, namespace string, labels map[string]string, controller types.UID) (found []client.Object, _ error) {
	v.mu.RLock()
	key := indexKey{kind, namespace, v.writes[kind.GroupKind()]}
	v.mu.RUnlock()
	all, err := v.indexes.get(key, func() (index, error) { return v.index(kind, namespace) })
	wanted := traitsOf(labels, controller)
	rarest := slices.MinFunc(wanted, func(a, b trait) int { return len(all[a]) - len(all[b]) })
	for _, candidate := range all[rarest] {
		if !slices.ContainsFunc(wanted, func(t trait) bool { return !slices.Contains(candidate.traits, t) }) {
			found = append(found, candidate.object)
		}
	}
	return found, err
}

func (v *View) index(kind schema.GroupVersionKind, namespace string) (index, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kube.ListOf(kind))
	err := v.List(context.Background(), &list, client.InNamespace(namespace))
	all := index{}
	for i := range list.Items {
		var controller types.UID
		if owner := metav1.GetControllerOf(&list.Items[i]); owner != nil {
			controller = owner.UID
		}
		entry := indexed{&list.Items[i], traitsOf(list.Items[i].GetLabels(), controller)}
		for _, t := range entry.traits {
			all[t] = append(all[t], entry)
		}
	}
	return all, err
}
