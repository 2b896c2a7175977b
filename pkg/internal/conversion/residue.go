package conversion

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/planewright/planewright/pkg/kinds"
)

// residue is what a value loses on its way to another version and back. It is stored
// in objects, so its JSON must stay readable.
type residue struct {
	// Was is the digest of what came back. A value that has been edited since stays as it is.
	Was string `json:"was,omitempty"`
	// Value takes the place of the whole. It is null for a value that was absent.
	Value json.RawMessage `json:"value,omitempty"`

	Fields map[string]*residue `json:"fields,omitempty"`
	// Items has an entry for each item that came back, and More the items that did not.
	Items []*residue      `json:"items,omitempty"`
	More  json.RawMessage `json:"more,omitempty"`
}

func encode(v any) json.RawMessage {
	text, _ := json.Marshal(v) //nolint:errchkjson // It was parsed from JSON.
	return text
}

// digest writes a number as the API server does, which stores 1.0 as 1.
func digest(v any) string {
	if v == nil {
		return ""
	}
	var normalized any
	_ = json.Unmarshal(encode(v), &normalized) // It was just encoded.
	return fmt.Sprintf("%.6x", sha256.Sum256(encode(normalized)))
}

// residueOf returns nil if nothing is lost.
func residueOf(original, back any) *residue {
	if reflect.DeepEqual(original, back) {
		return nil
	}
	members, isObject := original.(object)
	if returned, ok := back.(object); ok && isObject {
		r := &residue{Fields: map[string]*residue{}}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(members)), maps.Keys(returned)) {
			if lost := residueOf(members[name], returned[name]); lost != nil {
				r.Fields[name] = lost
			}
		}
		return r
	}
	items, _ := original.([]any)
	returned, _ := back.([]any)
	if len(returned) == 0 || len(returned) > len(items) {
		return &residue{Was: digest(back), Value: encode(original)}
	}
	r := &residue{Items: make([]*residue, len(returned))}
	for i, item := range returned {
		if r.Items[i] = residueOf(items[i], item); r.Items[i] == nil {
			r.Items[i] = &residue{}
		}
		r.Items[i].Was = digest(item)
	}
	if len(items) > len(returned) {
		r.More = encode(items[len(returned):])
	}
	return r
}

// restore gives a value back what it lost. Anyone can write the annotation, so that is fitted too.
func (r *residue) restore(v any, layout *kinds.Layout) any {
	members, isObject := v.(object)
	items, isArray := v.([]any)
	switch {
	case r == nil || layout == nil:
		return v
	case r.Value != nil && r.Was == digest(v):
		return fit(parse(r.Value), layout, nil)
	case r.Fields != nil && isObject:
		members = maps.Clone(members)
		for name, inner := range r.Fields {
			put(members, name, inner.restore(members[name], inside(layout, name)))
		}
		return members
	case r.Items != nil && isArray:
		return r.restoreItems(slices.Clone(items), layout)
	default:
		return v
	}
}

func inside(layout *kinds.Layout, name string) *kinds.Layout {
	switch {
	case layout.Type == "":
		return layout
	case layout.Elem != nil:
		return layout.Elem
	default:
		return layout.Fields[name]
	}
}

// restoreItems follows an item that has moved by its content, and one that was edited by its place.
func (r *residue) restoreItems(items []any, layout *kinds.Layout) []any {
	places := map[string][]int{}
	for i, item := range r.Items {
		if item != nil {
			places[item.Was] = append(places[item.Was], i)
		}
	}
	unused, matched := slices.Clone(r.Items), make([]*residue, len(items))
	for i, item := range items {
		key := digest(item)
		if at := places[key]; len(at) > 0 {
			matched[i], unused[at[0]], places[key] = unused[at[0]], nil, at[1:]
		}
	}
	sameLength := len(items) == len(r.Items)
	for i, item := range items {
		if matched[i] == nil && sameLength {
			matched[i] = unused[i]
		}
		if restored := matched[i].restore(item, inside(layout, "")); restored != nil {
			items[i] = restored
		}
	}
	if more, _ := fit(parse(r.More), layout, nil).([]any); sameLength {
		return append(items, more...)
	}
	return items
}
