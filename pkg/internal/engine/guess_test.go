package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/plugin"
)

// guesses has a lookup that works for each of some kinds.
var guesses = map[string]string{
	"flag":    `importBy: [name], match: [name]`,
	"queue":   `importID: "north/{{ .parameters.name }}", match: [name]`,
	"gateway": `dataSource: sandbox_gateway, arguments: {name: "{{ .parameters.name }}"}, match: [name]`,
	"volume":  `list: true, match: [name]`,
	"network": `dataSource: sandbox_networks, arguments: {tags: {planewright-owner: "{{ .owner }}"}}, result: ids, ownerTag: tags, match: [name]`,
}

var (
	overlooked = want{ready: "Creating", problem: "a look found nothing, which for this kind", question: record.DidCreateMakeAnObject}
	inDoubt    = want{ready: "Creating", problem: "may be another resource's", question: record.DidCreateMakeAnObject}
	cannotLook = want{ready: "Creating", problem: "cannot be looked for", question: record.DidCreateMakeAnObject}
)

// guessing returns a resource named a, whose kind has only a guess and a default name.
func guessing(t *testing.T, kind, lookup string) *resource {
	t.Helper()
	r := newResource(t, kind, `{name: a}`)
	c, err := config.Parse("provider.yaml", []byte("{include: [^sandbox_"+kind+"$], resources: {sandbox_"+kind+": {defaultName: name, lookup: {guess: true, "+lookup+"}}}}"))
	testbed.Must(t, err)
	s, _ := sandboxSchema()
	rules, err := config.Resolve(c, s)
	testbed.Must(t, err)
	r.kind.Behaviour, r.kind.LookupSchema = rules.Resources[0].Behaviour, rules.Resources[0].LookupSchema
	return r
}

// sibling returns a new resource of the same kind and process.
func (r *resource) sibling(name string) *resource {
	s := r.copied(name)
	s.object.SetAnnotations(nil)
	s.edit(`{name: ` + name + `}`)
	return s
}

func eachGuess(t *testing.T, test func(*testing.T, *resource)) {
	for kind, lookup := range guesses {
		t.Run(kind, func(t *testing.T) { test(t, guessing(t, kind, lookup)) })
	}
}

func TestAGuessFindsTheObjectOfTheFirstCreate(t *testing.T) {
	eachGuess(t, func(t *testing.T, r *resource) {
		r.crashAfterCreating()
		equal(t, "recoveries", len(events(r.reconcile(upToDate), status.Recovered)), 1)
		equal(t, "the object", r.only().Name(), "a")
	})
}

func TestAGuessProvesAbsenceOnlyOnceItHasWorked(t *testing.T) {
	eachGuess(t, func(t *testing.T, r *resource) {
		other := r.sibling("b")
		r.crashBeforeCreating()
		r.reconcile(overlooked)
		equal(t, "claims", len(r.cluster.claims), 0)

		other.create()
		if r.kind.TerraformType == "sandbox_volume" {
			// The list has the other volume, which might be this one under another spelling.
			r.reconcile(overlooked)
			other.delete()
			other.reconcile(deletes)
		}
		r.create()
	})
}

func TestAGuessThatNeverWorksCausesNoDuplicate(t *testing.T) {
	r := guessing(t, "server", `importBy: [name], match: [name]`)
	r.sibling("b").create()
	r.crashAfterCreating()
	r.reconcile(overlooked)
	equal(t, "the servers", len(r.cloud.Objects("sandbox_server")), 2)
}

func TestWhatTurnsUpAfterAGuessHasGivenUpIsNotTaken(t *testing.T) {
	r := guessing(t, "gateway", guesses["gateway"])
	r.crashBeforeCreating()
	r.reconcile(overlooked)
	r.put("theirs", cloud.Fields{"name": "a"})
	r.reconcile(inDoubt)
}

func TestWhatCouldNotBeReadBeforeTheCreateIsNotTaken(t *testing.T) {
	for kind, outcome := range map[string]want{"flag": inDoubt, "volume": cannotLook} {
		r := guessing(t, kind, guesses[kind])
		r.put("a", cloud.Fields{"name": "a"})
		r.failNext(cloud.Read, cloud.Fault{Error: "request send failed: EOF"})
		r.crashBeforeCreating()
		r.reconcile(outcome)
	}
}

func TestWhatOnlyANewProcessLooksForIsNotTaken(t *testing.T) {
	r := guessing(t, "flag", `importBy: [value, name], match: [name]`)
	r.Login.Spare = func(context.Context) (plugin.Provider, func(), error) { return r.Login.Instance, func() {}, nil }
	r.edit(`{name: a, value: v}`)
	r.sibling("b").create()
	r.put("v/a", cloud.Fields{"name": "a", "value": "v"})
	r.crashBeforeCreating()
	r.kind = &engine.Kind{Definition: r.kind.Definition, Hooks: r.kind.Hooks, Provider: r.kind.Provider, Timing: r.kind.Timing}
	r.reconcile(inDoubt)
}

func TestANewcomerThatOnlyResemblesTheObjectIsNotTaken(t *testing.T) {
	for _, theirs := range []string{"team/a", "A", ""} {
		r := guessing(t, "volume", guesses["volume"])
		r.crashBeforeCreating()
		r.put("theirs", cloud.Fields{"name": theirs})
		r.reconcile(inDoubt)
	}
}

func TestAnOlderNamesakeIsNeverTakenForTheCreates(t *testing.T) {
	r := guessing(t, "gateway", guesses["gateway"])
	r.put("theirs", cloud.Fields{"name": "a"})
	r.crashBeforeCreating()
	r.reconcile(cannotLook)
}

func TestAGuessThatIsDeniedHoldsNoCreateUpAndProvesNothing(t *testing.T) {
	r := guessing(t, "flag", guesses["flag"])
	r.put("a", cloud.Fields{"name": "a"})
	r.failNext(cloud.Read, cloud.Fault{Error: "AccessDenied: no such right"})
	r.crashBeforeCreating()
	r.reconcile(cannotLook)
}

func TestANameThatAGuessImportsIsAConflict(t *testing.T) {
	r := guessing(t, "flag", guesses["flag"])
	r.put("a", cloud.Fields{"name": "a"})
	r.reconcile(want{action: engine.Create, ready: "Creating", problem: `"a" exists already`})
}

func TestAnObjectThatHasNoTagYetIsNotMadeAgain(t *testing.T) {
	r := guessing(t, "network", guesses["network"])
	other := r.sibling("b")
	other.create()
	r.crashBeforeCreating()
	r.put("untagged", cloud.Fields{"name": "a"})
	r.reconcile(overlooked)
	r.cloud.Change("sandbox_network", "untagged", cloud.Fields{"name": "unrelated"})
	r.create()
}

func TestAnIndexThatLagsNeverProvesAbsence(t *testing.T) {
	r := guessing(t, "network", guesses["network"]+", lagging: true")
	r.Login.Spare = func(context.Context) (plugin.Provider, func(), error) { return r.Login.Instance, func() {}, nil }
	other := r.sibling("b")
	other.crashAfterCreating()
	other.reconcile(upToDate)
	r.crashBeforeCreating()
	r.reconcile(overlooked)
}

func TestAFailedCreateDoesNotWaitForAGuessThatHasNotWorked(t *testing.T) {
	r := guessing(t, "server", `importBy: [name], match: [name]`)
	r.kind.Timing.SettlingPeriod = time.Hour
	r.failNext(cloud.Create, cloud.Fault{Error: "out of quota"})
	r.reconcile(creates.with("out of quota"))
	r.reconcile(creates)
	equal(t, "possible leaks", r.stored.PossibleLeaks.Count, 1)
}

func TestIDsOfAnUnknownFormAreTriedOnASpareInstanceUntilTheFormIsKnown(t *testing.T) {
	r := guessing(t, "flag", `importBy: [value, name], match: [name]`)
	loans, failure := 0, errors.New("no room")
	r.Login.Spare = func(context.Context) (plugin.Provider, func(), error) {
		loans++
		return r.Login.Instance, func() {}, failure
	}
	r.edit(`{name: a, value: v}`)
	r.crashAfterCreating()
	r.reconcile(cannotLook)

	failure = nil
	r.sibling("b").create()
	equal(t, "loans", loans, 2)
	r.sibling("c").create()
	equal(t, "loans once an ID was seen", loans, 2)
}

func TestADefaultNameIsForNewObjectsOnly(t *testing.T) {
	r := guessing(t, "server", `importBy: [name]`)
	r.edit(`{}`)
	r.create()
	equal(t, "the name", r.only().Name(), "example")

	r.cloud.Change("sandbox_server", r.only().ID, cloud.Fields{"name": "renamed"})
	r.reconcile(upToDate)
	r.restore()
	r.reconcile(upToDate)
	equal(t, "the name after a restore", r.only().Name(), "renamed")
}

func TestAnAdoptedObjectKeepsItsNameThroughAReplacement(t *testing.T) {
	r := guessing(t, "network", guesses["network"])
	r.put("net-1", cloud.Fields{"name": "theirs", "cidr": "old"})
	r.edit(`{cidr: old}`)
	r.annotate(annotation.ExternalName, "net-1")
	r.reconcile(upToDate)
	r.annotate(annotation.AllowReplace, "true")
	r.edit(`{cidr: new}`)
	r.reconcile(replaces)
	r.create()
	equal(t, "the name", r.only().Name(), "theirs")
}

func TestAnExternalNameIsTheNameOnlyWhereThatIsTheID(t *testing.T) {
	named := func(kind string) *resource {
		r := guessing(t, kind, `importBy: [name]`)
		r.edit(`{}`)
		r.annotate(annotation.ExternalName, "wanted")
		return r
	}
	bucket := named("bucket")
	bucket.create()
	bucket.annotate(annotation.AllowReplace, "true")
	bucket.edit(`{zone: b}`)
	bucket.reconcile(replaces)
	bucket.create()
	equal(t, "the name", bucket.only().Name(), "wanted")
	named("server").reconcile(want{ready: "Unavailable", problem: `"wanted" does not exist`})
}
