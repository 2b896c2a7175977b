package record

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/ownership"
)

// Sighting is an external object as a call returned it.
type Sighting struct {
	State *lifecycle.Stored
	// Name is its external name, and Annotated what the resource's annotation says so far.
	Name, Annotated string
	// Under identifies the provider configuration of the call.
	Under string
	// Object describes it. It is nil if that cannot have changed.
	Object *ownership.Object
}

// BelongTo gives the record to a resource. A question that another was asked is not this one's
// to answer, and a third may have adopted the object in between.
func (r *Record) BelongTo(uid types.UID) {
	if r.UID != uid {
		if r.UID, r.Question, r.Title.Managing = uid, NoQuestion, false; r.Retired != nil {
			r.Retired = new(*r.Retired)
			r.Retired.BelongTo(uid)
		}
	}
}

// Ask sets the open question, or with NoQuestion closes it.
func (r *Record) Ask(q Question) { r.Question = q }

// Spend sets the annotations that do not count as answers.
func (r *Record) Spend(annotations []string) { r.Spent = annotations }

// lasting returns what a record keeps from one object to the next.
func lasting(r *Record) Record {
	return Record{UID: r.UID, Superseded: r.Superseded, Naming: r.Naming, Claim: r.Claim, PossibleLeaks: r.PossibleLeaks, Spent: r.Spent, Retired: r.Retired}
}

func without(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Concat(names[:i], names[i+1:])
	}
	return names
}

// Intend comes before a create.
func (r *Record) Intend(intent Intent, attempt, claim, externalName string) {
	*r = lasting(r)
	r.ExternalName, r.Attempt, r.Claim, r.Intent = externalName, attempt, claim, &intent
}

// Withdraw takes back an intent that never reached the provider. The next create can use its token and its claim.
func (r *Record) Withdraw(earlier Record) {
	earlier.Attempt, earlier.Claim = r.Attempt, r.Claim
	*r = earlier
}

// Beat shows other processes that the create still runs.
func (r *Record) Beat() {
	r.Intent = new(*r.Intent)
	r.Intent.Beat++
}

// Ending is how a create ended without state.
type Ending struct {
	At    time.Time
	Error string
	// Refused is set if the provider answered. NameTaken is set if that showed our look before the create to be wrong.
	Refused, NameTaken bool
	// Invalid is set if the answer found fault with the arguments.
	Invalid bool
}

// EndCreate notes a create that left no state.
func (r *Record) EndCreate(e Ending) {
	r.Intent = new(*r.Intent)
	if r.Intent.Ended, r.Intent.Error, r.Intent.Refused, r.Intent.Invalid = e.At, e.Error, e.Refused, e.Invalid; e.NameTaken {
		r.Intent.ProvenAbsent = ""
	}
}

// DropIntent gives up on a create that made no object, or with mayHaveLeaked, none that can be found.
func (r *Record) DropIntent(mayHaveLeaked bool) {
	if mayHaveLeaked {
		r.PossibleLeaks = r.PossibleLeaks.with(r.Intent.Started)
	}
	r.Intent, r.Claim, r.Question = nil, "", NoQuestion
}

// FinishCreate takes the object that a create returned. It is partial if an error came with it.
func (r *Record) FinishCreate(s Sighting, at time.Time, partial bool) {
	r.Title = ownership.Title{By: ownership.Created, Since: r.Intent.Started, WasAbsent: r.Intent.ProvenAbsent != "", Managing: true}
	r.See(s)
	r.Intent, r.Created, r.Partial, r.Question = nil, at, partial, NoQuestion
}

// Recover takes the object that an interrupted create made. Another resource may have adopted it since.
func (r *Record) Recover(s Sighting, at time.Time) {
	r.FinishCreate(s, at, true)
	r.Imported, r.Title.Managing = true, false
}

// Adopt takes an object that was there before, with no right to it yet. One that a person
// names after an interrupted create may be half made.
func (r *Record) Adopt(s Sighting) {
	halfMade := r.Intent != nil
	*r = lasting(r)
	r.Title.By, r.ExternalName, r.Imported, r.NeedsLateInit, r.Partial = ownership.Named, s.Name, true, !halfMade, halfMade
	r.See(s)
}

// Entitle says how the recorded object came to the resource, and whether that manages it.
func (r *Record) Entitle(title ownership.Title) {
	title.Object = r.Title.Object
	r.Title = title
}

// KeepName notes what would give a new object the name of the recorded one.
func (r *Record) KeepName(naming map[string]string) { r.Naming = naming }

// Forget drops an object that is not the resource's own.
func (r *Record) Forget() {
	*r = lasting(r)
	r.Naming = nil
}

// Recall fills an empty record with the names that a resource's annotations say were replaced.
func (r *Record) Recall(superseded []string) { r.Superseded = superseded }

// RebuildAttempt fills an empty record with what a resource's annotations say of its last create. intent may be nil.
func (r *Record) RebuildAttempt(intent *Intent, attempt, claim, externalName string) {
	r.Intent, r.Attempt, r.Claim, r.ExternalName = intent, attempt, claim, externalName
}

// RebuildState fills an empty record with what a resource's status shows. In a takeover
// another provider wrote that, in an account that is not known, and has late-initialized if it could.
func (r *Record) RebuildState(s Sighting, created time.Time, takeover, mayUpdate bool) {
	r.ExternalName, r.Created, r.Imported, r.NeedsLateInit = s.Name, created, true, true
	r.See(s)
	if takeover {
		r.Takeover, r.SeenUnder, r.NeedsLateInit = &Takeover{}, "", !mayUpdate
	}
}

// See notes the recorded object as it is now.
func (r *Record) See(s Sighting) {
	if r.State, r.SeenUnder = s.State, s.Under; s.Object != nil {
		r.Title.Object = *s.Object
	}
	if s.Name != r.ExternalName {
		if r.ExternalName != "" {
			r.Superseded = appendBounded(without(r.Superseded, r.ExternalName), r.ExternalName)
		}
		r.ExternalName, r.PreviousName = s.Name, s.Annotated
	}
	r.Superseded = without(r.Superseded, s.Name)
}

// SeeAnnotation notes what the annotation says.
func (r *Record) SeeAnnotation(externalName string) {
	if externalName == r.ExternalName {
		r.PreviousName = ""
	}
}

// ConfirmGone takes a person's word that the object is in no other account than this one.
func (r *Record) ConfirmGone(under string) { r.SeenUnder = under }

// ConfirmNoLeaks takes a person's word on the creates so far.
func (r *Record) ConfirmNoLeaks() { r.PossibleLeaks = Leaks{} }

// LateInitialize ends late initialization, with what it could not write into the spec.
func (r *Record) LateInitialize(leftAlone []merge.Pattern) {
	r.NeedsLateInit, r.LeftAlone = false, slices.Concat(r.LeftAlone, leftAlone)
}

// TrustState notes that the state no longer lacks what an import cannot read.
func (r *Record) TrustState() { r.Imported = false }

// HoldTakeover notes the generation whose plan is shown.
func (r *Record) HoldTakeover(generation int64) { r.Takeover = &Takeover{HeldGeneration: generation} }

// EndTakeover lets plans be applied.
func (r *Record) EndTakeover() { r.Takeover = nil }

// Complete notes that nothing is left to do of a create that failed halfway.
func (r *Record) Complete() { r.Partial = false }

// MakeRoom follows the delete that begins a replacement. The new token keeps a search from finding what is left of the old object.
func (r *Record) MakeRoom(attempt string) {
	next := lasting(r)
	next.ExternalName, next.PreviousName, next.Attempt = r.ExternalName, r.PreviousName, attempt
	*r = next
}

// Use notes what the object has been given of other resources.
func (r *Record) Use(uses Uses) { r.Uses = uses }

// TakeClaim notes the claim that the resource holds.
func (r *Record) TakeClaim(key string) { r.Claim = key }
