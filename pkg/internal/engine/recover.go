package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
)

// look is what a look for the object of an interrupted create gave.
type look struct {
	finding     recovery.Finding
	object      lifecycle.State
	err         error
	retryIsSafe bool
	// unproven is set if only its name says that the object is the create's.
	unproven bool
	// existing is set if the object is the one that the resource would adopt with no create behind it.
	existing bool
}

// recoverCreate gathers the facts about a create that left no state, and takes the step that recovery decides on.
func (l locator) recoverCreate(ctx context.Context) (whereabouts, error) {
	intent, now := *l.record.Intent, time.Now()
	policy, unclearPolicy := l.onCreateError()
	facts := recovery.Facts{
		Timing: l.kind.Timing, Intent: intent, Now: now, Silence: min(now.Sub(l.known.Since), now.Sub(intent.Started)),
		StateOnly: l.finder.StateOnly(), Overwrites: intent.ProvenAbsent == "" && finder.Identifier(l.finder).IsSetting(l.arguments.Config),
		Replaces: l.record.Retired != nil, SameAccount: intent.Under == l.request.Login.Identity, HasClaim: l.record.Claim != "",
		KeepsFailing: l.request.KeepsFailing != "" && l.request.KeepsFailing == l.fingerprint(createVerb),
		Deleting:     l.deleting, SaidNone: l.says(record.DidCreateMakeAnObject),
		HoldOnError: policy == config.Hold || unclearPolicy != nil,
	}
	l.report.Set(xpv2.Creating())
	var seen look
	decision := recovery.Decide(facts)
	if decision.Step == recovery.Look {
		var err error
		if seen, err = l.lookForCreated(ctx, facts); err != nil {
			return notYetKnown, err
		}
		facts.Finding, facts.RetryIsSafe = seen.finding, seen.retryIsSafe
		decision = recovery.Decide(facts)
	}
	l.out.Store = l.out.Store || decision.Step != recovery.Wait
	switch decision.Step {
	case recovery.Wait:
		l.report.Set(xpv2.Creating().WithMessage("Another process began to create the external resource. Waiting for its outcome."))
		return notYetKnown, status.Wait(decision.After)
	case recovery.GiveUpWaiting:
		l.record.EndCreate(record.Ending{At: now, Error: "the provider stopped while it ran"})
		return notYetKnown, nil
	case recovery.LookAgain:
		l.asked = record.DidCreateMakeAnObject
		return notYetKnown, status.RetryAfter(decision.After, mask.Errorf("%s. Looking for its object for %s before going on", describeIntent(intent), facts.SettlingPeriod))
	case recovery.RepeatLook:
		l.asked = record.DidCreateMakeAnObject
		return notYetKnown, mask.Errorf(`looking for the object of the last create: %w. If that cannot succeed, set the annotation %s to the object's name, or %s to "true" if there is none`,
			seen.err, annotation.ExternalName, annotation.RetryCreate)
	case recovery.Adopt:
		return l.takeCreated(seen)
	case recovery.Ask:
		if unclearPolicy != nil && intent.Phase() == record.Refused {
			return notYetKnown, unclearPolicy
		}
		if decision.Doubt == recovery.MayBeOverlooked && l.record.Claim != "" {
			// What turns up under the name from now on may be anybody's.
			l.out.Release = l.record.Claim
			l.record.TakeClaim("")
		}
		return notYetKnown, l.askAboutCreate(decision.Doubt, seen.object)
	case recovery.Retry:
		return provenAbsent, nil
	case recovery.CreateAsAnswered:
		l.answered(record.DidCreateMakeAnObject)
	}
	l.out.Release, l.out.MakeWay = l.record.Claim, decision.Step == recovery.MakeWay
	l.record.DropIntent(decision.Step == recovery.CreateDespiteLeak)
	return provenAbsent, nil
}

func (l locator) lookForCreated(ctx context.Context, facts recovery.Facts) (seen look, _ error) {
	search, err := l.searchOfIntent(ctx)
	if search == nil && err == nil {
		return l.lookWithoutProof(ctx, facts), nil
	}
	if err == nil {
		seen.object, err = search.Look(ctx)
	}
	// Until the cloud has settled nothing rests on the proof, which takes further calls.
	settling := !facts.Intent.Invalid && facts.Settling(facts.Now.Sub(facts.Intent.Ended)) > 0
	switch {
	case search != nil && !seen.object.Exists() && (!search.IsProven() || (err == nil && !settling && !search.ProvesAbsence(ctx))):
		seen.finding = recovery.GuessedNothing
	case err != nil:
		seen.finding, seen.err = recovery.LookFailed, err
	case !seen.object.Exists():
		seen.finding = recovery.FoundNothing
		if search.IsUnique() && l.record.Intent.Phase() == record.Refused {
			next, _ := l.finder.Search(ctx, l.arguments.Config, l.record.Attempt) // Without one, a retry is not known to be safe.
			seen.retryIsSafe = search.Same(next)
		}
	case search.ByOwner:
		seen.finding = recovery.FoundOwn
		search.Recovered()
	case !search.IsNew(seen.object, facts.Intent.AbsentIDs):
		seen.finding = recovery.FoundUnclaimed
	default:
		// This error is no failed look, which an answer could override: the object is there.
		claimed, err := l.request.Inputs.HoldsClaim(ctx, search.Key)
		if seen.finding = recovery.FoundUnclaimed; claimed {
			seen.finding = recovery.FoundClaimed
			search.Recovered()
		}
		return seen, err
	}
	return seen, nil
}

// lookWithoutProof finds only an object that the resource may adopt, whoever made it.
func (l locator) lookWithoutProof(ctx context.Context, facts recovery.Facts) look {
	// The object had this name before, or a person gave it.
	if l.name != "" && facts.SameAccount && l.finder.WouldBeCalled(ctx, l.name, l.arguments.Config) {
		if named, err := l.finder.Import(ctx, l.name, l.arguments.Config, ownership.Object{}); err == nil && named.Exists() {
			return look{finding: recovery.FoundOwn, object: named, unproven: true}
		}
	}
	// The hook would find the old object of a replacement, and another's by other values.
	if asked := facts.Intent.Asked; asked == "" || asked != l.finder.Asked(l.arguments.Config) || !facts.SameAccount || facts.Replaces {
		return look{finding: recovery.NoWayToLook}
	}
	switch object, err := l.finder.Existing(ctx, l.arguments.Config); {
	case err != nil && !errors.Is(err, finder.ErrInconclusive):
		return look{finding: recovery.LookFailed, err: err}
	case !object.Exists():
		return look{finding: recovery.GuessedNothing}
	case l.deleting:
		return look{finding: recovery.FoundUnclaimed, object: object}
	default:
		return look{finding: recovery.FoundOwn, object: object, existing: true}
	}
}

// searchOfIntent returns the search that proved absence before the create, or nil.
func (l locator) searchOfIntent(ctx context.Context) (*finder.Search, error) {
	intent, current := l.record.Intent, l.arguments.Config
	if intent.ProvenAbsent == "" {
		return nil, nil
	}
	arguments, err := current, l.arguments.usable(current)
	if intent.Arguments != nil {
		arguments, err = decodeStored(l.kind.Schema.Body, intent.Arguments)
	}
	if err != nil {
		return nil, err
	}
	// The intent holds no secret, and a hook may need one.
	for _, f := range l.kind.Fields {
		if holdsSecret(f) {
			arguments = values.WithAttr(arguments, f.Schema.Name, current.GetAttr(f.Schema.Name))
		}
	}
	// Another key means that the lookup or the arguments changed, and the proof is of something else.
	search, err := l.finder.Search(ctx, arguments, l.record.Attempt)
	if err != nil || search == nil || search.Key != intent.ProvenAbsent {
		return nil, err
	}
	return search, nil
}

// takeCreated takes the object that our own create made.
func (l locator) takeCreated(seen look) (whereabouts, error) {
	name := l.finder.ExternalName(seen.object)
	if seen.existing {
		// It may be another's, so it gets all the checks and the late initialization of any adoption.
		l.out.Release = l.record.Claim
		l.record.DropIntent(false)
		return adopter{l}.adopt(seen.object, name, ownership.Title{})
	}
	sighting, err := l.see(seen.object, name)
	if err != nil {
		return notYetKnown, err
	}
	l.take()
	if l.record.Recover(sighting, time.Now()); seen.unproven {
		l.record.Entitle(ownership.Title{By: ownership.Named})
	}
	l.report.Tell(status.Recovered, l.report.Sprintf("Found %q, which an unfinished create made. Values that only the create could return are lost.", name))
	return found, nil
}

func (l locator) askAboutCreate(doubt recovery.Doubt, object lifecycle.State) error {
	why, then := mask.Errorf("this object cannot be looked for"), "create it again"
	switch doubt {
	case recovery.MayBeInAnotherAccount:
		why = mask.Errorf("the provider configuration has changed since, so the object may be in another account")
	case recovery.MayBeOverlooked:
		why = mask.Errorf("a look found nothing, which for this kind does not show that there is nothing")
	case recovery.MayBeAnothers:
		why = mask.Errorf("%q exists, but may be another resource's", l.finder.ExternalName(object))
	}
	if l.deleting {
		then = "let the deletion finish"
	}
	return l.ask(record.DidCreateMakeAnObject, `%s, and %s. If it exists, set the annotation %s to its name. If not, set the annotation %s to "true" to `+then,
		describeIntent(*l.record.Intent), why, annotation.ExternalName, annotation.RetryCreate)
}

func describeIntent(intent record.Intent) error {
	started := intent.Started.UTC().Format(time.RFC3339)
	if intent.Phase() == record.Refused {
		return mask.Errorf("the create of %s failed, perhaps after making the object (%s)", started, intent.Error)
	}
	return mask.Errorf("the outcome of the create of %s is unknown (%s)", started, cmp.Or(intent.Error, "it never reported"))
}
