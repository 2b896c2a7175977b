// Package hook calls an author's code with Terraform values, and turns its panics
// into errors: one of them just after a create must not lose the result.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/schema"
)

// ErrPanicked is in the error of a hook that panicked.
var ErrPanicked = errors.New("it panicked")

// Call runs a hook, and names it in its error.
func Call[T any](name string, hook func() (T, error)) (result T, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("%w: %v", ErrPanicked, panicked)
		}
		if err != nil {
			err = fmt.Errorf("the %s hook: %w", name, err)
		}
	}()
	return hook()
}

// Values returns an object as a hook sees it.
func Values(object cty.Value) config.Values {
	if plain, ok := codec.Plain(object).(map[string]any); ok {
		return plain
	}
	return config.Values{}
}

// Edit returns an object as a hook leaves it. What the hook does not touch keeps
// its exact value, also where that is unknown.
func Edit(name string, body *schema.Shape, object cty.Value, hook func(config.Values) error) (cty.Value, error) {
	before, after := Values(object), Values(object)
	return Call(name, func() (cty.Value, error) {
		if err := hook(after); err != nil {
			return object, err
		}
		for _, argument := range slices.Sorted(maps.Keys(after)) {
			if body.Field(argument) == nil {
				return object, fmt.Errorf("it set %q, which is no argument", argument)
			}
		}
		for _, f := range body.Fields {
			if reflect.DeepEqual(before[f.Name], after[f.Name]) {
				continue
			}
			v, err := decode(f, after[f.Name])
			if err != nil {
				return object, err
			}
			object = values.WithAttr(object, f.Name, v)
		}
		return object, nil
	})
}

// decode takes any Go value that has the field's form as JSON.
func decode(f *schema.Field, value any) (cty.Value, error) {
	text, err := json.Marshal(value)
	if err == nil {
		value, err = codec.Parse(text)
	}
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", f.Name, err)
	}
	return codec.DecodeVerbatim(f, f.Name, value)
}

// Suppressed returns the paths at which the hooks say that a difference is none.
func Suppressed(hooks config.Hooks, body *schema.Shape, observed, desired cty.Value) ([]cty.Path, error) {
	return Call("SuppressDiff", func() (paths []cty.Path, _ error) {
		for _, fieldPath := range slices.Sorted(maps.Keys(hooks.SuppressDiff)) {
			compare(body, strings.Split(fieldPath, "."), nil, observed, desired, func(path cty.Path, observed, desired cty.Value) {
				if hooks.SuppressDiff[fieldPath](codec.Plain(observed), codec.Plain(desired)) {
					paths = append(paths, path)
				}
			})
		}
		return paths, nil
	})
}

// compare visits each place on a field path where both values are there, and differ.
func compare(shape *schema.Shape, names []string, path cty.Path, observed, desired cty.Value, visit func(path cty.Path, observed, desired cty.Value)) {
	switch {
	case !values.Present(observed) || !values.Present(desired) || observed.RawEquals(desired):
	case len(names) == 0:
		visit(path, observed, desired)
	case shape.Kind == schema.Object:
		if f := shape.Field(names[0]); f != nil {
			compare(f.Shape, names[1:], path.GetAttr(f.Name), observed.GetAttr(f.Name), desired.GetAttr(f.Name), visit)
		}
	case shape.Kind == schema.List || shape.Kind == schema.Map:
		for key, wanted := range desired.Elements() {
			compare(shape.Elem, names, path.Index(key), values.At(observed, cty.IndexPath(key)), wanted, visit)
		}
	}
}
