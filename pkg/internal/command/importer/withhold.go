package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// A shorter text, or a shorter word, turns up in other objects by chance.
const minSecret, minSecretWord = 8, 16

// secretIndex has secrets by how they begin, so that a search costs the same however many there are.
type secretIndex map[string]map[int]map[string]bool

// indexSecrets leaves out what the cloud shows of any object anyway, such as an address that is also kept in a secret parameter.
func indexSecrets(all []*object) secretIndex {
	index, public := secretIndex{}, map[string]bool{}
	for _, o := range all {
		for name := range values.Entries(o.state.Value) {
			if f, text := o.engine.Fields.Named(name), values.Text(o.state.Value, name); f.Schema.Computed && !f.Secret && !slices.Contains(o.marked, text) {
				public[text] = true
			}
		}
	}
	for _, o := range all {
		secrets := o.marked
		if o.state.Exists() {
			secrets = slices.Concat(secrets, codec.SecretsIn(o.engine.Fields, o.state.Value))
		}
		for _, secret := range secrets {
			isWord := len(secret) < minSecretWord && !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLower(r) })
			if len(secret) >= minSecret && !isWord && !public[secret] {
				index.add(secret)
			}
		}
	}
	return index
}

func (index secretIndex) add(secret string) {
	start := secret[:minSecret]
	if index[start] == nil {
		index[start] = map[int]map[string]bool{}
	}
	if index[start][len(secret)] == nil {
		index[start][len(secret)] = map[string]bool{}
	}
	index[start][len(secret)][secret] = true
}

func (index secretIndex) within(text string) bool {
	for ; len(text) >= minSecret; text = text[1:] {
		for length, secrets := range index[text[:minSecret]] {
			if length <= len(text) && secrets[text[:length]] {
				return true
			}
		}
	}
	return false
}

// marks returns the paths that Terraform hides. It can only mark a whole set, so unclear has those that hold a secret argument, which may be all the reason.
func (o *object) marks() (paths []tfstate.Path, unclear []string) {
	if o.instance == nil {
		return nil, nil
	}
	for _, path := range o.instance.Sensitive {
		var set *kinds.Field
		if o.engine != nil {
			set = setOfSecretsAt(o.engine.Fields, path)
		}
		if set == nil {
			paths = append(paths, path)
		} else if !slices.Contains(unclear, set.JSON) {
			unclear = append(unclear, set.JSON)
		}
	}
	return paths, unclear
}

func setOfSecretsAt(fields kinds.Fields, path tfstate.Path) *kinds.Field {
	for i, step := range path {
		if f := fields.Named(step); f != nil && f.Schema.Shape.Kind == schema.Set && !f.Secret && codec.HoldsSecret(f.Fields) && i == len(path)-1 {
			return f
		} else if f != nil {
			fields = f.Fields
		}
	}
	return nil
}

// markedValues takes them from the state as it was stored, which is what the paths are about.
func (o *object) markedValues() (secrets mask.Secrets) {
	paths, _ := o.marks()
	if len(paths) == 0 {
		return nil
	}
	attributes, _ := codec.Parse(o.instance.State.Value) // The whole state has been parsed.
	for _, path := range paths {
		value := attributes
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
	}
	delete(object, f.JSON)
	return f.JSON
}

func isSecretAt(fields kinds.Fields, path tfstate.Path) bool {
	f := fields.Named(path[0])
	return f != nil && f.Secret
}

// showing returns the Terraform paths at which a manifest's object shows a secret.
func showing(fields kinds.Fields, object map[string]any, at tfstate.Path, holdsSecret func(string) bool) (paths []tfstate.Path) {
	for _, f := range fields {
		value, path := object[f.JSON], append(slices.Clip(at), f.Schema.Name)
		entries, _ := value.(map[string]any)
		items, _ := value.([]any)
		switch shape := f.Schema.Shape; {
		case f.Secret || value == nil:
		case shape.Kind == schema.Object:
			paths = append(paths, showing(f.Fields, entries, path, holdsSecret)...)
		case shape.Innermost().Kind == schema.Object && f.Single:
			paths = append(paths, showing(f.Fields, entries, append(path, "0"), holdsSecret)...)
		case shape.Kind == schema.Map:
			for key, entry := range entries {
				if shows(shape.Elem, f.Fields, entry, holdsSecret) {
					paths = append(paths, append(slices.Clip(path), key))
				}
			}
		case shape.Kind == schema.List && shape.Elem.Kind == schema.Object:
			for i, item := range items {
				block, _ := item.(map[string]any)
				paths = append(paths, showing(f.Fields, block, append(slices.Clip(path), strconv.Itoa(i)), holdsSecret)...)
			}
		case shows(shape, f.Fields, value, holdsSecret):
			paths = append(paths, path)
		}
	}
	return paths
}

func shows(shape *schema.Shape, fields kinds.Fields, value any, holdsSecret func(string) bool) (found bool) {
	if shape.Innermost().Kind != schema.Object {
		return slices.ContainsFunc(leaves(value), holdsSecret)
	}
	eachObject(shape, value, func(block map[string]any) { found = found || len(showing(fields, block, nil, holdsSecret)) > 0 })
	return found
}
