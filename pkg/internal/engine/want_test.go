package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// want is the outcome of a reconcile. What it leaves out must be absent, but for ready.
type want struct {
	action engine.Action
	// write is the call that changed the cloud.
	write          cloud.Op
	pending, ready xpv2.ConditionReason
	// problem is a part of the problems' text.
	problem  string
	question record.Question
}

var (
	upToDate = want{action: engine.UpToDate, ready: xpv2.ReasonAvailable}
	creates  = want{action: engine.Create, write: cloud.Create, ready: xpv2.ReasonCreating}
	updates  = want{action: engine.Update, write: cloud.Update, pending: status.Applying}
	replaces = want{action: engine.Replace, write: cloud.Delete, pending: status.Applying}
	deletes  = want{action: engine.Delete, write: cloud.Delete}
	letsGo   = want{action: engine.LetGo}
	waits    = want{action: engine.Blocked, ready: xpv2.ReasonCreating, problem: status.Problem{}.Error()}
)

func blocked(problem string) want { return want{action: engine.Blocked, problem: problem} }

func (w want) with(problem string) want {
	w.problem = problem
	return w
}

func (r *resource) check(a *engine.Assessment, writes []cloud.Op, w want) {
	r.t.Helper()
	got := want{action: a.Action, pending: a.Pending, problem: problems(a), question: a.Known.Record.Question}
	if len(writes) > 1 {
		r.t.Fatalf("one operation made the calls %v", writes)
	} else if len(writes) == 1 {
		got.write = writes[0]
	}
	if w.ready != "" {
		got.ready = condition(a, xpv2.TypeReady).Reason
	}
	if w.problem != "" && strings.Contains(got.problem, w.problem) {
		got.problem = w.problem
	}
	if got != w {
		r.t.Fatalf("\ngot  %+v\nwant %+v\n%s", got, w, a.Summary)
	}
	if w.pending != "" {
		shown := condition(a, status.PendingChange)
		equal(r.t, "the condition PendingChange", []string{string(shown.Reason), shown.Message}, []string{string(w.pending), a.Summary})
	}
}

// writes lists the calls so far that were not reads. A state-only kind's draw counts as a create.
func (r *resource) writes() (ops []cloud.Op) {
	for _, call := range r.cloud.Calls(cloud.Match{}) {
		if call.Op == cloud.Draw {
			ops = append(ops, cloud.Create)
		} else if !slices.Contains([]cloud.Op{cloud.Login, cloud.Read, cloud.List}, call.Op) {
			ops = append(ops, call.Op)
		}
	}
	return ops
}

// only returns the one object in the cloud.
func (r *resource) only() cloud.Object {
	r.t.Helper()
	objects := r.cloud.Objects("")
	if len(objects) != 1 {
		r.t.Fatalf("the cloud has %d objects", len(objects))
	}
	return objects[0]
}

func (r *resource) put(id string, fields cloud.Fields) cloud.Object {
	return r.cloud.Put(r.kind.TerraformType, id, fields)
}

func (r *resource) get(part manifest.Part) map[string]any {
	r.t.Helper()
	fields, err := part.Get(r.object)
	testbed.Must(r.t, err)
	return fields
}

func condition(a *engine.Assessment, t xpv2.ConditionType) (last xpv2.Condition) {
	for _, c := range a.Report.Conditions {
		if c.Type == t {
			last = c
		}
	}
	return last
}

func problems(a *engine.Assessment) string {
	var texts []string
	for _, p := range a.Report.Problems {
		texts = append(texts, p.Error())
	}
	return strings.Join(texts, "\n")
}

// events returns the messages of the events with a reason.
func events(a *engine.Assessment, reason status.Reason) (messages []string) {
	for _, e := range a.Report.Events {
		if e.Reason == reason {
			messages = append(messages, e.Message)
		}
	}
	return messages
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	testbed.Must(t, err)
	return string(data)
}
