package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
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
		if rules, _ := r.Resolved["rule"].([]any); len(rules) > 0 {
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
		a := r.reconcile(creates)
		equal(t, "the event, and the condition", strings.Join(slices.Compact(events(a, status.IgnoredField)), ""), condition(a, status.UnusedFields).Message)
		unused, _, _ := strings.Cut(condition(a, status.UnusedFields).Message, " is not used")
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

func TestOnlyAWholePartOfTheLoginsVariantCountsAsUsed(t *testing.T) {
	for variant, unused := range map[string]bool{"red": false, "account/red": false, "shared": true} {
		r := withAdded(t, "{name: logs, colour: red}")
		r.Login.Variant = variant
		equal(t, variant, condition(r.assess(), status.UnusedFields).Message != "", unused)
	}
}

func TestAFieldThatOnlyAnInitializerCanUseIsNamedWithoutAWarning(t *testing.T) {
	r := withAdded(t, "{name: logs, colour: red}")
	r.kind.Hooks.Initialize = func(context.Context, any, any) error { return nil }
	a := r.assess()
	contains(t, condition(a, status.UnusedFields).Message, "spec.forProvider.colour is not sent")
	equal(t, "the events", events(a, status.IgnoredField), nil)
}

func TestNoHookMakesAValueOfAReferenceThatHasNone(t *testing.T) {
	for name, hook := range map[string]func(config.Request) error{
		"one that takes a part": func(request config.Request) error { //nolint:unparam // It is a hook.
			_, request.Arguments["network_id"], _ = strings.Cut(request.Resolved.String("networkId"), "/")
			return nil
		},
		"one that checks it": func(request config.Request) error {
			if !strings.HasPrefix(request.Resolved.String("networkId"), "net-") {
				return errors.New("no network")
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newResource(t, "bucket", "{name: logs, networkIdRef: {name: late}}")
			r.referToNetwork(nil)
			r.kind.Hooks.Arguments = func(request config.Request) error {
				equal(t, "what the hook is given", request.Resolved["networkId"], nil)
				return hook(request)
			}
			r.reconcile(blocked("networkIdRef"))
		})
	}
}

func TestAHookAlsoGetsTheManifestAsItIsWritten(t *testing.T) {
	r := newResource(t, "bucket", "{name: logs, networkIdRef: {name: main}}")
	r.referToNetwork(map[string]target{"main": {"net-1", true}})
	r.kind.Hooks.Arguments = func(request config.Request) error {
		request.Arguments["description"] = request.ForProvider.String("networkId") + "/" + request.Resolved.String("networkId")
		return nil
	}
	r.create()
	equal(t, "the description", r.only().Fields.String("description"), "/net-1")
}

func TestAHookDoesNotKeepAGuardOnWhenATargetIsGone(t *testing.T) {
	r := stuck(t)
	r.referToNetwork(nil)
	r.kind.Hooks.Arguments = func(config.Request) error { return nil }
	r.edit("{name: logs, description: free, networkIdRef: {name: gone}}")
	r.reconcile(updates)
	r.reconcile(deletes)
}
