package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

func TestTheArgumentsHookEditsWhatIsPlanned(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	r.kind.Hooks.Arguments = func(r config.Request) error {
		r.Arguments["description"] = r.ForProvider.String("name") + " in " + r.Provider.String("region")
		return nil
	}
	r.create()
	equal(t, "the description", r.only().Fields.String("description"), "logs in north")
}

func TestAFailingArgumentsHookStopsChangesButNotADelete(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.kind.Hooks.Arguments = func(r config.Request) error { panic("at " + r.ExternalName) }
	r.reconcile(blocked("at logs"))
	r.delete()
	r.reconcile(deletes)
}

func TestASuppressedDifferenceIsNotApplied(t *testing.T) {
	r := newResource(t, "flag", `{name: mode, value: LOUD}`)
	r.reconcile(creates)
	first, second := r.reconcile(updates), r.reconcile(updates)
	equal(t, "the difference that applying does not remove", second.Operation.Difference, first.Operation.Difference)
	r.kind.Hooks.SuppressDiff = map[string]func(observed, desired any) bool{
		"value": func(observed, desired any) bool { return strings.EqualFold(fmt.Sprint(observed), fmt.Sprint(desired)) },
	}
	r.reconcile(upToDate)
	r.edit(`{name: mode, value: QUIET}`)
	if r.reconcile(updates).Operation.Difference == first.Operation.Difference {
		t.Error("another value is the same difference")
	}
}

func TestTheExternalNameFollowsTheState(t *testing.T) {
	r := newResource(t, "server", `{name: a}`)
	r.kind.Hooks.ExternalName = func(state config.Values) (string, error) { return "named/" + state.String("name"), nil }
	r.create()
	r.edit(`{name: b}`)
	r.reconcile(updates)
	equal(t, "name and previous name after an update", []string{r.stored.ExternalName, r.stored.PreviousName}, []string{"named/b", "named/a"})
	r.cloud.Change("sandbox_server", r.only().ID, cloud.Fields{"name": "c"})
	equal(t, "the name after drift", r.assess().Known.Record.ExternalName, "named/c")
}

func TestAFailingExternalNameHookLosesNoState(t *testing.T) {
	r := newResource(t, "server", `{name: a}`)
	r.kind.Hooks.ExternalName = func(config.Values) (string, error) { return "", errors.New("no name") }
	contains(t, strings.Join(events(r.reconcile(creates), status.HookFailed), ""), "no name")
	r.restart()
	r.reconcile(upToDate)
}

func TestTheImportIDHookFindsTheNamedObject(t *testing.T) {
	r := newResource(t, "server", `{name: a}`)
	r.kind.Hooks.ImportID = func(_ context.Context, r config.Request) (string, error) { return "server/" + r.ExternalName, nil }
	r.put("server/7", cloud.Fields{"name": "a"})
	r.annotate(annotation.ExternalName, "7")
	r.reconcile(upToDate)
	equal(t, "the external name", r.stored.ExternalName, "7")
}

func TestAFailingPlannedIDHookStopsTheCreate(t *testing.T) {
	r := newResource(t, "flag", `{name: a}`)
	r.kind.Hooks.PlannedID = func(context.Context, config.Request) (string, error) { return "", errors.New("no ID") }
	r.reconcile(want{action: engine.Create, problem: "no ID"})
}

func TestConnectionDetailsOutlastAFailingHook(t *testing.T) {
	r := withPassword(t, "")
	r.create()
	state := r.Known.State.Value
	wanted := map[string][]byte{"attribute.password": []byte(password), "attribute.master_key": []byte(r.only().Key), "url": []byte(state.GetAttr("url").AsString())}
	details, err := r.kind.ConnectionDetails(state)
	testbed.Must(t, err)
	equal(t, "the details", details, wanted)

	r.kind.Hooks.ConnectionDetails = func(state config.Values) (map[string][]byte, error) {
		return nil, errors.New("cannot use " + state.String("password"))
	}
	details, err = r.kind.ConnectionDetails(state)
	contains(t, fmt.Sprint(err), "cannot use (sensitive)")
	equal(t, "the details beside an error", details, wanted)

	r.kind.Hooks.ConnectionDetails = func(state config.Values) (map[string][]byte, error) {
		return map[string][]byte{"user": []byte(state.String("name"))}, nil
	}
	wanted["user"] = []byte("db")
	details, err = r.kind.ConnectionDetails(state)
	testbed.Must(t, err)
	equal(t, "the details with the hook's", details, wanted)
}
