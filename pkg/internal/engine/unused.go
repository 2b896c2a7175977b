package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/status"
)

// reportUnused names each value of the manifest that Terraform is not sent. given are the arguments before the hook.
func (s *subject) reportUnused(given cty.Value, w written) {
	var unused []string
	warn := func(text string) {
		unused = append(unused, text)
		s.report.WarnOnce(status.IgnoredField, text)
	}
	for _, field := range annotation.OnlyInOtherVersions(s.object) {
		warn(s.report.Sprintf("%s is not used: the kind's current version has no place for it.", field))
	}
	for _, extra := range w.extras {
		switch {
		case s.isUsed(extra, given, w):
		case s.kind.Hooks.Initialize != nil:
			// It reads the whole resource, so there is no telling.
			unused = append(unused, s.report.Sprintf("%s is not sent to the Terraform provider, and only the kind's initializer can use it.", extra.Path))
		default:
			warn(s.report.Sprintf("%s is not used: it is no argument of %s, and no argument follows from it.", extra.Path, s.kind.TerraformType))
		}
	}
	if len(unused) > 0 || s.conditionIsTrue(status.UnusedFields) {
		s.report.Unused(strings.Join(unused, " "))
	}
}

// isUsed reports whether the login or the arguments would be others without a value.
func (s *subject) isUsed(extra codec.Extra, given cty.Value, w written) (used bool) {
	variant := s.request.Login.Variant
	parts := append(strings.FieldsFunc(variant, func(r rune) bool { return strings.ContainsRune(" /:,|", r) }), variant)
	if text, isText := extra.Value.(string); codec.HoldsUnknown(extra.Value) || (isText && extra.Name != "" && slices.Contains(parts, text)) {
		return true
	}
	without := written{forProvider: w.resolved, resolved: w.resolved, added: maps.Clone(w.added)}
	delete(without.added, extra.Name)
	extra.Without(func() {
		other, err := s.edited(given, without)
		used = err != nil || !other.RawEquals(s.arguments.Config)
	})
	return used
}
