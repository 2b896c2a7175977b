package sequences

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

// api is an API server in memory, and a cache that is never behind it. controller-runtime's
// fake has no UIDs or generations, and is too slow for thousands of sequences.
type api struct {
	// Client is nil, so a call that is not served here panics.
	client.Client
	scheme *runtime.Scheme

	mu      sync.Mutex
	objects map[place]client.Object
	// version counts the writes that changed something, and claims those among them that were of Leases.
	version, claims int
}

type place struct {
	kind schema.GroupVersionKind
	key  client.ObjectKey
}

func (p place) resource() schema.GroupResource {
	return schema.GroupResource{Group: p.kind.Group, Resource: p.kind.Kind}
}

func newAPI(scheme *runtime.Scheme) *api {
	return &api{scheme: scheme, objects: map[place]client.Object{}}
}

func (a *api) Scheme() *runtime.Scheme { return a.scheme }

func (a *api) GroupVersionKindFor(object runtime.Object) (schema.GroupVersionKind, error) {
	return apiutil.GVKForObject(object, a.scheme)
}

func (a *api) RESTMapper() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(a.scheme.PrioritizedVersionsAllGroups())
	for kind := range a.scheme.AllKnownTypes() {
		if kind.GroupVersion() == groupVersion(false) || strings.HasPrefix(kind.Kind, "Cluster") {
			mapper.Add(kind, meta.RESTScopeRoot)
		} else {
			mapper.Add(kind, meta.RESTScopeNamespace)
		}
	}
	return mapper
}

// find returns the stored object itself. The lock must be held.
func (a *api) find(key client.ObjectKey, like client.Object) (place, client.Object, error) {
	kind, err := a.GroupVersionKindFor(like)
	p := place{kind, key}
	if err == nil && a.objects[p] == nil {
		err = kerrors.NewNotFound(p.resource(), key.Name)
	}
	return p, a.objects[p], err
}

// answer fills a caller's object with a copy of a stored one.
func answer(into, stored client.Object) {
	if partial, ok := into.(*metav1.PartialObjectMetadata); ok {
		stored.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta).DeepCopyInto(&partial.ObjectMeta)
		return
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(kube.Copy(stored)).Elem())
}

func (a *api) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, stored, err := a.find(key, into)
	if err == nil {
		answer(into, stored)
	}
	return err
}

// List takes the name of a field in a selector for a label, as if each label had an index of its name.
func (a *api) List(_ context.Context, into client.ObjectList, opts ...client.ListOption) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	kind, err := a.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	o := (&client.ListOptions{}).ApplyOptions(opts)
	var found []client.Object
	for p, stored := range a.objects {
		if p.kind == kind && selects(o, stored) {
			found = append(found, stored)
		}
	}
	slices.SortFunc(found, func(a, b client.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	items := make([]runtime.Object, len(found))
	for i, stored := range found {
		items[i] = stored.DeepCopyObject()
		if _, ok := into.(*metav1.PartialObjectMetadataList); ok {
			partial := &metav1.PartialObjectMetadata{}
			partial.SetGroupVersionKind(kind)
			answer(partial, stored)
			items[i] = partial
		}
	}
	return meta.SetList(into, items)
}

func selects(o *client.ListOptions, object client.Object) bool {
	if o.FieldSelector != nil {
		for _, r := range o.FieldSelector.Requirements() {
			if value, isSet := object.GetLabels()[r.Field]; !isSet || value != r.Value {
				return false
			}
		}
	}
	return (o.Namespace == "" || o.Namespace == object.GetNamespace()) && (o.LabelSelector == nil || o.LabelSelector.Matches(labels.Set(object.GetLabels())))
}

func (a *api) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	p, _, err := a.find(client.ObjectKeyFromObject(object), object)
	if !kerrors.IsNotFound(err) {
		return cmp.Or[error](err, kerrors.NewAlreadyExists(p.resource(), p.key.Name))
	}
	next := kube.Copy(object)
	if mg, ok := next.(managed); ok {
		*mg.status() = Status{}
	}
	next.SetUID(types.UID(fmt.Sprint("uid-", a.version)))
	next.SetGeneration(1)
	next.SetCreationTimestamp(metav1.Now().Rfc3339Copy())
	next.SetDeletionTimestamp(nil)
	a.store(p, next)
	answer(object, next)
	return nil
}

func (a *api) store(p place, object client.Object) {
	if a.version++; p.kind.Kind == "Lease" {
		a.claims++
	}
	object.SetResourceVersion(strconv.Itoa(a.version))
	if a.objects[p] = object; object.GetDeletionTimestamp() != nil && len(object.GetFinalizers()) == 0 {
		delete(a.objects, p)
	}
}

func (a *api) Update(_ context.Context, object client.Object, _ ...client.UpdateOption) error {
	return a.write(object, false, func(client.Object) (any, error) { return object, nil })
}

func (a *api) Patch(_ context.Context, object client.Object, patch client.Patch, _ ...client.PatchOption) error {
	if patch.Type() != types.MergePatchType {
		return fmt.Errorf("the fake API server takes no %s", patch.Type())
	}
	data, err := patch.Data(object)
	return a.write(object, false, func(stored client.Object) (any, error) {
		var document, changes any
		err = errors.Join(err, recast(stored, &document), json.Unmarshal(data, &changes))
		return merge(document, changes), err
	})
}

// merge applies a JSON merge patch.
func merge(document, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	merged := map[string]any{}
	if members, ok := document.(map[string]any); ok {
		maps.Copy(merged, members)
	}
	for name, change := range changes {
		if merged[name] = merge(merged[name], change); change == nil {
			delete(merged, name)
		}
	}
	return merged
}

func recast(from, to any) error {
	data, err := json.Marshal(from)
	return errors.Join(err, json.Unmarshal(data, to))
}

// write replaces either the status of an object or the rest with what wanted returns, which goes through JSON.
func (a *api) write(object client.Object, status bool, wanted func(stored client.Object) (any, error)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	p, stored, err := a.find(client.ObjectKeyFromObject(object), object)
	if err != nil {
		return err
	}
	next := reflect.New(reflect.TypeOf(stored).Elem()).Interface().(client.Object)
	if document, err := wanted(stored); err != nil {
		return err
	} else if err := recast(document, next); err != nil {
		return err
	}
	if err := precondition(p, stored, next.GetUID(), next.GetResourceVersion()); err != nil {
		return err
	}
	next.GetObjectKind().SetGroupVersionKind(stored.GetObjectKind().GroupVersionKind())
	next.SetUID(stored.GetUID())
	next.SetResourceVersion(stored.GetResourceVersion())
	next.SetGeneration(stored.GetGeneration())
	next.SetCreationTimestamp(stored.GetCreationTimestamp())
	next.SetDeletionTimestamp(stored.GetDeletionTimestamp())
	if mg, ok := next.(managed); ok && status {
		next = kube.Copy(stored)
		manifest.Status.Share(next, mg)
	} else if ok {
		if manifest.Status.Share(next, stored); !manifest.Spec.Same(next, stored) {
			next.SetGeneration(stored.GetGeneration() + 1)
		}
	}
	if !reflect.DeepEqual(next, stored) {
		a.store(p, next)
	}
	answer(object, next)
	return nil
}

func precondition(p place, stored client.Object, uid types.UID, version string) error {
	if (uid != "" && uid != stored.GetUID()) || (version != "" && version != stored.GetResourceVersion()) {
		return kerrors.NewConflict(p.resource(), p.key.Name, errors.New("the object has been modified"))
	}
	return nil
}

func (a *api) Delete(_ context.Context, object client.Object, opts ...client.DeleteOption) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	p, stored, err := a.find(client.ObjectKeyFromObject(object), object)
	if c := (&client.DeleteOptions{}).ApplyOptions(opts).Preconditions; err == nil && c != nil {
		err = precondition(p, stored, *cmp.Or(c.UID, new(types.UID)), *cmp.Or(c.ResourceVersion, new(string)))
	}
	if err == nil && stored.GetDeletionTimestamp() == nil {
		next := kube.Copy(stored)
		next.SetDeletionTimestamp(new(metav1.Now().Rfc3339Copy()))
		next.SetGeneration(next.GetGeneration() + 1)
		a.store(p, next)
	}
	return err
}

func (a *api) Status() client.SubResourceWriter { return statusWriter{api: a} }

type statusWriter struct {
	client.SubResourceWriter
	api *api
}

func (w statusWriter) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	return w.api.write(object, true, func(client.Object) (any, error) { return object, nil })
}

// drop removes objects whatever their finalizers, as the loss of a cluster does.
func (a *api) drop(lost func(client.Object) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.objects, func(_ place, object client.Object) bool { return lost(object) })
}

// writes leaves claims out, since each look for a name that is taken makes one and removes it.
func (a *api) writes() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.version - a.claims
}
