package references

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// attribute returns the attribute of the target whose value the argument takes, or nothing.
func (f *Finder) attribute(a *argument, m match) string {
	t := m.target
	if isNamespaced(t) && !globalHandles[a.handle] {
		return ""
	}
	switch a.handle {
	case "":
		return f.attributeWithoutHandle(a, m)
	case "id":
		if a.description.collection() != "" {
			return address(a, t)
		}
		if own := t.own("id"); own != nil && f.settings.Field(own.Name) != nil {
			return own.Name
		}
		return identifier(a, t)
	case "identifier":
		return cmp.Or(nameOf(t.own("identifier")), t.first("identifier"), identifier(a, t))
	case "name":
		if f.wantsLongName(a, m) {
			return address(a, t)
		}
		return shortName(t)
	case "self_link":
		return t.first("self_link", "id")
	case "url", "uri":
		return cmp.Or(nameOf(t.own(a.handle)), t.first("self_link", a.handle))
	default:
		return byHandle(t, a.handle)
	}
}

// isNamespaced reports whether a type has its name in a block, beside a namespace. Its ID then joins the two, and suits no argument.
func isNamespaced(t *kind) bool {
	return !t.offers("name") && slices.ContainsFunc(t.body.Fields, func(f *schema.Field) bool {
		return f.Required && f.Shape.Innermost().Field("name") != nil && f.Shape.Innermost().Field("namespace") != nil
	})
}

// wantsLongName is for the APIs in which an object's name is its whole path.
func (f *Finder) wantsLongName(a *argument, m match) bool {
	return a.description.wantsPath() || m.nearness == 0 && f.usage.usualHandle(m.target) == pathHandle
}

func (f *Finder) attributeWithoutHandle(a *argument, m match) string {
	t, said, usual := m.target, a.description.handle(), f.usage.usualHandle(m.target)
	switch {
	case globalHandles[said] || said == "email" || said == "slug":
		return byHandle(t, said)
	case a.description.collection() != "" || a.description.isResource() && hasPlace(t):
		return address(a, t)
	case f.settings.Field(t.words.key()) != nil:
		return givenName(t)
	case isPartOfOwnPath(a, m) && (usual != pathHandle || isParent(a, m)):
		return givenName(t)
	case a.description.wantsPath() || a.description.says("reference to"):
		return address(a, t)
	case said == "id" || said == "identifier" || a.description.says("name or id"):
		return cmp.Or(nameOf(required(t.own("id"))), identifier(a, t))
	case said == "name" && !f.wantsLongName(a, m) && (m.nearness > 0 || required(t.body.Field("location")) == nil):
		return cmp.Or(givenFullName(a, t), givenName(t))
	case usual == "email", m.nearness == 0 && globalHandles[usual] && shortName(t) != "":
		return byHandle(t, usual)
	case usual == pathHandle, usual == "id" && m.nearness == 0, m.nearness == 0 && a.isList() && usual != "name":
		return address(a, t)
	case a.description.text != "" && hasPlace(t):
		return address(a, t)
	default:
		return givenName(t)
	}
}

// isPartOfOwnPath reports whether the argument is one of several that together say where the owner is.
func isPartOfOwnPath(a *argument, m match) bool {
	return m.nearness > 0 && a.isPlain(m) && !a.isList() && (a.field.Required || a.description.handle() == "id") &&
		!a.description.wantsLink() && repeatsPlace(a, m.target)
}

func byHandle(t *kind, handle string) string {
	if own := t.own(handle); !t.offers(handle) && own != nil && (!globalHandles[handle] || !own.Required) {
		return own.Name
	}
	return t.first(handle)
}

// address is the attribute that names an object in full.
func address(a *argument, t *kind) string {
	if a.description.wantsLink() && t.offers("self_link") {
		return "self_link"
	}
	return t.first("id", "self_link", "name")
}

// givenFullName is the name that the service makes, if the argument must say where the target is.
func givenFullName(a *argument, t *kind) string {
	if t.offers("name") && !t.body.Field("name").Settable() && hasPlace(t) && !repeatsPlace(a, t) {
		return "name"
	}
	return ""
}

// givenName is the attribute by which an object is known where it is. Beside a required ID, a name is only for display.
func givenName(t *kind) string {
	return cmp.Or(nameOf(required(t.own("id"))), shortName(t), nameOf(t.own("id")), t.first("id"))
}

// shortName is the attribute that has the name which an object was given.
func shortName(t *kind) string {
	var name *schema.Field
	if t.offers("name") {
		name = t.body.Field("name")
	}
	for _, f := range []*schema.Field{required(name), t.own("name"), t.own(""), name, t.own("id"), t.own("identifier")} {
		if f != nil && f.Settable() && !contentNouns[f.Name] {
			return f.Name
		}
	}
	return cmp.Or(nameOf(name), nameOf(t.own("name")), t.first("username"))
}

// identifier chooses between id and an ID that is named after the type. Where there
// are both, id is often the other one joined with the IDs of what the object is in.
func identifier(a *argument, t *kind) string {
	own := t.own("id")
	if own == nil {
		return t.first("id")
	}
	isKey := own.Required || t.isIdentifiedBy(own.Name)
	switch {
	case !t.offers("id"), repeatsParent(a, t):
		return own.Name
	case isKey && (own.Name == a.field.Name || !hasPlace(t) || repeatsPlace(a, t)):
		return own.Name
	case !own.Settable() && t.offers("arn"):
		// The address is in the ARN, so an argument that asks for an ID does not want that.
		return own.Name
	default:
		return "id"
	}
}

// places are the arguments that say where an object is, so that its short name is enough.
var places = []string{"project", "location", "zone"}

func hasPlace(t *kind) bool {
	return slices.ContainsFunc(places, func(name string) bool { return isArgument(t.body, name) })
}

// repeatsPlace reports whether the arguments beside this one already say where the target is.
func repeatsPlace(a *argument, t *kind) bool {
	beside := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isArgument(a.siblings, name) })
	}
	if required(t.body.Field("location")) != nil && !beside("location", "region", "zone") {
		return false
	}
	return repeatsParent(a, t) || slices.ContainsFunc(places, func(name string) bool { return isArgument(t.body, name) && beside(name, name+"_id") })
}

// repeatsParent reports whether the owner also has the ID of what the target is in.
func repeatsParent(a *argument, t *kind) bool {
	return slices.ContainsFunc(t.body.Fields, func(f *schema.Field) bool {
		return f.Required && strings.HasSuffix(f.Name, "_id") && f.Name != a.field.Name && f != t.own("id") &&
			(isArgument(a.siblings, f.Name) || isArgument(a.owner.body, f.Name))
	})
}

func isArgument(object *schema.Shape, name string) bool {
	f := object.Field(name)
	return f != nil && f.Settable()
}

func required(f *schema.Field) *schema.Field {
	if f == nil || !f.Required {
		return nil
	}
	return f
}

func nameOf(f *schema.Field) string {
	if f == nil {
		return ""
	}
	return f.Name
}
