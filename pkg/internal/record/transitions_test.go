package record_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
)

var (
	earlier = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	later   = earlier.Add(time.Hour)
)

func state(value string) *lifecycle.Stored { return &lifecycle.Stored{Value: json.RawMessage(value)} }

// full has every field set, and room in its slices, into which a careless append would write.
func full() record.Record {
	return record.Record{
		UID: "uid", ExternalName: "name", PreviousName: "previous", State: state("1"), SeenUnder: "home", Attempt: "token", Claim: "claim",
		Intent:  &record.Intent{Started: earlier, Beat: 1, ProvenAbsent: "key"},
		Created: earlier, Partial: true, PossibleLeaks: record.Leaks{Count: 1, Times: append(make([]time.Time, 0, 2), later)},
		Imported: true, NeedsLateInit: true, LeftAlone: append(make([]merge.Pattern, 0, 2), merge.Pattern{{Name: "size"}}),
		Takeover: &record.Takeover{HeldGeneration: 1}, Question: record.IsObjectGone,
		Title:      ownership.Title{By: ownership.Adopted, Since: later, Managing: true, Object: ownership.Object{Key: "old"}},
		Superseded: append(make([]string, 0, 4), "first", "new"), Naming: map[string]string{"name": "name"}, Spent: []string{"answer"},
	}
}

func TestEachTransitionChangesWhatItShouldAndNoCopy(t *testing.T) {
	type R = record.Record
	seen, leaks := record.Sighting{State: state("2"), Name: "new", Annotated: "annotated", Under: "abroad", Object: &ownership.Object{Key: "new"}}, full().PossibleLeaks
	// keeping adds what lasts from one object to the next.
	keeping := func(r R) R {
		r.UID, r.PossibleLeaks, r.Naming, r.Spent = "uid", leaks, full().Naming, full().Spent
		if r.Superseded == nil {
			r.Superseded = full().Superseded
		}
		return r
	}
	named, created := ownership.Title{By: ownership.Named, Object: *seen.Object}, ownership.Title{By: ownership.Created, Since: earlier, WasAbsent: true, Object: *seen.Object}
	sees := func(r *R) {
		r.State, r.SeenUnder, r.ExternalName, r.PreviousName = seen.State, "abroad", "new", "annotated"
		r.Title.Object, r.Superseded = *seen.Object, []string{"first", "name"}
	}
	nothing, empty := func(*R) {}, func(r *R) { *r = R{UID: "uid"} }
	// from and want edit a full record.
	for name, c := range map[string]struct{ from, do, want func(*R) }{
		"BelongTo the same resource": {do: func(r *R) { r.BelongTo("uid") }, want: nothing},
		"BelongTo another":           {do: func(r *R) { r.BelongTo("other") }, want: func(r *R) { r.UID, r.Question, r.Title.Managing = "other", record.NoQuestion, false }},
		"Ask":                        {do: func(r *R) { r.Ask(record.IsStateGone) }, want: func(r *R) { r.Question = record.IsStateGone }},
		"Intend": {do: func(r *R) { r.Intend(record.Intent{Started: later}, "t", "c", "n") }, want: func(r *R) {
			*r = keeping(R{ExternalName: "n", Attempt: "t", Claim: "c", Intent: &record.Intent{Started: later}})
		}},
		"Withdraw": {do: func(r *R) { r.Withdraw(R{ExternalName: "n", Attempt: "t", Claim: "c"}) }, want: func(r *R) { *r = R{ExternalName: "n", Attempt: "token", Claim: "claim"} }},
		"Beat":     {do: (*R).Beat, want: func(r *R) { r.Intent.Beat = 2 }},
		"EndCreate": {
			do:   func(r *R) { r.EndCreate(record.Ending{At: later, Error: "no", Refused: true}) },
			want: func(r *R) { r.Intent.Ended, r.Intent.Error, r.Intent.Refused = later, "no", true },
		},
		"EndCreate with the name taken": {
			do: func(r *R) { r.EndCreate(record.Ending{At: later, NameTaken: true}) }, want: func(r *R) { r.Intent.Ended, r.Intent.ProvenAbsent = later, "" },
		},
		"DropIntent": {do: func(r *R) { r.DropIntent(false) }, want: func(r *R) { r.Intent, r.Claim, r.Question = nil, "", "" }},
		"DropIntent with a leak": {do: func(r *R) { r.DropIntent(true) }, want: func(r *R) {
			r.Intent, r.Claim, r.Question, r.PossibleLeaks = nil, "", "", record.Leaks{Count: 2, Times: []time.Time{later, earlier}}
		}},
		"FinishCreate": {do: func(r *R) { r.FinishCreate(seen, later, false) }, want: func(r *R) {
			sees(r)
			r.Intent, r.Created, r.Partial, r.Question, r.Title = nil, later, false, "", created
			r.Title.Managing = true
		}},
		"Recover": {
			from: func(r *R) { r.Partial, r.Imported = false, false },
			do:   func(r *R) { r.Recover(seen, later) }, want: func(r *R) { sees(r); r.Intent, r.Created, r.Question, r.Title = nil, later, "", created },
		},
		"Adopt": {from: func(r *R) { r.Intent = nil }, do: func(r *R) { r.Adopt(seen) }, want: func(r *R) {
			*r = keeping(R{ExternalName: "new", State: seen.State, SeenUnder: "abroad", Claim: "claim", Title: named, Superseded: []string{"first"}, Imported: true, NeedsLateInit: true})
		}},
		"Adopt after an interrupted create": {do: func(r *R) { r.Adopt(seen) }, want: func(r *R) {
			*r = keeping(R{ExternalName: "new", State: seen.State, SeenUnder: "abroad", Claim: "claim", Title: named, Superseded: []string{"first"}, Imported: true, Partial: true})
		}},
		"RebuildAttempt": {from: empty, do: func(r *R) { r.RebuildAttempt(&record.Intent{Started: later}, "t", "c", "n") }, want: func(r *R) {
			*r = R{UID: "uid", Intent: &record.Intent{Started: later}, Attempt: "t", Claim: "c", ExternalName: "n"}
		}},
		"RebuildState": {from: empty, do: func(r *R) { r.RebuildState(seen, later, false, true) }, want: func(r *R) {
			*r = R{UID: "uid", ExternalName: "new", State: seen.State, SeenUnder: "abroad", Created: later, Title: ownership.Title{Object: *seen.Object}, Imported: true, NeedsLateInit: true}
		}},
		"RebuildState in a takeover": {from: empty, do: func(r *R) { r.RebuildState(seen, later, true, true) }, want: func(r *R) {
			*r = R{UID: "uid", ExternalName: "new", State: seen.State, Created: later, Title: ownership.Title{Object: *seen.Object}, Imported: true, Takeover: &record.Takeover{}}
		}},
		"RebuildState in the takeover of an observer": {from: empty, do: func(r *R) { r.RebuildState(seen, later, true, false) }, want: func(r *R) {
			*r = R{UID: "uid", ExternalName: "new", State: seen.State, Created: later, Title: ownership.Title{Object: *seen.Object}, Imported: true, Takeover: &record.Takeover{}, NeedsLateInit: true}
		}},
		"See under a new name": {do: func(r *R) { r.See(seen) }, want: sees},
		"See under the same name": {
			do: func(r *R) { r.See(record.Sighting{State: seen.State, Name: "name", Annotated: "name", Under: "home"}) }, want: func(r *R) { r.State = seen.State },
		},
		"SeeAnnotation that lags":      {do: func(r *R) { r.SeeAnnotation("previous") }, want: nothing},
		"SeeAnnotation that caught up": {do: func(r *R) { r.SeeAnnotation("name") }, want: func(r *R) { r.PreviousName = "" }},
		"ConfirmGone":                  {do: func(r *R) { r.ConfirmGone("abroad") }, want: func(r *R) { r.SeenUnder = "abroad" }},
		"ConfirmNoLeaks":               {do: (*R).ConfirmNoLeaks, want: func(r *R) { r.PossibleLeaks = record.Leaks{} }},
		"LateInitialize": {do: func(r *R) { r.LateInitialize([]merge.Pattern{{{Name: "zone"}}}) }, want: func(r *R) {
			r.NeedsLateInit, r.LeftAlone = false, []merge.Pattern{{{Name: "size"}}, {{Name: "zone"}}}
		}},
		"TrustState":   {do: (*R).TrustState, want: func(r *R) { r.Imported = false }},
		"HoldTakeover": {do: func(r *R) { r.HoldTakeover(7) }, want: func(r *R) { r.Takeover.HeldGeneration = 7 }},
		"EndTakeover":  {do: (*R).EndTakeover, want: func(r *R) { r.Takeover = nil }},
		"Complete":     {do: (*R).Complete, want: func(r *R) { r.Partial = false }},
		"MakeRoom": {do: func(r *R) { r.MakeRoom("t") }, want: func(r *R) {
			*r = keeping(R{ExternalName: "name", PreviousName: "previous", Attempt: "t", Claim: "claim"})
		}},
		"Entitle": {do: func(r *R) { r.Entitle(ownership.Title{By: ownership.Refused, Object: ownership.Object{Key: "other"}}) }, want: func(r *R) {
			r.Title = ownership.Title{By: ownership.Refused, Object: ownership.Object{Key: "old"}}
		}},
		"Forget":    {do: (*R).Forget, want: func(r *R) { *r = keeping(R{Claim: "claim"}); r.Naming = nil }},
		"KeepName":  {do: func(r *R) { r.KeepName(nil) }, want: func(r *R) { r.Naming = nil }},
		"Recall":    {do: func(r *R) { r.Recall([]string{"a"}) }, want: func(r *R) { r.Superseded = []string{"a"} }},
		"Spend":     {do: func(r *R) { r.Spend(nil) }, want: func(r *R) { r.Spent = nil }},
		"TakeClaim": {do: func(r *R) { r.TakeClaim("c") }, want: func(r *R) { r.Claim = "c" }},
	} {
		t.Run(name, func(t *testing.T) {
			got, before, want := full(), full(), full()
			if c.from != nil {
				c.from(&got)
				c.from(&before)
			}
			copied := got
			c.do(&got)
			c.want(&want)
			equal(t, "the record", got, want)
			equal(t, "the room in the copy's slices", withRoom(copied), withRoom(before))
			equal(t, "the copy", copied, before)
		})
	}
}

func withRoom(r record.Record) []any {
	return []any{r.Superseded[:cap(r.Superseded)], r.LeftAlone[:cap(r.LeftAlone)], r.PossibleLeaks.Times[:cap(r.PossibleLeaks.Times)]}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestALeakThatPushesOutAnotherLeavesACopyAlone(t *testing.T) {
	r := full()
	for i := range 30 {
		r.Intend(record.Intent{Started: earlier.Add(time.Duration(i) * time.Second)}, "", "", "")
		copied, times := r, slices.Clone(r.PossibleLeaks.Times)
		r.DropIntent(true)
		equal(t, "the copy's times", copied.PossibleLeaks.Times, times)
	}
}

func TestPhase(t *testing.T) {
	for want, intent := range map[record.Phase]record.Intent{
		record.Running: {Started: earlier, Beat: 3}, record.Unknown: {Ended: later}, record.Refused: {Ended: later, Refused: true},
	} {
		equal(t, "the phase", intent.Phase(), want)
	}
}

func TestARecordAppliesToItsResourceAndToARestoredOne(t *testing.T) {
	r, empty := full(), record.Record{UID: "uid"}
	equal(t, "by UID, name, previous name and token",
		[]bool{r.AppliesTo("uid", "", ""), r.AppliesTo("new", "name", ""), r.AppliesTo("new", "previous", ""), r.AppliesTo("new", "", "token")}, []bool{true, true, true, true})
	equal(t, "to another, and to one that is as blank", []bool{r.AppliesTo("new", "other", "other"), empty.AppliesTo("new", "", "")}, []bool{false, false})
}

func TestOnlyANameThatTheRecordHasNotGivenIsNew(t *testing.T) {
	r := full()
	for name, want := range map[string]bool{"": false, "name": false, "previous": false, "first": false, "other": true} {
		equal(t, name, r.IsNewName(name), want)
	}
}
