package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// adopting returns a resource whose annotation names an object that exists.
func adopting(t *testing.T, kind, forProvider string, fields cloud.Fields) *resource {
	t.Helper()
	r := newResource(t, kind, forProvider)
	r.annotate(annotation.ExternalName, r.put(fields.String("name"), fields).ID)
	return r
}

func TestANamedObjectIsAdopted(t *testing.T) {
	r := adopting(t, "bucket", `{}`, cloud.Fields{"name": "logs", "size": 7})
	r.Policies = engine.Policies{}
	a := r.reconcile(upToDate)
	equal(t, "the events", events(a, status.Adopted), []string{`Adopted the external resource "logs".`})
	equal(t, "taken, new, planned", []bool{a.Taken, a.Known.NewObject, a.Plan != nil}, []bool{true, false, false})
	equal(t, "the record", r.stored, record.Record{UID: "uid-1", ExternalName: "logs", SeenUnder: "home", Imported: true, NeedsLateInit: true, State: r.stored.State,
		Title: ownership.Title{By: ownership.Named, Object: r.stored.Title.Object}})
	equal(t, "the status", r.get(manifest.AtProvider)["size"], any(json.Number("7")))
	equal(t, "taken a second time", r.reconcile(upToDate).Taken, false)
}

func TestAChangedNameIsFollowedAndTheOldObjectKept(t *testing.T) {
	r := created(t, "server", `{name: web}`)
	first, second := r.only().ID, r.put("", cloud.Fields{"name": "web"}).ID
	r.annotate(annotation.ExternalName, second)
	a := r.reconcile(upToDate)
	contains(t, events(a, status.Adopted)[0], fmt.Sprintf("%q is no longer managed, and was not deleted", first))
	equal(t, "a new object", a.Known.NewObject, true)
	r.delete()
	r.reconcile(deletes)
	equal(t, "what is left", r.only().ID, first)
}

func TestAChangedNameThatFindsNothingIsCreatedIfItIsAnArgument(t *testing.T) {
	r := created(t, "image", `{}`)
	r.annotate(annotation.ExternalName, "second")
	contains(t, events(r.reconcile(creates), status.Adopted)[0], `Once "second" is created, "example" is no longer managed`)
	equal(t, "the external name", r.stored.ExternalName, "second")
	equal(t, "the objects", len(r.cloud.Objects("")), 2)
}

func TestANameThatFindsNothing(t *testing.T) {
	const missing, mayOwnAnother = `the external resource "typo" does not exist`, "this resource may own another object"
	for reason, c := range map[string]struct {
		kind    string
		arrange func(*resource)
		want    want
	}{
		"the cloud assigns the names":     {"server", func(*resource) {}, want{action: engine.Blocked, ready: xpv2.ReasonUnavailable, problem: missing}},
		"creating is not allowed":         {"bucket", func(r *resource) { r.Policies.Create = false }, blocked(missing)},
		"the import failed":               {"bucket", func(r *resource) { r.failNext(cloud.Read, cloud.Fault{Error: "denied"}) }, blocked(`importing "typo": denied`)},
		"there is nothing to delete":      {"server", (*resource).delete, letsGo},
		"a delete would miss our object":  {"server", func(r *resource) { r.create(); r.delete() }, blocked(mayOwnAnother)},
		"a create may have made our own":  {"server", (*resource).crashAfterCreating, blocked(mayOwnAnother)},
		"a create would give it the name": {"bucket", func(*resource) {}, creates},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newResource(t, c.kind, `{name: typo}`)
			c.arrange(r)
			r.annotate(annotation.ExternalName, "typo")
			r.reconcile(c.want)
		})
	}
}

func TestAnAnnotationThatLagsBehindTheRecordIsNotFollowed(t *testing.T) {
	r := created(t, "server", `{name: web}`)
	old := r.only().ID
	r.cloud.Remove("sandbox_server", old)
	r.reconcile(creates)
	r.annotate(annotation.ExternalName, old)
	r.reconcile(upToDate)
}

func TestALookupThatAdopts(t *testing.T) {
	for reason, c := range map[string]struct {
		forProvider string
		matches     int
		want        want
	}{
		"creates where nothing matches": {`{name: door}`, 0, creates},
		"takes the one match":           {`{name: door}`, 1, upToDate},
		"does not choose between two":   {`{name: door}`, 2, blocked("2 of sandbox_gateway match")},
		"needs a valid manifest":        {`{name: door, colour: red}`, 1, blocked("spec.forProvider.colour")},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newResource(t, "gateway", c.forProvider)
			r.put("", cloud.Fields{"name": "window"})
			for range c.matches {
				r.put("", cloud.Fields{"name": "door"})
			}
			if r.reconcile(c.want).Action != engine.Blocked {
				equal(t, "the external name", r.Resource.Get(annotation.ExternalName), r.cloud.Named("sandbox_gateway", "door")[0].ID)
			}
		})
	}
}

func TestAnArgumentThatAnImportCannotReadForcesNoReplacement(t *testing.T) {
	r := adopting(t, "image", `{source: iso}`, cloud.Fields{"name": "base"})
	r.reconcile(upToDate)
	contains(t, string(r.stored.State.Value), `"source":"iso"`)
	r.edit(`{source: other}`)
	r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "spec.forProvider.source"})
}

func TestAnArgumentThatAnImportReadsAsUnsetDoesForceAReplacement(t *testing.T) {
	r := adopting(t, "network", `{name: main, cidr: 10.0.0.0/8}`, cloud.Fields{"name": "main"})
	r.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "spec.forProvider.cidr"})
}

func TestAMissOfTheSecondReadAfterAnImportChangesNothing(t *testing.T) {
	r := adopting(t, "image", `{source: iso}`, cloud.Fields{"name": "base"})
	r.failNext(cloud.Read, cloud.Fault{Skip: 1, Miss: true})
	r.reconcile(blocked("reading the external resource again: it was not found"))
	r.reconcile(upToDate)
}
