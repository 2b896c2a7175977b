// Package infer works out what edition 2 gives a provider with no configuration.
//
// All that it finds is ordinary configuration, which fills what the author's rules leave open. The
// pins of earlier runs come first, then the provider's documentation, the preset, and last the schema.
package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/generator/internal/infer/naming"
	"github.com/planewright/planewright/generator/internal/infer/references"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/schema"
)

// Input is what a run knows. Apply adds to Rules and Pins.
type Input struct {
	Config *config.Provider
	Schema *schema.Provider
	Docs   *docs.Provider
	Rules  *config.Rules
	Pins   *model.Pins
}

// Result is what the rest of a run needs to know.
type Result struct {
	Naming model.Naming
	// Preset is empty if there is none.
	Preset *config.Provider
	// Why says where a kind's references came from, by the path of the argument. Those of the author's rules are not in it.
	Why   map[*config.Rule]map[string]string
	Notes []model.Note
}

type inference struct {
	Input
	Result
}

// Apply fills in the rules of all kinds but those that another generator published.
func Apply(given Input) (Result, error) {
	preset, err := presetFor(given.Config, given.Schema)
	if err != nil {
		return Result{}, err
	}
	in := &inference{
		Input:  given,
		Result: Result{Preset: preset, Naming: naming.New(given.Schema, given.Config.NameHints, preset.NameHints).Of, Why: map[*config.Rule]map[string]string{}},
	}
	finder := references.New(given.Schema, given.Config.ReferenceHints, preset.ReferenceHints)
	in.providerArguments()
	rules := slices.DeleteFunc(slices.Concat(in.Rules.Resources, in.Rules.DataSources), func(rule *config.Rule) bool { return rule.Inherited != nil })
	// This walks every field, and is most of the work.
	found := make([][]references.Found, len(rules))
	var walks sync.WaitGroup
	for i, rule := range rules {
		walks.Go(func() { found[i] = finder.In(rule.Schema.Body, rule.Type) })
	}
	walks.Wait()
	for i, rule := range rules {
		in.kind(rule, found[i])
	}
	return in.Result, nil
}

func (in *inference) providerArguments() {
	taken, published := in.Pins.ProviderInferred()
	in.Rules.FillProvider(maps.Clone(*taken), taken)
	if !published {
		in.Rules.FillProvider(in.Preset.ProviderFields, taken)
		in.Rules.FillProvider(secretSettings(in.Schema.Config, ""), taken)
	}
}

func (in *inference) kind(rule *config.Rule, inSchema []references.Found) {
	pinned, published := in.Pins.Inferred(rule)
	var taken config.Resource
	why := map[string]string{}
	fill := func(defaults config.Resource, reason string) {
		if !in.mayTag() && defaults.Lookup != nil && defaults.Lookup.OwnerTag != "" {
			defaults.Lookup = nil
		}
		in.Rules.Fill(rule, defaults, &taken)
		for path := range defaults.Fields {
			if why[path] == "" && len(taken.Fields[path].References) > 0 {
				why[path] = reason
			}
		}
	}
	add := func(defaults config.Resource, reason string) {
		if published {
			defaults = onlyAdditions(defaults, rule.Schema.Body)
		}
		fill(defaults, reason)
	}
	for _, found := range inSchema {
		if found.ByAuthor {
			fill(referring(strings.Join(found.Path, "."), found.Resource, found.Attribute), found.Why)
		}
	}
	inSchema = slices.DeleteFunc(inSchema, func(found references.Found) bool { return found.Resource == "" })
	// The fields of more references would collapse others, which have been published with their types.
	isFull := published && len(inSchema) > 0 && model.MayCollapse(rule.Schema.Body, len(inSchema)+len(in.Docs.Page(rule).References))
	fill(pinned, pinnedEarlier)
	in.warnOfMisfits(rule, pinned)
	for path, target := range in.Docs.Page(rule).References {
		add(referring(path, target.Resource, target.Attribute), "an example in the provider's documentation")
	}
	if !rule.DataSource {
		for _, preset := range in.Preset.RulesFor(rule.Type) {
			if hasCertainWay(rule) {
				preset.Lookup = nil
			}
			add(preset, "the preset")
		}
	}
	referred := map[string]bool{}
	for _, found := range inSchema {
		path, target := strings.Join(found.Path, "."), []config.Reference{{Resource: found.Resource, Attribute: found.Attribute}}
		// Its target may have no kind, and it is no name of the object's own all the same.
		referred[path] = true
		if !isFull {
			add(referring(path, found.Resource, found.Attribute), found.Why)
		}
		if why[path] == pinnedEarlier && slices.Equal(taken.Fields[path].References, target) {
			why[path] = found.Why
		}
	}
	if !rule.DataSource {
		t := thing{rule: rule, provider: in.Schema, referred: referred}
		add(t.defaults(), "")
		for _, lookup := range t.guesses(in.Docs.Page(rule).Import, cmp.Or(in.Config.Infer.FallbackLookup, in.Preset.Infer.FallbackLookup)) {
			add(config.Resource{Behaviour: config.Behaviour{Lookup: lookup}}, "")
		}
	}
	in.Why[rule] = why
	in.Pins.SetInferred(rule, keepingPinned(pinned, taken))
}

const pinnedEarlier = "an earlier run"

func (in *inference) mayTag() bool { return isOn(in.Config.Infer.OwnerTag) }

func isOn(setting *bool) bool { return setting == nil || *setting }

// referring rules a reference out if there is no resource.
func referring(path, resource, attribute string) config.Resource {
	targets := []config.Reference{}
	if resource != "" {
		targets = append(targets, config.Reference{Resource: resource, Attribute: attribute})
	}
	return config.Resource{Fields: map[string]config.Field{path: {References: targets}}}
}

// onlyAdditions leaves out what would change the meaning of a manifest that is valid already.
func onlyAdditions(defaults config.Resource, body *schema.Shape) config.Resource {
	fields := make(map[string]config.Field, len(defaults.Fields))
	for path, f := range defaults.Fields {
		fields[path] = config.Field{References: f.References}
	}
	if name := defaults.DefaultName; name != nil && (body.Field(*name) == nil || !body.Field(*name).Required) {
		defaults.DefaultName = nil
	}
	defaults.Fields, defaults.ReplaceOrder = fields, ""
	return defaults
}

// keepingPinned keeps the pins that a rule overrides for now, or whose target has no kind. A lookup that no longer serves gives way.
func keepingPinned(pinned, taken config.Resource) config.Resource {
	if len(pinned.Fields) > 0 {
		fields := maps.Clone(pinned.Fields)
		maps.Copy(fields, taken.Fields)
		taken.Fields = fields
	}
	if len(pinned.ConnectionDetails) > 0 {
		details := maps.Clone(pinned.ConnectionDetails)
		maps.Copy(details, taken.ConnectionDetails)
		taken.ConnectionDetails = details
	}
	taken.DefaultName, taken.Lookup = cmp.Or(taken.DefaultName, pinned.DefaultName), cmp.Or(taken.Lookup, pinned.Lookup)
	taken.ReplaceOrder = cmp.Or(taken.ReplaceOrder, pinned.ReplaceOrder)
	return taken
}

// warnOfMisfits follows the filling in of the pins.
func (in *inference) warnOfMisfits(rule *config.Rule, pinned config.Resource) {
	warn := func(path, format string, args ...any) {
		in.Notes = append(in.Notes, model.Note{Topic: model.Warning, Resource: rule.Type, Path: path, Text: fmt.Sprintf(format, args...)})
	}
	if l := pinned.Lookup; l != nil && rule.Behaviour.Lookup == nil && (l.OwnerTag == "" || in.mayTag()) {
		warn("", "the lookup that was inferred earlier does not fit this schema; if that is from OpenTofu, use --plugin")
	}
	for _, path := range slices.Sorted(maps.Keys(pinned.Fields)) {
		rules, ruledOut := rule.Fields, false
		for name := range strings.SplitSeq(path, ".") {
			rules = rules.Child(name)
			ruledOut = ruledOut || ptr.Deref(rules.Rule().Omit, false) || ptr.Deref(rules.Rule().StatusOnly, false)
		}
		if lost := pinned.Fields[path].References; len(lost) > 0 && rules.Rule().References == nil && !ruledOut {
			warn(path, "has lost its reference to %s, since either is gone or has changed; existing manifests break", lost[0].Resource)
		}
	}
}
