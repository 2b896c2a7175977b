package finder

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// importForm is one way to make an ID of a lookup's importBy.
type importForm struct {
	separator string
	reversed  bool
	// lastOnly leaves the parents out. inPlace puts the region or the like in front.
	lastOnly, inPlace bool
	// head is how many parts make a path, before the separator applies.
	head int
}

// importForms has the most usual first.
var importForms = func() []importForm {
	forms := []importForm{{lastOnly: true}}
	for _, reversed := range []bool{false, true} {
		for _, separator := range []string{"/", ":", ",", "_", "|", " "} {
			forms = append(forms, importForm{separator: separator, reversed: reversed})
		}
	}
	return append(forms, importForm{separator: "/", inPlace: true}, importForm{separator: " ", head: 2},
		importForm{separator: " ", inPlace: true, head: 2}, importForm{separator: " ", inPlace: true, head: 3})
}()

// id returns nothing where the form does not apply.
func (form importForm) id(place string, parts []string) string {
	if len(parts) == 0 || (form.inPlace && place == "") {
		return ""
	} else if form.lastOnly {
		return parts[len(parts)-1]
	}
	if parts = slices.Clone(parts); form.reversed {
		slices.Reverse(parts)
	}
	if form.inPlace {
		parts = slices.Insert(parts, 0, place)
	}
	if form.head > len(parts) {
		return ""
	} else if form.head > 0 {
		parts = slices.Replace(parts, 0, form.head, strings.Join(parts[:form.head], "/"))
	}
	return strings.Join(parts, form.separator)
}

// importParts returns the values of importBy that are set, and the place that the arguments give, if that is not one of them.
func (f Finder) importParts(arguments cty.Value) (place string, parts []string) {
	by := f.lookup().ImportBy
	for _, name := range by {
		if text := f.public(arguments, name); text != "" {
			parts = append(parts, text)
		}
	}
	for _, name := range []string{"region", "location", "zone"} {
		if text := f.public(arguments, name); text != "" && !slices.Contains(by, name) {
			place = text
		}
	}
	return place, parts
}
