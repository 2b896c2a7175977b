// Package record is what must outlive the process for one managed resource.
//
// Other packages read a record's fields, and change it only through its methods, each
// of which is named after what happened. They replace what a record points to and never
// change it, so a plain copy is a record of its own, unless it is a Workspace's.
package record

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/ownership"
)

// Record is all that is known of one managed resource's external object.
type Record struct {
	Format int       `json:"format"`
	UID    types.UID `json:"uid"`

	ExternalName string `json:"externalName,omitempty"`
	// PreviousName is what the object's annotation said when ExternalName changed.
	// Until the annotation catches up, that name is no request to follow it.
	PreviousName string `json:"previousName,omitempty"`
	// Superseded has the names that the controller has replaced. A manifest that still has one is stale.
	Superseded []string `json:"superseded,omitempty"`
	// Naming has the arguments that give a new object the name under which one was adopted.
	Naming map[string]string `json:"naming,omitempty"`

	// Title says which object State is, and whether it is the resource's own. The first release wrote none.
	Title ownership.Title   `json:"title,omitzero"`
	State *lifecycle.Stored `json:"state,omitempty"`
	// SeenUnder identifies the provider configuration that last saw the object.
	SeenUnder string `json:"seenUnder,omitempty"`

	// Attempt is a random token of the latest create, and the value of its ownership tag.
	Attempt string `json:"attempt,omitempty"`
	// Claim is the key that the latest create claimed.
	Claim   string    `json:"claim,omitempty"`
	Intent  *Intent   `json:"intent,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Partial is set while an object whose create failed halfway has not converged.
	Partial       bool  `json:"partial,omitempty"`
	PossibleLeaks Leaks `json:"possibleLeaks,omitzero"`

	// Retired is the record of the object that this one replaces, until that is deleted.
	Retired *Record `json:"retired,omitempty"`
	Uses    Uses    `json:"uses,omitempty"`

	// Imported is set when State did not come from a create, so that it lacks the
	// arguments that the provider cannot read.
	Imported bool `json:"imported,omitempty"`
	// NeedsLateInit is set from adoption until the object is first managed.
	NeedsLateInit bool `json:"needsLateInit,omitempty"`
	// LeftAlone lists what late initialization could not write into the spec.
	LeftAlone []merge.Pattern `json:"leftAlone,omitempty"`
	Takeover  *Takeover       `json:"takeover,omitempty"`

	// Question is what the resource waits for a person to answer.
	Question Question `json:"question,omitempty"`
	// Spent has the annotations that say yes, and were used or came before their question.
	Spent []string `json:"spent,omitempty"`

	// Workspace is set for that kind, whose state is in its backend.
	Workspace *Workspace `json:"workspace,omitempty"`
}

// Uses has, for each resource that the object refers to, a digest of each value that it was last given of that one.
type Uses map[string][]string

// Question is something that only a person can find out.
type Question string

// The questions. Their values are stored.
const (
	NoQuestion Question = ""
	// DidCreateMakeAnObject follows a create whose outcome nothing can tell.
	DidCreateMakeAnObject Question = "create-outcome"
	// IsObjectGone follows a read that found nothing, perhaps in another account.
	IsObjectGone Question = "object-gone"
	// MayValuesBeLost is for a resource that lives only in state, when that is lost.
	MayValuesBeLost Question = "values-lost"
	// MayTakeoverProceed is about the first plan for an object that another provider managed.
	MayTakeoverProceed Question = "takeover"
	// IsStateGone is for a Workspace that had a state, and finds an empty one.
	IsStateGone Question = "state-gone"
)

// Intent is a create that has no state to show for it, or not yet.
type Intent struct {
	Started time.Time `json:"started"`
	// Beat changes while the create runs, which tells other processes to keep off.
	Beat int `json:"beat,omitempty"`
	// Ended is zero while the create runs, and when its process died.
	Ended time.Time `json:"ended,omitzero"`
	// Refused is set when the provider answered with an error. Otherwise the
	// outcome is unknown.
	Refused bool `json:"refused,omitempty"`
	// Invalid is set when that error found fault with the arguments.
	Invalid bool `json:"invalid,omitempty"`
	// Error is what the create ended with, secrets masked.
	Error string `json:"error,omitempty"`

	// ProvenAbsent is the key that was looked for, and not found, before the
	// create. It is empty when the object cannot be looked for.
	ProvenAbsent string `json:"provenAbsent,omitempty"`
	// AbsentIDs are the IDs under which a guess found nothing then.
	AbsentIDs []string `json:"absentIDs,omitempty"`
	// Arguments holds the create's arguments without secrets, because the spec may
	// change before the object is looked for.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Asked is a digest of the values by which the kind's ImportID hook found nothing before the create.
	Asked string `json:"asked,omitempty"`
	// Under identifies the provider configuration of the create.
	Under string `json:"under,omitempty"`
}

// Phase is how far a create without state has come.
type Phase int

// The phases.
const (
	// Running may also mean that its process has died, and nobody has noticed yet.
	Running Phase = iota
	// Refused means that the provider answered with an error. It may have made the object all the same.
	Refused
	// Unknown means that it ended with no answer.
	Unknown
)

// Phase names the state of the create.
func (i *Intent) Phase() Phase {
	switch {
	case i.Refused:
		return Refused
	case i.Ended.IsZero():
		return Running
	default:
		return Unknown
	}
}

// Takeover holds the first plan for an object that another provider managed.
type Takeover struct {
	// HeldGeneration is the generation whose plan was shown. Zero means none yet.
	HeldGeneration int64 `json:"heldGeneration,omitempty"`
}

// Leaks counts the creates that may have left an object that nothing manages.
type Leaks struct {
	Count int `json:"count"`
	// Times holds when the first and the latest started.
	Times []time.Time `json:"times"`
	// Replaced names the replaced objects that could not be accounted for.
	Replaced []string `json:"replaced,omitempty"`
}

const maxListed = 20

// appendBounded keeps the first item, and the latest ones.
func appendBounded[T any](list []T, item T) []T {
	if len(list) == maxListed {
		list = slices.Concat(list[:1], list[2:])
	}
	return append(slices.Clip(list), item)
}

func (l Leaks) with(started time.Time) Leaks {
	return Leaks{Count: l.Count + 1, Times: slices.Concat(l.Times[:min(1, len(l.Times))], []time.Time{started}), Replaced: l.Replaced}
}

// Any reports whether something may have been left.
func (l Leaks) Any() bool { return l.Count > 0 || len(l.Replaced) > 0 }

// AppliesTo reports whether the record belongs to an object. The external name
// and the token of a create identify one that was restored with a new UID.
func (r *Record) AppliesTo(uid types.UID, externalName, attempt string) bool {
	return r.UID == uid ||
		(externalName != "" && !r.IsNewName(externalName)) ||
		(attempt != "" && attempt == r.Attempt)
}

// IsNewName reports whether an external name is a person's choice, and not one that the record has given.
func (r *Record) IsNewName(name string) bool {
	return name != "" && name != r.ExternalName && name != r.PreviousName && !slices.Contains(r.Superseded, name)
}
