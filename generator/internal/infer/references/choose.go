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
	usualMeaning
	described
	wholeName
	sameService
	namedAround
)

func (e evidence) String() string {
	return [...]string{
		onlyOfItsName: "named after the only type of that name",
		usualMeaning:  "other arguments mean this type by that name",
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

// choose finds the one type that an argument's name means.
func (f *Finder) choose(a *argument) (match, bool) {
	for _, stem := range a.stems() {
		var fallback []match
		for i := range stem {
			best := f.bestMatches(a, stem[:i], stem[i:])
			switch {
			case len(best) == 0:
			case best[0].evidence == onlyOfItsName && fallback == nil:
				fallback = best
			case fallback != nil && best[0].nearness == 0:
			default:
				return best[0], len(best) == 1
			}
		}
		if fallback != nil {
			return fallback[0], len(fallback) == 1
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
		if f.weigh(a, &m, key); m.evidence == noEvidence {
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

func compare(a *argument, x, y match) int {
	rank := func(m match) []int {
		return []int{
			count(m.unexplained == 0 || m.evidence != sameService), int(m.evidence), -m.unexplained,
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
func (f *Finder) weigh(a *argument, m *match, noun string) {
	var inBlocks, inDescription int
	for _, word := range m.qualifier[min(m.nearness, len(m.qualifier)):] {
		switch {
		case m.modifiers.spells(word) || slices.ContainsFunc(a.blocks, func(block words) bool { return block.spells(word) }):
			inBlocks++
		case slices.Contains(a.owner.words, word):
		case a.description.opensWith(word):
			inDescription++
		default:
			m.unexplained++
		}
	}
	usual := f.usage.meaning[noun]
	switch {
	case len(m.qualifier) == 0:
		m.evidence = wholeName
	case m.unexplained == 0 && inBlocks > 0:
		m.evidence = namedAround
	case m.unexplained == 0 && m.nearness > 0 && (inDescription == 0 || m.nearness > 1):
		m.evidence = sameService
	case m.unexplained == 0:
		m.evidence = described
	case m.nearness > 0 && m.unexplained <= 2 && (usual == nil || usual == m.target) && f.shareService(a.owner, m.target):
		m.evidence = sameService
	case usual == m.target:
		m.evidence = usualMeaning
	case len(m.noun) > 1 && len(f.byNoun[noun]) == 1:
		m.evidence = onlyOfItsName
	}
}

// shareService guards against a first word that many services have. Their types go on to differ for more than a noun.
func (f *Finder) shareService(a, b *kind) bool {
	return commonStart(a.words, b.words) > 0
}
