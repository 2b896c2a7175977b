package apitypes

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// CopyInto makes *out a deep copy of *in. Both must point to the same type, which
// holds nothing but generated types and those that they use.
//
// One function serves every generated type, because a method for each would
// double the size and the build time of a large provider.
func CopyInto(in, out any) {
	target := reflect.ValueOf(out).Elem()
	target.Set(reflect.ValueOf(in).Elem())
	detach(target)
}

// Copy returns a deep copy of what a pointer points to, with the pointer's type.
func Copy(pointer any) any {
	if v := reflect.ValueOf(pointer); !v.IsNil() {
		return copyOf(v.Elem()).Addr().Interface()
	}
	return pointer
}

// CopyObject is Copy for DeepCopyObject, which gives a nil interface for a nil pointer.
func CopyObject(object runtime.Object) runtime.Object {
	if reflect.ValueOf(object).IsNil() {
		return nil
	}
	return Copy(object).(runtime.Object)
}

// Pointers returns a pointer to each item of a slice, as the interface I.
func Pointers[I any](slice any) []I {
	items := reflect.ValueOf(slice)
	pointers := make([]I, items.Len())
	for i := range pointers {
		pointers[i] = items.Index(i).Addr().Interface().(I)
	}
	return pointers
}

// detach replaces all that v shares with the value that it was assigned from.
// Unexported fields stay shared: the only ones are those of time.Time.
func detach(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				detach(field)
			}
		}
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Slice && !v.IsNil():
		items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(items, v)
		if v.Type().Elem().Kind() != reflect.Uint8 {
			for i := range items.Len() {
				detach(items.Index(i))
			}
		}
		v.Set(items)
	case kind == reflect.Map && !v.IsNil():
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			entries.SetMapIndex(entry.Key(), copyOf(entry.Value()))
		}
		v.Set(entries)
	}
}

func copyOf(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	detach(out)
	return out
}
