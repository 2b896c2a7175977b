package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/kinds"
)

// sortDocuments makes items of the managed resources, and shows the view what else they may read.
func (p *planner) sortDocuments(ctx context.Context) {
	first, composed := map[readonly.Name]documents.Document{}, newComposed(p.Cluster)
	for _, d := range p.Documents {
		kind := d.GroupVersionKind().GroupKind()
		isOwn := p.isOwnGroup(kind.Group) && len(p.Scheme.VersionsForGroupKind(kind)) > 0
		if !isOwn && kind != readonly.SecretKind && kind != (schema.GroupKind{Kind: "ConfigMap"}) {
			p.passOver(d)
			continue
		}
		it := &item{kind: p.Kinds[kind], document: d}
		err := p.place(it, composed)
		if earlier, isTwin := first[it.Name]; isTwin && err == nil {
			err = fmt.Errorf("it is also at %s", earlier.At(""))
		}
		if fault, found := d.RepeatedKey(); found && isOwn {
			it.errors = append(it.errors, Error{fault.Place, it.String(), fault.Message})
		}
		switch first[it.Name] = d; {
		case err != nil:
			it.fail(err)
		case it.kind != nil:
			p.add(it)
			continue
		case isOwn:
			p.admit(ctx, it)
		default:
			p.putData(ctx, it)
		}
		p.result.Errors = append(p.result.Errors, it.errors...)
	}
	composed.fillOwners(p.items)
}

func (p *planner) isOwnGroup(group string) bool {
	return strings.HasSuffix("."+group, "."+p.Table.RootGroup) || strings.HasSuffix("."+group, "."+kinds.APIGroup(p.Table.RootGroup, "", true))
}

// place gives a document its namespace and its name.
func (p *planner) place(it *item, composed *composed) error {
	it.document.Unstructured = it.document.DeepCopy()
	object := it.document.Unstructured
	it.Name = readonly.NameOf(object)
	namespaced, err := p.Cluster.IsNamespaced(it.Kind)
	if errors.Is(err, readonly.ErrNotInstalled) {
		return fmt.Errorf("the cluster has no kind %s: install the provider, or activate the kind", it.Kind)
	} else if err != nil {
		return err
	}
	if object.SetNamespace(cmp.Or(object.GetNamespace(), p.Namespace)); !namespaced {
		object.SetNamespace("")
	}
	if it.kind != nil {
		err = composed.name(object)
	}
	if it.Name = readonly.NameOf(object); it.Key.Name == "" && it.Kind.Group != "" {
		return errors.New("metadata.name is missing, or is not a string")
	}
	return err
}

// admit shows the view what applying a manifest would store.
func (p *planner) admit(ctx context.Context, it *item) {
	merged, err := p.merge(ctx, it)
	if merged != nil && it.kind != nil {
		it.object, err = p.Managed(it.kind, merged)
	}
	if err != nil {
		it.fail(err)
	}
	if merged != nil && err == nil {
		p.after.Put(it.Name, merged)
	} else if it.live == nil && it.kind != nil {
		p.after.Put(it.Name, standIn(it.kind.GroupVersionKind, it.document.Unstructured))
	}
}

// merge returns nil for a manifest that is too faulty to plan.
func (p *planner) merge(ctx context.Context, it *item) (*unstructured.Unstructured, error) {
	given := it.document.Unstructured
	rules, err := p.Cluster.Admission(given.GroupVersionKind())
	if err == nil {
		it.live, err = p.Cluster.Get(it.Name)
	}
	live := it.live
	if live != nil {
		live, err = p.Cluster.Convert(live, given.GetAPIVersion())
	}
	if err != nil {
		return nil, err
	}
	merged, faults := rules.Apply(ctx, live, given, p.FieldManager)
	for _, fault := range faults {
		it.errors = append(it.errors, it.errorAt(cmp.Or(fieldPath.FindString(fault.Message), fault.Path), fault.Message))
	}
	return merged, nil
}

// standIn lets others refer to a new resource that is not planned.
func standIn(kind schema.GroupVersionKind, given *unstructured.Unstructured) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	object.SetNamespace(given.GetNamespace())
	object.SetName(given.GetName())
	object.SetLabels(given.GetLabels())
	object.SetOwnerReferences(given.GetOwnerReferences())
	return object
}

// putData shows the view a Secret or a ConfigMap.
func (p *planner) putData(ctx context.Context, it *item) {
	given := it.document.Unstructured
	if given.Object["sops"] != nil {
		p.warn("%s: %s is encrypted, so the cluster's is used.", it.document.At(""), it)
		return
	}
	given = readonly.WithStringData(given)
	// If the live one may not be read, the manifest has to do.
	if live, _ := p.Cluster.Get(it.Name); live != nil {
		entries, _ := live.Object["data"].(map[string]any)
		for _, key := range manifest.NotApplied(live, "data") {
			if _, isGiven, _ := unstructured.NestedFieldNoCopy(given.Object, "data", key); !isGiven && entries[key] != nil {
				if given.Object["data"] == nil {
					given.Object["data"] = map[string]any{}
				}
				_ = unstructured.SetNestedField(given.Object, entries[key], "data", key) // A fault of its form is found below.
			}
		}
	}
	p.after.Put(it.Name, given)
	// The decoder's error may quote a value.
	if it.Kind == readonly.SecretKind && p.after.Get(ctx, it.Key, &corev1.Secret{}) != nil {
		it.errors = append(it.errors, it.errorAt("data", "each value must be a string: base64 in data, or text in stringData"))
	}
}

// passOver notes what another provider's object will make for ours to read.
func (p *planner) passOver(d documents.Document) {
	name := readonly.NameOf(d.Unstructured)
	namespaced, err := p.Cluster.IsNamespaced(name.Kind)
	if name.Key.Namespace = cmp.Or(name.Key.Namespace, p.Namespace); !namespaced && err == nil {
		name.Key.Namespace = ""
	}
	if p.isOwnGroup(name.Kind.Group) && errors.Is(err, readonly.ErrNotInstalled) {
		p.result.Errors = append(p.result.Errors, Error{d.At("kind"), name.String(), fmt.Sprintf("neither this provider nor the cluster has the kind %s", name.Kind)})
		return
	}
	if p.result.PassedOver++; errors.Is(err, readonly.ErrNotInstalled) && !p.unknownKinds[name.Kind] && manifest.ForProvider.In(d.Unstructured) {
		// It may be one of ours, mistyped.
		p.unknownKinds[name.Kind] = true
		p.warn("%s: the cluster has no kind %s, so it is passed over.", d.At("apiVersion"), name.Kind)
	}
	if secret, _, _ := unstructured.NestedStringMap(d.Object, "spec", "writeConnectionSecretToRef"); secret["name"] != "" {
		p.awaited[secretName(client.ObjectKey{Namespace: cmp.Or(secret["namespace"], name.Key.Namespace), Name: secret["name"]})] = true
	}
	if !p.isOwnGroup(name.Kind.Group) {
		return
	}
	// Another member of the family has it, and references lead there.
	if live, err := p.Cluster.Get(name); live == nil && err == nil {
		object := standIn(d.GroupVersionKind(), d.Unstructured)
		object.SetNamespace(name.Key.Namespace)
		p.after.Put(name, object)
		p.awaited[name] = true
	}
}

func secretName(key client.ObjectKey) readonly.Name {
	return readonly.Name{Kind: readonly.SecretKind, Key: key}
}
