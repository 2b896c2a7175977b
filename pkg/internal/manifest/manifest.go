// Package manifest reads and writes the parts of a resource, whether it is a
// generated Go type or an unstructured object.
package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/iancoleman/strcase"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/pkg/internal/codec"
)

// Part is a place in a resource.
type Part struct{ jsonNames, goNames []string }

// The parts that the runtime reads and writes.
var (
	Metadata           = Part{[]string{"metadata"}, []string{"ObjectMeta"}}
	Spec               = at("spec")
	ForProvider        = at("spec", "forProvider")
	InitProvider       = at("spec", "initProvider")
	Status             = at("status")
	AtProvider         = at("status", "atProvider")
	Conditions         = at("status", "conditions")
	ObservedGeneration = at("status", "observedGeneration")
)

func at(names ...string) Part {
	p := Part{jsonNames: names}
	for _, name := range names {
		p.goNames = append(p.goNames, strcase.ToCamel(name))
	}
	return p
}

// String returns the part's path in a manifest.
func (p Part) String() string { return strings.Join(p.jsonNames, ".") }

// field is invalid where the Go type has no such part.
func (p Part) field(object metav1.Object) reflect.Value {
	v := reflect.ValueOf(object).Elem()
	for i := 0; i < len(p.goNames) && v.IsValid(); i++ {
		v = v.FieldByName(p.goNames[i])
	}
	return v
}

// value returns the part itself, and not a copy. It is nil if the part is empty.
func (p Part) value(object metav1.Object) any {
	if u, ok := object.(runtime.Unstructured); ok {
		v, _, _ := unstructured.NestedFieldNoCopy(u.UnstructuredContent(), p.jsonNames...)
		return v
	}
	if v := p.field(object); v.IsValid() && !v.IsZero() {
		return v.Addr().Interface()
	}
	return nil
}

// In reports whether an object has the part.
func (p Part) In(object metav1.Object) bool { return p.value(object) != nil }

// Get returns a copy of a part that is an object, with exact numbers. It is empty where there is no such part.
func (p Part) Get(object metav1.Object) (map[string]any, error) {
	value := p.value(object)
	if value == nil {
		return map[string]any{}, nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", p, err)
	}
	parsed, err := codec.Parse(data)
	fields, _ := parsed.(map[string]any)
	return fields, err
}

// ConditionsOf returns a resource's conditions.
func ConditionsOf(object metav1.Object) *xpv2.ConditionedStatus {
	status, value := &xpv2.ConditionedStatus{}, Conditions.value(object)
	if typed, ok := value.(*[]xpv2.Condition); ok {
		status.Conditions = slices.Clone(*typed)
	} else {
		_ = codec.Recast(value, &status.Conditions) // The API server has checked their form.
	}
	return status
}

// Set replaces the part with anything that has its form as JSON.
func (p Part) Set(object metav1.Object, value any) error {
	var err error
	if u, ok := object.(runtime.Unstructured); ok {
		err = p.setUnstructured(u, value)
	} else if v := p.field(object); !v.IsValid() {
		err = fmt.Errorf("%T has no such field", object)
	} else if v.Type() == reflect.TypeOf(value) {
		v.Set(reflect.ValueOf(value))
	} else {
		v.SetZero()
		err = codec.Recast(value, new(v.Addr().Interface()))
	}
	if err != nil {
		return fmt.Errorf("setting %s: %w", p, err)
	}
	return nil
}

// setUnstructured gives numbers the types that they have in the API server's reply.
func (p Part) setUnstructured(u runtime.Unstructured, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var plain any
	if err := kjson.Unmarshal(data, &plain); err != nil {
		return err
	}
	content := u.UnstructuredContent()
	u.SetUnstructuredContent(content) // An empty object has returned a map that is not its own.
	return unstructured.SetNestedField(content, plain, p.jsonNames...)
}

// Share makes the part of one object that of another of its kind. They may share what is inside.
func (p Part) Share(to, from metav1.Object) {
	if u, ok := to.(runtime.Unstructured); !ok {
		p.field(to).Set(p.field(from))
	} else if v := p.value(from); v == nil {
		unstructured.RemoveNestedField(u.UnstructuredContent(), p.jsonNames...)
	} else {
		_ = unstructured.SetNestedField(u.UnstructuredContent(), v, p.jsonNames...) // It fits, since it is there in another of the kind.
	}
}

// Same reports whether two objects of a kind agree in the part.
func (p Part) Same(a, b metav1.Object) bool { return reflect.DeepEqual(p.value(a), p.value(b)) }
