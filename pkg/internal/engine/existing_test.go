package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
)

// findingByName returns a gateway whose ImportID hook looks it up by its name.
func findingByName(t *testing.T) *resource {
	t.Helper()
	r := newResource(t, "gateway", "{name: web}")
	r.kind.Behaviour, r.kind.LookupSchema = config.Behaviour{FindsExisting: true, ReadByID: true}, nil
	r.kind.Hooks.ImportID = func(_ context.Context, request config.Request) (string, error) {
		for _, found := range r.cloud.Named("sandbox_gateway", request.Arguments.String("name")) {
			return found.ID, nil
		}
		return "", nil
	}
	return r
}

func TestAKindThatFindsWhatExistsAdoptsIt(t *testing.T) {
	r := findingByName(t)
	r.put("older", cloud.Fields{"name": "web"})
	r.reconcile(upToDate)
	equal(t, "the external name", r.stored.ExternalName, "older")
}

func TestAStaleNameLeadsToWhatTheHookFindsOnlyWithAllArguments(t *testing.T) {
	r := findingByName(t)
	r.put("older", cloud.Fields{"name": "web"})
	r.annotate(annotation.ExternalName, "gone")
	r.kind.Fields.Named("description").References = []kinds.Reference{{Ref: "descriptionRef", Selector: "descriptionSelector"}}
	r.edit("{name: web, descriptionRef: {name: late}}")
	r.reconcile(blocked("while arguments are missing"))
	r.edit("{name: web}")
	r.reconcile(upToDate)
	equal(t, "the external name, and the previous one", []string{r.stored.ExternalName, r.stored.PreviousName}, []string{"older", "gone"})
}

func TestFindingNothingDoesNotProveThatAnInterruptedCreateMadeNothing(t *testing.T) {
	r := findingByName(t)
	r.crashBeforeCreating()
	r.reconcile(asksAboutCreate)
}

func TestAPanicOfAnIDHookIsNeverSilent(t *testing.T) {
	r := findingByName(t)
	r.kind.Hooks.ImportID = func(context.Context, config.Request) (string, error) { panic("wrong type") }
	r.reconcile(blocked("the ImportID hook: it panicked: wrong type"))

	// Here the hook is only asked whether a create would give the name.
	r = findingByName(t)
	r.annotate(annotation.ExternalName, "gone")
	r.kind.Hooks.PlannedID = func(context.Context, config.Request) (string, error) { panic("wrong type") }
	contains(t, strings.Join(events(r.assess(), status.HookFailed), ""), "the PlannedID hook: it panicked: wrong type")
}

func TestNoNameIsFollowedByArgumentsThatTheHookHasNotFinished(t *testing.T) {
	for name, spoil := range map[string]func(*resource){
		"the hook fails": func(r *resource) {
			r.kind.Hooks.Arguments = func(config.Request) error { return errors.New("only one of") }
		},
		"an added field waits": func(r *resource) {
			r.kind.Added, r.kind.Behaviour.IgnoreUnknownFields = kinds.Fields{addedField("parent")}, true
			r.edit("{name: web, parentRef: {name: late}}")
		},
	} {
		r := findingByName(t)
		r.put("older", cloud.Fields{"name": "web"})
		r.annotate(annotation.ExternalName, "gone")
		spoil(r)
		r.reconcile(blocked("while arguments are missing"))
		equal(t, name, r.Known.Record.ExternalName, "")
	}
}

func TestANameThatFindsNothingCreatesOnlyIfTheHookGoesByTheArguments(t *testing.T) {
	r := findingByName(t)
	r.annotate(annotation.ExternalName, "web")
	r.create()
	equal(t, "the external name", r.stored.ExternalName, r.only().ID)

	r = findingByName(t)
	r.kind.Hooks.ImportID = func(_ context.Context, request config.Request) (string, error) {
		return "zone-" + request.ExternalName, nil
	}
	r.annotate(annotation.ExternalName, "web")
	r.reconcile(blocked("does not exist: correct the external name"))

	r = findingByName(t)
	r.annotate(annotation.ExternalName, "typo")
	r.reconcile(blocked("does not exist: correct the external name"))

	r = findingByName(t)
	r.create()
	r.edit("{name: other}")
	r.annotate(annotation.ExternalName, "other")
	r.reconcile(blocked("does not exist: correct the external name"))
}

func TestAnIDThatLacksItsAssignedPartProvesNothing(t *testing.T) {
	r := findingByName(t)
	r.kind.Hooks.ImportID = func(_ context.Context, request config.Request) (string, error) {
		return request.ExternalName + "-web", nil
	}
	r.crashAfterCreating()
	r.reconcile(asksAboutCreate)
	r.only()
}

func TestTheHookFindsWhatAnInterruptedCreateMade(t *testing.T) {
	r := findingByName(t)
	r.crashAfterCreating()
	r.reconcile(upToDate)
	r.delete()
	r.reconcile(deletes)
}

func TestWhatTheHookFindsAfterACreateMayBeAnothers(t *testing.T) {
	r := findingByName(t)
	r.crashBeforeCreating()
	r.put("theirs", cloud.Fields{"name": "web", "description": "keep"})
	r.reconcile(upToDate)
	equal(t, "the title", r.stored.Title.By, ownership.Adopted)
	equal(t, "the description", r.only().Fields.String("description"), "keep")

	r = findingByName(t)
	r.crashBeforeCreating()
	r.put("theirs", cloud.Fields{"name": "web"})
	r.delete()
	r.reconcile(asksAboutCreate.with(`"theirs" exists, but may be another resource's`))
}

func TestTheHookIsAskedAboutACreateOnlyWithItsValues(t *testing.T) {
	for _, edit := range []string{"{name: other, parent: a}", "{name: web, parent: b}", "{name: web, parentRef: {name: late}}"} {
		r := findingByName(t)
		r.kind.Added, r.kind.Behaviour.IgnoreUnknownFields = kinds.Fields{addedField("parent")}, true
		r.edit("{name: web, parent: a}")
		r.crashAfterCreating()
		r.put("theirs", cloud.Fields{"name": "other"})
		r.edit(edit)
		r.reconcile(asksAboutCreate.with("cannot be looked for"))
	}
}

func TestAHookThatFailsHasNotFoundNothing(t *testing.T) {
	r := findingByName(t)
	r.crashAfterCreating()
	r.kind.Hooks.ImportID = func(context.Context, config.Request) (string, error) { return "", errors.New("503") }
	contains(t, problems(r.decide()), "looking for the object of the last create: the ImportID hook: 503")
}
