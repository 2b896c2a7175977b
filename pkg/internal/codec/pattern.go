package codec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// ParsePatterns reads paths to leave alone, separated by commas or white space,
// such as "desiredCount, tags[kubernetes.io/*]". A name is written as in the
// manifest or as in Terraform.
func ParsePatterns(fields kinds.Fields, text string) ([]merge.Pattern, error) {
	inBrackets := false
	texts := strings.FieldsFunc(text, func(r rune) bool {
		inBrackets = r == '[' || (inBrackets && r != ']')
		return !inBrackets && strings.ContainsRune(", \t\r\n", r)
	})
	patterns := make([]merge.Pattern, len(texts))
	for i, one := range texts {
		var err error
		path := strings.TrimPrefix(strings.TrimPrefix(one, "spec."), "forProvider.")
		if patterns[i], err = parsePattern(fields, path); err != nil {
			return nil, mask.Errorf("%s: %w", one, err)
		}
	}
	return patterns, nil
}

var errInsideSet = mask.Errorf("a set is one value, so it can only be left alone as a whole")

func parsePattern(fields kinds.Fields, text string) (merge.Pattern, error) {
	end := strings.IndexAny(text+".", ".[")
	name, rest := text[:end], text[end:]
	i := slices.IndexFunc(fields, func(f *kinds.Field) bool { return f.JSON == name || f.Schema.Name == name })
	if i < 0 || !fields[i].Schema.Settable() {
		return nil, mask.Errorf("there is no argument %q", name)
	}
	f := fields[i]
	pattern, shape := merge.Pattern{{Name: f.Schema.Name}}, f.Schema.Shape
	for ; strings.HasPrefix(rest, "["); shape = shape.Elem {
		inside, after, closed := strings.Cut(rest[1:], "]")
		if !closed {
			return nil, mask.Errorf("a ] is missing")
		}
		step, err := bracketStep(shape, strings.Trim(inside, `"'`))
		if err != nil {
			return nil, err
		}
		pattern, rest = append(pattern, step), after
	}
	if rest == "" {
		return pattern, nil
	}
	for ; shape.Kind.IsCollection(); shape = shape.Elem {
		if shape.Kind == schema.Set {
			return nil, errInsideSet
		}
	}
	if shape.Kind != schema.Object {
		return nil, mask.Errorf("%s has no fields; a map's key goes in brackets, as in tags[key]", name)
	}
	inner, err := parsePattern(f.Fields, strings.TrimPrefix(rest, "."))
	return append(pattern, inner...), err
}

func bracketStep(shape *schema.Shape, inside string) (merge.Step, error) {
	switch shape.Kind {
	case schema.Map:
		key, isPrefix := strings.CutSuffix(inside, "*")
		return merge.Step{Key: &key, Prefix: isPrefix}, nil
	case schema.Set:
		return merge.Step{}, errInsideSet
	case schema.List:
		if index, err := strconv.Atoi(inside); err == nil && index >= 0 && shape.Innermost().Kind == schema.Object {
			return merge.Step{Index: &index}, nil
		}
	default:
	}
	return merge.Step{}, mask.Errorf("[%s] needs a map, or a number and a list of objects", inside)
}
