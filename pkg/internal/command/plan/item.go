package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

var errStuck = errors.New("its references form a cycle of new resources, which would wait for each other. Make one of them optional, with policy: {resolution: Optional}")

// prepare does what the controller does before it assesses.
func (p *planner) prepare(ctx context.Context, it *item) {
	mg := it.object
	if mg == nil || it.role != inFiles {
		return
	}
	kind, err := it.kind.Engine()
	if err == nil {
		err = reconciler.PolicyOf(mg, true).Validate()
	}
	if err == nil && manifest.IsLateInitialized(mg) && mg.GetCondition(status.PendingChange).Reason != status.HeldAfterTakeover {
		_, err = manifest.GiveWay(kind.Definition, mg, true)
	}
	if err == nil && kind.Hooks.Initialize != nil {
		_, err = hook.Call("Initialize", func() (bool, error) { return true, kind.Hooks.Initialize(ctx, mg, p.after) })
	}
	if err != nil {
		it.fail(err)
	}
}

// planWave lets the items of a wave see each other only as they were before it.
func (p *planner) planWave(ctx context.Context, wave []*item, done func()) {
	results := make(map[*item]*outcome, len(wave))
	for _, it := range wave {
		results[it] = &outcome{}
	}
	readonly.Each(ctx, p.Provider, wave, func(ctx context.Context, it *item) {
		if *results[it] = p.planItem(ctx, it); it.role != bystander {
			done()
		}
	})
	for it, result := range results {
		if it.outcome = *result; it.goes() {
			p.after.Put(it.Name, nil)
		}
	}
}

func (p *planner) planItem(ctx context.Context, it *item) outcome {
	switch {
	case it.stuck:
		return it.conclude(forecast.Failed(errStuck))
	case it.object == nil:
		return it.conclude(forecast.Forecast{Action: forecast.None, After: forecast.Unknown()})
	case it.role == bystander && !slices.ContainsFunc(it.needs, func(n need) bool { return n.target.changesOutputs() }):
		return outcome{}
	}
	in := &inputs{planner: p, item: it, world: eventually}
	f := p.forecast(ctx, in, it.object, nil)
	eventual := f.After
	if in.heldBy != nil && f.Action != forecast.None {
		// It takes a value from a change that is held, so part of its own may have to wait, or all.
		switch now := p.forecast(ctx, &inputs{planner: p, item: it, world: applied}, it.object, &f); {
		case now.Action == forecast.None || now.Held != "":
			f.Held = strings.TrimSuffix(fmt.Sprintf("it waits for %s; %s", in.heldBy, f.Held), "; ")
		case f.Action != now.Action || len(f.Fields) != len(now.Fields):
			now.Notes = append(now.Notes, fmt.Sprintf("Once %s has changed too, there is more to do: %s.", in.heldBy, f.Action))
			fallthrough
		default:
			f = now
		}
	}
	if f.Action != forecast.None && (meta.IsPaused(it.object) || reconciler.PolicyOf(it.object, true).IsPaused()) {
		f.Held = "the resource is paused"
	}
	o := it.conclude(f)
	if o.change.Notes = append(o.change.Notes, in.notes...); in.heldBy != nil && len(f.Errors) == 0 && f.Action != forecast.None {
		o.eventually = eventual
	}
	if key, _ := reconciler.ConnectionKey(it.object); f.Connection != nil && f.Republishes() {
		o.change.Notes = append(o.change.Notes, fmt.Sprintf("Its connection Secret %s changes. What reads that and is not in the files is not shown.", key.Name))
	}
	if it.live != nil && it.role == inFiles && (len(f.Fields) > 0 || f.Action == forecast.Create) {
		p.findDrift(ctx, it, &o)
	}
	return o
}

// conclude turns a forecast into what is shown, and what referrers see.
func (it *item) conclude(f forecast.Forecast) outcome {
	o := outcome{planned: true, forecast: f, now: f.After, eventually: f.After}
	o.change = Change{APIVersion: it.kind.GroupVersion().String(), Name: it.Name, ExternalName: f.ExternalName, Action: f.Action, Held: f.Held, Cause: Edit, Notes: f.Notes}
	if it.role == inFiles {
		o.change.APIVersion = it.document.GetAPIVersion()
	}
	for _, field := range f.Fields {
		o.change.Fields = append(o.change.Fields, Field{field, Edit})
	}
	switch failed := it.object == nil || len(f.Errors) > 0; {
	case it.role == pruned || (failed && f.Now == nil && it.live != nil):
		o.now, o.eventually = nil, nil
	case f.Held != "" || failed:
		o.now = f.Now
	}
	return o
}

// changesOutputs reports whether those who refer to the item may see something new.
func (it *item) changesOutputs() bool {
	// A data source has no action, whatever it is asked.
	return it.planned && (it.change.Action != forecast.None || (it.live != nil && it.object != nil && it.object.GetGeneration() != it.live.GetGeneration()))
}

// goes reports whether the managed resource itself would be gone.
func (it *item) goes() bool {
	return it.role == pruned && it.planned && it.change.Held == "" && len(it.forecast.Errors) == 0
}

// findDrift compares a change with what the controller would do about the live resource anyway.
func (p *planner) findDrift(ctx context.Context, it *item, o *outcome) {
	live, err := p.Managed(it.kind, it.live)
	if err != nil || annotation.CurrentName(live) != annotation.CurrentName(it.object) {
		return
	}
	anyway := p.forecast(ctx, &inputs{planner: p, item: it, world: current}, live, &o.forecast)
	switch {
	case anyway.Held != "" && o.change.Held == "":
		// The edit is what lets it happen.
	case o.change.Action != forecast.Create:
		o.change.Cause = blame(o.change.Fields, anyway.Fields)
	case anyway.Action == forecast.Create && annotation.TraceOf(live).By.Owns():
		o.change.Cause = Drift
	}
}

// blame sets the cause of each field, and returns that of them all.
func blame(fields []Field, anyway []engine.FieldChange) (all Cause) {
	drifted := make(map[string]string, len(anyway))
	for _, field := range anyway {
		drifted[field.Path] = codec.Text(field.New)
	}
	for i, field := range fields {
		if wanted, found := drifted[field.Path]; found && wanted == codec.Text(field.New) {
			fields[i].Cause = Drift
		} else if found {
			fields[i].Cause = EditAndDrift
		}
		if all = cmp.Or(all, fields[i].Cause); all != fields[i].Cause {
			all = EditAndDrift
		}
	}
	return all
}

// forecast leaves the object as it is. earlier may be nil, or a forecast of the same external resource.
func (p *planner) forecast(ctx context.Context, in *inputs, object resource.Managed, earlier *forecast.Forecast) forecast.Forecast {
	kind, err := in.item.kind.Engine()
	if err != nil {
		return forecast.Failed(err)
	} else if kind.DataSource && meta.WasDeleted(object) {
		return forecast.Forecast{Action: forecast.None}
	}
	in.object, in.slot = kube.Copy(object), p.Records.Slot(in.item.Kind, in.item.Key)
	r := engine.Request{
		Resource: annotation.Marks{Object: in.object, RecordName: in.slot.Name()}, Policies: engine.PoliciesOf(reconciler.PolicyOf(object, true)), Inputs: in,
		Known: engine.Known{Since: time.Now()},
	}
	_, r.PublishesSecret = reconciler.ConnectionKey(object)
	switch stored, _, err := in.slot.Load(ctx); {
	case err != nil && !errors.Is(err, record.ErrCorrupt):
		return forecast.Failed(err)
	case stored != nil && r.Resource.Fits(stored):
		r.Known.Record, r.Resource.RecordStored = *stored, true
	}
	r.Known.Record.BelongTo(object.GetUID())
	login, release, err := in.view().LogIn(ctx, object)
	if err != nil {
		return forecast.Failed(err)
	}
	defer release()
	if r.Login = login; earlier != nil && earlier.Holder.Under == login.Identity && r.Known.Record.State != nil && earlier.Holder.Key == r.Known.Record.Title.Key {
		r.Reading = earlier.Reading
	}
	return forecast.Make(ctx, kind, r)
}
