package forecast

import (
	"cmp"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/status"
)

// Action is what happens to an external resource. Its values are printed.
type Action string

// The actions. An adoption may come with an update.
const (
	None    Action = "none"
	Create  Action = "create"
	Adopt   Action = "adopt"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Orphan  Action = "orphan"
)

// facts is what the assessments of a resource have shown.
type facts struct {
	Action  engine.Action
	Plan    lifecycle.Action
	Pending xpv2.ConditionReason
	// Summary is that of a pending change, and Waiting the message of the condition Ready.
	Summary, Waiting string
	Problems         []string

	Deleting, MayDelete, HasObject bool
	// Left is set if an object is not deleted because it is not the resource's own.
	Adopted, Denied, Left, CreateRefused bool
	// Asks is set if a question is open. Creating and Replacing are set if that has begun already.
	Asks, Creating, Replacing bool
}

type verdict struct {
	Action        Action
	Held          string
	Errors, Notes []string
	// Foreseeable is set if the plan is applied, now or once a person has agreed to it.
	Foreseeable bool
}

var (
	planned = map[lifecycle.Action]Action{lifecycle.Create: Create, lifecycle.Update: Update, lifecycle.Replace: Replace}
	reasons = map[xpv2.ConditionReason]string{
		status.PlanOnly:   "the annotation " + annotation.PlanOnly + " is set",
		status.NotAllowed: "the management policies do not allow it",
	}
)

func decide(f facts) verdict {
	reason := cmp.Or(reasons[f.Pending], strings.Join(f.Problems, "; "), f.Summary, f.Waiting, "it waits for an operation to end")
	isStopped := f.Action == engine.Held || (f.Action == engine.Blocked && (len(f.Problems) == 0 || f.Asks || f.CreateRefused))
	switch {
	case f.Action == engine.Reassess:
		return verdict{Action: None, Errors: []string{"the resource does not come to rest"}}
	case !isStopped && len(f.Problems) > 0:
		return verdict{Action: None, Errors: f.Problems}
	case f.Deleting && isStopped:
		return verdict{Action: Delete, Held: reason}
	case f.Deleting:
		return decideDeletion(f)
	case isStopped:
		return decideHeld(f, reason)
	case f.Action == engine.Delete:
		return verdict{Action: Replace, Notes: []string{f.Summary}}
	}
	v := verdict{Action: cmp.Or(planned[f.Plan], None), Foreseeable: f.Plan != lifecycle.NoOp}
	if f.Adopted && v.Action != Replace {
		v.Action = Adopt
	}
	if f.Pending == status.IgnoredByProvider {
		v.Notes = []string{f.Summary}
	}
	return v
}

func decideDeletion(f facts) verdict {
	switch {
	case f.Action != engine.LetGo:
		return verdict{Action: Delete}
	case f.Left || (f.HasObject && !f.MayDelete):
		return verdict{Action: Orphan}
	default:
		return verdict{Action: None, Notes: []string{"The managed resource goes, and has no external resource to delete."}}
	}
}

func decideHeld(f facts, reason string) verdict {
	v := verdict{Held: reason}
	switch {
	case f.Denied && f.Action == engine.Held:
		v.Action = Adopt
	case f.Plan != lifecycle.NoOp:
		v.Action, v.Foreseeable = planned[f.Plan], f.Pending != status.NotAllowed
	case f.Replacing:
		v.Action = Replace
	case f.Creating || f.Asks || f.CreateRefused:
		v.Action = Create
	default:
		v.Action = None
	}
	if f.Adopted {
		v.Notes = []string{"The external resource is adopted all the same."}
	}
	return v
}
