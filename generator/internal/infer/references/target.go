package references

import (
	"maps"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

// kind is a resource or data source type.
type kind struct {
	name string
	// words is the name without the provider's and without a version.
	words      words
	version    string
	body       *schema.Shape
	identity   *schema.Identity
	deprecated bool
}

// candidate is a type that a noun may mean. Its name is the qualifier and then the noun.
type candidate struct {
	target    *kind
	qualifier words
	aliased   bool
}

// catalog has the resources of a schema by the nouns that may mean them.
type catalog struct {
	kinds  []*kind
	byName map[string]*kind
	byNoun map[string][]candidate
}

func newKind(name string, body *schema.Shape) *kind {
	k := &kind{name: name, words: wordsOf(name), body: body}
	if len(k.words) > 1 {
		k.words = k.words[1:]
	}
	if len(k.words) > 1 && isVersion(k.words.last()) {
		k.version, k.words = k.words.last(), k.words[:len(k.words)-1]
	}
	return k
}

func newCatalog(s *schema.Provider, given []config.ReferenceHints) *catalog {
	c := &catalog{byName: map[string]*kind{}, byNoun: map[string][]candidate{}}
	var barred []string
	for _, hints := range given {
		barred = append(barred, hints.NotTargets...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
		r := s.Resources[name]
		k := newKind(name, r.Body)
		k.identity, k.deprecated = r.Identity, r.Deprecated
		c.kinds, c.byName[name] = append(c.kinds, k), k
		if matchesAny(barred, name) {
			continue
		}
		for i := range k.words {
			key := k.words[i:].key()
			c.byNoun[key] = append(c.byNoun[key], candidate{target: k, qualifier: k.words[:i]})
		}
	}
	taken := set{}
	for _, hints := range given {
		c.addAliases(hints.Aliases, taken)
	}
	return c
}

// addAliases passes over the aliases that earlier hints have taken.
func (c *catalog) addAliases(aliases map[string][]string, taken set) {
	added := set{}
	for _, name := range slices.Sorted(maps.Keys(aliases)) {
		for _, alias := range aliases[name] {
			if key := wordsOf(alias).key(); c.byName[name] != nil && !taken[key] {
				c.byNoun[key] = append(c.byNoun[key], candidate{target: c.byName[name], aliased: true})
				added[key] = true
			}
		}
	}
	maps.Copy(taken, added)
}

// offers reports whether a reference can read a top-level attribute.
func (k *kind) offers(name string) bool {
	f := k.body.Field(name)
	return f != nil && !f.Sensitive && !f.WriteOnly && isScalar(f.Shape)
}

// first returns the first of the attributes that the type offers, or nothing.
func (k *kind) first(names ...string) string {
	if i := slices.IndexFunc(names, k.offers); i >= 0 {
		return names[i]
	}
	return ""
}

// own finds the attribute that is named after the type, such as a table's table_name. An empty handle finds table.
func (k *kind) own(handle string) *schema.Field {
	var best *schema.Field
	for _, f := range k.body.Fields {
		noun, ok := f.Name, true
		if handle != "" {
			noun, ok = strings.CutSuffix(f.Name, "_"+handle)
		}
		if ok && k.offers(f.Name) && k.isCalled(wordsOf(noun)) && (best == nil || len(f.Name) > len(best.Name)) {
			best = f
		}
	}
	return best
}

// isCalled reports whether the type's name ends in a noun.
func (k *kind) isCalled(noun words) bool {
	key := noun.key()
	for i := range k.words {
		if k.words[i:].key() == key {
			return true
		}
	}
	return false
}

// isPartOf reports whether the type's name is another's with more words.
func (k *kind) isPartOf(whole *kind) bool {
	return len(k.words) > len(whole.words) && commonStart(k.words, whole.words) == len(whole.words)
}

func (k *kind) isIdentifiedBy(name string) bool {
	return k.identity != nil && k.identity.Body.Field(name) != nil
}
