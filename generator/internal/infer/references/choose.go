package references

import (
	"cmp"
	"slices"
	"strings"
)

// evidence is why a noun is taken to mean a type. The stronger comes later.
type evidence int

const (
	noEvidence evidence = iota
	onlyOfItsName
	onlyInService
	usualMeaning
	partlyNamed
	described
	wholeName
	sameService
	namedAround
)

func (e evidence) String() string {
	return [...]string{
		onlyOfItsName: "only this type has that name",
		onlyInService: "only this type of the same service has that name",
		usualMeaning:  "other arguments mean this type by that name",
		partlyNamed:   "its name is short for the type's",
		described:     "its name and description point to the type",
		wholeName:     "named after the type",
		sameService:   "named after a type of the same service",
		namedAround:   "its name and the names around it point to the type",
	}[e]
}

// match is a reading of an argument's name.
type match struct {
	candidate
	modifiers, noun words
	evidence        evidence
	// nearness is how many words the target's name starts with that the owner's does too.
	nearness int
	// unexplained is how many words of the qualifier nothing around the argument has.
	unexplained int
}

// choose finds the one type that an argument's name means. The longest noun counts.
func (f *Finder) choose(a *argument) (match, bool) {
	for _, stem := range f.stems(a) {
		var weak []match
		for i := range stem {
			best := f.bestMatches(a, stem[:i], stem[i:])
			switch {
			case len(best) == 0:
			case weak == nil && best[0].evidence == onlyOfItsName:
				weak = best
			case weak == nil || isParent(a, best[0]):
				return best[0], len(best) == 1
			case best[0].evidence == sameService && !globalHandles[a.handle]:
				return match{}, false
			}
		}
		if weak != nil {
			return weak[0], len(weak) == 1
		}
	}
	return match{}, false
}

// bestMatches returns the candidates for a noun that have the best evidence.
func (f *Finder) bestMatches(a *argument, modifiers, noun words) []match {
	var best []match
	key := noun.key()
	for _, c := range f.byNoun[key] {
		m := match{candidate: c, modifiers: modifiers, noun: noun, nearness: commonStart(a.owner.words, c.target.words)}
		if m.evidence = f.weigh(a, &m, key); m.evidence == noEvidence || isRuledOut(a, m) {
			continue
		}
		order := 1
		if len(best) > 0 {
			order = compare(a, m, best[0])
		}
		switch {
		case order > 0:
			best = append(best[:0], m)
		case order == 0 && m.target != best[0].target:
			best = append(best, m)
		}
	}
	return best
}

func isRuledOut(a *argument, m match) bool {
	switch {
	case globalHandles[a.handle] && byHandle(m.target, a.handle) == "":
		return true
	case m.target.isPlural && len(m.qualifier) > 0 && (len(m.noun) == 1 || a.handle == ""):
		return true
	case m.target.isLink && len(m.noun) <= 2, m.evidence == partlyNamed && a.owner.isCalled(m.noun) && a.isPlain(m):
		return true
	case slices.Contains(m.qualifier, "default"):
		// Such a type adopts one object of a plainer type.
		return m.target.name != a.owner.name
	case m.target.isVersionOf(a.owner):
		// The owner stays a candidate for what may be its own name, so that no other type gets that.
		mayBeOwn := !a.isList() && !globalHandles[a.handle]
		mayBeRelative := m.modifiers.hasAny(relations) && (!a.isList() || isUnmodified(m))
		return len(m.qualifier) > 0 && len(m.noun) == 1 && !mayBeOwn && !mayBeRelative
	default:
		return false
	}
}

// derived marks a type that is made from a plainer one, as a replica_key is from a key.
var derived = setOf("replica global from")

// compare prefers the type with the best evidence, then the nearest, and then the current version.
func compare(a *argument, x, y match) int {
	isDerived := a.owner.words.hasAny(derived)
	rank := func(m match) []int {
		return []int{
			int(m.evidence), -m.unexplained, count(!isDerived || !m.target.isVersionOf(a.owner) || len(m.modifiers) == 0),
			min(m.nearness, len(m.qualifier)), count(m.aliased), len(m.qualifier),
			count(!m.target.deprecated), count(m.target.version == a.owner.version),
		}
	}
	return cmp.Or(slices.Compare(rank(x), rank(y)), strings.Compare(x.target.version, y.target.version))
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// weigh looks for the words of the candidate's qualifier around the argument.
func (f *Finder) weigh(a *argument, m *match, noun string) evidence {
	var inNames, inDescription int
	for _, word := range m.qualifier[min(m.nearness, len(m.qualifier)):] {
		switch {
		case m.modifiers.spells(word) || slices.ContainsFunc(a.blocks, func(block words) bool { return block.spells(word) }):
			inNames++
		case slices.Contains(a.owner.words, word):
		case a.description.qualifies(word, m.noun.last()) || strings.HasPrefix(a.description.collection(), word):
			inDescription++
		default:
			m.unexplained++
		}
	}
	switch {
	case len(m.qualifier) == 0:
		return wholeName
	case m.unexplained > 0:
		return f.weighUnexplained(a, *m, noun)
	case inNames > 0:
		return namedAround
	case m.nearness > 0:
		return sameService
	case inDescription > 0:
		return described
	default:
		return partlyNamed
	}
}

// weighUnexplained is for a type whose name says more than the argument's surroundings do.
func (f *Finder) weighUnexplained(a *argument, m match, noun string) evidence {
	switch {
	case m.unexplained == 1 && len(m.qualifier) == 2 && m.modifiers.last() == m.qualifier[0]:
		return partlyNamed
	case f.usage.meaning[noun] == m.target && (globalHandles[a.handle] || !f.serviceHas(a.owner, noun)):
		return usualMeaning
	case m.nearness > 0 && m.unexplained <= 2:
		return onlyInService
	case f.isOnly(noun) && (len(m.noun) > 1 || len(m.qualifier) == 1) && (globalHandles[a.handle] || !f.serviceHas(a.owner, noun)):
		return onlyOfItsName
	default:
		return noEvidence
	}
}
