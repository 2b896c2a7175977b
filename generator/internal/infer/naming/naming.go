// Package naming infers the group and the kind of each type of a Terraform provider.
//
// A type is the provider's name, then perhaps the name of a service, and then that
// of a thing. The service is the group and the thing is the kind. Where a service's
// name ends is read from the names of all the provider's resources, unless a hint says.
package naming

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/schema"
)

// Namer names the types of one provider. It is safe for concurrent use.
type Namer struct {
	services *services
	hints    []hints
	// spellings are the hinted words, by their lower case.
	spellings map[string]string
}

// hints is one config.NameHints, arranged for looking up.
type hints struct {
	prefixes map[string]placement
	kinds    map[string]string
}

// placement is a group, and how many words after the provider's name are left out of the kind.
type placement struct {
	group   string
	dropped int
}

// New looks at every type of the schema, so that no name depends on which are
// included. Earlier hints win.
func New(s *schema.Provider, given ...config.NameHints) *Namer {
	n := &Namer{services: findServices(s), spellings: map[string]string{}}
	for _, h := range given {
		n.hints = append(n.hints, hints{prefixesOf(h), h.Kinds})
		for _, word := range h.Words {
			lower := strings.ToLower(word)
			n.spellings[lower] = cmp.Or(n.spellings[lower], word)
		}
	}
	return n
}

func prefixesOf(h config.NameHints) map[string]placement {
	prefixes, plurals := map[string]placement{}, map[string]placement{}
	for _, group := range slices.Sorted(maps.Keys(h.Groups)) {
		for _, prefix := range h.Groups[group] {
			prefixes[prefix], plurals[prefix+"s"] = placement{group: group}, placement{group: group}
		}
	}
	for prefix, group := range h.Services {
		prefixes[prefix] = placement{group, max(len(wordsOf(prefix))-1, 0)}
	}
	maps.Copy(plurals, prefixes)
	return plurals
}

// Of returns the short group of a type, which is empty for the root group, and its kind.
func (n *Namer) Of(terraformType string, dataSource bool) (group, kind string) {
	t := parse(terraformType)
	at, kind, hinted := n.hinted(terraformType)
	if !hinted {
		at.dropped = n.services.length(t.words)
		at.group = strings.Join(t.words[:at.dropped], "")
	}
	if kind == "" {
		kind = n.camel(t.kindWords(at.dropped))
	}
	if at.group != "" {
		group = model.Label(at.group)
	}
	return group, model.KindName(kind, dataSource)
}

// hinted stops at the first hints that place the type, since a later kind was chosen for another group.
func (n *Namer) hinted(terraformType string) (at placement, kind string, placed bool) {
	for _, h := range n.hints {
		kind = cmp.Or(kind, h.kinds[terraformType])
		for end := len(terraformType); end > 0; end = strings.LastIndexByte(terraformType[:end], '_') {
			if at, placed = h.prefixes[terraformType[:end]]; placed {
				return at, kind, true
			}
		}
	}
	return placement{}, kind, false
}

func (n *Namer) camel(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(cmp.Or(n.spellings[word], name.NewFromSnake(word).Camel))
	}
	return text.String()
}

// typeName is a Terraform type without the provider's name.
type typeName struct {
	words []string
	// version is the last word, if that is one such as v2 or v1beta1. It is not in words.
	version string
}

var versionWord = regexp.MustCompile(`^v\d+((alpha|beta)\d*)?$`)

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '_' })
}

func parse(terraformType string) typeName {
	t := typeName{words: wordsOf(terraformType)}
	// x_v1_data would get the kind of the data source x_v1.
	if last := len(t.words) - 1; last > 2 && t.words[last] == "data" && versionWord.MatchString(t.words[last-1]) {
		t.words[last-1], t.words[last] = t.words[last], t.words[last-1]
	}
	if last := len(t.words) - 1; last > 0 && versionWord.MatchString(t.words[last]) {
		t.words, t.version = t.words[:last], t.words[last]
	}
	if len(t.words) > 1 {
		t.words = t.words[1:]
	}
	return t
}

// kindWords drops nothing from a type that is only its service's name.
func (t typeName) kindWords(dropped int) []string {
	if dropped >= len(t.words) {
		dropped = 0
	}
	return append(slices.Clip(t.words[dropped:]), t.version)
}
