package config

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

func fieldNames(object *schema.Shape) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range object.Fields {
			if !yield(f.Name) {
				return
			}
		}
	}
}

// member returns the named field of an object, which owner names in the error.
func member(owner string, object *schema.Shape, name string) (*schema.Field, error) {
	if f := object.Field(name); f != nil {
		return f, nil
	}
	return nil, &missingError{fmt.Sprintf("%s has no field %q", owner, name), name, fieldNames(object)}
}

// argument is member for a field that must be settable.
func argument(owner string, object *schema.Shape, name string) (*schema.Field, error) {
	f, err := member(owner, object, name)
	if err == nil && !f.Settable() {
		return nil, fmt.Errorf("%s.%s is set by the provider, so it is not an argument", owner, name)
	}
	return f, err
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func isSecret(f *schema.Field, rules *FieldRules) bool {
	return f.Sensitive || f.WriteOnly || isSet(rules.Rule().Sensitive)
}

func holdsSecret(f *schema.Field, rules *FieldRules) bool {
	return isSecret(f, rules) || slices.ContainsFunc(f.Shape.Innermost().Fields, func(inner *schema.Field) bool {
		return holdsSecret(inner, rules.Child(inner.Name))
	})
}

// isScalars reports whether a shape is a string or number, or a list or set of them.
func isScalars(shape *schema.Shape) bool {
	if shape.Kind == schema.List || shape.Kind == schema.Set {
		shape = shape.Elem
	}
	return shape.Kind == schema.String || shape.Kind == schema.Number
}

// valuePath is a path to one value, such as users.0.name.
type valuePath struct {
	// text has every index, also where the author left out that of a block of one item.
	text                       string
	shape                      *schema.Shape
	secret, writeOnly, omitted bool
}

func parseValuePath(rule *Rule, text string) (valuePath, error) {
	p, rules, single := valuePath{shape: rule.Schema.Body}, rule.Fields, false
	walked := []string{rule.Type}
	if strings.Contains(text, "[") {
		return p, errors.New("write indexes and map keys between dots, as in users.0.name")
	}
	for segment := range strings.SplitSeq(text, ".") {
		index, notNumber := strconv.Atoi(segment)
		if single && notNumber != nil {
			p.shape, walked = p.shape.Elem, append(walked, "0")
		}
		owner, atMostOne := strings.Join(walked, "."), single
		single, walked = false, append(walked, segment)
		switch kind := p.shape.Kind; {
		case segment == "":
			return p, errors.New("the path has an empty name")
		case kind == schema.Object:
			f, err := member(owner, p.shape, segment)
			if err != nil {
				return p, err
			}
			rules = rules.Child(f.Name)
			p.shape, single = f.Shape, f.MaxItems == 1 && (f.Shape.Kind == schema.List || f.Shape.Kind == schema.Set)
			p.secret, p.writeOnly, p.omitted = p.secret || isSecret(f, rules), p.writeOnly || f.WriteOnly, p.omitted || isSet(rules.Rule().Omit)
		case kind.IsPrimitive():
			return p, fmt.Errorf("%s has nothing inside it", owner)
		case kind == schema.Dynamic:
		case kind == schema.Map:
			p.shape = p.shape.Elem
		case notNumber != nil || index < 0:
			return p, fmt.Errorf("%s needs an index, as in %s.0.%s", owner, walked[len(walked)-2], segment)
		case (atMostOne && index > 0) || (kind == schema.Tuple && index >= p.shape.TupleType.Length()):
			return p, fmt.Errorf("%s has no item %d", owner, index)
		case kind == schema.Tuple:
			p.shape = schema.ShapeOf(p.shape.TupleType.TupleElementType(index), false)
		default:
			p.shape = p.shape.Elem
		}
	}
	p.text = strings.Join(walked[1:], ".")
	return p, nil
}

// checkArgumentPath accepts the field path of an argument.
func checkArgumentPath(owner string, object *schema.Shape, path string) error {
	for name := range strings.SplitSeq(path, ".") {
		f, err := argument(owner, object, name)
		if err != nil {
			return err
		}
		owner, object = owner+"."+name, f.Shape.Innermost()
	}
	return nil
}

var errInsideSet = errors.New("a set is one value, so it can only be left alone as a whole")

// checkLeaveAlone accepts what the runtime's reader of these paths does, in Terraform's names.
func checkLeaveAlone(owner string, object *schema.Shape, path string) error {
	end := strings.IndexAny(path+".", ".[")
	f, err := argument(owner, object, path[:end])
	if err != nil {
		return err
	}
	owner += "." + f.Name
	shape, rest := f.Shape, path[end:]
	for ; strings.HasPrefix(rest, "["); shape = shape.Elem {
		inside, after, closed := strings.Cut(rest[1:], "]")
		_, notIndex := strconv.ParseUint(inside, 10, 31)
		switch {
		case !closed:
			return errors.New("a ] is missing")
		case shape.Kind == schema.Set:
			return errInsideSet
		case shape.Kind != schema.Map && (shape.Kind != schema.List || notIndex != nil || shape.Innermost().Kind != schema.Object):
			return fmt.Errorf("[%s] needs a map, or a number and a list of objects", inside)
		case strings.Contains(strings.TrimSuffix(strings.Trim(inside, `"'`), "*"), "*"):
			return errors.New("a * can only end a key")
		}
		rest = after
	}
	if rest == "" {
		return nil
	}
	for ; shape.Kind.IsCollection(); shape = shape.Elem {
		if shape.Kind == schema.Set {
			return errInsideSet
		}
	}
	if shape.Kind != schema.Object {
		return fmt.Errorf("%s has no fields; a map's key goes in brackets, as in tags[key]", owner)
	}
	return checkLeaveAlone(owner, shape, strings.TrimPrefix(rest, "."))
}

// defaultKeys returns the keys under which an object's secrets are published,
// with * for an index or a map key.
func defaultKeys(prefix string, object *schema.Shape, rules *FieldRules) []string {
	var keys []string
	for _, f := range object.Fields {
		key, shape := prefix+"."+f.Name, f.Shape
		switch {
		case f.WriteOnly:
		case !isSecret(f, rules.Child(f.Name)):
			for ; shape.Kind.IsCollection(); shape = shape.Elem {
				key += ".*"
			}
			keys = append(keys, defaultKeys(key, shape, rules.Child(f.Name))...)
		case !shape.Kind.IsCollection() || shape.Elem.Kind != schema.String:
			keys = append(keys, key)
		case shape.Kind == schema.Map:
			keys = append(keys, strings.TrimSuffix(key, "s")+".*")
		default:
			keys = append(keys, key+".*")
		}
	}
	return keys
}
