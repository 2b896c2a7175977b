package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
)

// owner has the rule of ownership: a resource updates, replaces, deletes and publishes
// only the object that its record has a title to. It gets one by creating the object, or
// by naming one that fits its manifest and that no other resource manages.
type owner struct{ *subject }

// establish comes between finding an object and doing anything with it. It returns found only if the resource may go on.
func (o owner) establish(ctx context.Context) (whereabouts, error) {
	title, manages := o.record.Title, o.request.Policies.manage()
	var objection, err error
	if !title.By.Owns() {
		objection = o.contradiction(ctx)
	}
	if objection == nil && manages {
		objection, err = o.rival(ctx, title)
	}
	// After an interrupted create, a person's word is enough for a delete.
	if objection == nil && err == nil && manages && !title.By.Owns() && (!o.deleting || !o.record.Partial) {
		objection, err = o.replacement(ctx)
	}
	switch {
	case objection != nil:
		return o.refuse(objection)
	case err != nil:
		return o.postpone(err)
	}
	if o.earlier != nil && o.earlier.Record.State != nil && o.earlier.Record.Title.Key != o.record.Title.Key {
		o.report.Warn(status.Adopted, o.report.Sprintf("The external name changed. %q is no longer managed, and was not deleted.", o.earlier.Record.ExternalName))
	}
	if !manages {
		o.observe(title)
	} else if !title.Managing {
		o.acquire(ctx, title)
	}
	return found, nil
}

func (o owner) observe(title ownership.Title) {
	if !title.By.Owned() {
		title.By = ownership.Named
	}
	if o.record.Entitle(title.Lapsed()); o.out.Taken && title.By == ownership.Named {
		o.announceAdoption()
	}
}

func (o owner) announceAdoption() {
	o.out.Adopted = true
	o.report.Tell(status.Adopted, o.report.Sprintf("Adopted the external resource %q.", o.record.ExternalName))
}

// Acquisition is a resource beginning to manage an object. Two must not do that at once,
// so the caller claims Key, calls Confirm, and holds the claim until the record is stored.
type Acquisition struct {
	Key     string
	Confirm func(context.Context) error
}

func (o owner) acquire(ctx context.Context, title ownership.Title) {
	r, state := o.record, o.known.State.Value
	if title.Key != "" {
		asking := title
		o.out.Acquisition = &Acquisition{Key: title.Key, Confirm: func(ctx context.Context) error {
			objection, err := o.rival(ctx, asking)
			return errors.Join(o.report.Explain(objection), err)
		}}
		// A create of the same name has this claim until its record shows the object.
		if search, _ := o.finder.Search(ctx, state, ""); search != nil && !search.ByOwner {
			o.out.Acquisition.Key = search.Key
		}
	}
	if !title.By.Owns() {
		title.By, title.Since = ownership.Adopted, time.Now()
		r.KeepName(finder.Identifier(o.finder).Naming(r.ExternalName, state))
		o.announceAdoption()
	}
	title.Managing = true
	r.Entitle(title)
}

// refuse keeps what the resource had before, if that was its own.
func (o owner) refuse(objection error) (whereabouts, error) {
	o.report.Set(xpv2.Unavailable())
	if o.out.Taken = false; o.earlier != nil {
		*o.known = *o.earlier
		return notYetKnown, fmt.Errorf("%w. This resource may own another object: correct the external name, or remove it", objection)
	}
	denied := ownership.Refused
	if o.record.Title.By.Owned() {
		denied = ownership.Lost
	}
	var contested rivalError
	errors.As(objection, &contested)
	o.record.Entitle(ownership.Title{By: denied, Rival: contested.rival})
	o.record.KeepName(nil)
	o.out.Store, o.known.Claimed, o.out.Release = true, false, ""
	if o.record.Claim != "" {
		o.out.Release = o.record.Claim
		o.record.TakeClaim("")
	}
	return notOwn, objection
}

// postpone shows the object of an adoption that cannot be decided yet, since the references of others may wait for it.
func (o owner) postpone(err error) (whereabouts, error) {
	if o.earlier != nil {
		*o.known, o.out.Taken = *o.earlier, false
	} else if o.record.Title.By == ownership.Named {
		o.out.Exists, o.out.Unowned, o.out.Store = true, true, true
		o.report.Set(xpv2.Available())
	}
	return notYetKnown, err
}

// assumeTitle gives a record of the first release the title that it implies.
func (o owner) assumeTitle(recorded lifecycle.State) {
	r, identifier := o.record, finder.Identifier(o.finder)
	title := ownership.Title{By: ownership.Created, Since: r.Created, WasAbsent: r.Claim != "", Managing: r.UID == o.request.Resource.MarkedUID()}
	if r.Created.IsZero() {
		title.By, title.Since = ownership.Adopted, o.object.GetCreationTimestamp().Time
		r.KeepName(identifier.Naming(r.ExternalName, recorded.Value))
	}
	if title.By == ownership.Adopted && !o.request.Policies.manage() {
		title.By = ownership.Named
	}
	r.See(record.Sighting{State: r.State, Name: r.ExternalName, Under: r.SeenUnder, Object: identifier.Describe(recorded)})
	// That release imported from the ProviderConfig's region, whatever the manifest said.
	misplaced := slices.ContainsFunc(identifier.Contradictions(o.arguments.Config, recorded.Value), func(name string) bool { return r.Title.Scope[name] != "" })
	if title.By == ownership.Adopted && misplaced {
		title = ownership.Title{By: ownership.Named}
		o.report.Warn(status.Adopted, o.report.Sprintf("The external resource %q was adopted in another place than the manifest gives. It is no longer managed, and was not deleted.", r.ExternalName))
	}
	r.Entitle(title)
}

// contradiction objects to an object that is not the one that the manifest describes, whatever the consent.
func (o owner) contradiction(ctx context.Context) error {
	var paths []cty.Path
	for _, name := range finder.Identifier(o.finder).Contradictions(o.arguments.Config, o.known.State.Value) {
		paths = append(paths, cty.GetAttrPath(name))
	}
	if len(paths) == 0 || o.finder.StateOnly() {
		return nil
	}
	// The provider may take two spellings for the same.
	if plan, err := o.trialPlan(ctx, nil); err == nil {
		paths = slices.DeleteFunc(paths, func(path cty.Path) bool {
			return same(values.At(plan.Planned, path), values.At(plan.Prior.Value, path))
		})
	}
	if len(paths) == 0 {
		return nil
	}
	return status.NeedsPerson("the external resource %q contradicts %s, so it is not the one that the manifest describes. Correct one of the two, or remove the annotation %s to create a new one",
		o.record.ExternalName, fieldList(o.kind.Fields, paths), annotation.ExternalName)
}

// replacement objects to an adoption whose first plan would delete the object, unless a person allows that.
func (o owner) replacement(ctx context.Context) (objection, _ error) {
	plan, err := o.trialPlan(ctx, nil)
	switch {
	case err != nil && o.deleting:
		return err, nil
	case err != nil:
		return nil, status.Because(status.CannotUpdate, err)
	case plan.Action != lifecycle.Replace || annotation.Yes(o.object, annotation.AllowReplace):
		return nil, nil
	}
	o.out.Plan = plan
	planner(o).show(status.ReplacementRefused)
	return status.NeedsPerson(`the external resource %q is not adopted, since changing %s needs it to be deleted and created again. Correct the manifest, or to allow that, set the annotation %s: "true"`,
		o.record.ExternalName, fieldList(o.kind.Fields, plan.Replace), annotation.AllowReplace), nil
}

// trialPlan plans as if the resource had adopted the object, and keeps nothing of that. edit may change the arguments first.
func (o owner) trialPlan(ctx context.Context, edit func(cty.Value) cty.Value) (*lifecycle.Plan, error) {
	out, policies, p := *o.out, o.request.Policies, planner(o)
	defer func() {
		out.Report.Secrets = o.report.Secrets
		*o.out, o.request.Policies = out, policies
	}()
	if o.request.Policies.LateInitialize = false; o.record.NeedsLateInit {
		if err := (lateInitializer{p}).run(ctx); err != nil {
			return nil, err
		}
	}
	if edit != nil {
		o.record.TrustState()
		o.arguments.Config = edit(o.arguments.Config)
	}
	// Not validated: a manifest that does not update needs no required argument.
	return p.planUpdate(ctx, false)
}
