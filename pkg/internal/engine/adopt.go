package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
)

// adopter finds an object that the record does not have.
type adopter struct{ locator }

// follow imports the object of the external name. past is the right that the resource had to it before its record was lost.
func (a adopter) follow(ctx context.Context, past ownership.Title) (whereabouts, error) {
	r, name, marks := a.record, a.name, a.request.Resource
	if past.By.Denied() && a.deleting {
		return notOwn, nil
	}
	imported, err := a.importName(ctx, past)
	wait := a.kind.Timing.Settling(time.Since(marks.Time(annotation.CreateSucceeded)))
	if err == nil && imported.Exists() && a.finder.FindsExisting() {
		// The hook may have gone by the arguments. The resource has no past with such an object.
		if own := a.finder.ExternalName(imported); own != "" && own != name {
			name, past = own, ownership.Title{}
		}
	}
	switch {
	case err != nil:
		return notYetKnown, fmt.Errorf("importing %q: %w", name, err)
	case imported.Exists() && a.isGuess(imported):
		return a.withoutGuess(ctx)
	case imported.Exists() && a.deleting && a.hasOwn():
		return notYetKnown, status.NeedsPerson("the external name has changed to %q, and this resource may own another object: remove the annotation to delete %q, or orphan the resource", name, r.ExternalName)
	case imported.Exists() && a.deleting && past.By == "" && r.Intent == nil:
		return notOwn, nil
	case imported.Exists():
		return a.adopt(imported, name, past)
	case marks.Ours() && r.ExternalName == "" && wait > 0:
		// The record may have been lost just after a create.
		return notYetKnown, a.waitToAppear(wait)
	case r.Intent != nil || (a.deleting && a.hasOwn()):
		return notYetKnown, mask.Errorf("the external name %q finds nothing, and this resource may own another object: correct the annotation, or remove it", name)
	}
	return a.withoutObject(ctx, past)
}

// withoutObject follows an external name that finds nothing.
func (a adopter) withoutObject(ctx context.Context, past ownership.Title) (whereabouts, error) {
	r, name := a.record, a.name
	if a.underAnotherConfig(past) {
		if !a.answered(record.IsObjectGone) {
			return notYetKnown, a.askIfGone()
		}
		r.Entitle(ownership.Title{By: ownership.Named})
	} else if trace := annotation.TraceOf(a.object); trace.By.Owns() && trace.Name == name && r.State == nil {
		a.warnOfOtherAccount()
	}
	switch {
	case a.deleting:
		return provenAbsent, nil
	case a.request.Policies.Create && (a.finder.WouldBeCalled(ctx, name, a.arguments.Config) || (!a.hasOwn() && a.finder.GoesByArguments(ctx, name, a.arguments.Config))):
		if a.hasOwn() {
			a.report.WarnOnce(status.Adopted, a.report.Sprintf("The external name changed. Once %q is created, %q is no longer managed, and is not deleted.", name, r.ExternalName))
		}
		if past.By == "" {
			r.KeepName(nil)
		}
		return provenAbsent, nil
	}
	a.report.Set(xpv2.Unavailable())
	return notYetKnown, cmp.Or(a.arguments.unavailable, a.arguments.waiting, mask.Errorf("the external resource %q does not exist: correct the external name, or remove it to create a new one", name))
}

// inherit checks a record that an earlier resource of this name has left, and that has only the external name in common with it.
func (a adopter) inherit(ctx context.Context) error {
	r, marks := a.record, a.request.Resource
	if !marks.RecordStored || marks.Ours() || r.Title.Managing || r.Title.Key == "" || r.State == nil || a.name != r.ExternalName || a.name == "" {
		return nil
	}
	meant, err := a.finder.Import(ctx, a.name, a.arguments.Config, r.Title.Object)
	if err != nil {
		return fmt.Errorf("importing %q: %w", a.name, err)
	}
	if meant.Exists() && r.Title.Is(*finder.Identifier(a.finder).Describe(meant)) {
		return nil
	}
	if r.Title.By.Owns() {
		a.report.Warn(status.PossibleLeak, a.report.Sprintf("An earlier resource of this name managed %q, which this manifest does not lead to. If that still exists, it is not managed.", a.name))
	}
	// Until it is stored, the old record keeps others from the object.
	r.Forget()
	a.known.State, a.out.Store = lifecycle.State{}, true
	return nil
}

// takeBack adopts the object of a superseded name, if the rest of the manifest asks for that name too and it exists again.
func (a adopter) takeBack(ctx context.Context) (_ whereabouts, taken bool, _ error) {
	marks := a.request.Resource
	name := marks.Get(annotation.ExternalName)
	if a.deleting || !marks.IsStale(a.record) || a.record.Intent != nil || a.kind.Behaviour.NamedByMetadata || !a.finder.WouldBeCalled(ctx, name, a.arguments.Config) {
		return notYetKnown, false, nil
	}
	imported, err := a.finder.Import(ctx, name, a.arguments.Config, ownership.Object{})
	if err != nil {
		return notYetKnown, true, fmt.Errorf("importing %q: %w", name, err)
	} else if !imported.Exists() {
		return notYetKnown, false, nil
	}
	a.name = name
	where, err := a.adopt(imported, name, ownership.Title{})
	return where, true, err
}

func (s *subject) hasOwn() bool {
	by := s.record.Title.By
	return s.record.State != nil && (by == "" || by.Owns())
}

// importName looks where the resource's own object was, and for any other where the manifest says.
func (a adopter) importName(ctx context.Context, past ownership.Title) (lifecycle.State, error) {
	var known ownership.Object
	if trace := annotation.TraceOf(a.object); trace.Name == a.name && (trace.By.Owned() || !a.request.Resource.Ours()) {
		known = trace.Object
	}
	arguments := a.arguments.Config
	if past.By.Owned() {
		arguments = finder.Identifier(a.finder).Within(arguments, past.Object)
	}
	return a.finder.Import(ctx, a.name, arguments, known)
}

// isGuess reports whether an importer has made a secret out of an ID. A random password's is "none".
func (a adopter) isGuess(imported lifecycle.State) bool {
	return a.finder.StateOnly() && values.Text(imported.Value, "id") == a.name && slices.Contains(codec.SecretsIn(a.kind.Fields, imported.Value), a.name)
}

func (a adopter) withoutGuess(ctx context.Context) (whereabouts, error) {
	if a.record.State != nil {
		return notYetKnown, status.NeedsPerson("the external name %q is only an ID, and cannot be imported: correct the annotation, or remove it", a.name)
	}
	if err := a.rebuildState(ctx, ownership.Title{By: ownership.Created}); err != nil {
		return notYetKnown, err
	} else if a.record.State == nil {
		return provenAbsent, nil
	}
	return a.read(ctx)
}

// reconsider reads an object that the resource has no right to yet, and follows the name again if that may now lead elsewhere.
func (a adopter) reconsider(ctx context.Context) (whereabouts, error) {
	manages := a.request.Policies.manage()
	if a.name == "" || a.finder.StateOnly() {
		return a.read(ctx)
	}
	if a.sameLogin() || !manages {
		where, err := a.read(ctx)
		moved := a.sameLogin() && !owner{a.subject}.leadsToSamePlace()
		if err != nil || (where == found && owner{a.subject}.contradiction(ctx) == nil) || (where != found && !manages && !moved) {
			return where, err
		}
	}
	// Importing the name would lose what only the imported state has.
	if object, err := a.readImported(ctx); err == nil && object.Exists() {
		return a.adopt(object, a.name, ownership.Title{})
	}
	return a.follow(ctx, ownership.Title{})
}

func (a adopter) adoptByLookup(ctx context.Context) (whereabouts, error) {
	if err := a.arguments.usable(a.arguments.Config); err != nil {
		return notYetKnown, err
	}
	switch match, err := a.finder.Adoptable(ctx, a.arguments.Config); {
	case err == nil && match.Exists():
		return a.adopt(match, a.finder.ExternalName(match), ownership.Title{})
	case err == nil || errors.Is(err, finder.ErrInconclusive):
		return provenAbsent, nil
	default:
		return notYetKnown, err
	}
}

// adopt puts an object in the record, with no more right to it than the resource had before.
func (a adopter) adopt(object lifecycle.State, name string, past ownership.Title) (whereabouts, error) {
	if place := a.elsewhere(past, object); place != "" {
		if where, err := a.doubtNamesake(place); err != nil {
			return where, err
		}
		past = ownership.Title{By: ownership.Refused}
	}
	if trace := annotation.TraceOf(a.object); past.By == "" && a.record.State == nil && trace.Name == name && a.elsewhere(trace.Title, object) != "" {
		a.report.WarnOnce(status.Adopted, a.report.Sprintf("The annotations are of another external resource named %q, in another account or region. This resource does not manage that one.", name))
	}
	if a.hasOwn() || a.record.Intent != nil {
		a.earlier = new(*a.known)
	}
	if past.By == "" && a.record.Title.By == ownership.Refused && a.record.ExternalName == name {
		past.By = ownership.Refused
	}
	a.known.State = lifecycle.State{}
	sighting, err := a.see(object, name)
	if err != nil {
		return notYetKnown, err
	}
	was, newObject := a.record.Title, a.known.NewObject
	// The trace is written before the connection Secret, also while the record is refused.
	trace := annotation.TraceOf(a.object)
	if a.take(); was.Is(*sighting.Object) || (past.By == ownership.Created && trace.Name == name && trace.Since.Equal(past.Since)) {
		a.known.NewObject = newObject
	}
	asked := sighting
	if a.finder.FindsExisting() {
		// The name that the resource had is superseded, as it is when an object is renamed.
		asked.Name = cmp.Or(a.name, name)
	}
	a.record.Adopt(asked)
	if a.record.See(sighting); past.By != "" {
		a.record.Entitle(past)
	}
	return found, nil
}
