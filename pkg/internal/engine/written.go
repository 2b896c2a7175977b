package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// written is the spec as the Arguments hook sees it, as JSON in which any value may be codec.Unknown.
type written struct {
	// forProvider and resolved have the manifest's names, and added has Terraform's.
	forProvider, resolved, added map[string]any
	// extras are the values that have an effect only if the provider's own code gives them one.
	extras []codec.Extra
}

// resolvingOnce keeps two readings of one manifest from seeing two states of a target.
func resolvingOnce(resolve func(codec.Reference) ([]any, error)) func(codec.Reference) ([]any, error) {
	type result struct {
		values []any
		err    error
	}
	known := map[string]result{}
	return func(ref codec.Reference) ([]any, error) {
		key, err := json.Marshal(ref)
		if err != nil {
			return nil, err
		}
		r, isKnown := known[string(key)]
		if !isKnown {
			r.values, r.err = resolve(ref)
			known[string(key)] = r
		}
		return r.values, r.err
	}
}

// readWritten resolves references in place, those of added fields too.
func (s *subject) readWritten(reader codec.Decoder, forProvider, initProvider map[string]any) (w written) {
	def, a := s.kind.Definition, s.arguments
	if s.kind.Hooks.Arguments == nil && def.Added == nil {
		return w
	}
	read := func(part manifest.Part, view kinds.View, raw map[string]any) (map[string]any, cty.Value) {
		decoder := reader
		decoder.View, decoder.Lenient = view, true
		resolved, waiting, err := decoder.Resolved(def, part.String(), raw)
		added, addedErr := decoder.DecodeAdded(def, part.String(), raw)
		if err == nil {
			err = addedErr
		}
		a.invalid, a.secrets = errors.Join(a.invalid, err), append(a.secrets, codec.SecretsIn(def.Added, added)...)
		if len(waiting) == 0 {
			waiting = decoder.Unavailable
		}
		// Only a create needs the seeds.
		if view == kinds.ForProvider || s.record.State == nil {
			a.waiting = errors.Join(a.waiting, errors.Join(waiting...))
		}
		if def.Added != nil {
			w.extras = append(w.extras, codec.Extras(def, view, part.String(), resolved)...)
		}
		return resolved, added
	}
	resolved, enforced := read(manifest.ForProvider, kinds.ForProvider, forProvider)
	_, seeds := read(manifest.InitProvider, kinds.InitProvider, initProvider)
	if w.forProvider, w.resolved = forProvider, resolved; a.invalid == nil {
		if !seeds.IsWhollyKnown() && s.record.State != nil {
			seeds = cty.UnknownAsNull(seeds)
		}
		added := merge.Merge(codec.AddedShape(def.Added), enforced, seeds).Config
		w.added, _ = codec.Partial(added).(map[string]any)
		s.finder.Added = hook.Values(added)
	}
	return w
}

// applyWritten runs the Arguments hook, and says which values of the manifest come to nothing.
func (s *subject) applyWritten(w written) {
	a := s.arguments
	given := a.Config
	var missing error
	if w.holdsUnknown() {
		missing = cmp.Or(a.waiting, a.unavailable)
	}
	switch a.Config, a.invalid = s.edited(given, w); {
	case a.invalid != nil && missing != nil:
		// The hook may have failed for want of that value.
		a.invalid, a.waiting = nil, missing
	case missing != nil:
		// What the hook makes of a missing value is none either.
		for name, value := range values.Entries(given) {
			if !value.IsWhollyKnown() {
				a.Config = values.WithAttr(a.Config, name, value)
			}
		}
	case a.invalid == nil && a.waiting == nil:
		s.reportUnused(given, w)
	}
}

func (w written) holdsUnknown() bool {
	return codec.HoldsUnknown(w.resolved) || codec.HoldsUnknown(w.added)
}

// edited returns the arguments as the hook leaves them. It gets null for a value that is unknown.
func (s *subject) edited(arguments cty.Value, w written) (cty.Value, error) {
	edit := s.kind.Hooks.Arguments
	if edit == nil {
		return arguments, nil
	}
	with := func(unknown any) (cty.Value, error) {
		return hook.Edit("Arguments", s.kind.Schema.Body, arguments, func(arguments config.Values) error {
			request := s.finder.Request(s.finder.Name, arguments)
			request.ForProvider, request.Resolved, request.Added = codec.Copy(w.forProvider, unknown), codec.Copy(w.resolved, unknown), codec.Copy(w.added, unknown)
			return edit(request)
		})
	}
	if s.request.Preview && cmp.Or(s.arguments.waiting, s.arguments.unavailable) == nil && w.holdsUnknown() {
		return s.previewEdits(arguments, with), nil
	}
	edited, err := with(nil)
	if err != nil {
		return arguments, err
	}
	return edited, nil
}

// previewEdits runs the hook with stand-ins for what only an apply will tell. An argument that differs between the runs is unknown too.
func (s *subject) previewEdits(arguments cty.Value, with func(unknown any) (cty.Value, error)) cty.Value {
	var runs []cty.Value
	for _, unknown := range []any{nil, codec.StandIns[0], codec.StandIns[1]} {
		if edited, err := with(unknown); err == nil {
			runs = append(runs, edited)
		} else {
			s.report.WarnOnce(status.HookFailed, "The provider's own code needs a value that is known after apply, so more arguments may change than are shown.")
		}
	}
	if len(runs) == 0 {
		return arguments
	}
	edited := runs[0]
	for _, f := range s.kind.Schema.Body.Fields {
		if slices.ContainsFunc(runs, func(run cty.Value) bool { return !run.GetAttr(f.Name).RawEquals(runs[0].GetAttr(f.Name)) }) {
			edited = values.WithAttr(edited, f.Name, cty.UnknownVal(f.Type()))
		}
	}
	return edited
}
