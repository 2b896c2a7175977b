package engine_test

import (
	"maps"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
)

func TestLateInitializationKeepsWhatTheManifestLeavesOut(t *testing.T) {
	for reason, c := range map[string]struct {
		kind      string
		arrange   func(*resource)
		inCloud   cloud.Fields
		spec      string
		leftAlone int
	}{
		"values that would change are copied, defaults and computed ones are not": {
			kind: "bucket", inCloud: cloud.Fields{"size": 7, "zone": "b", "tier": "cold", "versioned": true}, spec: `{"name":"logs","size":7,"zone":"b"}`,
		},
		"a default of the framework is overridden": {kind: "topic", inCloud: cloud.Fields{"size": 7, "zone": "a"}, spec: `{"name":"logs","size":7}`},
		"a required argument is filled": {
			kind: "bucket", arrange: func(r *resource) { r.edit(`{}`) }, spec: `{"name":"logs"}`,
		},
		"without the policy nothing is copied": {
			kind: "bucket", arrange: func(r *resource) { r.Policies.LateInitialize = false },
			inCloud: cloud.Fields{"size": 7, "zone": "b"}, spec: `{"name":"logs"}`, leftAlone: 2,
		},
		"the author's exclusions are not copied": {
			kind: "bucket", arrange: func(r *resource) { r.kind.Behaviour.NoLateInit = []string{"size"} },
			inCloud: cloud.Fields{"size": 7, "zone": "b"}, spec: `{"name":"logs","zone":"b"}`, leftAlone: 1,
		},
		"a value that the provider would refuse is not copied": {
			kind: "bucket", inCloud: cloud.Fields{"size": 5000, "zone": "b"}, spec: `{"name":"logs","zone":"b"}`, leftAlone: 1,
		},
		"what initProvider sets is not copied": {
			kind: "bucket", arrange: func(r *resource) { r.set(manifest.InitProvider, `{size: 1}`) }, inCloud: cloud.Fields{"size": 7}, spec: `{"name":"logs"}`,
		},
		"neither a secret nor a value that holds it is copied": {
			kind: "database", inCloud: cloud.Fields{"password": "open-sesame", "description": "it is open-sesame"}, spec: `{"name":"logs"}`, leftAlone: 2,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			fields := cloud.Fields{"name": "logs"}
			maps.Copy(fields, c.inCloud)
			r := adopting(t, c.kind, `{name: logs}`, fields)
			if c.arrange != nil {
				c.arrange(r)
			}
			r.reconcile(upToDate)
			r.restart()
			r.reconcile(upToDate)
			equal(t, "the spec", asJSON(t, r.get(manifest.ForProvider)), c.spec)
			equal(t, "the paths that are left alone", len(r.stored.LeftAlone), c.leftAlone)
		})
	}
}

func TestLateInitializationIsStoredBeforeAnythingIsApplied(t *testing.T) {
	r := adopting(t, "bucket", `{name: logs, description: new}`, cloud.Fields{"name": "logs", "size": 7})
	a := r.assess()
	r.check(a, nil, want{action: engine.Reassess})
	equal(t, "the spec", asJSON(t, a.ForProvider), `{"description":"new","name":"logs","size":7}`)
	equal(t, "the change", r.reconcile(updates).Operation.Fields, "spec.forProvider.description")
}

func TestLateInitializationHappensOnceWhenTheObjectIsFirstManaged(t *testing.T) {
	r := adopting(t, "bucket", `{name: logs}`, cloud.Fields{"name": "logs", "size": 7})
	r.Policies = engine.Policies{}
	r.reconcile(upToDate)
	equal(t, "the spec of an observer", asJSON(t, r.get(manifest.ForProvider)), `{"name":"logs"}`)
	r.Policies = everything
	r.reconcile(upToDate)
	r.edit(`{name: logs}`)
	equal(t, "the summary", r.reconcile(updates).Summary, "Update:\nspec.forProvider.size: 7 -> 10")
}

func TestAllowingAReplacementDoesNotReplaceAnAdoptedObjectForWhatIsLeftOut(t *testing.T) {
	r := adopting(t, "bucket", `{name: logs}`, cloud.Fields{"name": "logs", "zone": "b"})
	r.Policies = engine.Policies{Create: true, Delete: true}
	r.annotate(annotation.AllowReplace, "true")
	r.reconcile(upToDate)
}

func TestASetThatWasPutAsideIsEnforcedUntilTheSpecHasOne(t *testing.T) {
	r := created(t, "bucket", `{name: logs, readers: [a]}`)
	r.edit(`{name: logs}`)
	r.annotate("planewright.io/late-initialized", `{"readers": ["a"]}`)
	r.reconcile(upToDate)
	r.edit(`{name: logs, readers: []}`)
	equal(t, "the change", r.reconcile(updates).Operation.Fields, "spec.forProvider.readers")
}
