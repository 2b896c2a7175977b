package single

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	// patience is far more than a validation takes, so that a busy machine gets the same result.
	patience = time.Minute
	// maxEffort bounds the levels of one resource that are asked about. A block
	// counts as the square of its depth, as the framework's time grows at least so.
	maxEffort = 400
)

var errSilent = errors.New("the provider does not answer")

// survey asks about the blocks of one resource.
type survey struct {
	provider plugin.Provider
	resource plugin.Type
	fields   int
	single   map[*schema.Field]bool
}

// run goes down level by level, because the framework does not look inside a block that it refuses.
func (s *survey) run(ctx context.Context) error {
	level := []*parent{newParent(nil, nil, s.resource.Schema.Body)}
	for depth, effort := 1, 0; len(level) > 0; depth, level = depth+1, parentsIn(level) {
		for _, p := range level {
			effort += len(p.blocks) * depth * depth
		}
		if effort > maxEffort {
			break
		}
		if err := s.askAboutLevel(ctx, level); err != nil {
			return err
		}
	}
	return nil
}

// askAboutLevel asks about all parents at once. They may exclude each other, so
// after a refusal of another sort, those of which nothing was learned are tried alone.
func (s *survey) askAboutLevel(ctx context.Context, level []*parent) error {
	level = slices.DeleteFunc(slices.Clone(level), func(p *parent) bool { return !slices.ContainsFunc(p.blocks, isUnlimited) })
	if len(level) == 0 {
		return nil
	}
	otherRefusals, err := s.ask(ctx, level...)
	if err != nil || !otherRefusals || len(level) == 1 {
		return err
	}
	for _, p := range level {
		if slices.ContainsFunc(p.blocks, func(f *schema.Field) bool { return s.single[f] }) {
			continue
		}
		if _, err := s.ask(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// ask notes those blocks of the parents in which two items are too many.
func (s *survey) ask(ctx context.Context, parents ...*parent) (otherRefusals bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSilent)
	defer cancel()
	body, items := s.resource.Schema.Body, probeOf(parents)
	err = s.provider.Validate(ctx, s.resource, items.object(body))
	refusals, answered := errors.AsType[plugin.Diagnostics](err)
	if err != nil && !answered {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	for _, d := range refusals {
		if f := fieldAt(body, refusedPath(d)); items[f] == 2 {
			s.single[f] = true
		} else {
			otherRefusals = true
		}
	}
	return otherRefusals, nil
}

// tooMany is what SizeAtMost and SizeBetween of terraform-plugin-framework-validators
// say. Other words may be about a limit that holds only sometimes.
var tooMany = regexp.MustCompile(`^ (list|set) must contain (at least [01] elements and )?at most 1 elements, got: 2$`)

// refusedPath returns the names that lead to the block that a diagnostic finds too
// long, or nil. They come from its text: its Path ends at the first set, and so
// would blame the set for a block inside it.
func refusedPath(d plugin.Diagnostic) []string {
	text, ok := strings.CutPrefix(d.Detail, "Attribute ")
	if !ok {
		return nil
	}
	var path strings.Builder
	brackets := 0
	for i, r := range text {
		switch {
		case r == '[':
			brackets++
		case r == ']':
			brackets--
		case brackets > 0:
		case r != ' ':
			path.WriteRune(r)
		case tooMany.MatchString(text[i:]):
			return strings.Split(path.String(), ".")
		default:
			return nil
		}
	}
	return nil
}

func fieldAt(object *schema.Shape, path []string) (f *schema.Field) {
	for _, name := range path {
		if f = object.Field(name); f == nil {
			return nil
		}
		object = f.Shape.Innermost()
	}
	return f
}
