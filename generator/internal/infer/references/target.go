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
	// isPlural is for a type such as group_roles, which holds a list of things and is not one.
	isPlural bool
	// isLink is for a type such as job_storage_account, which attaches what it is named after.
	isLink bool
	// owns has the attributes that are named after the type, by their handles.
	owns map[string]*schema.Field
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
	// services has the types by the first word of their names.
	services map[string][]*kind
}

func newKind(name string, body *schema.Shape) *kind {
	k := &kind{name: name, words: wordsOf(name), body: body}
	switch len(k.words) {
	case 0:
		k.words = words{name}
	case 1:
	default:
		k.words = k.words[1:]
	}
	if len(k.words) > 1 && isVersion(k.words.last()) {
		k.version, k.words = k.words.last(), k.words[:len(k.words)-1]
	}
	k.isPlural = !strings.HasSuffix(strings.TrimSuffix(name, "_"+k.version), k.words.last())
	return k
}

func newCatalog(s *schema.Provider, given []config.ReferenceHints) *catalog {
	c := &catalog{byName: map[string]*kind{}, byNoun: map[string][]candidate{}, services: map[string][]*kind{}}
	var barred []string
	for _, hints := range given {
		barred = append(barred, hints.NotTargets...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
		r := s.Resources[name]
		k := newKind(name, r.Body)
		k.identity, k.deprecated = r.Identity, r.Deprecated
		c.kinds, c.byName[name] = append(c.kinds, k), k
		c.services[k.words[0]] = append(c.services[k.words[0]], k)
		if matchesAny(barred, name) {
			continue
		}
		for i := range k.words {
			key := k.words[i:].key()
			c.byNoun[key] = append(c.byNoun[key], candidate{target: k, qualifier: k.words[:i]})
		}
	}
	for _, k := range c.kinds {
		c.findOwn(k)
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

// isOnly reports whether one type, in however many versions, ends in a noun.
func (c *catalog) isOnly(noun string) bool {
	all := c.byNoun[noun]
	return !slices.ContainsFunc(all, func(other candidate) bool { return !other.target.isVersionOf(all[0].target) })
}

// serviceHas reports whether a noun is in the name of any type of the owner's service, which then has a meaning of its own for it.
func (c *catalog) serviceHas(owner *kind, noun string) bool {
	return slices.ContainsFunc(c.services[owner.words[0]], func(k *kind) bool { return k.words.spells(noun) })
}

// isVersionOf reports whether two types are the same but for their versions.
func (k *kind) isVersionOf(other *kind) bool { return slices.Equal(k.words, other.words) }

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

// own is the attribute that is named after the type, such as a table's table_name. An empty handle gives table.
func (k *kind) own(handle string) *schema.Field { return k.owns[handle] }

// findOwn tells the attributes that are named after a type from those that point to the type which it is named after.
func (c *catalog) findOwn(k *kind) {
	k.owns = map[string]*schema.Field{}
	for _, f := range k.body.Fields {
		if f.Sensitive || f.WriteOnly || !c.mayRefer(f.Name) {
			continue
		}
		noun, handle := splitHandle(f.Name)
		switch {
		case !k.isCalled(noun):
		case handle != "" && len(noun) > 1 && f.Settable() && c.isAnothersName(noun, k):
			k.isLink = true
		case isScalar(f.Shape) && len(f.Name) > len(nameOf(k.owns[handle])):
			k.owns[handle] = f
		}
	}
}

func (c *catalog) isAnothersName(noun words, k *kind) bool {
	return slices.ContainsFunc(c.byNoun[noun.key()], func(other candidate) bool {
		return len(other.qualifier) == 0 && !other.target.isVersionOf(k)
	})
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
