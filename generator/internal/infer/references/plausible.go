package references

import (
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

var (
	// relations are the modifiers with which a type refers to another object of its own sort.
	relations = setOf("parent source peer primary base child target destination replica remote origin original other next previous")
	// foreign are the modifiers of something that is not an existing object of the provider.
	foreign = setOf("external display friendly new final max min maximum minimum num number total oauth oauth2 oidc saml")
	// commonNouns have so many meanings that a type of that name says little.
	commonNouns = setOf("account client domain host key user resource service version tag type attribute parameter " +
		"property value header field label setting config configuration status state source target destination " +
		"location region zone event object file path port address action condition filter rule entry item member " +
		"token secret variable data metric alias permission scope endpoint identity provider owner schedule index table " +
		"app application definition point driver vm")
	// sharedNouns are things that many services have one of their own of.
	sharedNouns = setOf("group pool namespace container disk vault function certificate policy profile image database " +
		"cluster instance server template model job task connection gateway workspace environment backup snapshot stream attachment " +
		"set input output revision origin method hub plan registry manager volume")
	// contentNouns name an argument that holds the thing itself, if the thing has such an argument too.
	contentNouns = setOf("policy acl cidr member label number")
)

// plausible reports whether the argument is a reference at all.
func (f *Finder) plausible(a *argument, m match) bool {
	switch {
	case f.isSetting(a), namesItself(a, m), namesABlock(a), describesAnother(a, m):
		return false
	case item(a.field.Shape).Kind == schema.Number && a.handle != "id":
		return false
	case globalHandles[a.handle]:
		return !isGuess(m) || f.addressBearsGuess(a, m)
	case m.noun.key() == "account" && shortName(m.target) == "":
		// A type with no name that is called an account has an account's settings.
		return false
	case m.modifiers.hasAny(foreign), a.handle != "id" && a.description.listsChoices():
		return false
	case a.description.collection() != "":
		return m.evidence >= usualMeaning || strings.HasSuffix(a.description.collection(), m.noun.key()) && (isDistinct(m) || isUnmodified(m))
	case a.handle != "id" && a.description.says("}.{", "}:{"):
		// The value joins several names in a way that no attribute does.
		return false
	case isGuess(m) && !f.bearsGuess(a, m):
		return false
	case a.stemIsBlock:
		return isPointerBlock(a, m)
	case a.handle == "":
		return plausibleWithoutHandle(a, m)
	default:
		return plausibleWithHandle(a, m)
	}
}

// plausibleWithHandle asks more of a name than of an ID, because many things that are no objects have names.
func plausibleWithHandle(a *argument, m match) bool {
	switch {
	case a.isNested() && m.evidence == sameService && !isDistinct(m) && !isUnmodified(m) && !a.description.pointsElsewhere():
		return false
	case !isVague(m):
		return a.handle != "name" || len(m.noun) > 1 || m.evidence != wholeName || m.aliased || len(m.modifiers) == 0
	case isParent(a, m) || m.evidence == namedAround || m.evidence == described:
		return true
	case a.handle == "name":
		return m.evidence == sameService && a.isPlain(m) && a.field.Required
	default:
		return m.evidence == sameService && !a.isNested() || a.isPlain(m)
	}
}

// isGuess reports whether a part of the target's name is nowhere near the argument.
func isGuess(m match) bool { return m.evidence <= usualMeaning }

// addressBearsGuess is for an argument such as key_arn, which is surely a reference, so that only its target is in doubt.
func (f *Finder) addressBearsGuess(a *argument, m match) bool {
	switch {
	case isDistinct(m) && (!a.stemIsBlock || len(m.modifiers) == 0):
		return true
	case m.evidence == onlyInService:
		return isUnmodified(m) && !relations[m.noun.key()]
	default:
		// An API key is not the key that other arguments mean.
		return m.evidence == usualMeaning && (isUnmodified(m) || f.usage.isEverywhere(m.target)) && m.modifiers.last() != "api"
	}
}

// bearsGuess reports whether the argument is so like a reference that a guess at its target will do.
func (f *Finder) bearsGuess(a *argument, m match) bool {
	isID := a.handle == "id" || a.handle == "identifier"
	unmodified, distinct := isUnmodified(m), isDistinct(m)
	switch m.evidence {
	case usualMeaning:
		return distinct && (a.handle != "" || a.description.pointsElsewhere() || f.usage.isEverywhere(m.target) || len(m.noun) > 1 || a.isPlain(m))
	case onlyInService:
		return (a.handle != "" || a.description.pointsElsewhere()) && (len(m.noun) > 1 || unmodified && (!a.isNested() || distinct && a.handle != "name"))
	default:
		return isID && distinct && len(m.qualifier) <= 2 && (len(m.noun) > 1 || unmodified)
	}
}

// plausibleWithoutHandle asks for more, because such a name as policy may as well hold the thing itself.
func plausibleWithoutHandle(a *argument, m match) bool {
	switch {
	case holdsContent(m) && (a.owner.words.last() != "attachment" || !isParent(a, m)):
		return false
	case isParent(a, m):
		return true
	case isVague(m):
		return m.evidence == sameService && a.isPlain(m) && a.field.Required ||
			a.description.pointsElsewhere() && (m.evidence == described || m.evidence == namedAround || m.evidence == sameService && a.isPlain(m))
	case a.description.pointsElsewhere(), m.aliased, m.evidence == usualMeaning:
		return true
	case len(m.noun) > 1:
		return !m.target.isPartOf(a.owner)
	case m.evidence == namedAround || m.evidence == described:
		return !sharedNouns[m.noun[0]] || a.description.text != ""
	default:
		return a.isPlain(m) && (a.field.Required || m.evidence == sameService && !m.target.isPartOf(a.owner)) ||
			!sharedNouns[m.noun[0]] && len(m.modifiers) == 0 && (a.isList() && m.evidence == wholeName || a.description.opensWith(m.noun[0]))
	}
}

func isVague(m match) bool { return commonNouns[m.noun.key()] && !m.aliased }

func isDistinct(m match) bool { return !isVague(m) && !sharedNouns[m.noun.key()] }

// isUnmodified reports whether the modifiers leave the noun's meaning as it is.
func isUnmodified(m match) bool {
	return !slices.ContainsFunc(m.modifiers, func(word string) bool { return !relations[word] && !m.qualifier.spells(word) })
}

// isPlain reports whether the argument is at the top, and is called by the noun alone.
func (a *argument) isPlain(m match) bool { return !a.isNested() && len(m.modifiers) == 0 }

// isParent reports whether the argument names the object that its own belongs to.
func isParent(a *argument, m match) bool {
	if a.isNested() || m.unexplained > 0 || m.target.isVersionOf(a.owner) {
		return false
	}
	return a.owner.isPartOf(m.target) && (len(m.modifiers) == 0 || a.handle != "") ||
		m.nearness > 0 && len(m.modifiers) == 0 && a.owner.words[:len(a.owner.words)-1].spells(m.noun.key())
}

// isSetting reports whether the argument only overrides one of the provider's, as a region or a project does.
func (f *Finder) isSetting(a *argument) bool {
	return !a.isNested() && !a.field.Required && f.settings.Field(a.field.Name) != nil && (a.field.Computed || a.handle == "")
}

// namesItself reports whether the argument is its own object's name or ID.
func namesItself(a *argument, m match) bool {
	if m.target.isVersionOf(a.owner) {
		isAnother := m.modifiers.hasAny(relations) && (!isVague(m) || len(m.qualifier) < 2) ||
			a.isList() && a.handle == "id" || a.isNested() && globalHandles[a.handle]
		return !isAnother
	}
	return !a.isNested() && !a.isList() && !globalHandles[a.handle] && a.owner.isCalled(a.stem) &&
		(a.handle != "id" || m.evidence != wholeName)
}

// namesABlock reports whether the argument points to another part of the same manifest.
func namesABlock(a *argument) bool {
	return a.isNested() && !a.stemIsBlock && (a.handle == "name" || a.handle == "identifier") &&
		slices.ContainsFunc(a.owner.body.Fields, func(f *schema.Field) bool {
			return f.Shape.Innermost().Field("name") != nil && f.Settable() && slices.Equal(wordsOf(f.Name), a.stem)
		})
}

// holdsContent reports whether the target has a field of the noun's name that is not its name, as a policy has its text.
func holdsContent(m match) bool {
	return m.target.own("") != nil && (isArgument(m.target.body, "name") || contentNouns[m.noun.last()])
}

// describesAnother reports whether the description shows the path of another sort of object.
func describesAnother(a *argument, m match) bool {
	collection, name := a.description.collection(), m.target.words.key()
	return collection != "" && !hasAnySuffix(name, collection) && !hasAnySuffix(collection, name)
}

// isPointerBlock tells a block that points to an object from one that defines it in place.
func isPointerBlock(a *argument, m match) bool {
	const few = 3
	if last := a.blocks[0].last(); last == "ref" || last == "reference" {
		return true
	}
	defines := len(a.siblings.Fields) > few || m.target.isPartOf(a.owner) || a.siblings.Field("value") != nil
	if defines || isVague(m) || m.evidence < usualMeaning {
		return false
	}
	return len(m.noun) > 1 || a.handle != "name" || a.description.wantsPath()
}
