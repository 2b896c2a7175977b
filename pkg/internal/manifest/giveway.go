package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// IsLateInitialized reports whether a resource has anything that GiveWay could take out.
func IsLateInitialized(object metav1.Object) bool {
	return slices.ContainsFunc(object.GetManagedFields(), isLateInit) || object.GetAnnotations()[asideAnnotation] != ""
}

// GiveWay takes out of a resource what late initialization wrote and a manifest has since overruled,
// and reports whether it changed anything. The API server would merge the two, in a map and in a list
// that its CRD does not make atomic. It needs the managed fields, and changes them too.
//
// With mayPutAside, such a list that no manifest gives yet moves to an annotation, because an apply
// of [] to it would leave no trace at all. One of the earlier manager's stays: upjet may come back to it.
func GiveWay(def *kinds.Definition, object metav1.Object, mayPutAside bool) (changed bool, err error) {
	entries := slices.Clone(object.GetManagedFields())
	spec, err := ForProvider.Get(object)
	if err != nil {
		return false, err
	}
	before, err := asideOf(object)
	if err != nil {
		return false, err
	}
	aside, o := stillUnset(def.Fields, spec, before), ownersOf(object)
	for i, entry := range entries {
		if !isLateInit(entry) {
			continue
		}
		// upjet writes the values of references into the spec, and they are to stay.
		isCurrent, isConverted := entry.Manager == LateInitManager, def.Behaviour.IgnoreUnknownFields
		y := yielder{mayPutAside: mayPutAside && isCurrent, toReferences: isCurrent || !isConverted}
		o.ours = fieldSetOf(entry)
		inSpec := o.at(fieldKey("spec"))
		o.ours.within(fieldKey("spec"), func() {
			inSpec.ours.within(fieldKey("forProvider"), func() { aside = overlay(aside, y.object(def.Fields, spec, inSpec.at(fieldKey("forProvider")))) })
		})
		if !reflect.DeepEqual(o.ours, fieldSetOf(entry)) {
			left, _ := json.Marshal(o.ours) //nolint:errchkjson // It is only maps.
			entries[i].FieldsV1, changed = metav1.NewFieldsV1(string(left)), true
		}
	}
	if !changed && reflect.DeepEqual(aside, before) {
		return false, nil
	}
	object.SetManagedFields(entries)
	if err := putAside(object, aside); err != nil {
		return false, fmt.Errorf("encoding the annotation %s: %w", asideAnnotation, err)
	}
	return true, ForProvider.Set(object, spec)
}

// yielder edits a spec, and gives up our ownership of whatever it has no more to do with.
// A value that we still owned would stay when the manifest drops it.
type yielder struct{ mayPutAside, toReferences bool }

// object returns the lists that it has taken out to be put aside.
func (y yielder) object(fields kinds.Fields, object map[string]any, parent owners) (aside map[string]any) {
	aside = map[string]any{}
	if parent.applied != nil {
		delete(parent.ours, ".")
	}
	for _, f := range fields {
		key, value := fieldKey(f.JSON), object[f.JSON]
		o := parent.at(key)
		inner, isObject := value.(map[string]any)
		_, isList := value.([]any)
		switch {
		case o.ours == nil || value == nil:
			continue
		case isObject && (f.Single || f.Schema.Shape.Kind == schema.Object):
			parent.ours.within(key, func() {
				if moved := y.object(f.Fields, inner, o); len(moved) > 0 {
					aside[f.JSON] = moved
				}
			})
			continue
		case o.applied != nil:
			object[f.JSON] = withoutOurs(value, o)
		case o.others != nil || (Refers(f, object) && !y.toReferences):
			continue
		case Refers(f, object):
			// A value would win over the reference.
			delete(object, f.JSON)
		case isList && len(o.ours) > 0 && y.mayPutAside && !f.Schema.Required:
			aside[f.JSON] = value
			delete(object, f.JSON)
		case len(o.ours) == 0 && f.Schema.Shape.Kind == schema.Set && len(f.References) == 0:
			// An apply replaces an atomic set, and need not be forced if that has no owner.
		default:
			continue
		}
		delete(parent.ours, key)
	}
	return aside
}

// withoutOurs returns a collection without the members that only we own.
func withoutOurs(value any, o owners) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if at := o.at(fieldKey(name)); at.ours != nil && at.others == nil {
				delete(value, name)
			} else if at.ours != nil {
				value[name] = withoutOurs(member, at)
			}
		}
	case []any:
		if len(o.applied) > 0 {
			return itemsWithoutOurs(value, o)
		}
	}
	return value
}

func itemsWithoutOurs(items []any, o owners) []any {
	for key := range o.ours {
		at, i := o.at(key), slices.IndexFunc(items, func(item any) bool { return isItem(key, item) })
		if i < 0 {
			continue
		} else if at.others == nil {
			items = slices.Delete(items, i, i+1)
			continue
		}
		// As in any block, the arguments that the manifest leaves out stay.
		block, _ := items[i].(map[string]any)
		for name, member := range block {
			if field := at.at(fieldKey(name)); field.applied != nil {
				block[name] = withoutOurs(member, field)
			}
		}
	}
	return items
}

// Refers reports whether an object gives one of its arguments by a reference that can be resolved.
func Refers(f *kinds.Field, object map[string]any) bool {
	return slices.ContainsFunc(f.References, func(r kinds.Reference) bool {
		return r.Kind != "" && (object[r.Ref] != nil || object[r.Selector] != nil)
	})
}
