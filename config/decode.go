package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Aliases can make a small file stand for an endless one.
const (
	maxValues = 2_000_000
	maxDepth  = 100
)

// decoder fills the configuration's types from YAML nodes, by their JSON tags.
type decoder struct {
	faults
	values, depth int
	gaveUp        bool
}

// enter follows an alias and counts the node against the limits. Unless it
// returns nil, leave must follow.
func (d *decoder) enter(node *yaml.Node) *yaml.Node {
	if d.gaveUp {
		return nil
	}
	if d.values++; d.values > maxValues || d.depth >= maxDepth {
		d.gaveUp = true
		d.failOnLine(node.Line, nil, fmt.Errorf("past the limit of %d values or %d levels, aliases included", maxValues, maxDepth))
		return nil
	}
	d.depth++
	return followed(node)
}

func (d *decoder) leave() { d.depth-- }

func followed(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) decode(node *yaml.Node, at place, out reflect.Value) {
	if out.Type() == reflect.TypeFor[json.RawMessage]() {
		text, err := json.Marshal(d.freeForm(node, at))
		d.fail(at, err)
		out.SetBytes(text)
		return
	}
	if node = d.enter(node); node == nil {
		return
	}
	defer d.leave()
	if isNull(node) {
		return
	}
	if out.Kind() == reflect.Pointer {
		out.Set(reflect.New(out.Type().Elem()))
		out = out.Elem()
	}
	switch kind := out.Kind(); {
	case kind == reflect.Struct && node.Kind == yaml.MappingNode:
		d.decodeStruct(node, at, out)
	case kind == reflect.Map && node.Kind == yaml.MappingNode:
		out.Set(reflect.MakeMap(out.Type()))
		for _, e := range d.entries(node, at) {
			value := reflect.New(out.Type().Elem()).Elem()
			d.decode(e.value, at.in(e.key), value)
			out.SetMapIndex(reflect.ValueOf(e.key), value)
		}
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		d.decodeList(node, at, out)
	case kind == reflect.String && node.ShortTag() == "!!str":
		out.SetString(node.Value)
	case kind == reflect.Bool && node.Kind == yaml.ScalarNode && node.Decode(out.Addr().Interface()) == nil:
	case kind == reflect.Int && node.ShortTag() == "!!int" && node.Decode(out.Addr().Interface()) == nil:
	default:
		d.failOnLine(node.Line, at, wrongType(kind, node))
	}
}

func (d *decoder) decodeStruct(node *yaml.Node, at place, out reflect.Value) {
	members := map[string][]int{}
	for _, f := range reflect.VisibleFields(out.Type()) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			members[key] = f.Index
		}
	}
	for _, e := range d.entries(node, at) {
		if index, known := members[e.key]; known {
			d.decode(e.value, at.in(e.key), out.FieldByIndex(index))
		} else {
			d.failOnLine(e.line, at, missing("key", e.key, maps.Keys(members)))
		}
	}
}

func (d *decoder) decodeList(node *yaml.Node, at place, out reflect.Value) {
	out.Set(reflect.MakeSlice(out.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		itemAt := at.in(strconv.Itoa(i))
		if text := followed(item); text.ShortTag() == "!!str" {
			itemAt = at.in(text.Value)
		}
		d.source.lines[itemAt.id()] = item.Line
		if isNull(item) {
			d.fail(itemAt, errors.New("this item is empty"))
		}
		d.decode(item, itemAt, out.Index(i))
	}
}

type entry struct {
	key   string
	line  int
	value *yaml.Node
}

// entries returns a mapping's own entries, then those that << adds to them.
func (d *decoder) entries(mapping *yaml.Node, at place) []entry {
	var entries []entry
	var merged []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := followed(mapping.Content[i]), mapping.Content[i+1]
		first, repeated := lines[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			d.failOnLine(key.Line, at, errors.New("a key must be text; put quotes around a template"))
			continue
		case repeated:
			d.failOnLine(key.Line, at, fmt.Errorf("the key %q is already on line %d", key.Value, first))
			continue
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = value.Content
		case key.ShortTag() == "!!merge":
			merged = []*yaml.Node{value}
		default:
			entries = append(entries, entry{key.Value, key.Line, value})
		}
		lines[key.Value] = key.Line
	}
	for _, node := range merged {
		for _, e := range d.mergedEntries(node, at) {
			if _, overridden := lines[e.key]; !overridden {
				entries, lines[e.key] = append(entries, e), e.line
			}
		}
	}
	for _, e := range entries {
		d.values++
		d.source.lines[at.in(e.key).id()] = e.line
	}
	return entries
}

func (d *decoder) mergedEntries(node *yaml.Node, at place) []entry {
	if node = d.enter(node); node == nil {
		return nil
	}
	defer d.leave()
	if node.Kind != yaml.MappingNode {
		d.failOnLine(node.Line, at.in("<<"), wrongType(reflect.Map, node))
		return nil
	}
	return d.entries(node, at)
}

// freeForm returns a value whose type only a schema knows, ready to be JSON.
func (d *decoder) freeForm(node *yaml.Node, at place) any {
	if node = d.enter(node); node == nil {
		return nil
	}
	defer d.leave()
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, e := range d.entries(node, at) {
			object[e.key] = d.freeForm(e.value, at.in(e.key))
		}
		return object
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = d.freeForm(item, at)
		}
		return items
	case tag == "!!null":
		return nil
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true")
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		return json.Number(node.Value)
	default:
		// Dates, and numbers such as an account ID with a leading zero, stay as they were typed.
		return node.Value
	}
}

var typeNames = map[reflect.Kind]string{
	reflect.Struct: "a mapping", reflect.Map: "a mapping", reflect.Slice: "a list",
	reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "a whole number",
}

func wrongType(wanted reflect.Kind, node *yaml.Node) error {
	got, hint := fmt.Sprintf("%.60q", node.Value), ""
	switch {
	case node.Kind == yaml.MappingNode:
		got = "a mapping"
		if wanted == reflect.String && node.Style == yaml.FlowStyle {
			hint = "; put quotes around a template"
		}
	case node.Kind == yaml.SequenceNode:
		got = "a list"
	case wanted == reflect.String:
		got, hint = node.Value, "; put quotes around it"
	case wanted == reflect.Slice:
		hint = "; put [ and ] around it"
	}
	return fmt.Errorf("must be %s, not %s%s", typeNames[wanted], got, hint)
}
