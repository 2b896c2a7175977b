package admission

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// newManager applies an object that nobody has applied before, and so removes nothing.
const newManager = "planewright-plan"

func (k *Kind) merge(live, given *unstructured.Unstructured, manager string) (*unstructured.Unstructured, error) {
	if live == nil {
		live = &unstructured.Unstructured{}
		live.SetGroupVersionKind(given.GroupVersionKind())
	}
	live, manager = live.DeepCopy(), cmp.Or(manager, manifest.Applier(live, given.Object), newManager)
	var merged runtime.Object
	var err error
	if manager == manifest.ClientSideApplier {
		if merged, err = mergeOnClient(live, given); err == nil {
			merged, err = k.owners.Update(live, merged, manager)
		}
	} else {
		live.SetManagedFields(asApplied(live.GetManagedFields(), manager))
		merged, err = k.owners.Apply(live, given.DeepCopy(), manager, true)
	}
	if err != nil {
		return nil, err
	}
	return merged.(*unstructured.Unstructured), nil //nolint:forcetypeassert // It was given no other.
}

// asApplied is for a manager that patches, as Helm does, and removes what its last manifest had all the same.
func asApplied(entries []metav1.ManagedFieldsEntry, manager string) []metav1.ManagedFieldsEntry {
	isOwn := func(e metav1.ManagedFieldsEntry) bool { return e.Manager == manager && e.Subresource == "" }
	applies := slices.ContainsFunc(entries, func(e metav1.ManagedFieldsEntry) bool {
		return isOwn(e) && e.Operation == metav1.ManagedFieldsOperationApply
	})
	if i := slices.IndexFunc(entries, isOwn); i >= 0 && !applies {
		entries[i].Operation = metav1.ManagedFieldsOperationApply
	}
	return entries
}

// mergeOnClient does what kubectl apply does without --server-side.
func mergeOnClient(live, given *unstructured.Unstructured) (runtime.Object, error) {
	given = given.DeepCopy()
	unstructured.RemoveNestedField(given.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	applied, err := json.Marshal(given)
	if err != nil {
		return nil, err
	}
	if err := unstructured.SetNestedField(given.Object, string(applied), "metadata", "annotations", corev1.LastAppliedConfigAnnotation); err != nil {
		return nil, err
	}
	modified, modifiedErr := json.Marshal(given)
	current, currentErr := json.Marshal(live)
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), modified, current)
	if err := errors.Join(modifiedErr, currentErr, err); err != nil {
		return nil, fmt.Errorf("comparing it with the last applied configuration: %w", err)
	}
	if current, err = jsonpatch.MergePatch(current, patch); err != nil {
		return nil, err
	}
	merged := &unstructured.Unstructured{}
	return merged, merged.UnmarshalJSON(current)
}

// metadataSchema says how metadata is merged, which a CRD leaves out.
const metadataSchema = `{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {
	"finalizers": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
	"ownerReferences": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"], "items": {
		"type": "object", "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true, "properties": {"uid": {"type": "string"}}}}}}`

func newFieldManager(kind schema.GroupVersionKind, versions map[string]*structuralschema.Structural, convert Convert) (*managedfields.FieldManager, error) {
	var metadata spec.Schema
	if err := json.Unmarshal([]byte(metadataSchema), &metadata); err != nil {
		return nil, err
	}
	models := map[string]*spec.Schema{}
	for version, structural := range versions {
		model := structural.ToKubeOpenAPI().SetProperty("metadata", metadata).SetProperty("apiVersion", *spec.StringProperty()).SetProperty("kind", *spec.StringProperty())
		model.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": kind.Group, "version": version, "kind": kind.Kind}})
		models[version] = model
	}
	types, err := managedfields.NewTypeConverter(models, false)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", kind.GroupKind(), err)
	}
	objects := untyped{convert: convert}
	return managedfields.NewDefaultCRDFieldManager(types, objects, objects, objects, kind, kind.GroupVersion(), "", nil)
}

// untyped is the little that a field manager asks of a scheme.
type untyped struct {
	runtime.ObjectConvertor
	convert Convert
}

func (untyped) Default(runtime.Object) {}

func (untyped) New(kind schema.GroupVersionKind) (runtime.Object, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object, nil
}

func (u untyped) ConvertToVersion(object runtime.Object, to runtime.GroupVersioner) (runtime.Object, error) {
	kind, _ := to.KindForGroupVersionKinds([]schema.GroupVersionKind{object.GetObjectKind().GroupVersionKind()})
	return u.convert(object.(*unstructured.Unstructured), kind.GroupVersion().String()) //nolint:forcetypeassert // It is given no other.
}
