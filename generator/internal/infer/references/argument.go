package references

import (
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// A handle is the last word of an argument's name, if that says which value of the target it takes.
var (
	handles = setOf("id identifier name arn urn crn uuid uid url uri email slug")
	// globalHandles are never anything but the address of an object.
	globalHandles = setOf("arn urn crn")
	// fillers end a name without changing what it is about.
	fillers = setOf("config configuration specification spec reference ref info setting option detail destination target source input output")
)

// nearBlocks is how many of the blocks around an argument count as evidence.
const nearBlocks = 2

// argument is a field, with what is around it.
type argument struct {
	owner *kind
	field *schema.Field
	// siblings is the object that has the field.
	siblings *schema.Shape
	// blocks are the nearest blocks around it, the innermost first.
	blocks []words
	// stem is what the argument is about: modifiers, and then a noun.
	stem   words
	handle string
	// stemIsBlock is for a name that is only a handle, as in target_group.arn.
	stemIsBlock bool
	description description
}

// surroundings is all that tells an argument from the others of its type.
type surroundings struct {
	names       [nearBlocks + 1]string
	description string
	siblings    int
	kind        schema.Kind
}

func surroundingsOf(path []*schema.Field) surroundings {
	f := path[len(path)-1]
	s := surroundings{description: f.Description, kind: item(f.Shape).Kind}
	for i := range min(len(path), len(s.names)) {
		s.names[i] = path[len(path)-1-i].Name
	}
	if len(path) > 1 {
		s.siblings = len(path[len(path)-2].Shape.Innermost().Fields)
	}
	return s
}

func newArgument(owner *kind, path []*schema.Field) *argument {
	f := path[len(path)-1]
	a := &argument{owner: owner, field: f, siblings: owner.body, description: description{text: f.Description}}
	for i := len(path) - 2; i >= 0 && len(a.blocks) < nearBlocks; i-- {
		a.blocks = append(a.blocks, wordsOf(path[i].Name))
	}
	a.stem, a.handle = splitHandle(f.Name)
	if a.isNested() {
		a.siblings = path[len(path)-2].Shape.Innermost()
		if len(a.stem) == 0 || a.handle != "" && slices.Equal(a.stem, words{"resource"}) {
			a.stem, a.stemIsBlock = a.blocks[0], true
		}
	}
	return a
}

func splitHandle(name string) (stem words, handle string) {
	stem = wordsOf(name)
	if len(stem) > 1 && stem.last() == "list" && handles[stem[len(stem)-2]] {
		stem = stem[:len(stem)-1]
	}
	switch last := stem.last(); {
	case last == "username":
		return append(stem[:len(stem)-1], "user"), "name"
	case last == "link" && len(stem) > 1 && stem[len(stem)-2] == "self":
		return stem[:len(stem)-2], "self_link"
	case !handles[last]:
		return stem, ""
	default:
		return stem[:len(stem)-1], last
	}
}

// stems returns the readings of an argument's stem, the likeliest first.
func (c *catalog) stems(a *argument) []words {
	stems := []words{a.stem}
	short := abbreviated(a.stem)
	mayBeShort := short != nil && a.handle != "" && a.handle != "name" && !c.isAnothersName(a.stem, a.owner)
	if mayBeShort && c.isAnothersName(words{short.last()}, a.owner) {
		stems = []words{short, a.stem}
	}
	for stem := a.stem; len(stem) > 1 && (a.stemIsBlock && fillers[stem.last()] || a.handle != "" && stem.last() == "resource"); {
		stem = stem[:len(stem)-1]
		stems = append(stems, stem)
	}
	return stems
}

// abbreviations are those that the names of types have where arguments spell them out.
var abbreviations = map[string]string{"loadbalancer": "lb"}

func abbreviated(stem words) words {
	for i := range stem {
		if short, ok := abbreviations[stem[i:].key()]; ok {
			return append(slices.Clone(stem[:i]), short)
		}
	}
	return nil
}

func (a *argument) isNested() bool { return len(a.blocks) > 0 }

func (a *argument) isList() bool { return a.field.Shape.Kind.IsCollection() }

// mayRefer rules out most names at little cost.
func (c *catalog) mayRefer(name string) bool {
	last := singular(name[strings.LastIndexByte(name, '_')+1:])
	return name != "" && (handles[last] || last == "list" || last == "link" || last == "username" || c.byNoun[words{last}.key()] != nil)
}
