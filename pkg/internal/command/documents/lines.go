package documents

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// At returns the line of a field, such as spec.forProvider.rule[0].port, or else of the nearest thing that holds it.
func (d Document) At(path string) Place {
	var top yaml.Node
	if d.source == nil {
		return Place{}
	} else if yaml.Unmarshal(d.source.text, &top) != nil || len(top.Content) == 0 {
		return d.source.Place
	}
	node, line := top.Content[0], top.Content[0].Line
	for rest := d.path + path; rest != ""; {
		var at *yaml.Node
		if at, node, rest = step(node, rest); at == nil {
			break
		}
		line = at.Line
	}
	return Place{d.source.File, d.source.Line + line - 1}
}

// step takes the first step of a path. at is nil if the node has no such member.
func step(node *yaml.Node, path string) (at, member *yaml.Node, rest string) {
	after := func(name string) (string, bool) {
		for _, form := range []string{name, "[" + name + "]"} {
			if rest, found := strings.CutPrefix(path, form); found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				return strings.TrimPrefix(rest, "."), true
			}
		}
		return "", false
	}
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode {
			if rest, found := after(strconv.Itoa(i)); found {
				return child, child, rest
			}
		} else if rest, found := after(child.Value); found && i%2 == 0 {
			return child, node.Content[i+1], rest
		}
	}
	return nil, nil, ""
}
