package codec

import (
	"encoding/json"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// Reference is one use of a Ref, Refs or Selector field. It has Names or a Selector.
type Reference struct {
	Target kinds.Reference
	// Many is set where the argument is a list or set.
	Many     bool
	Names    []xpv2.NamespacedReference
	Selector *xpv2.NamespacedSelector
}

func (r Reference) always() bool {
	for _, name := range r.Names {
		if name.Policy.IsResolvePolicyAlways() {
			return true
		}
	}
	return r.Selector != nil && r.Selector.Policy.IsResolvePolicyAlways()
}

// IsOptional reports whether the argument can do without a target that is missing.
func (r Reference) IsOptional() bool {
	if r.Selector != nil {
		return r.Selector.Policy.IsResolutionPolicyOptional()
	}
	return !slices.ContainsFunc(r.Names, func(name xpv2.NamespacedReference) bool { return !name.Policy.IsResolutionPolicyOptional() })
}

// referred returns the value that an argument's references give it. As in
// Crossplane, a value in the manifest wins unless the policy is to resolve
// always. The references of a list or set add up.
func (d *Decoder) referred(f *kinds.Field, parentPath string, parent map[string]any) (_ cty.Value, referred bool, _ error) {
	shape, ty := f.Schema.Shape, f.Schema.Type()
	many := shape.Kind == schema.List || shape.Kind == schema.Set
	found, usedPath := []any{}, ""
	for _, target := range f.References {
		ref, key, err := parseReference(target, many, parent)
		path := joinPath(parentPath, key)
		switch {
		case err != nil:
			return cty.NullVal(ty), false, mask.Errorf("%s: %w", path, err)
		case key == "" || (parent[f.JSON] != nil && !ref.always()):
			continue
		case usedPath != "" && !many:
			return cty.NullVal(ty), false, mask.Errorf("%s: cannot be used together with %s", path, usedPath)
		}
		resolved, err := d.Resolve(ref)
		if err != nil {
			return d.unavailable(ty, mask.Errorf("%s: %w", path, err)), true, nil
		}
		// An optional reference that finds nothing leaves the argument unset.
		if len(resolved) > 0 || (ref.Selector == nil && len(ref.Names) == 0) {
			found, usedPath = append(found, resolved...), path
		}
	}
	if usedPath == "" {
		return cty.NullVal(ty), false, nil
	}
	var raw any = found
	if !many {
		raw = found[0]
	}
	v, err := DecodeVerbatim(f.Schema, usedPath, raw)
	return v, true, err
}

// parseReference returns the reference in parent and the key that it is under,
// which is empty if there is none.
func parseReference(target kinds.Reference, many bool, parent map[string]any) (ref Reference, key string, err error) {
	ref = Reference{Target: target, Many: many}
	if raw := parent[target.Selector]; raw != nil {
		if key, err = target.Selector, Recast(raw, &ref.Selector); err != nil {
			return ref, key, err
		}
	}
	raw := parent[target.Ref]
	if raw == nil || ref.always() {
		return ref, key, nil
	}
	if !many {
		raw = []any{raw}
	}
	ref.Selector = nil
	err = Recast(raw, &ref.Names)
	return ref, target.Ref, err
}

// Recast reads parsed JSON into a Go type.
func Recast[T any](raw any, into *T) error {
	data, err := json.Marshal(raw)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
