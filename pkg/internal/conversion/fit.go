package conversion

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/planewright/planewright/pkg/kinds"
)

// renames holds what becomes of the fields of one object, by their names in the version that is left.
type renames map[string]*rename

type rename struct {
	to     string
	inside renames
}

func renamesOf(byPath map[string]string) renames {
	top := renames{}
	for path, to := range byPath {
		at := &rename{inside: top}
		for name := range strings.SplitSeq(path, ".") {
			if at.inside[name] == nil {
				at.inside[name] = &rename{to: name, inside: renames{}}
			}
			at = at.inside[name]
		}
		at.to = to
	}
	return top
}

func (r renames) reversed() renames {
	back := make(renames, len(r))
	for name, one := range r {
		back[one.to] = &rename{to: name, inside: one.inside.reversed()}
	}
	return back
}

// of returns what becomes of a field. One whose name goes to another becomes nothing.
func (r renames) of(name string) rename {
	if one := r[name]; one != nil {
		return *one
	}
	for _, one := range r {
		if one.to == name {
			return rename{}
		}
	}
	return rename{to: name}
}

// fit returns as much of a value as a layout can hold, or nil. It leaves the value as it is.
func fit(v any, to *kinds.Layout, r renames) any {
	items, isArray := v.([]any)
	members, isObject := v.(object)
	switch {
	case v == nil || to == nil:
		return nil
	case to.Type == "":
		return v
	case to.Type == "array" && isArray:
		return fitItems(items, to.Elem, r)
	case to.Type == "array":
		return fitItems([]any{v}, to.Elem, r)
	case isArray && len(items) > 0:
		return fit(items[0], to, r)
	case to.Type == "object" && isObject:
		return fitMembers(members, to, r)
	default:
		return fitScalar(v, to.Type)
	}
}

func fitItems(items []any, to *kinds.Layout, r renames) any {
	fitted := make([]any, len(items))
	for i, item := range items {
		if fitted[i] = fit(item, to, r); fitted[i] == nil {
			return nil
		}
	}
	return fitted
}

func fitMembers(members object, to *kinds.Layout, r renames) object {
	fitted := make(object, len(members))
	for name, member := range members {
		if to.Elem != nil {
			put(fitted, name, fit(member, to.Elem, r))
		} else if renamed := r.of(name); renamed.to != "" {
			put(fitted, renamed.to, fit(member, to.Fields[renamed.to], renamed.inside))
		}
	}
	// The API server gives a converted object no defaults, and a list's key must be there.
	for name, field := range to.Fields {
		if field.Default != "" && fitted[name] == nil {
			fitted[name] = field.Default
		}
	}
	return fitted
}

func fitScalar(v any, to string) any {
	var text string
	switch v := v.(type) {
	case string:
		text = v
	case json.Number:
		text = v.String()
	case bool:
		text = strconv.FormatBool(v)
	default:
		return nil
	}
	_, notInteger := strconv.ParseInt(text, 10, 64)
	_, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case to == "string":
		return text
	case to == "boolean" && (text == "true" || text == "false"):
		return text == "true"
	case ((to == "integer" && notInteger == nil) || (to == "number" && notNumber == nil)) && json.Valid([]byte(text)):
		return json.Number(text)
	default:
		return nil
	}
}
