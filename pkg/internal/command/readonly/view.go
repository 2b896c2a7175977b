package readonly

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/providerconfig"
)

// View is a client of the cluster as it would be after the writes that it has been given.
type View struct {
	client.Client
	*Provider
	configs *providerconfig.Resolver

	mu sync.RWMutex
	// written has nil for an object that is deleted.
	written map[schema.GroupKind]map[client.ObjectKey]*unstructured.Unstructured
	// writes counts those of each kind, which outdate its indexes.
	writes  map[schema.GroupKind]int
	indexes memo[indexKey, index]
}

// NewView returns the cluster as it is.
func (p *Provider) NewView() *View {
	v := &View{Client: p.Cluster.client, Provider: p, written: map[schema.GroupKind]map[client.ObjectKey]*unstructured.Unstructured{}, writes: map[schema.GroupKind]int{}}
	v.configs = &providerconfig.Resolver{
		Finder:   providerconfig.Finder{Client: v, Kinds: p.ConfigKinds(), AllowNamespaced: true},
		Provider: p.Settings, HandWritten: p.HandWritten, Setup: p.Config.Setup, Reuse: time.Hour, Superseded: p.pool.Retire,
	}
	return v
}

// Scheme has the provider's kinds.
func (v *View) Scheme() *runtime.Scheme { return v.Parts.Scheme }

// ConfigKinds returns the provider's ProviderConfig kinds.
func (p *Provider) ConfigKinds() providerconfig.Kinds {
	return providerconfig.FindKinds(p.Scheme, p.Table.RootGroup)
}

// Put makes the view show an object, or with nil none, in the place of the cluster's.
func (v *View) Put(name Name, object *unstructured.Unstructured) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.written[name.Kind] == nil {
		v.written[name.Kind] = map[client.ObjectKey]*unstructured.Unstructured{}
	}
	v.written[name.Kind][name.Key] = object
	v.writes[name.Kind]++
}

// Find returns nil for an object that does not exist. The result must not be changed.
func (v *View) Find(name Name) (*unstructured.Unstructured, error) {
	v.mu.RLock()
	object, isWritten := v.written[name.Kind][name.Key]
	v.mu.RUnlock()
	if isWritten {
		return object, nil
	}
	return v.Cluster.Get(name)
}

// Get implements client.Client.
func (v *View) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	kind, err := v.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	object, err := v.Find(Name{kind.GroupKind(), key})
	if err != nil {
		return err
	} else if object == nil {
		return kerrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Kind}, key.Name)
	}
	if object, err = v.Cluster.Convert(object, kind.GroupVersion().String()); err != nil {
		return err
	}
	return recast(object, into)
}

// List implements client.Client, with a namespace and labels as the only options.
func (v *View) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	kind, err := v.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	o, itemKind := (&client.ListOptions{}).ApplyOptions(options), schema.GroupKind{Group: kind.Group, Kind: kind.Kind[:len(kind.Kind)-len("List")]}
	all, err := v.Cluster.List(itemKind, o.Namespace)
	if err != nil {
		return err
	}
	all = maps.Clone(all)
	v.mu.RLock()
	maps.Copy(all, v.written[itemKind])
	v.mu.RUnlock()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	for key, object := range all {
		if object == nil || (o.Namespace != "" && key.Namespace != o.Namespace) || (o.LabelSelector != nil && !o.LabelSelector.Matches(labels.Set(object.GetLabels()))) {
			continue
		}
		if object, err = v.Cluster.Convert(object, kind.GroupVersion().String()); err != nil {
			return err
		}
		list.Items = append(list.Items, *object)
	}
	return recast(list, into)
}

// Create implements client.Client.
func (v *View) Create(ctx context.Context, object client.Object, _ ...client.CreateOption) error {
	return v.Update(ctx, object)
}

// Update implements client.Client.
func (v *View) Update(_ context.Context, object client.Object, _ ...client.UpdateOption) error {
	kind, err := v.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	stored := &unstructured.Unstructured{}
	object.GetObjectKind().SetGroupVersionKind(kind)
	if err := recast(object, stored); err != nil {
		return err
	}
	v.Put(NameOf(stored), WithStringData(stored))
	return nil
}

// Patch implements client.Client for merge patches.
func (v *View) Patch(ctx context.Context, object client.Object, patch client.Patch, _ ...client.PatchOption) error {
	if patch.Type() != types.MergePatchType {
		return fmt.Errorf("a patch of the type %s cannot be previewed", patch.Type())
	}
	change, err := patch.Data(object)
	if err := errors.Join(err, v.Get(ctx, client.ObjectKeyFromObject(object), object)); err != nil {
		return err
	}
	data, err := json.Marshal(object)
	if err == nil {
		data, err = jsonpatch.MergePatch(data, change)
	}
	if err == nil {
		err = recast(json.RawMessage(data), object)
	}
	if err != nil {
		return err
	}
	return v.Update(ctx, object)
}

// Delete implements client.Client.
func (v *View) Delete(_ context.Context, object client.Object, _ ...client.DeleteOption) error {
	kind, err := v.GroupVersionKindFor(object)
	if err == nil {
		v.Put(Name{kind.GroupKind(), client.ObjectKeyFromObject(object)}, nil)
	}
	return err
}

// recast goes through JSON, as a client does.
func recast(from any, into runtime.Object) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	reflect.ValueOf(into).Elem().SetZero()
	return json.Unmarshal(data, into)
}
