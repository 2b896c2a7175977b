package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/kinds"
)

// asideAnnotation holds, in the form of forProvider, the lists that GiveWay has put aside.
const asideAnnotation = "planewright.io/late-initialized"

// WithAside returns forProvider with the lists that were put aside, where it does not set them. It changes neither.
func WithAside(fields kinds.Fields, object metav1.Object, forProvider map[string]any) (map[string]any, error) {
	aside, err := asideOf(object)
	if len(aside) == 0 {
		return forProvider, err
	}
	return overlay(forProvider, stillUnset(fields, forProvider, aside)), nil
}

func asideOf(object metav1.Object) (map[string]any, error) {
	text := object.GetAnnotations()[asideAnnotation]
	if text == "" {
		return map[string]any{}, nil
	}
	parsed, _ := codec.Parse([]byte(text))
	aside, isObject := parsed.(map[string]any)
	if !isObject {
		return nil, fmt.Errorf("the annotation %s is not a JSON object: put its lists in %s, and remove it", asideAnnotation, ForProvider)
	}
	return aside, nil
}

func putAside(object metav1.Object, aside map[string]any) error {
	text, err := json.Marshal(aside)
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	if annotations[asideAnnotation] = string(text); len(aside) == 0 {
		delete(annotations, asideAnnotation)
	}
	object.SetAnnotations(annotations)
	return err
}

// stillUnset returns the part of aside that an object neither sets, nor has lost the block of.
func stillUnset(fields kinds.Fields, object, aside map[string]any) map[string]any {
	unset := map[string]any{}
	for name, value := range aside {
		f := &kinds.Field{}
		if i := slices.IndexFunc(fields, func(f *kinds.Field) bool { return f.JSON == name }); i >= 0 {
			f = fields[i]
		}
		block, hasBlock := object[name].(map[string]any)
		if inner, isBlock := value.(map[string]any); isBlock {
			if inner = stillUnset(f.Fields, block, inner); hasBlock && len(inner) > 0 {
				unset[name] = inner
			}
		} else if object[name] == nil && !Refers(f, object) {
			unset[name] = value
		}
	}
	return unset
}

// overlay returns a copy of an object with the lists of another.
func overlay(object, lists map[string]any) map[string]any {
	both := map[string]any{}
	maps.Copy(both, object)
	for name, value := range lists {
		if inner, isBlock := value.(map[string]any); isBlock {
			block, _ := object[name].(map[string]any)
			value = overlay(block, inner)
		}
		both[name] = value
	}
	return both
}
