package engine_test

import (
	"context"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
)

const password = "correct-horse-battery"

func withPassword(t *testing.T, more string) *resource {
	t.Helper()
	r := newResource(t, "database", `{name: db, passwordSecretRef: {name: login, key: password}, `+more+`}`)
	r.cluster.secrets = map[string]map[string][]byte{"login": {"password": []byte(password)}}
	return r
}

// tellsNone checks all that people can read without the right to read Secrets.
func (r *resource) tellsNone(a *engine.Assessment, secrets ...string) {
	r.t.Helper()
	told := asJSON(r.t, []any{a.Report.Conditions, a.Report.Events, problems(a), a.Summary, r.object, r.stored.Intent})
	for _, secret := range append(secrets, password, loginToken) {
		if strings.Contains(told, secret) {
			r.t.Errorf("%q is in %s", secret, told)
		}
	}
}

func TestTheErrorOfACreateIsMasked(t *testing.T) {
	r := withPassword(t, "")
	r.annotate(annotation.OnCreateError, "hold")
	r.failNext(cloud.Create, cloud.Fault{Error: "no", Quote: true})
	r.tellsNone(r.reconcile(creates.with(`"password":"(sensitive)"`)))
	r.restart()
	r.tellsNone(r.reconcile(asksAboutCreate.with("token (sensitive)")))
}

func TestAPlanShowsNeitherTheOldSecretNorTheNew(t *testing.T) {
	r := withPassword(t, "")
	r.create()
	equal(t, "the password in the cloud", r.only().Fields.String("password"), password)
	r.cluster.secrets["login"]["password"] = []byte("another-password")
	a := r.reconcile(updates)
	contains(t, a.Summary, "spec.forProvider.passwordSecretRef: ")
	r.tellsNone(a, "another-password", r.only().Key)
}

func TestASecretThatOnlyTheStateHoldsIsMasked(t *testing.T) {
	r := withPassword(t, "")
	r.create()
	key := r.only().Key
	r.failNext(cloud.Read, cloud.Fault{Error: "bad key " + key, Warning: "old key " + key})
	a := r.reconcile(blocked("bad key (sensitive)"))
	equal(t, "the warnings", events(a, status.ProviderWarning), []string{"old key (sensitive)"})
}

// quotesState is a provider that cannot load a state, and quotes it.
type quotesState struct{ plugin.Provider }

func (quotesState) UpgradeState(_ context.Context, _ plugin.Type, _ int64, state []byte) (cty.Value, error) {
	return cty.NilVal, plugin.Diagnostics{{Summary: "cannot load " + string(state)}}
}

func TestTheSecretsOfAStateThatCannotBeLoadedAreMasked(t *testing.T) {
	r := withPassword(t, "")
	r.create()
	r.restart()
	r.Login.Instance = quotesState{r.Login.Instance}
	r.tellsNone(r.reconcile(blocked(`"master_key":"(sensitive)"`)), r.only().Key)
}

func TestAnUnmarkedValueThatHoldsASecretIsNotShown(t *testing.T) {
	r := withPassword(t, "")
	r.create()
	// The second copy lies across the place where a long value is cut.
	r.cloud.Change("sandbox_database", r.only().ID, cloud.Fields{"description": password + strings.Repeat("-", 268) + password})
	a := r.reconcile(updates)
	contains(t, a.Summary, `spec.forProvider.description: "(sensitive)---`)
	r.tellsNone(a, password[:7])
}

func TestTextThatTheManifestShowsIsNotHiddenInTheStatus(t *testing.T) {
	r := withPassword(t, "description: "+password)
	r.create()
	equal(t, "the description", r.get(manifest.AtProvider)["description"], any(password))
}

func TestAMissingSecretStopsChangesButNotAReadOrADelete(t *testing.T) {
	const missing = "spec.forProvider.passwordSecretRef: there is no Secret login"
	r := withPassword(t, "")
	secrets := r.cluster.secrets
	r.cluster.secrets = nil
	r.reconcile(blocked(missing))
	r.cluster.secrets = secrets
	r.create()
	r.cluster.secrets = nil
	r.reconcile(want{action: engine.Blocked, ready: xpv2.ReasonAvailable, problem: missing})
	r.delete()
	r.reconcile(deletes)
}

func TestTheIntentHoldsNoSecretAndALookupStillGetsIt(t *testing.T) {
	r := withPassword(t, "")
	r.kind.Behaviour.Lookup = &config.Lookup{Hook: true}
	r.kind.Hooks.Lookup = func(_ context.Context, request config.Request) (ids []string, _ error) {
		equal(t, "the hook's password", request.Arguments.String("password"), password)
		for _, o := range r.cloud.Objects("") {
			ids = append(ids, o.ID)
		}
		return ids, nil
	}
	r.crashAfterCreating()
	equal(t, "the intent's arguments", string(r.stored.Intent.Arguments), `{"name":"db"}`)
	equal(t, "taken", r.decide().Taken, true)
}
