package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/values"
)

// MayBeContested reports whether one of the holders of its object's key may have a better right than a record's resource.
func MayBeContested(r *record.Record, others []ownership.Holder) bool {
	own := ownership.Holder{Title: r.Title, UID: r.UID, Under: r.SeenUnder}
	return r.Title.Managing && slices.ContainsFunc(others, func(other ownership.Holder) bool {
		return ownership.Yields(own, other, ownership.Compare(own, other))
	})
}

// rival objects if another live resource manages the object, and has the better right to it.
func (o owner) rival(ctx context.Context, title ownership.Title) (objection, _ error) {
	if title.Key == "" {
		return nil, nil
	}
	others, err := o.request.Inputs.Holders(ctx, title.Key)
	own, fixed := ownership.Holder{Title: title, UID: o.object.GetUID(), Under: o.request.Login.Identity}, map[string]bool{}
	saidOther, unclear := annotation.YesNo(o.object, annotation.OtherAccount, false)
	for _, other := range others {
		likeness := ownership.Compare(own, other)
		if !ownership.Yields(own, other, likeness) || (likeness == ownership.Alike && saidOther) || o.onlySharesID(ctx, own, other, fixed) {
			continue
		}
		uid, err := o.request.Inputs.LiveUID(ctx, other)
		if err != nil {
			return nil, err
		}
		// One that came from a backup has yet to check its own title.
		if other.Managing = uid == other.UID; uid != "" && ownership.Yields(own, other, likeness) {
			o.report.Note(unclear)
			return managedByAnother(o.record.ExternalName, other, likeness), nil
		}
	}
	return nil, err
}

func managedByAnother(name string, other ownership.Holder, likeness ownership.Likeness) error {
	message := fmt.Sprintf("the external resource %q is managed by %s. To hand it over, set that resource's managementPolicies to [Observe], and then delete it if you like. "+
		"To only read it here, set this one's to [Observe]. To create another, remove the annotation %s", name, other.Resource, annotation.ExternalName)
	if likeness == ownership.Alike {
		message += fmt.Sprintf(`. If the two ProviderConfigs lead to different accounts, set the annotation %s: "true"`, annotation.OtherAccount)
	}
	return errors.New(message)
}

// onlySharesID reports whether two objects of one ID differ in an argument that no update can change.
// A resource that manages its object already takes any difference for such, which spares each pass a plan.
func (o owner) onlySharesID(ctx context.Context, own, other ownership.Holder, fixed map[string]bool) bool {
	return slices.ContainsFunc(ownership.Differences(own.Arguments, other.Arguments), func(name string) bool {
		if _, asked := fixed[name]; !asked {
			fixed[name] = own.Managing || o.isFixed(ctx, name)
		}
		return fixed[name]
	})
}

// isFixed asks the provider whether a change of an argument would replace the object.
func (o owner) isFixed(ctx context.Context, name string) bool {
	changed := o.known.State.Value.GetAttr(name)
	switch changed.Type() {
	case cty.Bool:
		changed = changed.Not()
	case cty.Number:
		changed = changed.Add(cty.NumberIntVal(1))
	default:
		changed = cty.StringVal(changed.AsString() + "x")
	}
	plan, err := o.trialPlan(ctx, func(arguments cty.Value) cty.Value { return values.WithAttr(arguments, name, changed) })
	return err == nil && slices.ContainsFunc(plan.Replace, cty.GetAttrPath(name).Equals)
}
