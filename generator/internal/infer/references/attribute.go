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
	switch a.handle {
	case "":
		return f.attributeWithoutHandle(a, m)
	case "id":
		if a.description.collection() != "" {
			return address(a, t)
		}
		return identifier(a, t)
	case "identifier":
		return cmp.Or(nameOf(t.own("identifier")), t.first("identifier"), identifier(a, t))
	case "name":
		if a.description.collection() != "" {
			return address(a, t)
		}
		return shortName(t)
	case "url", "uri":
		return cmp.Or(nameOf(t.own(a.handle)), t.first("self_link", a.handle))
	default:
		return byHandle(t, a.handle)
	}
}

func (f *Finder) attributeWithoutHandle(a *argument, m match) string {
	t, said := m.target, a.description.handle()
	switch {
	case globalHandles[said] || said == "email":
		return byHandle(t, said)
	case a.description.collection() != "":
		return address(a, t)
	case isParent(a, m) && repeatsScope(a, t):
		return cmp.Or(shortName(t), identifier(a, t))
	case a.description.wantsPath():
		return address(a, t)
	case said == "id" || said == "identifier":
		return identifier(a, t)
	case said == "name" && !a.description.says("name or id"):
		return cmp.Or(shortName(t), identifier(a, t))
	}
	if usual := f.usage.usualHandle(t); m.nearness == 0 && usual != "" && usual != "name" {
		return byHandle(t, usual)
	}
	if a.description.text != "" && t.offers("id") && !isParent(a, m) {
		return address(a, t)
	}
	if a.description.says("reference to") {
		return address(a, t)
	}
	return cmp.Or(shortName(t), identifier(a, t))
}

func byHandle(t *kind, handle string) string {
	return cmp.Or(t.first(handle), nameOf(t.own(handle)))
}

// address is the attribute that names an object in full.
func address(a *argument, t *kind) string {
	if a.description.says("self link", "self_link", "selflink", "self-link", "url", " uri") && t.offers("self_link") {
		return "self_link"
	}
	// A name that the service makes is the whole path, and the ID may have another form.
	if name := t.body.Field("name"); t.offers("name") && !name.Settable() && !t.offers("id") {
		return "name"
	}
	return t.first("id", "self_link")
}

// shortName is the attribute that has the name which an object was given.
func shortName(t *kind) string {
	name := t.body.Field("name")
	if t.offers("name") && name.Required {
		return "name"
	}
	for _, own := range []*schema.Field{t.own("name"), t.own("")} {
		if own != nil && own.Settable() {
			return own.Name
		}
	}
	if t.offers("name") && name.Settable() {
		return "name"
	}
	for _, own := range []*schema.Field{t.own("id"), t.own("identifier")} {
		if own != nil && own.Settable() {
			return own.Name
		}
	}
	return cmp.Or(t.first("name"), nameOf(t.own("name")), t.first("username"))
}

// identifier chooses between id and an ID that is named after the type. Where there
// are both, id is often the other one joined with the IDs of what the object is in.
func identifier(a *argument, t *kind) string {
	own := t.own("id")
	if own != nil && (!t.offers("id") || t.isIdentifiedBy(own.Name) || own.Required || repeatsScope(a, t)) {
		return own.Name
	}
	if name := t.body.Field("name"); own == nil && t.offers("self_link") && t.offers("name") && name.Required && repeatsScope(a, t) {
		return "name"
	}
	return t.first("id")
}

// places are the arguments that say where an object is.
var places = setOf("project location zone")

// repeatsScope reports whether the arguments beside this one already say where the target is.
func repeatsScope(a *argument, t *kind) bool {
	return slices.ContainsFunc(t.body.Fields, func(f *schema.Field) bool {
		isScope := f.Settable() && places[f.Name] && !f.Required || f.Required && strings.HasSuffix(f.Name, "_id") && f != t.own("id")
		return isScope && f.Name != a.field.Name && (a.siblings.Field(f.Name) != nil || f.Required && a.owner.body.Field(f.Name) != nil)
	})
}

func nameOf(f *schema.Field) string {
	if f == nil {
		return ""
	}
	return f.Name
}
