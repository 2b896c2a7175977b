package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
)

func addedField(name string) *kinds.Field {
	return &kinds.Field{
		Schema: st.Attribute(name, cty.String), JSON: name, Views: kinds.ForProvider | kinds.InitProvider,
		References: []kinds.Reference{{Ref: name + "Ref", Selector: name + "Selector"}},
	}
}

// withAdded gives a bucket added fields, of which a hook uses parent, password, and the via of the first rule.
func withAdded(t *testing.T, forProvider string) *resource {
	t.Helper()
	r := newResource(t, "bucket", forProvider)
	password, key := addedField("password"), addedField("index")
	password.Secret, password.JSON, password.References, key.MergeKey = true, "passwordSecretRef", nil, true
	r.kind.Added, r.kind.Behaviour.IgnoreUnknownFields = kinds.Fields{addedField("colour"), addedField("parent"), password}, true
	r.kind.Fields.Named("rule").Added = kinds.Fields{key, addedField("note"), addedField("via")}
	r.cluster.targets, r.cluster.secrets = map[string]target{"main": {"net-1", true}}, map[string]map[string][]byte{"db": {"key": []byte("hunter2")}}
	r.kind.Hooks.Arguments = func(r config.Request) error {
		text := r.Added.String("parent") + r.Added.String("password")
		if rules, _ := r.ForProvider["rule"].([]any); len(rules) > 0 {
			text += config.Values(rules[0].(map[string]any)).String("via")
		}
		r.Arguments["description"] = text
		return nil
	}
	return r
}

func TestAnAddedFieldWorksOrSaysThatItDoesNot(t *testing.T) {
	for fields, want := range map[string]struct{ description, unused string }{
		"parent: p":                                         {"p", ""},
		"parentRef: {name: main}":                           {"net-1", ""},
		"passwordSecretRef: {name: db, key: key}":           {"hunter2", ""},
		"rule: [{port: 1, index: a, viaRef: {name: main}}]": {"net-1", ""},
		"colour: ''":                                        {"", ""},
		"colour: red, parent: p":                            {"p", "spec.forProvider.colour"},
		"colourRef: {name: main}":                           {"", "spec.forProvider.colour"},
		"rule: [{port: 1, note: hello}]":                    {"", "spec.forProvider.rule[0].note"},
		"typo: 1":                                           {"", "spec.forProvider.typo"},
	} {
		r := withAdded(t, "{name: logs, "+fields+"}")
		unused, _, _ := strings.Cut(strings.Join(events(r.reconcile(creates), status.IgnoredField), ""), " is not used")
		equal(t, fields, []string{r.only().Fields.String("description"), unused}, []string{want.description, want.unused})
	}
}

func TestAnAddedFieldThatHasNoValueYetStopsACreateButNotADelete(t *testing.T) {
	for fields, problem := range map[string]string{
		"parentRef: {name: late}": "parentRef", "colourRef: {name: late}": "colourRef", "rule: [{port: 1, viaRef: {name: late}}]": "rule[0].viaRef",
		"passwordSecretRef: {name: late, key: key}": "no Secret late",
	} {
		r := withAdded(t, "{name: logs, "+fields+"}")
		a := r.assess()
		equal(t, fields, a.Action, engine.Blocked)
		contains(t, problems(a), problem)
		r.edit("{name: logs}")
		r.create()
		r.edit("{name: logs, " + fields + "}")
		r.delete()
		r.reconcile(deletes)
	}
}

func TestOnlyACreateWaitsForAnAddedSeed(t *testing.T) {
	r := withAdded(t, "{name: logs}")
	r.set(manifest.InitProvider, "{colourRef: {name: late}}")
	contains(t, problems(r.assess()), "spec.initProvider.colourRef")
	r.cluster.targets["late"] = target{"red", true}
	r.create()
	delete(r.cluster.targets, "late")
	r.reconcile(upToDate)
}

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

func TestAValueThatOnlyAnotherVersionHasIsSaidToBeUnused(t *testing.T) {
	r := newResource(t, "bucket", "{name: logs, size: 5, retention: {keepDays: 1}}")
	r.annotate(annotation.OtherVersions, `{"v1alpha1": {"atProvider": {"fields": {"old": {"value": 1}}}, "forProvider": {"fields": {
		"colour": {"value": "red"}, "size": {"was": "1f", "value": "05"}, "retention": {"items": [{"fields": {"lock": {"value": true}}}], "more": [{}]}}}}}`)
	equal(t, "the events", events(r.reconcile(creates), status.IgnoredField), []string{
		"spec.forProvider.colour of v1alpha1 is not used: the kind's current version has no place for it.",
		"spec.forProvider.retention[0].lock of v1alpha1 is not used: the kind's current version has no place for it.",
		"spec.forProvider.retention[1] of v1alpha1 is not used: the kind's current version has no place for it.",
	})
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
