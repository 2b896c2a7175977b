package docs

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planewright/planewright/pkg/schema"
)

const (
	// maxExample bounds the parser's recursion, in bytes.
	maxExample = 64 << 10
	// unknown stands for an expression that needs more than the example has.
	unknown = "${}"
)

var (
	functions = &hcl.EvalContext{Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc}}
	reference = regexp.MustCompile(`^\$\{([a-z0-9]+_\w+)\.[\w-]+\.(\w+)\}$`)
)

// IsExpression reports whether a value of an Example is no literal.
func IsExpression(value any) bool {
	text, _ := value.(string)
	return strings.Contains(text, "${")
}

// parseExamples returns the blocks of one type in a piece of HCL.
func parseExamples(code []byte, blockType, name string) ([]Example, error) {
	if len(code) > maxExample || !bytes.Contains(code, []byte(`"`+name+`"`)) {
		return nil, nil
	}
	file, diagnostics := hclsyntax.ParseConfig(code, "example", hcl.InitialPos)
	body, parsed := file.Body.(*hclsyntax.Body)
	if diagnostics.HasErrors() || !parsed {
		return nil, diagnostics
	}
	var examples []Example
	for _, b := range body.Blocks {
		if b.Type == blockType && len(b.Labels) == 2 && b.Labels[0] == name {
			examples = append(examples, bodyValue(b.Body, code))
		}
	}
	return examples, nil
}

func bodyValue(body *hclsyntax.Body, code []byte) map[string]any {
	object := map[string]any{}
	for name, attribute := range body.Attributes {
		object[name] = value(attribute.Expr, code)
	}
	for _, b := range body.Blocks {
		earlier, _ := object[b.Type].([]any)
		object[b.Type] = append(earlier, bodyValue(b.Body, code))
	}
	return object
}

func value(expression hclsyntax.Expression, code []byte) any {
	switch e := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return "${" + string(e.Range().SliceBytes(code)) + "}"
	case *hclsyntax.TemplateWrapExpr:
		return value(e.Wrapped, code)
	case *hclsyntax.TupleConsExpr:
		items := make([]any, len(e.Exprs))
		for i, item := range e.Exprs {
			items[i] = value(item, code)
		}
		return items
	case *hclsyntax.ObjectConsExpr:
		object := map[string]any{}
		for _, item := range e.Items {
			if key, isText := literal(item.KeyExpr).(string); isText && key != unknown {
				object[key] = value(item.ValueExpr, code)
			}
		}
		return object
	default:
		return literal(expression)
	}
}

func literal(expression hclsyntax.Expression) (parsed any) {
	v, diagnostics := expression.Value(functions)
	if diagnostics.HasErrors() {
		return unknown
	}
	text, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); err != nil || decoder.Decode(&parsed) != nil {
		return unknown
	}
	return parsed
}

// learn keeps the first example, and the references of all.
func (p *Page) learn(body *schema.Shape, examples []Example) {
	for _, example := range examples {
		if p.Example == nil {
			p.Example = example
		}
		p.infer(body, "", map[string]any(example))
	}
}

func (p *Page) infer(shape *schema.Shape, path string, value any) {
	switch value := value.(type) {
	case string:
		if _, known := p.References[path]; !known {
			if match := reference.FindStringSubmatch(value); match != nil {
				p.References[path] = Target{Resource: match[1], Attribute: match[2]}
			}
		}
	case []any:
		for _, item := range value {
			p.infer(shape, path, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if f := shape.Innermost().Field(name); f != nil {
				p.infer(f.Shape, strings.TrimPrefix(path+"."+name, "."), value[name])
			}
		}
	}
}
