package engine_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/status"
)

const foundAgain, createdAgain, needsPerson = "found again automatically", "created again", "needs a person"

// reported is what the generator tells of a kind, for a manifest that gives no ID.
func reported(k *engine.Kind) string {
	switch {
	case slices.ContainsFunc(search.Ways(k.Definition, k.Hooks.PlannedID != nil), func(w search.Way) bool { return !w.Assigned }):
		return foundAgain
	case k.Behaviour.StateOnly != nil && *k.Behaviour.StateOnly:
		return createdAgain
	default:
		return needsPerson
	}
}

func TestACrashHasTheOutcomeThatIsReportedForTheKind(t *testing.T) {
	outcomes := map[string]want{foundAgain: upToDate, createdAgain: creates, needsPerson: asksAboutCreate}
	crash := func(t *testing.T, r *resource) string {
		t.Helper()
		r.crashAfterCreating()
		outcome := reported(r.kind)
		equal(t, "recovered", len(events(r.reconcile(outcomes[outcome]), status.Recovered)) == 1, outcome == foundAgain)
		return outcome
	}
	got := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(sandboxKinds(t))) {
		if !strings.HasPrefix(name, "data.") {
			manifest := `{name: a}`
			if name == "bucket_policy" {
				manifest = `{bucket: a}`
			}
			outcome := crash(t, newResource(t, name, manifest))
			got[outcome] = append(got[outcome], name)
		}
	}
	equal(t, "the outcomes", got, map[string][]string{
		foundAgain:   {"bucket", "bucket_policy", "gateway", "image", "log", "network", "queue", "topic", "volume"},
		createdAgain: {"nonce"},
		needsPerson:  {"database", "flag", "pipeline", "server", "ticket"},
	})

	r := newResource(t, "flag", `{name: a}`)
	r.kind.Hooks.PlannedID = func(_ context.Context, r config.Request) (string, error) { return r.Arguments.String("name"), nil }
	equal(t, "the outcome with a PlannedID hook", crash(t, r), foundAgain)
}
