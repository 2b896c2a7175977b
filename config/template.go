package config

import (
	"fmt"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/planewright/planewright/pkg/schema"
)

// checkTemplate parses a template, and checks the names that it takes from its
// data: the arguments, the provider's settings, and the given plain values.
func (s *combiner) checkTemplate(text string, values ...string) error {
	parsed, err := template.New("").Parse(text)
	if err != nil {
		return fmt.Errorf("not a valid template: %s", strings.TrimPrefix(err.Error(), "template: :1: "))
	}
	for _, names := range dataPaths(parsed.Root, true) {
		if err := s.checkDataPath(names, values); err != nil {
			return err
		}
	}
	return nil
}

func (s *combiner) checkDataPath(names, values []string) error {
	switch {
	case slices.Contains(values, names[0]) && len(names) == 1:
		return nil
	case names[0] == "parameters":
		return checkTemplateField(s.rule.Type, s.rule.Schema.Body, s.rule.Fields, names[1:])
	case names[0] == "setup" && (len(names) == 1 || names[1] == "configuration"):
		return checkTemplateField("the provider", s.schema.Config, s.providerFields, names[min(2, len(names)):])
	default:
		known := []string{".parameters", ".setup.configuration"}
		for _, value := range values {
			known = append(known, "."+value)
		}
		return missing("template value", "."+strings.Join(names[:min(2, len(names))], "."), slices.Values(known))
	}
}

func checkTemplateField(owner string, shape *schema.Shape, rules *FieldRules, names []string) error {
	for i, name := range names {
		switch shape.Kind {
		case schema.Dynamic:
			return nil
		case schema.Map:
			shape = shape.Elem
		case schema.Object:
			f, err := argument(owner, shape, name)
			if err != nil {
				return err
			}
			if i == 0 && holdsSecret(f, rules.Child(name)) {
				return fmt.Errorf("%s of %s is secret, so a template cannot use it", name, owner)
			}
			shape = f.Shape
		default:
			return fmt.Errorf("%s has no fields; take an item of a list with index", owner)
		}
		owner += "." + name
	}
	return nil
}

// dataPaths returns each chain of names that starts at the template's data.
// Inside range and with, the dot is something else.
func dataPaths(node parse.Node, dotIsData bool) (paths [][]string) {
	branch := func(b *parse.BranchNode, keepsDot bool) [][]string {
		paths := append(dataPaths(b.Pipe, dotIsData), dataPaths(b.List, dotIsData && keepsDot)...)
		if b.ElseList != nil {
			paths = append(paths, dataPaths(b.ElseList, dotIsData)...)
		}
		return paths
	}
	var children []parse.Node
	switch node := node.(type) {
	case *parse.FieldNode:
		if dotIsData {
			return [][]string{node.Ident}
		}
	case *parse.VariableNode:
		if node.Ident[0] == "$" && len(node.Ident) > 1 {
			return [][]string{node.Ident[1:]}
		}
	case *parse.IfNode:
		return branch(&node.BranchNode, true)
	case *parse.RangeNode:
		return branch(&node.BranchNode, false)
	case *parse.WithNode:
		return branch(&node.BranchNode, false)
	case *parse.ListNode:
		children = node.Nodes
	case *parse.CommandNode:
		children = node.Args
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{node.Node}
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			children = append(children, command)
		}
	}
	for _, child := range children {
		paths = append(paths, dataPaths(child, dotIsData)...)
	}
	return paths
}
