package record_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/pkg/internal/record"
)

// applying returns a Workspace's record during a run that is to create a and b.
func applying() record.Record {
	r := record.OfWorkspace(nil, "uid")
	r.Workspace.BeginRun("pod", earlier, time.Second, []record.Create{{Address: "a"}, {Address: "b"}})
	return r
}

func TestAWorkspaceGoesOnFromItsPredecessorsRecordWithoutItsQuestion(t *testing.T) {
	stored := record.Record{UID: "old", Question: record.IsStateGone, Workspace: &record.Workspace{Used: true}}
	equal(t, "its own", record.OfWorkspace(&stored, "old"), stored)
	equal(t, "its predecessor's", record.OfWorkspace(&stored, "new"), record.Record{UID: "new", Workspace: &record.Workspace{Used: true}})
	equal(t, "none", record.OfWorkspace(nil, "new"), record.Record{UID: "new", Workspace: &record.Workspace{}})
}

func TestEachTransitionOfAWorkspace(t *testing.T) {
	type W = record.Workspace
	run := *applying().Workspace.Run
	for name, c := range map[string]struct {
		from, want W
		do         func(*W)
	}{
		"Use":        {do: (*W).Use, want: W{Used: true}},
		"BeginApply": {do: func(w *W) { w.BeginApply(true, "place") }, want: W{Used: true, Creating: true, Unread: "place"}},
		"Converge":   {from: W{Used: true, Creating: true}, do: (*W).Converge, want: W{Used: true}},
		"BeginRun": {
			do: func(w *W) { w.BeginRun("pod", later, time.Second, nil) }, want: W{Run: &record.Run{Host: "pod", Started: later, Beat: later, Interval: time.Second}},
		},
		"EndRun":          {from: W{Run: &run}, do: func(w *W) { w.EndRun(false, later) }},
		"Rescue":          {do: func(w *W) { w.Rescue("secret") }, want: W{Rescued: "secret"}},
		"ForgetRescued":   {from: W{Used: true, Rescued: "secret"}, do: (*W).ForgetRescued, want: W{Used: true}},
		"GiveUpRun":       {from: W{Run: &run}, do: (*W).GiveUpRun, want: W{Dead: []record.Run{run}}},
		"ConfirmNoneLost": {from: W{Used: true, Lost: run.Creates}, do: (*W).ConfirmNoneLost, want: W{Used: true}},
	} {
		c.do(&c.from)
		equal(t, name, c.from, c.want)
	}
}

func TestProgressIsNewsIfItIsTheFirstOrThatOfAPlannedCreate(t *testing.T) {
	w := applying().Workspace
	news := []bool{w.Progress("a", false, "", earlier), w.Progress("b", false, "", later), w.Progress("c", true, "", later), w.Progress("b", true, "id", later)}
	equal(t, "the news", news, []bool{true, false, false, true})
	equal(t, "the time of the lock", w.Run.LockedBy, earlier)
	equal(t, "the creates", w.Run.Creates, []record.Create{{Address: "a"}, {Address: "b", Begun: true, ID: "id"}})
}

func TestARunThatIsCutShortKeepsTheCreatesThatItBegan(t *testing.T) {
	w := applying().Workspace
	w.Progress("b", true, "", earlier)
	w.EndRun(true, later)
	equal(t, "the Workspace", *w, record.Workspace{Dead: []record.Run{
		{Host: "pod", Started: earlier, Beat: earlier, Interval: time.Second, LockedBy: earlier, Creates: []record.Create{{Address: "b", Begun: true}}},
	}})
}

func TestABeatIsACopyThatProgressDoesNotChange(t *testing.T) {
	r, want := applying(), applying()
	beat := record.Beating(r, later)
	r.Workspace.Progress("a", true, "id", later)
	want.Workspace.Run.Beat = later
	equal(t, "the beat", beat, want)
	equal(t, "the original's beat", r.Workspace.Run.Beat, earlier)
}

func TestTheCreatesOfADeadRunThatTheStateLacksAreLost(t *testing.T) {
	run := record.Run{Creates: []record.Create{
		{Address: "stored"}, {Address: "missing", ID: "secret"},
		{Address: "replaced", Replaces: true, OldID: "old"},
		{Address: "still-old", Replaces: true, OldID: "old"},
		{Address: "same-id", Replaces: true, OldID: "old", ID: "old"},
	}}
	w := record.Workspace{Unread: "place", Dead: []record.Run{run, run}}
	w.ReadState(map[string]string{"stored": "id", "replaced": "new", "still-old": "old", "same-id": "old"}, strings.NewReplacer("secret", "***").Replace)
	equal(t, "the Workspace", w, record.Workspace{Lost: []record.Create{{Address: "missing", ID: "***"}, {Address: "still-old", Replaces: true, OldID: "old"}}})
}
