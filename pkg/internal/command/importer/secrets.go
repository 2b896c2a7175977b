package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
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
