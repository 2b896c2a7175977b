package engine_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

func TestCheckName(t *testing.T) {
	taken := func(r *resource) { r.put("logs", cloud.Fields{"name": "logs"}) }
	failing := func(message string) func(*resource) {
		return func(r *resource) { r.failNext(cloud.Read, cloud.Fault{Error: message}) }
	}
	for reason, c := range map[string]struct {
		arrange      func(*resource)
		shared       bool
		keep, proven bool
		err          string
	}{
		"a free name is proof":                    {arrange: func(*resource) {}, keep: true, proven: true},
		"a taken name is a conflict":              {arrange: taken, err: `"logs" exists already, and was not created by this resource`},
		"unless an earlier create may have it":    {arrange: taken, shared: true, keep: true, err: waits.problem},
		"a failed look stops the create":          {arrange: failing("denied"), err: "looking for the object before creating it: denied"},
		"and keeps an earlier create's claim":     {arrange: failing("denied"), shared: true, keep: true, err: "denied"},
		"a look that cannot tell is no proof":     {arrange: failing("404 not found")},
		"and waits for an earlier create's sight": {arrange: failing("404 not found"), shared: true, keep: true, err: waits.problem},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newResource(t, "bucket", `{name: logs}`)
			a := r.assess()
			key, err := a.Operation.KeyToClaim(t.Context(), &a.Report)
			testbed.Must(t, err)
			c.arrange(r)
			keep, err := a.Operation.CheckName(t.Context(), &a.Report, func() bool { return c.shared })
			equal(t, "keep, proven, failed", []bool{keep, a.Operation.ProvenAbsent == key, err != nil}, []bool{c.keep, c.proven, c.err != ""})
			contains(t, fmt.Sprint(err), c.err)
		})
	}
}

func TestOnlyANameIsClaimed(t *testing.T) {
	for kind, claimedAndProven := range map[string][]bool{"bucket": {true, true}, "volume": {true, true}, "network": {false, true}, "server": {false, false}} {
		r := newResource(t, kind, `{name: a}`)
		r.beginCreate()
		equal(t, kind+": claimed and proven absent", []bool{r.stored.Claim != "", r.stored.Intent.ProvenAbsent != ""}, claimedAndProven)
		equal(t, kind+": claimed", r.Known.Claimed, claimedAndProven[0])
	}
}

func TestConcludeOfACreateWithoutState(t *testing.T) {
	answer := func(text string) error { return plugin.Diagnostics{{Summary: text}} }
	for reason, c := range map[string]struct {
		kind   string
		retry  bool
		result engine.Result
		phase  record.Phase
		proven bool
	}{
		"the provider refused":                  {kind: "bucket", result: engine.Result{Err: answer("no")}, phase: record.Refused, proven: true},
		"it was asked to stop":                  {kind: "bucket", result: engine.Result{Err: answer("no"), Interrupted: true}, phase: record.Unknown, proven: true},
		"it died":                               {kind: "bucket", result: engine.Result{Err: errors.New("EOF")}, phase: record.Unknown, proven: true},
		"a taken name shows the look was wrong": {kind: "bucket", result: engine.Result{Err: answer("already exists")}, phase: record.Refused},
		"unless our last attempt took it":       {kind: "bucket", retry: true, result: engine.Result{Err: answer("already exists")}, phase: record.Refused, proven: true},
		"or a tag will tell":                    {kind: "network", result: engine.Result{Err: answer("already exists")}, phase: record.Refused, proven: true},
	} {
		t.Run(reason, func(t *testing.T) {
			r := newResource(t, c.kind, `{name: a}`)
			if c.retry {
				r = refused(t, c.kind, cloud.Fault{})
				r.kind.Timing = slow
			}
			testbed.Must(t, r.beginCreate().Conclude(&r.Known, c.result, &status.Report{}))
			intent := r.Known.Record.Intent
			equal(t, "the phase", intent.Phase(), c.phase)
			equal(t, "the error", intent.Error, c.result.Err.Error())
			equal(t, "whether the proof holds", intent.ProvenAbsent != "", c.proven)
		})
	}
}

func TestACreateThatWasNeverSentLeavesOnlyItsTokenAndClaim(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	op := r.beginCreate()
	testbed.Must(t, op.Conclude(&r.Known, engine.Result{Err: plugin.ErrNotSent}, &status.Report{}))
	equal(t, "the record", r.Known.Record, record.Record{UID: "uid-1", Attempt: op.Attempt, Claim: op.ProvenAbsent})
}

func TestAStateThatCannotBeStoredLeavesTheOutcomeUnknown(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	op := r.beginCreate()
	result := r.call(op)
	// JSON has no form for it.
	result.State.Value = values.WithAttr(result.State.Value, "size", cty.PositiveInfinity)
	if op.Conclude(&r.Known, result, &status.Report{}) == nil {
		t.Fatal("the state was stored")
	}
	equal(t, "the phase", r.Known.Record.Intent.Phase(), record.Unknown)
	contains(t, r.Known.Record.Intent.Error, "cannot be stored")
}

func TestConcludeHidesTheSecretsOfTheResult(t *testing.T) {
	r := newResource(t, "database", `{name: db}`)
	op, report := r.beginCreate(), &status.Report{}
	testbed.Must(t, r.conclude(op, r.call(op), report))
	equal(t, "the key", report.Text(r.only().Key), "(sensitive)")
}

func TestAnUpdateThatEndsWithoutStateChangesNothing(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.edit(`{name: logs, size: 2}`)
	op := r.decide().Operation
	testbed.Must(t, op.Conclude(&r.Known, engine.Result{Err: errors.New("panic")}, &status.Report{}))
	equal(t, "the record", r.Known.Record, r.stored)
}

func TestMayOverwrite(t *testing.T) {
	r := newResource(t, "bucket", `{name: logs}`)
	create := r.beginCreate()
	intended := r.stored
	testbed.Must(t, r.conclude(create, r.call(create), &status.Report{}))
	r.edit(`{name: logs, size: 2}`)
	update := r.decide().Operation
	named := func(name string) record.Record {
		return record.Record{UID: "uid-1", ExternalName: name, State: &lifecycle.Stored{}}
	}
	for reason, c := range map[string]struct {
		op           *engine.Operation
		stored, ours record.Record
		want         bool
	}{
		"a later resource of the name has it":   {create, record.Record{UID: "uid-2"}, named("logs"), false},
		"the create's own intent":               {create, intended, named("logs"), true},
		"another create's intent":               {create, record.Record{UID: "uid-1", Intent: &record.Intent{Started: intended.Intent.Started.Add(time.Second)}}, named("logs"), false},
		"an intent is never an update's":        {update, intended, named("logs"), false},
		"an empty record has nothing to lose":   {create, record.Record{UID: "uid-1"}, named("logs"), true},
		"another process recovered our object":  {create, named("logs"), named("logs"), true},
		"another process created its own":       {create, named("other"), named("logs"), false},
		"a heartbeat must not undo a recovery":  {create, named(""), intended, false},
		"the updated object":                    {update, named("renamed"), named("renamed"), true},
		"the object before the update named it": {update, named("logs"), named("renamed"), true},
		"a person has named another object":     {update, named("other"), named("logs"), false},
	} {
		equal(t, reason, c.op.MayOverwrite(&c.stored, &c.ours), c.want)
	}
}
