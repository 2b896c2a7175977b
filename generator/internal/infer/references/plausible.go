package references

import (
	"slices"

	"github.com/planewright/planewright/pkg/schema"
)

var (
	// relations are the modifiers with which a type refers to its own kind.
	relations = setOf("parent source peer primary base child target destination replica remote origin original other next previous")
	// foreign are the modifiers of something that is not one of the provider's objects.
	foreign = setOf("external display friendly new max min maximum minimum num number total oauth oidc ldap")
	// commonNouns have so many meanings that a type's name alone says little.
	commonNouns = setOf("account client domain host key user resource service version tag type attribute parameter " +
		"property value header field label setting config configuration status state source target destination " +
		"location region zone event object file path port address action condition filter rule entry item member " +
		"token secret variable data metric alias permission scope endpoint identity provider owner schedule index table")
)

// plausible reports whether the argument is a reference at all.
func (f *Finder) plausible(a *argument, m match) bool {
	switch {
	case m.modifiers.hasAny(foreign) && !globalHandles[a.handle],
		f.isSetting(a),
		namesItself(a, m),
		item(a.field.Shape).Kind == schema.Number && a.handle != "id":
		return false
	case a.handle != "id" && a.handle != "arn" && a.description.listsChoices():
		return false
	case describesAnother(a, m):
		return false
	case globalHandles[a.handle]:
		return !(isVague(m) && m.unexplained > 0 && m.evidence == sameService)
	case a.stemIsBlock:
		return isPointerBlock(a, m)
	case a.handle == "":
		return f.plausibleWithoutHandle(a, m)
	case isParent(a, m):
		return true
	case a.handle == "id" || a.handle == "identifier":
		return !isVague(m) || m.evidence == namedAround || m.nearness > 0 && m.unexplained == 0 && !a.isNested() || m.evidence == wholeName && !a.isNested() && len(m.modifiers) == 0
	case len(m.noun) > 1 || m.evidence == namedAround || m.evidence == described:
		return true
	case isVague(m):
		return m.nearness > 0 && m.unexplained == 0 && !a.isNested() && len(m.modifiers) == 0 && a.field.Required
	default:
		return m.nearness > 0 && m.unexplained == 0 || m.evidence == usualMeaning || m.aliased || !a.isNested() && len(m.modifiers) == 0
	}
}

// plausibleWithoutHandle asks for more, because such a name as policy may as well hold the thing itself.
func (f *Finder) plausibleWithoutHandle(a *argument, m match) bool {
	switch {
	case holdsContent(m):
		return false
	case a.description.pointsElsewhere():
		return !isVague(m) || isParent(a, m) || m.evidence == described || a.description.collection() != "" || m.nearness > 0 && !a.isNested() && m.unexplained == 0
	case isParent(a, m):
		return true
	case m.evidence == onlyOfItsName || m.unexplained > 0 && m.evidence == sameService:
		return false
	case len(m.noun) > 1:
		return !m.target.isPartOf(a.owner)
	case isVague(m):
		return false
	case m.aliased || f.usage.meaning[m.noun.key()] == m.target && (a.description.text == "" || a.description.opensWith(m.noun.key())):
		return true
	default:
		return !a.isNested() && len(m.modifiers) == 0 && (m.nearness > 0 || m.evidence == wholeName) && a.field.Required
	}
}

func isVague(m match) bool { return len(m.noun) == 1 && commonNouns[m.noun[0]] && !m.aliased }

// isParent reports whether the argument names the object that its own belongs to.
func isParent(a *argument, m match) bool {
	if a.isNested() || m.unexplained > 0 || m.target.name == a.owner.name {
		return false
	}
	return a.owner.isPartOf(m.target) && (len(m.modifiers) == 0 || a.handle != "") ||
		m.nearness > 0 && len(m.modifiers) == 0 && a.owner.words[:len(a.owner.words)-1].spells(m.noun.key())
}

// isSetting reports whether the argument only overrides one of the provider's, as a region or a project does.
func (f *Finder) isSetting(a *argument) bool {
	return !a.isNested() && !a.field.Required && a.field.Computed && f.settings != nil && f.settings.Field(a.field.Name) != nil
}

// namesItself reports whether the argument is its own object's name or ID.
func namesItself(a *argument, m match) bool {
	if slices.Equal(m.target.words, a.owner.words) {
		return !m.modifiers.hasAny(relations) && !(a.isList() && a.handle != "" && a.handle != "name") && !(a.isNested() && globalHandles[a.handle] && len(m.noun) > 1)
	}
	return !a.isNested() && !a.isList() && a.owner.isCalled(a.stem) && !hasOtherName(a)
}

// hasOtherName reports whether the type is named after what it attaches, as in role_policy with policy_id.
func hasOtherName(a *argument) bool {
	return a.field.Required && (a.handle == "id" || globalHandles[a.handle]) && len(a.owner.words) > len(a.stem)+1 && a.owner.body.Field("name") == nil && a.description.text == ""
}

// holdsContent reports whether the target has a field of the noun's name beside its own name, as a policy has its text.
func holdsContent(m match) bool {
	return m.target.own("") != nil && m.target.offers("name") && m.target.body.Field("name").Settable()
}

// describesAnother reports whether the description shows the path of another sort of object.
func describesAnother(a *argument, m match) bool {
	collection := a.description.collection()
	if collection == "" {
		return false
	}
	name := m.target.words.key()
	return !hasAnySuffix(name, words{collection}.key()) && !hasAnySuffix(collection, name)
}

// isPointerBlock tells a block that points to an object from one that defines it in place.
func isPointerBlock(a *argument, m match) bool {
	const few = 3
	if last := a.blocks[0].last(); last == "ref" || last == "reference" {
		return true
	}
	if len(a.siblings.Fields) > few || isVague(m) || m.target.isPartOf(a.owner) || m.evidence == onlyOfItsName || m.unexplained > 0 && m.evidence == sameService {
		return false
	}
	return a.siblings.Field("value") == nil && (len(m.noun) > 1 || a.handle != "name" || a.description.wantsPath())
}
