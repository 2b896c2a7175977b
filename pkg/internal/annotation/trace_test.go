package annotation_test

import (
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/ownership"
)

const trace = "planewright.io/object"

// Backups have this text, so it must stay readable.
const firstTrace = `{"name":"new","id":"new","identity":{"name":"new"},"scope":{"region":"north"},"by":"created","since":"2020-01-02T03:04:05Z","wasAbsent":true,` +
	`"superseded":["old"],"naming":{"name":"new"}}`

func TestTheTraceHasWhatFindsTheObjectAgain(t *testing.T) {
	m, r := marks(nil), withState("new")
	shown := ownership.Title{By: ownership.Created, Since: time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), WasAbsent: true, Object: ownership.Object{
		ID: "new", Identity: []byte(`{"name":"new"}`), Scope: map[string]string{"region": "north"},
	}}
	r.Title, r.Superseded, r.Naming = shown, []string{"old"}, map[string]string{"name": "new"}
	r.Title.Managing, r.Title.Key, r.Title.Server, r.Title.Arguments = true, "key", "server", map[string]string{"a": "digest"}
	m.Mirror(r)
	equal(t, "the annotation", m.Get(trace), firstTrace)
	equal(t, "the trace", annotation.TraceOf(m.Object), annotation.Trace{Name: "new", Title: shown, Superseded: r.Superseded, Naming: r.Naming})
	equal(t, "a damaged one", annotation.TraceOf(object(annotations{trace: `{"name": "a", "by": 1}`})), annotation.Trace{})
	equal(t, "one that claims to manage", annotation.TraceOf(object(annotations{trace: `{"managing": true}`})), annotation.Trace{})
}

func TestASupersededNameIsReplacedOnceAndThenLeft(t *testing.T) {
	m, r := marks(annotations{annotation.ExternalName: "old"}), withState("new")
	r.Title.By, r.Superseded = ownership.Created, []string{"old"}
	equal(t, "stale before the new name was written", m.IsStale(r), false)
	m.Mirror(r)
	equal(t, "the name", m.Get(annotation.ExternalName), "new")

	m.Object.GetAnnotations()[annotation.ExternalName] = "old"
	m.Mirror(r)
	equal(t, "the name that was put back, the current one, stale", []any{m.Get(annotation.ExternalName), annotation.CurrentName(m.Object), m.IsStale(r)}, []any{"old", "new", true})
	m.Object.GetAnnotations()[annotation.ExternalName] = "another"
	equal(t, "a person's choice", annotation.CurrentName(m.Object), "another")
}
