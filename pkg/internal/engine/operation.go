package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

// The keys of a resource's timeouts.
const createVerb, updateVerb, deleteVerb = "create", "update", "delete"

// Operation is one call that changes the cloud. The engine prepares it and concludes from its result, and never makes it.
type Operation struct {
	Action Action
	// Plan is to be applied. Without one, Prior is to be deleted.
	Plan  *lifecycle.Plan
	Prior lifecycle.State
	// Timeout is the resource's own for the call, or zero.
	Timeout time.Duration
	// Inputs changes with anything that could give the call another outcome.
	Inputs string
	// Fields lists what an update or a replacement changes, and Difference identifies that.
	Fields, Difference string
	// Attempt is the token of a create, and ProvenAbsent the key under which there was no object before it.
	Attempt, ProvenAbsent string
	// Retires is set for a create that comes before the delete of the recorded object.
	Retires bool
	// OldName is that of the object which a replacement has retired, if the call is for that.
	OldName string

	kind          *Kind
	finder        finder.Finder
	search        *finder.Search
	config        cty.Value
	annotated     string
	earlier       record.Record
	under         string
	manages       bool
	intentStarted time.Time
	// claim is the key that a create holds, and conflict says why it must not go on beside an object that is there.
	claim    string
	conflict func(context.Context, lifecycle.State) error
	uses     record.Uses
	// generation is that of the spec. onRetired is set if the call is for the object that a replacement has retired.
	generation int64
	onRetired  bool
	absentIDs  []string
}

func (p planner) prepare(action Action) *Operation {
	op := &Operation{
		Action: action, Plan: p.out.Plan, Prior: p.known.State,
		kind: p.kind, finder: p.finder, config: p.arguments.Config, annotated: p.name, earlier: *p.record, under: p.request.Login.Identity,
		manages: p.request.Policies.manage(), conflict: owner(p).conflict, uses: p.arguments.uses, generation: p.specGeneration(), onRetired: p.isRetired,
	}
	verb, timed := createVerb, op.config
	switch action {
	case Update:
		verb = updateVerb
	case Replace, Delete:
		verb, timed, op.Plan = deleteVerb, op.Prior.Value, nil
	}
	if field := p.kind.Schema.Body.Field(timeoutsField); field != nil && field.Shape.Kind == schema.Object {
		op.Timeout, _ = time.ParseDuration(values.Text(values.Attr(timed, timeoutsField), verb)) // Most resources set none.
	}
	if p.isRetired {
		op.OldName = p.name
	}
	op.Inputs, p.out.Operation = p.fingerprint(verb), op
	return op
}

// KeyToClaim returns the key that a create has to claim and then CheckName for, so that whatever
// is found under it later is ours. It is empty if a tag will tell, or the object cannot be looked for.
func (o *Operation) KeyToClaim(ctx context.Context, report *status.Report) (key string, err error) {
	if o.search, err = reportingTo(o.finder, report).Search(ctx, o.config, o.Attempt); o.search == nil || err != nil {
		return "", err
	}
	if o.search.ByOwner {
		o.ProvenAbsent = o.search.Key
		return "", nil
	}
	return o.search.Key, nil
}

// NameTakenError says why a create must not go on beside an object that is there.
type NameTakenError struct {
	error
	By ownership.Object
}

func (e NameTakenError) Unwrap() error { return e.error }

// CheckName looks for an object of the name, and fails if the create must not go on. shared reports
// whether the claim may also be that of an earlier create. Without keep, the claim is to be released.
func (o *Operation) CheckName(ctx context.Context, report *status.Report, shared func() bool) (keep bool, _ error) {
	object, err := o.search.Look(ctx)
	if err == nil && !object.Exists() {
		o.ProvenAbsent, o.absentIDs, o.claim = o.search.Key, o.search.AbsentIDs(), o.search.Key
		return true, nil
	}
	switch keep = shared(); {
	case o.search.Guessed && !keep && (err != nil || !o.search.TookName(object)):
		return false, nil //nolint:nilerr // A create does not wait for a guess.
	case err != nil && !errors.Is(err, finder.ErrInconclusive):
		return keep, fmt.Errorf("looking for the object before creating it: %w", err)
	case keep:
		// The object may be that create's, which the next assessment will see.
		return true, status.Wait(time.Second)
	case err == nil:
		o.finder = reportingTo(o.finder, report)
		if err := o.conflict(ctx, object); err != nil {
			return false, NameTakenError{err, *finder.Identifier(o.finder).Describe(object)}
		}
		o.claim = o.search.Key
		return true, nil
	default:
		return false, nil
	}
}

// Intend returns what must be stored before a create begins.
func (o *Operation) Intend(k Known, now time.Time) (_ Known, err error) {
	var arguments json.RawMessage
	if o.search != nil {
		if arguments, err = json.Marshal(codec.Plain(withoutSecrets(o.kind.Fields, o.config))); err != nil {
			return k, fmt.Errorf("encoding the arguments: %w", err)
		}
	}
	if o.earlier, o.intentStarted = k.Record, now; o.Retires {
		k.Record.Retire()
	}
	k.Record.Intend(record.Intent{Started: now, ProvenAbsent: o.ProvenAbsent, AbsentIDs: o.absentIDs, Arguments: arguments, Asked: o.finder.Asked(o.config), Under: o.under}, o.Attempt, o.claim, o.annotated)
	k.Record.Use(o.uses)
	return Known{Record: k.Record, Since: now, Claimed: o.claim != "", validated: k.validated}, nil
}

// Result is how the call of an operation ended.
type Result struct {
	// State is what the call returned, also beside an error.
	State lifecycle.State
	Err   error
	// Interrupted is set if the provider was asked to stop, so that its error says nothing of what it did.
	Interrupted bool
}

// Conclude notes the result of the call. It fails only if a state cannot be stored.
func (o *Operation) Conclude(k *Known, result Result, report *status.Report) error {
	report.Hide(codec.SecretsIn(o.kind.Fields, result.State.Value)...)
	k.deleteFailed = o.Plan == nil && result.Err != nil
	if o.Action == Update && result.Err == nil && (o.onRetired || k.Record.Retired == nil) {
		k.applied = o.generation
	}
	if !o.onRetired {
		return o.conclude(k, result, report)
	}
	old := Known{Record: *k.Record.Retired}
	err := o.conclude(&old, result, report)
	if k.Record.SeeRetired(old.Record); old.Gone {
		k.Record.DropRetired(false)
	}
	return err
}

func (o *Operation) conclude(k *Known, result Result, report *status.Report) error {
	names := reportingTo(o.finder, report)
	sighting := record.Sighting{Name: k.Record.ExternalName, Annotated: o.annotated, Under: k.Record.SeenUnder}
	switch {
	case o.Action == Create:
		return o.concludeCreate(k, result, names, report)
	case o.Action == Delete && result.Err == nil:
		k.Gone = true
		return nil
	case o.Action == Replace && result.Err == nil:
		k.Record.MakeRoom(newToken())
		k.State = lifecycle.State{}
		return nil
	case !result.State.Exists():
		return nil
	case o.Action == Update:
		if name := names.ExternalName(result.State); name != names.ExternalName(o.Prior) {
			sighting.Name = name
		}
		if result.Err == nil {
			k.Record.Complete()
		}
	}
	sighting, err := k.see(names, result.State, sighting)
	if err == nil {
		k.Record.See(sighting)
	}
	return err
}

func (o *Operation) concludeCreate(k *Known, result Result, names finder.Finder, report *status.Report) error {
	now := time.Now()
	switch {
	case result.State.Exists():
		sighting, err := k.see(names, result.State, record.Sighting{Name: names.ExternalName(result.State), Annotated: k.Record.ExternalName, Under: o.under})
		if err != nil {
			k.Record.EndCreate(record.Ending{At: now, Error: report.Text(fmt.Sprintf("the state of %q cannot be stored", sighting.Name))})
			return err
		}
		k.Record.FinishCreate(sighting, now, result.Err != nil)
		if k.NewObject = true; !o.manages {
			k.Record.Entitle(k.Record.Title.Lapsed())
		}
	case errors.Is(result.Err, plugin.ErrNotSent):
		k.Record.Withdraw(o.earlier)
	default:
		refused, taken := recovery.Classify(result.Err, result.Interrupted)
		// Our look missed an object that was there, unless an earlier attempt of ours made it.
		mayBeOurs := (o.earlier.Intent != nil && o.earlier.Intent.ProvenAbsent == o.ProvenAbsent) || (o.search != nil && o.search.ByOwner)
		// The object of an earlier attempt may still appear.
		invalid := refused && recovery.SaysInvalid(result.Err) && (o.earlier.Intent == nil || o.earlier.Intent.Invalid)
		k.Record.EndCreate(record.Ending{
			At: now, Error: status.Shorten(report.Explain(result.Err).Error(), status.MaxMessage/2), Refused: refused, NameTaken: taken && !mayBeOurs, Invalid: invalid,
		})
	}
	return nil
}

// MayOverwrite reports whether a record that another write has left is still about this operation's object.
func (o *Operation) MayOverwrite(stored, ours *record.Record) bool {
	switch {
	case stored.UID != ours.UID:
		return false
	case stored.Intent != nil:
		return o.Action == Create && stored.Intent.Started.Equal(o.intentStarted)
	case stored.State == nil:
		return true
	case o.Action == Create:
		return ours.State != nil && stored.ExternalName == ours.ExternalName
	default:
		return stored.ExternalName == ours.ExternalName || stored.ExternalName == o.earlier.ExternalName
	}
}
