package example

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/generator/internal/emit/yamltext"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// secret puts an argument's value in a Secret of the example's own, and returns what points at it.
func (e *composition) secret(a argument) any {
	name, shape := e.name+"-input", a.Schema.Shape
	if e.kind.Rule.DataSource {
		name = e.name + "-query"
	}
	if a.SecretForm() == kinds.SecretKeys {
		shape = shape.Elem
	}
	var value any
	switch {
	case shape.Innermost().Kind == schema.Object:
		value = within(shape, map[string]any{})
	case a.given != auto:
		value = fitLeaf(shape, a.given)
	}
	if value == nil {
		value = e.standIn(a, shape)
	}
	if value == nil {
		value = within(shape, placeholder)
	}
	if a.SecretForm() == kinds.WholeSecret {
		name += "-" + strconv.Itoa(len(e.secrets)+1)
		entries, _ := value.(map[string]any)
		e.secrets[name] = map[string]string{}
		for key, entry := range entries {
			if len(validation.IsConfigMapKey(key)) == 0 {
				e.secrets[name][key] = secretText(entry)
			}
		}
		return pointer{name: name}
	}
	at := pointer{name, e.keep(name, cmp.Or(strings.Join(words(a.Schema.Name), "-"), "value"), secretText(value))}
	if a.SecretForm() == kinds.SecretKeys {
		return []any{at}
	}
	return at
}

// keep returns the key that it gave the text: stem, with a number if that holds another.
func (e *composition) keep(secret, stem, text string) string {
	if e.secrets[secret] == nil {
		e.secrets[secret] = map[string]string{}
	}
	for key, n := stem, 2; ; key, n = stem+"-"+strconv.Itoa(n), n+1 {
		if held, taken := e.secrets[secret][key]; !taken || held == text {
			e.secrets[secret][key] = text
			return key
		}
	}
}

func secretText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case document:
		return string(value)
	default:
		text, _ := json.Marshal(value) // It came from JSON.
		return string(text)
	}
}

func (e *Example) writeSecrets(dst []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(e.secrets)) {
		dst = append(dst, "---\n# These values are public. Put in your own before you apply this.\napiVersion: v1\nkind: Secret\nmetadata:\n"...)
		dst = append(yamltext.Entry(dst, 1, "name", name), "  namespace: default\nstringData:\n"...)
		for _, key := range slices.Sorted(maps.Keys(e.secrets[name])) {
			dst = yamltext.Entry(dst, 1, string(yamltext.Inline(nil, key)), e.secrets[name][key])
		}
	}
	return dst
}
