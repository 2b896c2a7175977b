package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/kinds"
)

// readiness is the Ready condition of a resource whose record holds an object that exists.
func readiness(r *record.Record) xpv2.Condition {
	if r.Partial {
		return xpv2.Creating().WithMessage("The create did not finish. Updates are to do the rest.")
	}
	return xpv2.Available()
}

// IsFreshlyCreated reports whether the state is as a create returned it, and has yet to be read or published.
// A successor whose create failed does not count: it may be gone again, while the old object is still in use.
func (k Known) IsFreshlyCreated() bool {
	r := &k.Record
	return k.NewObject && !k.Seen && k.State.Exists() && r.Title.By == ownership.Created && (!r.Partial || r.Retired == nil)
}

// AtProvider returns what the status shows of a state of the assessed resource.
func (k *Kind) AtProvider(a *Assessment, state cty.Value) map[string]any {
	secrets := append(codec.SecretsIn(k.Fields, state), a.arguments.secrets...)
	return codec.Encoder{View: kinds.AtProvider, Secrets: secrets.Except(a.arguments.public()), KeepUnknown: true}.Encode(k.Fields, state)
}

// ConnectionDetails returns what the connection Secret holds of a state, also beside the error of a hook.
func (k *Kind) ConnectionDetails(state cty.Value) (map[string][]byte, error) {
	details := codec.ConnectionDetails(k.Definition, state)
	if k.Hooks.ConnectionDetails == nil {
		return details, nil
	}
	more, err := hook.Call("ConnectionDetails", func() (map[string][]byte, error) { return k.Hooks.ConnectionDetails(hook.Values(state)) })
	maps.Copy(details, more)
	return details, codec.SecretsIn(k.Fields, state).Error(err)
}

// show shows the plan in the condition PendingChange.
func (p planner) show(reason xpv2.ConditionReason) {
	plan := p.out.Plan
	if p.hideSecretsIn(plan.Planned); p.out.Exists {
		// The status is about to have the old values.
		p.report.Shows(p.kind.AtProvider(p.out, plan.Prior.Value))
	}
	p.pending(reason, p.report.Masked(summarize(p.kind.Fields, plan, p.report.Mask)))
}

func (p planner) pending(reason xpv2.ConditionReason, summary string) {
	p.out.Pending, p.out.Summary = reason, p.report.Masked(p.report.Text(summary))
	p.report.Pending(reason, summary)
}

func isEmpty(v cty.Value) bool {
	return v.IsNull() || (v.IsKnown() && v.Type().IsCollectionType() && v.LengthInt() == 0)
}

// isNoChange reports whether a change is only between SDKv2's two forms of an unset string.
func isNoChange(plan *lifecycle.Plan, change codec.Change) bool {
	return plan.Legacy && change.New.IsNull() && same(change.Old, cty.StringVal(""))
}

func forcesReplacement(plan *lifecycle.Plan, change codec.Change) bool {
	return slices.ContainsFunc(plan.Replace, change.Touches)
}

// changedFields lists the arguments that a plan sets.
func changedFields(fields kinds.Fields, plan *lifecycle.Plan) string {
	var paths []cty.Path
	for _, change := range codec.Changes(fields, plan.Prior.Value, plan.Planned) {
		if change.Field.Schema.Settable() && change.New.IsKnown() {
			paths = append(paths, change.Path)
		}
	}
	return fieldList(fields, paths)
}

func fieldList(fields kinds.Fields, paths []cty.Path) string {
	var list []string
	for _, path := range paths {
		if field, ok := codec.FieldPath(fields, path); ok {
			list = append(list, manifest.ForProvider.String()+"."+field)
		}
	}
	if len(list) == 0 {
		return "a computed value"
	}
	return strings.Join(slices.Compact(list), ", ")
}

// DescribeLeaks says what may have been left.
func DescribeLeaks(leaks record.Leaks) string {
	var said []string
	switch at := func(i int) string { return leaks.Times[i].UTC().Format(time.RFC3339) }; {
	case len(leaks.Times) == 1:
		said = append(said, fmt.Sprintf("A failed create may have left an object that nothing manages. It began at %s.", at(0)))
	case len(leaks.Times) > 1:
		said = append(said, fmt.Sprintf("%d failed creates may each have left an object that nothing manages. They began from %s to %s.", leaks.Count, at(0), at(len(leaks.Times)-1)))
	}
	if len(leaks.Replaced) > 0 {
		said = append(said, fmt.Sprintf("These were being replaced, and may not have been deleted: %q.", leaks.Replaced))
	}
	return strings.Join(said, " ")
}
