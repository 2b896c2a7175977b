package finder

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// errGap comes with the text of a template that has printed a value that is not set.
var errGap = errors.New("the template prints a value that is not set")

// render fills a template. A value that is unset or secret, and whatever is inside it, is false in a condition
// and prints as nothing. The provider may choose a value of its own for such a gap, so the text comes with errGap.
func (f Finder) render(text string, arguments cty.Value, name, owner string) (string, error) {
	var gap bool
	parsed, err := template.New("").Funcs(allowingUnset(&gap)).Parse(text)
	if err != nil {
		return "", fmt.Errorf("parsing a template: %w", err)
	}
	for _, part := range parsed.Templates() {
		pipeToPrint(part.Root)
	}
	var out strings.Builder
	err = parsed.Execute(&out, map[string]any{
		"external_name": name,
		"owner":         owner,
		"parameters":    templateData(f.Kind.Fields, arguments),
		"setup":         map[string]any{"configuration": templateData(f.Provider.Fields, f.Settings)},
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("filling the template %q: %w", text, err)
	case gap:
		return out.String(), errGap
	default:
		return out.String(), nil
	}
}

func templateData(fields kinds.Fields, object cty.Value) map[string]any {
	data := map[string]any{}
	for _, f := range fields {
		if v := values.Attr(object, f.Schema.Name); values.Present(v) && !f.Secret && !codec.HoldsSecret(f.Fields) {
			data[f.Schema.Name] = withoutNulls(codec.Plain(v))
		}
	}
	return data
}

// withoutNulls drops the keys of nulls: a template can look into a key that is missing, but not into a nil.
func withoutNulls(plain any) any {
	switch plain := plain.(type) {
	case map[string]any:
		maps.DeleteFunc(plain, func(_ string, member any) bool { return withoutNulls(member) == nil })
	case []any:
		for _, item := range plain {
			withoutNulls(item)
		}
	}
	return plain
}

// pipeToPrint makes each action that prints do so by the function print.
func pipeToPrint(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		branch := &parse.BranchNode{}
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("print")}})
			}
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		}
		pipeToPrint(branch.List)
		pipeToPrint(branch.ElseList)
	}
}

// allowingUnset replaces the built-in functions that would fail on a missing value, or spell it out. It sets gap if one is printed.
func allowingUnset(gap *bool) template.FuncMap {
	blanked := func(args []any) []any {
		for i, arg := range args {
			if arg == nil {
				args[i], *gap = "", true
			}
		}
		return args
	}
	functions := template.FuncMap{
		"printf": func(format string, args ...any) string {
			filled := blanked(args)
			return fmt.Sprintf(format, filled...)
		},
		"index": index,
		"len": func(v any) int {
			if v == nil {
				return 0
			}
			return reflect.ValueOf(v).Len()
		},
	}
	for name, write := range map[string]func(...any) string{
		"print": fmt.Sprint, "println": fmt.Sprintln, "urlquery": template.URLQueryEscaper, "html": template.HTMLEscaper, "js": template.JSEscaper,
	} {
		functions[name] = func(args ...any) string { return write(blanked(args)...) }
	}
	return functions
}

// index returns a missing value, which is an invalid one, for an item that is not there.
func index(from any, keys ...any) reflect.Value {
	for _, key := range keys {
		entries, _ := from.(map[string]any)
		items, _ := from.([]any)
		if i, isNumber := key.(int); isNumber && 0 <= i && i < len(items) {
			from = items[i]
		} else {
			from = entries[fmt.Sprint(key)]
		}
	}
	return reflect.ValueOf(from)
}

// argumentOf fills one argument of a lookup. An optional one is left out if its template gives no text, and
// with an ownership tag also if it has a gap, because the tag then tells the candidates apart.
func (s *Search) argumentOf(name string, raw any) (any, error) {
	filled, err := s.fill(raw)
	text, isText := raw.(string)
	if field := s.finder.Kind.LookupSchema.Field(name); !isText || text == "" || field == nil || field.Required {
		return filled, err
	}
	if (err == nil && filled == "") || (errors.Is(err, errGap) && s.finder.lookup().OwnerTag != "") {
		return nil, nil //nolint:nilnil // It is JSON's null.
	}
	return filled, err
}
