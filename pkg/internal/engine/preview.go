package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
)

// previewToken stands for the token of a create that has none yet, and so is the value of an ownership tag.
const previewToken = "known-after-apply"

// showsDifference plans a resource that only observes, which a pass does not. Its manifest need not be one that could be applied.
func (p planner) showsDifference(ctx context.Context) bool {
	plan, err := owner(p).trialPlan(ctx, nil)
	if err != nil {
		p.report.WarnOnce(status.CannotUpdate, p.report.Sprintf("The manifest was not compared with the external resource: %s", err))
	} else if plan.Action != lifecycle.NoOp {
		p.out.Plan = plan
		p.show(status.NotAllowed)
	}
	return p.out.Plan != nil
}

// validateAllTheSame lets one preview find the faults that a missing Secret or target would hide.
func (s *subject) validateAllTheSame(ctx context.Context, failure error) {
	if a := s.arguments; s.request.Preview && !s.kind.DataSource && a.invalid == nil && a.unavailable != nil && errors.Is(failure, a.unavailable) {
		s.report.Note(planner{s}.validate(ctx, lifecycle.Complete(s.kind.Schema.Body, a.Config)))
	}
}

// Try plans a manifest against the known state, with no late initialization, and says whether the provider accepts it.
// The errors are masked.
func (k *Kind) Try(ctx context.Context, r Request) (plan *lifecycle.Plan, invalid, err error) {
	p := planner{newSubject(k, r)}
	p.hideSecretsIn(r.Known.State.Value)
	p.readManifest(ctx, false)
	desired, err := p.desired()
	if err == nil {
		invalid = p.validate(ctx, desired.Config)
		plan, err = p.planUpdate(ctx, false)
	}
	return plan, p.report.Explain(invalid), p.report.Explain(err)
}

// Rehearse does the reads that come before a create. name is the same for two creates of which only one can go on, or empty.
func (o *Operation) Rehearse(ctx context.Context, report *status.Report) (name string, _ error) {
	key, err := o.KeyToClaim(ctx, report)
	if !o.config.IsWhollyKnown() && (key == "" || !o.search.ByName) {
		// A search by other values than the real ones would find other objects.
		return "", nil
	} else if key == "" {
		return "", err
	}
	_, err = o.CheckName(ctx, report, func() bool { return false })
	if o.ProvenAbsent == "" || o.search.Guessed {
		return "", err
	}
	return fmt.Sprint(key, o.under, finder.Identifier(o.finder).Describe(lifecycle.State{Value: o.config}).Scope), err
}

// FieldChange is a change of one field. Its values are parsed JSON with no secret, in which a part may be codec.Unknown.
type FieldChange struct {
	Path              string
	Old, New          any
	ForcesReplacement bool
}

// FieldChanges returns what an assessment's plan changes. Of a new object, it leaves out what the provider will choose.
func (k *Kind) FieldChanges(a *Assessment) (changes []FieldChange) {
	if a.Plan == nil {
		return nil
	}
	a.Report.Hide(codec.SecretsIn(k.Fields, a.Plan.Planned)...)
	for _, d := range differences(k.Fields, a.Plan) {
		isChosen := !d.New.IsKnown() && isEmpty(values.At(a.Plan.Config(), d.Path))
		// SDKv2 reads a zero back for what was never set.
		staysUnset := a.Plan.Legacy && d.New.IsNull() && (same(d.Old, cty.False) || same(d.Old, cty.Zero))
		if (!isChosen && !staysUnset) || d.forcesReplacement || a.Plan.Action == lifecycle.Update {
			before, after := d.Encoded()
			changes = append(changes, FieldChange{a.Report.Mask(d.Name), masked(before, &a.Report), masked(after, &a.Report), d.forcesReplacement})
		}
	}
	return changes
}

func masked(value any, report *status.Report) any {
	switch value := value.(type) {
	case string:
		return report.Mask(value)
	case json.Number:
		if report.Mask(value.String()) != value.String() {
			return mask.Placeholder
		}
	case []any:
		for i, item := range value {
			value[i] = masked(item, report)
		}
	case map[string]any:
		for key, member := range maps.Clone(value) {
			delete(value, key)
			value[report.Mask(key)] = masked(member, report)
		}
	}
	return value
}

// Outcome returns the external name and the status that applying an assessment's plan would give, as parsed JSON.
func (k *Kind) Outcome(ctx context.Context, a *Assessment) (name any, atProvider map[string]any) {
	plan, known := a.Plan, a.finder.Name
	atProvider = k.AtProvider(a, plan.Planned)
	if plan.Action == lifecycle.Update {
		known = a.Known.Record.ExternalName
		if after := a.finder.ExternalName(lifecycle.State{Value: plan.Planned, Identity: plan.Prior.Identity}); after == "" || after == a.finder.ExternalName(plan.Prior) {
			return known, atProvider
		}
	}
	if known != "" && a.finder.WouldBeCalled(ctx, known, plan.Config()) {
		return known, atProvider
	}
	return codec.Unknown{}, atProvider
}
