package manifest

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The field managers of a provider's writes.
const (
	// LateInitManager writes what late initialization puts in the spec, and Manager all the rest.
	LateInitManager = "planewright-late-init"
	Manager         = "planewright"
	// earlierManager is the name of the program, under which the first release and upjet write everything.
	earlierManager = "provider"
)

const lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// fieldSet is a tree in the form of managedFields. It is nil where nothing is owned, and empty where a value is owned whole.
type fieldSet map[string]fieldSet

func fieldKey(name string) string { return "f:" + name }

func fieldSetOf(entry metav1.ManagedFieldsEntry) (set fieldSet) {
	if entry.FieldsV1 != nil {
		_ = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) // The API server has written it.
	}
	return set
}

// fieldSetIn returns what a manifest gives. A client-side apply replaces each list whole.
func fieldSetIn(value any) fieldSet {
	set := fieldSet{}
	object, _ := value.(map[string]any)
	for name, member := range object {
		if member != nil {
			set[fieldKey(name)] = fieldSetIn(member)
		}
	}
	return set
}

func (s fieldSet) add(other fieldSet) {
	for key, child := range other {
		if s[key] == nil {
			s[key] = fieldSet{}
		}
		s[key].add(child)
	}
}

// within runs change, and removes a child that it has emptied, which would else be owned whole.
func (s fieldSet) within(key string, change func()) {
	if len(s[key]) > 0 {
		if change(); len(s[key]) == 0 {
			delete(s, key)
		}
	}
}

// isItem reports whether a key of a list's fieldSet stands for an item: by its value, or by some of its fields.
func isItem(key string, item any) bool {
	var named, plain any
	data, _ := json.Marshal(item) //nolint:errchkjson // It was parsed from JSON.
	form, text, _ := strings.Cut(key, ":")
	if json.Unmarshal([]byte(text), &named) != nil || json.Unmarshal(data, &plain) != nil {
		return false
	}
	if keys, ok := named.(map[string]any); ok && form == "k" {
		object, _ := plain.(map[string]any)
		for name := range keys {
			if !reflect.DeepEqual(keys[name], object[name]) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(named, plain)
}

// owners says who has written one place in a resource.
type owners struct {
	// ours is late initialization's, and others is everyone else's. Of those, applied is what manifests give.
	ours, others, applied fieldSet
}

func (o owners) at(key string) owners { return owners{o.ours[key], o.others[key], o.applied[key]} }

// ownersOf leaves ours empty.
func ownersOf(object metav1.Object) owners {
	var lastApplied any
	_ = json.Unmarshal([]byte(object.GetAnnotations()[lastAppliedAnnotation]), &lastApplied) // Most have none.
	o := owners{others: fieldSet{}, applied: fieldSetIn(lastApplied)}
	for _, entry := range object.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationApply {
			o.applied.add(fieldSetOf(entry))
		} else if !isLateInit(entry) {
			o.others.add(fieldSetOf(entry))
		}
	}
	o.others.add(o.applied)
	return o
}

func isLateInit(entry metav1.ManagedFieldsEntry) bool {
	return (entry.Manager == LateInitManager || entry.Manager == earlierManager) && entry.Operation == metav1.ManagedFieldsOperationUpdate &&
		entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:forProvider"`))
}

// StripOwners is the transform of a cache. It keeps the managed fields of only those objects that GiveWay needs them of.
func StripOwners(cached any) (any, error) {
	if object, ok := cached.(metav1.Object); ok && object.GetManagedFields() != nil && !slices.ContainsFunc(object.GetManagedFields(), isLateInit) {
		object.SetManagedFields(nil)
	}
	return cached, nil
}

// OwnersChanged reports whether GiveWay may have work though the spec is the same, as after an apply of some of a set's members.
func OwnersChanged(before, after metav1.Object) bool {
	// A write of the status must not bring about a pass.
	outsideStatus := func(object metav1.Object) []metav1.ManagedFieldsEntry {
		return slices.DeleteFunc(slices.Clone(object.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource != "" })
	}
	return !reflect.DeepEqual(outsideStatus(before), outsideStatus(after))
}
