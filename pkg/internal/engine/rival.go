package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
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
	other, likeness, err := o.betterHolder(ctx, title)
	if other == nil {
		return nil, err
	}
	return rivalError{handOverAdvice(o.record.ExternalName, *other, likeness), other.Resource}, nil
}

func (o owner) betterHolder(ctx context.Context, title ownership.Title) (*ownership.Holder, ownership.Likeness, error) {
	if title.Key == "" {
		return nil, ownership.Different, nil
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
			return nil, likeness, err
		}
		// One that came from a backup has yet to check its own title.
		if other.Managing = uid == other.UID; uid != "" && ownership.Yields(own, other, likeness) {
			o.report.Note(unclear)
			return &other, likeness, nil
		}
	}
	return nil, ownership.Different, err
}

// rivalError is an objection that knows the rival.
type rivalError struct {
	error
	rival string
}

func (e rivalError) Unwrap() error { return e.error }

func handOverAdvice(name string, other ownership.Holder, likeness ownership.Likeness) error {
	err := mask.Errorf("the external resource %q is managed by %s. To hand it over, set that resource's managementPolicies to [Observe], and then delete it if you like. "+
		"To only read it here, set this one's to [Observe]. To create another, remove the annotation %s", name, other.Resource, annotation.ExternalName)
	if likeness == ownership.Alike {
		return mask.Errorf(`%w. If the two ProviderConfigs lead to different accounts, set the annotation %s: "true"`, err, annotation.OtherAccount)
	}
	return err
}

// leaveNameToRival keeps a refused resource from creating the missing object of another, which may be replacing it.
func (o owner) leaveNameToRival(ctx context.Context) error {
	r := o.record
	if !r.Title.By.Denied() || o.name != r.ExternalName {
		return nil
	}
	if rival := r.Title.Rival; rival != "" && o.leadsToSamePlace() {
		uid, err := o.request.Inputs.LiveUID(ctx, ownership.Holder{Resource: rival})
		if err != nil {
			return err
		}
		if uid != "" && !o.answered(record.IsObjectGone) {
			o.report.Set(xpv2.Unavailable())
			return o.ask(record.IsObjectGone, `the external resource %q was not found, and %s, which managed it, may create it again. To create it here, set the annotation %s to "true"`,
				o.name, rival, annotation.ConfirmAbsent)
		}
	}
	r.Entitle(ownership.Title{By: ownership.Named})
	return nil
}

// leadsToSamePlace reports whether the ProviderConfig and the manifest still lead to where the recorded object was.
func (o owner) leadsToSamePlace() bool {
	scope := o.record.Title.Scope
	return o.sameLogin() && !slices.ContainsFunc(slices.Collect(maps.Keys(scope)), func(name string) bool {
		return cmp.Or(values.Text(o.arguments.Config, name), scope[name]) != scope[name]
	})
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

// isFixed asks the provider whether a change of an argument would replace the object, and whether a read pays heed to it.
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
	if err != nil || !slices.ContainsFunc(plan.Replace, cty.GetAttrPath(name).Equals) {
		return false
	}
	// A value that a read only hands back came from the manifest, and says nothing of the object.
	asked := o.known.State
	asked.Value = values.WithAttr(asked.Value, name, changed)
	read, err := o.finder.Resource.Refresh(ctx, asked)
	return err != nil || !read.Exists() || !same(read.Value.GetAttr(name), changed)
}

// conflict says why a create must not go on beside an object that has its name. A parent's setting is no one's until a resource manages it.
func (o owner) conflict(ctx context.Context, object lifecycle.State) error {
	name, identifier := o.finder.ExternalName(object), finder.Identifier(o.finder)
	title := ownership.Title{Object: *identifier.Describe(object)}
	switch {
	case o.out.Exists && o.record.Title.Is(title.Object):
		return errSameName
	case !identifier.IsSetting(o.arguments.Config):
		return mask.Errorf("the external resource %q exists already, and was not created by this resource. To adopt it, set the annotation %s to that name", name, annotation.ExternalName)
	}
	title.Arguments = nil
	other, _, err := o.betterHolder(ctx, title)
	if other != nil {
		return mask.Errorf("this setting of %q is managed by %s, and there can be only one. Delete one of the two resources", name, other.Resource)
	}
	return err
}
