package faults

import (
	"fmt"
	"slices"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// tally is what became of the subjects of a trial.
type tally struct {
	interrupted int
	// asked counts the subjects that needed a person, and were allowed to.
	asked int
	// mentioned and leaks count objects that nothing manages: those that a status
	// owns up to, and the others. A duplicate is also a leak.
	mentioned, leaks, duplicates int
	stuck                        int
	// taken counts objects that a resource adopted or deleted though they were not its own.
	taken int
}

func (n *tally) add(more tally) {
	n.interrupted += more.interrupted
	n.asked += more.asked
	n.mentioned += more.mentioned
	n.leaks += more.leaks
	n.duplicates += more.duplicates
	n.stuck += more.stuck
	n.taken += more.taken
}

// await returns a subject's posture once it is none of the given ones, or at the deadline.
func await(s *subject, deadline time.Time, passing ...posture) posture {
	for {
		if p := s.posture(); !slices.Contains(passing, p) || time.Now().After(deadline) {
			return p
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// verdict is the tally of one subject.
type verdict struct {
	*subject
	tally
	// admitted is the most possible leaks that its status has shown.
	admitted int
	// evidence describes it as it was when it first went wrong.
	evidence string
}

// audit lets the subjects come to rest, answers those that ask, and deletes them
// all. It counts the cloud's objects after each of the three.
func (tr *trial) audit() (total tally, faults []string) {
	verdicts := make([]*verdict, len(tr.subjects))
	for i, s := range tr.subjects {
		verdicts[i] = &verdict{subject: s}
	}
	stage := func(act func(*verdict), judge func(*verdict, time.Time)) {
		for _, v := range verdicts {
			act(v)
		}
		deadline := time.Now().Add(harness.Patience)
		for _, v := range verdicts {
			judge(v, deadline)
		}
		for _, v := range verdicts {
			v.count()
		}
	}
	stage(func(*verdict) {}, (*verdict).judgeRest)
	stage(func(v *verdict) {
		if v.asked > 0 {
			v.answer()
		}
	}, func(v *verdict, deadline time.Time) {
		if v.asked > 0 {
			v.judgeDone(deadline)
		}
	})
	stage((*verdict).remove, (*verdict).judgeDone)

	total = tr.extra
	for _, v := range verdicts {
		if !v.spared {
			v.interrupted = 1
		}
		if total.add(v.tally); v.evidence != "" {
			faults = append(faults, fmt.Sprintf("%s: %+v\n%s", v.subject, v.tally, v.evidence))
		}
	}
	return total, faults
}

func (v *verdict) judgeRest(deadline time.Time) {
	want := done
	if v.stranger != nil && v.kind.claims {
		want = inConflict
	}
	switch got := await(v.subject, deadline, moving); {
	case got == asking && ((v.kind.blind && !v.known) || v.lostItsValue):
		v.asked = 1
	case got != want:
		v.stuck = 1
	}
}

func (v *verdict) judgeDone(deadline time.Time) {
	if v.stuck == 0 && await(v.subject, deadline, moving, asking, inConflict) != done {
		v.stuck = 1
	}
}

// count keeps the worst that it has seen.
func (v *verdict) count() {
	objects, name := v.objects(), v.ExternalName()
	made := len(objects)
	if v.known {
		made = max(made, len(v.account.Calls(v.match(create))))
	}
	if v.kind.blind && !v.kind.holds {
		v.admitted = max(v.admitted, v.possibleLeaks())
	}
	unmanaged := len(slices.DeleteFunc(objects, func(o cloud.Object) bool { return o.ID == name }))
	if v.asked > 0 && v.posture() == asking {
		unmanaged = max(0, unmanaged-1)
	}
	v.mentioned = max(v.mentioned, min(unmanaged, v.admitted))
	v.leaks = max(v.leaks, unmanaged-v.admitted)
	v.duplicates = max(v.duplicates, made-1-v.admitted)
	if exists, named := v.oldObject(); exists && named {
		v.mentioned = max(v.mentioned, 1)
	} else if exists && v.posture() != asking {
		v.leaks = max(v.leaks, 1)
	}
	if v.stranger != nil {
		now, _ := v.account.Get(v.stranger.Type, v.stranger.ID)
		if name == v.stranger.ID || now.Serial != v.stranger.Serial || now.Fields.JSON() != v.stranger.Fields.JSON() {
			v.taken = 1
		}
	}
	if v.evidence == "" && v.leaks+v.duplicates+v.stuck+v.taken > 0 {
		v.evidence = fmt.Sprintf("in the cloud: %v\n%s", v.objects(), v.Describe())
	}
}
