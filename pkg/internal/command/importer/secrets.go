package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// inputSecrets has the secret arguments of one object.
type inputSecrets struct {
	name func(purpose string) string
	// namespace is empty where a reference does not say it.
	namespace string
	byName    map[string]map[string][]byte
	uses      map[string]int
}

// refer keeps a secret, and returns the reference to it.
func (s *inputSecrets) refer(f *kinds.Field, v cty.Value) any {
	if !slices.ContainsFunc(codec.Leaves(v), func(text string) bool { return text != "" }) && v.Type() != cty.Bool {
		return nil
	}
	key := func() string {
		if s.uses[f.Schema.Name]++; s.uses[f.Schema.Name] > 1 {
			return fmt.Sprintf("%s.%d", f.Schema.Name, s.uses[f.Schema.Name])
		}
		return f.Schema.Name
	}
	item := &schema.Field{Shape: cmp.Or(f.Schema.Shape.Elem, f.Schema.Shape)}
	switch f.SecretForm() {
	case kinds.SecretKeys:
		var refs []any
		for _, member := range values.Items(v) {
			refs = append(refs, s.put("inputs", key(), codec.EncodeEntry(item, member)))
		}
		return refs
	case kinds.WholeSecret:
		var ref map[string]any
		purpose := "inputs." + slug(key())
		for name, entry := range values.Entries(v) {
			if !entry.IsNull() {
				ref = s.put(purpose, name, codec.EncodeEntry(item, entry))
			}
		}
		delete(ref, "key")
		return ref
	default:
		return s.put("inputs", key(), codec.EncodeEntry(f.Schema, v))
	}
}

func (s *inputSecrets) put(purpose, key string, value []byte) map[string]any {
	name := s.name(purpose)
	if s.byName[name] == nil {
		s.byName[name] = map[string][]byte{}
	}
	s.byName[name][key] = value
	ref := map[string]any{"name": name, "key": key}
	if s.namespace != "" {
		ref["namespace"] = s.namespace
	}
	return ref
}

// usedBy returns the entries that a manifest refers to.
func (s *inputSecrets) usedBy(fields kinds.Fields, forProvider map[string]any) map[string]map[string][]byte {
	used := map[string]map[string][]byte{}
	walk(fields, forProvider, func(f *kinds.Field, parent map[string]any) {
		refs, isArray := parent[f.JSON].([]any)
		if !f.Secret {
			return
		} else if !isArray {
			refs = []any{parent[f.JSON]}
		}
		for _, ref := range refs {
			ref, _ := ref.(map[string]any)
			name, _ := ref["name"].(string)
			if key, hasKey := ref["key"].(string); !hasKey {
				used[name] = s.byName[name]
			} else if used[name] == nil {
				used[name] = map[string][]byte{key: s.byName[name][key]}
			} else {
				used[name][key] = s.byName[name][key]
			}
		}
	})
	return used
}

// markedSecrets returns the values that Terraform hides.
func (o *object) markedSecrets(attributes map[string]any) (secrets mask.Secrets) {
	for _, path := range o.marks() {
		var value any = attributes
		for _, step := range path {
			entries, _ := value.(map[string]any)
			items, _ := value.([]any)
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
				value = items[i]
			} else {
				value = entries[step]
			}
		}
		secrets = append(secrets, leaves(value)...)
	}
	return secrets
}

func (o *object) marks() []tfstate.Path {
	if o.instance == nil {
		return nil
	}
	return o.instance.Sensitive
}

// withhold removes from a manifest's object what is at a Terraform path, unless a reference to a Secret stands there already.
// It takes the whole of a set, a list of plain values or a dynamic value. It returns the path in the manifest, or nothing.
func withhold(fields kinds.Fields, object map[string]any, path tfstate.Path) string {
	if len(path) == 0 {
		return ""
	}
	f, rest := fields.Named(path[0]), path[1:]
	if f == nil || f.Secret || len(leaves(object[f.JSON])) == 0 {
		return ""
	}
	entries, _ := object[f.JSON].(map[string]any)
	items, _ := object[f.JSON].([]any)
	within := func(prefix string, inner any, rest tfstate.Path) string {
		block, _ := inner.(map[string]any)
		if name := withhold(f.Fields, block, rest); name != "" {
			return prefix + "." + name
		}
		return ""
	}
	switch shape := f.Schema.Shape; {
	case len(rest) > 0 && shape.Kind == schema.Object:
		return within(f.JSON, entries, rest)
	case len(rest) > 1 && shape.Kind == schema.List && f.Single:
		return within(f.JSON, entries, rest[1:])
	case len(rest) > 1 && shape.Kind == schema.List && shape.Elem.Kind == schema.Object:
		if i, err := strconv.Atoi(rest[0]); err == nil && i >= 0 && i < len(items) {
			return within(fmt.Sprintf("%s[%d]", f.JSON, i), items[i], rest[1:])
		}
	case len(rest) > 1 && shape.Kind == schema.Map && isSecretAt(f.Fields, rest[1:]):
		return ""
	case len(rest) > 0 && shape.Kind == schema.Map && !strings.ContainsAny(rest[0], `]*"'`):
		if entries[rest[0]] == nil {
			return ""
		}
		delete(entries, rest[0])
		return f.JSON + "[" + rest[0] + "]"
	case shape.Kind == schema.Set && codec.HoldsSecret(f.Fields):
		// Terraform marks a whole set for the secret in a member.
		return ""
	}
	delete(object, f.JSON)
	return f.JSON
}

func isSecretAt(fields kinds.Fields, path tfstate.Path) bool {
	f := fields.Named(path[0])
	return f != nil && f.Secret
}

// repeating returns the arguments, and keys of maps, that have one of the object's secrets in them.
func repeating(fields kinds.Fields, forProvider map[string]any, secrets mask.Secrets) (paths []tfstate.Path) {
	for _, f := range fields {
		value := forProvider[f.JSON]
		if f.Secret || codec.HoldsSecret(f.Fields) || !slices.ContainsFunc(leaves(value), secrets.Within) {
			continue
		}
		entries, _ := value.(map[string]any)
		if f.Schema.Shape.Kind != schema.Map {
			paths = append(paths, tfstate.Path{f.Schema.Name})
			continue
		}
		for key, entry := range entries {
			if slices.ContainsFunc(leaves(entry), secrets.Within) {
				paths = append(paths, tfstate.Path{f.Schema.Name, key})
			}
		}
	}
	return paths
}
